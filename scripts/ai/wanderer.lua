--!strict

local machine = require("./machine")

local Wanderer = behaviour("Wanderer", {
	pace = prop.number(0.6, "The share of its running speed that it walks at", { min = 0, max = 1 }),
	turn_rate = prop.number(300, "Degrees that it turns in a second", { min = 1 }),
	look_ahead = prop.number(96, "How far ahead the way has to be clear", { min = 1 }),
	deepest_drop = prop.number(40, "It turns away from any drop deeper than this", { min = 0 }),
	patience = prop.duration(0.4, "When it has been blocked for this long, it turns sharply"),
}, { doc = "Roams with no knowledge of the map, by feeling for walls and drops ahead.", sent_to = "nobody" })

local LOOK_INTERVAL = 0.08
local DOWN = vec(0, 0, -1)
-- The headings that it tries, as degrees off its own, nearest first.
local SWEEP = { 0, 20, -20, 45, -45, 70, -70, 100, -100, 135, -135, 180 }
-- It feels for the floor at this spacing, with a foot this wide, so that a crack is no obstacle.
local FOOTSTEP, FOOT = 24, vec(4, 4, 0)
local STEP_HEIGHT, LEAST_FLOOR = 18, 0.7
-- It needs this much room to keep walking while it turns.
local STOPPING_ROOM = 40

-- How far it could walk this way, up to `reach`, before a wall, a drop or a harmful liquid.
local function room(self: any, direction: vector, reach: number): number
	local actor = self.actor
	local position = actor.position
	local mins, maxs = actor.mins - position, actor.maxs - position
	-- With its box lifted clear of the floor, steps and slopes are not walls.
	local knees = mins + vec(0, 0, STEP_HEIGHT + 1)
	for walked = 0, reach - 1, FOOTSTEP do
		local ahead = position + direction * FOOTSTEP
		local wall =
			world.trace { from = position, to = ahead, mins = knees, maxs = maxs, mask = "player", ignore = actor }
		if wall.fraction < 1 then
			return walked + wall.fraction * FOOTSTEP
		end
		local top = ahead + vec(0, 0, knees.z)
		local bottom = top + DOWN * (STEP_HEIGHT + self.props.deepest_drop)
		local floor =
			world.trace { from = top, to = bottom, mins = -FOOT, maxs = FOOT, mask = "player", ignore = actor }
		local sole = floor.position - DOWN
		if floor.normal.z < LEAST_FLOOR or world.contains(sole, "lava") or world.contains(sole, "slime") then
			return walked
		end
		-- The whole box rests higher on a stair than its middle would.
		position = world.trace({
			from = ahead - DOWN * STEP_HEIGHT,
			to = floor.position - vec(0, 0, mins.z),
			mins = mins,
			maxs = vec(maxs.x, maxs.y, maxs.z - STEP_HEIGHT),
			mask = "player",
			ignore = actor,
		}).position
	end
	return reach
end

local function facing(yaw: number): vector
	return (axes(vec(0, yaw, 0)))
end

-- The nearest heading that is clear, or else the one with most room. It keeps to one side, so as not to dither.
local function choose_heading(self: any, yaw: number): number
	local best, most = yaw + 180, 0
	for _, offset in ipairs(SWEEP) do
		local heading = yaw + offset * self.state.side
		local free = room(self, facing(heading), self.props.look_ahead)
		if free > most then
			best, most = heading, free
		end
		if free >= self.props.look_ahead then
			break
		end
	end
	return best
end

local function pace(self: any): number
	local actor = self.actor
	-- A jump pad is aimed for someone who does nothing in the air.
	if not actor.on_ground and actor.water_level < 2 then
		return 0
	end
	return if room(self, facing(actor.angles.y), STOPPING_ROOM) >= STOPPING_ROOM then self.props.pace else 0
end

local mind = machine.new {
	start = "walking",
	states = {
		walking = {
			on = { blocked = "turning" },
			update = function(self: any)
				local state = self.state
				state.heading = choose_heading(self, state.heading or self.actor.angles.y)
				if math.random() < 0.02 then
					state.heading += (math.random() - 0.5) * 90
				end
				self.actor:steer { forward = pace(self), up = if self.actor.water_level >= 2 then 1 else 0 }
			end,
		},
		turning = {
			lasts = 0.5,
			on = { timeout = "walking" },
			enter = function(self: any)
				local state = self.state
				state.side = if math.random() < 0.5 then 1 else -1
				state.heading = choose_heading(self, self.actor.angles.y + 90 + math.random() * 180)
				self.actor:steer { yaw = state.heading }
			end,
			-- Hemmed in, it takes whatever room there is.
			update = function(self: any)
				local free = room(self, facing(self.state.heading), FOOTSTEP)
				self.actor:steer { forward = if self.actor.on_ground and free < FOOTSTEP / 2 then 0 else self.props.pace }
			end,
		},
	},
}

function Wanderer:spawn()
	self.state.side, self.state.moved_at = 1, world.time()
	self:every(LOOK_INTERVAL, "look")
end

function Wanderer:look()
	local state, now = self.state, world.time()
	if not state.spot or vector.magnitude(self.actor.position - state.spot) > FOOTSTEP then
		state.spot, state.moved_at = self.actor.position, now
	elseif now > state.moved_at + self.props.patience then
		state.moved_at = now
		mind.send(self, "blocked")
	end
	mind.update(self)
end

function Wanderer:tick(dt: number)
	local yaw, most = self.actor:input().yaw, self.props.turn_rate * dt
	local turn = ((self.state.heading or yaw) - yaw + 180) % 360 - 180
	if math.abs(turn) > 0.01 and self.state.current == "walking" then
		self.actor:steer { yaw = yaw + math.clamp(turn, -most, most) }
	end
end
