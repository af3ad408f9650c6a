--!strict

local damage = require("../damage")
local map_keys = require("../map_keys")
local sliders = require("./slider")

local Door = behaviour("Door", {
	angle = prop.number(nil, "The way that it opens: a yaw, or -1 for up and -2 for down"),
	lip = prop.number(8, "How much of it still shows when it is open"),
	reach = prop.number(
		120,
		"It opens for whoever comes this near, unless it has a name or health",
		{ starting = true }
	),
	spawnflags = prop.flags(
		nil,
		"One that starts open closes when used. A crusher does not turn back",
		{ of = { starts_open = 1, crusher = 4 }, starting = true }
	),
}, { doc = "Makes a Slider a door." })

Door:subscribe("survey")

function Door:spawn()
	if self.props.spawnflags.crusher then
		self.actor:set("Slider.crusher", true)
	end
	self:reloaded()
	-- By then the whole team is in place.
	self:after(0, "place_sensor")
end

function Door:reloaded()
	local open = sliders.stroke(self.actor, map_keys.direction(self.actor, self.props.angle), self.props.lip)
	if self.props.spawnflags.starts_open then
		self.actor:send("set_ends", open, vector.zero)
	else
		self.actor:send("set_ends", vector.zero, open)
	end
end

-- The first of a team watches the space before and behind them all.
function Door:place_sensor()
	local actor = self.actor
	local team: { Actor } = sliders.team(actor)
	if team[1] ~= actor or actor:has("Shootable") then
		return
	end
	local mins: vector, maxs: vector = actor.mins, actor.maxs
	for _, member in team do
		if member.name then
			return
		end
		mins, maxs = vector.min(mins, member.mins) :: vector, vector.max(maxs, member.maxs) :: vector
	end
	local size = maxs - mins
	local least = math.min(size.x, size.y, size.z)
	local through = if size.x == least then vec(1, 0, 0) elseif size.y == least then vec(0, 1, 0) else vec(0, 0, 1)
	self.state.sensor = world.spawn("movers/door_sensor", {
		position = (mins + maxs) / 2,
		owner = actor,
		props = { PhysicsComponent = { RigidBodyTransform = { Scale = size + through * (2 * self.props.reach) } } },
	})
end

local function opens_for_walkers(door: Actor): boolean
	local has_sensor = true
	for _, member in sliders.team(door) :: { Actor } do
		has_sensor = has_sensor and not member.name and not member:has("Shootable")
		for _, tripwire in if member.name then world.find { with = "Tripwire" } else {} do
			if tripwire:props("Tripwire").target == member.name then
				return true
			end
		end
	end
	return has_sensor
end

-- To navigation, a door that needs a button or a shot is a wall.
function Door:survey(survey: Survey)
	if not opens_for_walkers(self.actor) or self.props.spawnflags.starts_open then
		local rest = self.actor:state("Slider").rest
		table.insert(survey.features, { actor = self.actor, kind = "solid", position = rest } :: Feature)
	end
end

function Door:removed()
	if self.state.sensor then
		self.state.sensor:remove()
	end
end

local Sensor = behaviour("Sensor", {}, { doc = "Makes a trigger tell its owner `use` while someone living is in it." })

function Sensor:inside(other: Actor)
	local owner = self.actor.owner
	if owner and damage.is_living(other) then
		owner:send("use", other)
	end
end
