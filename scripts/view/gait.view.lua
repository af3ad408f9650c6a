--!strict

local Gait = behaviour("Gait", {
	standing_speed = prop.number(20, "Slower than this, it stands"),
	walking_speed = prop.number(180, "Slower than this, it walks"),
	jump_speed = prop.number(100, "Rising faster than this, it jumps"),
	hang_time = prop.duration(0.15, "Off the ground for less than this, as down a stair, it keeps running"),
	twist = prop.number(50, "Degrees that the legs may point away from where it looks", { min = 0 }),
	turn_rate = prop.number(360, "Degrees a second that they turn at", { min = 0 }),
	lean = prop.number(0.75, "The share of looking up or down that the torso does. The head does the rest"),
	fade = prop.duration(0.12, "In which one clip blends into the next"),
}, { doc = "Chooses a player model's clips by its movement, and turns its legs, torso and head.", implied = "model" })

local LEGS, TORSO = 1, 2
local SUBSTITUTES: { [string]: string } =
	{ LEGS_JUMPB = "LEGS_JUMP", LEGS_BACKCR = "LEGS_WALKCR", LEGS_BACKWALK = "LEGS_BACK" }
local LANDINGS: { [string]: string } = { LEGS_JUMP = "LEGS_LAND", LEGS_JUMPB = "LEGS_LANDB" }

function Gait:spawn()
	self.state.airborne, self.state.age = 0, 0
end

function Gait:model_changed(model: ModelInfo?)
	local actor, state = self.actor, self.state
	local is_figure = model ~= nil and model.kind == "figure"
	local walks = model and model.has_clips and not actor:props("MeshRenderComponent").Clip
	state.figure, state.gait = if is_figure then model else nil, nil
	self:set_ticking(is_figure or walks == true)
	if is_figure then
		actor:play_clip("TORSO_STAND", { layer = TORSO, loop = true, fade = self.props.fade })
	elseif not walks and model and model.has_clips then
		actor:stop_clip { layer = LEGS }
	end
end

function Gait:animated()
	self.state.is_whole_body = self.state.figure and string.find(self.actor:animation() or "", "^[Bb][Oo][Tt][Hh]_")
end

-- A pure sidestep counts as forward, with a margin so that it does not flicker.
local function is_backward(ahead: number, speed: number): boolean
	return ahead < -0.3 * speed
end

local function choose(self: any, speed: number, backward: boolean, dt: number): string
	local actor, state, props = self.actor, self.state, self.props
	local is_standing, landing = speed < props.standing_speed, LANDINGS[state.gait]
	local grounded = actor.on_ground or not state.is_walker
	state.airborne = if grounded then 0 else state.airborne + dt
	if actor.water_level > 1 then
		return "LEGS_SWIM"
	elseif not grounded and landing then
		return state.gait
	elseif not grounded and (state.airborne > props.hang_time or actor.velocity.z > props.jump_speed) then
		return if backward then "LEGS_JUMPB" else "LEGS_JUMP"
	elseif actor.crouched then
		return if is_standing then "LEGS_IDLECR" elseif backward then "LEGS_BACKCR" else "LEGS_WALKCR"
	elseif landing then
		return landing
	elseif is_standing and state.lands_until and state.age < state.lands_until then
		return state.gait
	elseif is_standing then
		return if state.is_turning then "LEGS_TURN" else "LEGS_IDLE"
	elseif speed < props.walking_speed then
		return if backward then "LEGS_BACKWALK" else "LEGS_WALK"
	end
	return if backward then "LEGS_BACK" else "LEGS_RUN"
end

-- Plays the nearest clip that the model has.
local function start(self: any, gait: string, is_moving: boolean)
	local actor, state = self.actor, self.state
	local fade = if state.gait then self.props.fade else 0
	state.gait, state.age = gait, 0
	state.lands_until = if string.find(gait, "^LEGS_LAND") then actor:clip_length(gait) else nil
	local stand_ins = if is_moving then { "LEGS_RUN", "LEGS_WALK", "LEGS_IDLE" } else { "LEGS_IDLE" }
	for _, clip in { gait, SUBSTITUTES[gait] or gait, table.unpack(stand_ins) } do
		if actor:clip_length(clip) then
			local once = not state.figure and (LANDINGS[clip] ~= nil or string.find(clip, "^LEGS_LAND") ~= nil)
			actor:play_clip(clip, { layer = LEGS, loop = not once, hold = once, fade = fade })
			return
		end
	end
	actor:stop_clip { layer = LEGS }
end

-- `heading` is the way that it travels, in degrees from where it looks. It is nil while it stands.
local function turn(self: any, angles: vector, heading: number?, dt: number)
	local actor, state, props, figure = self.actor, self.state, self.props, self.state.figure
	local twist = ((state.legs_yaw or angles.y) - angles.y + 180) % 360 - 180
	if state.is_whole_body then
		return actor:turn_bone(nil, vec(0, twist, 0))
	end
	state.is_turning = not heading and math.abs(twist) > (if state.is_turning then 1 else 0.8 * props.twist)
	local wanted, step = if heading then heading / 2 elseif state.is_turning then 0 else twist, props.turn_rate * dt
	twist = math.clamp(twist + math.clamp(wanted - twist, -step, step), -props.twist, props.twist)
	twist = if figure.fixed_legs then 0 else twist
	state.legs_yaw = angles.y + twist
	local pitch = if state.is_walker then angles.x else 0
	local lean = if figure.fixed_torso then 0 else props.lean * pitch
	actor:turn_bone(nil, vec(0, twist, 0))
	actor:turn_bone("tag_torso", vec(lean, -twist, 0))
	actor:turn_bone("tag_head", vec(pitch - lean, 0, 0))
end

function Gait:frame(dt: number)
	local state, angles = self.state, self.actor.angles
	local velocity = if self.actor.vehicle then vector.zero else self.actor.velocity
	if not state.gait then
		state.is_walker = self.actor.movement ~= nil
	end
	local cos, sin = math.cos(math.rad(angles.y)), math.sin(math.rad(angles.y))
	local ahead, left = velocity.x * cos + velocity.y * sin, velocity.y * cos - velocity.x * sin
	local speed = math.sqrt(ahead * ahead + left * left)
	local is_moving, backward = speed >= self.props.standing_speed, is_backward(ahead, speed)
	if state.figure then
		-- Backing away, the legs point opposite the travel.
		local heading = math.deg(if backward then math.atan2(-left, -ahead) else math.atan2(left, ahead))
		turn(self, angles, if is_moving then heading else nil, dt)
	end
	state.age += dt
	local gait = choose(self, speed, backward, dt)
	if gait ~= state.gait then
		start(self, gait, is_moving)
	end
end
