--!strict

local RequestedClips = behaviour("RequestedClips", {
	fade = prop.duration(0.15, "In which one clip of a glTF model blends into the next"),
	figure_fade = prop.duration(0.1, "The same for a Quake III player model"),
	waist = prop.string("tag_torso", "A `TORSO_` clip of a glTF model moves only this bone and what hangs from it"),
}, { doc = "Plays what `actor:animate` asks of the actor, or of its carrier.", implied = "model" })

-- Above the Gait's.
local LAYER = 3

-- The kind that base asks of any player's model, which need not have them all.
local function stock_part(name: string): string?
	local part = string.match(string.upper(name), "^(%u+)_")
	return if part == "BOTH" or part == "TORSO" or part == "LEGS" then part else nil
end

-- The model's clip for a request. One way to die will do for all three.
local function clip_for(actor: Actor, name: string?): string?
	if name and actor:clip_length(name) then
		return name
	end
	local is_death = name and string.find(string.upper(name), "^BOTH_DEA")
	return if is_death and actor:clip_length("BOTH_DEATH1") then "BOTH_DEATH1" else nil
end

local function carrier_of(actor: Actor): Actor
	local parent = actor.parent
	return if parent then carrier_of(parent) else actor
end

local function play(self: any, clip: string, age: number)
	local actor, props, part = self.actor, self.props, stock_part(clip)
	local holds = part == "BOTH"
		or not (part or actor:clip_length(actor:props("MeshRenderComponent").Clip or "LEGS_IDLE"))
	if not holds and age >= actor:clip_length(clip) then
		return actor:stop_clip { layer = LAYER }
	end
	actor:play_clip(clip, {
		layer = LAYER,
		time = age,
		hold = holds,
		-- What began before the actor came into view has nothing to blend from.
		fade = if age > props.fade then 0 elseif self.state.is_figure then props.figure_fade else props.fade,
		within = if part == "TORSO" and actor:resting_tag(props.waist) then props.waist else nil,
	})
end

function RequestedClips:model_changed(model: ModelInfo?)
	self.state.is_figure = model ~= nil and model.kind == "figure"
	self.state.has_clips = model ~= nil and model.has_clips
end

function RequestedClips:animated()
	if not self.state.has_clips then
		return
	end
	local actor = self.actor
	local own, own_age = actor:animation()
	local carried, carried_age = carrier_of(actor):animation()
	local first, second = clip_for(actor, own), clip_for(actor, carried)
	if first and not (second and carried_age < own_age) then
		play(self, first, own_age)
	elseif second then
		play(self, second, carried_age)
	else
		actor:stop_clip { layer = LAYER }
	end
	if own and not first and not stock_part(own) then
		-- This plays nothing, and has the engine say that the model lacks it.
		actor:play_clip(own, { layer = LAYER })
	end
end
