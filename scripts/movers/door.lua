--!strict

local bounds = require("../bounds")
local damage = require("../damage")
local gates = require("./gates")
local keys = require("../pickups/key")
local map_keys = require("../map_keys")
local sliders = require("./slider")
local targets = require("../targets")

local Door = behaviour("Door", {
	angle = prop.number(nil, "The way that it opens: a yaw, or -1 for up and -2 for down"),
	lip = prop.number(8, "How much of it still shows when it is open"),
	distance = prop.number(90, "The degrees that it opens by, if its Travel `turns`"),
	reach = prop.number(
		120,
		"It opens for whoever comes this near, unless it has a name or health",
		{ starting = true }
	),
	links = prop.boolean(false, "It moves with the other such doors that it touches", { starting = true }),
	message = prop.string(nil, "Shown to a player who touches it, until it has been opened", { names = "translation" }),
	spawnflags = prop.flags(
		nil,
		"One that starts open closes when used. A crusher does not turn back. The others are for one that turns",
		{ of = { starts_open = 1, reverse = 2, crusher = 4, x_axis = 64, y_axis = 128 }, starting = true }
	),
}, { doc = "Makes a Slider a door." })

Door:subscribe("survey")

local MESSAGE_INTERVAL = 2
-- Doors count as touching within this distance.
local LINK_GAP = 0.5

-- The first of them to spawn does it for all, before any has moved to where it starts.
local function link(first: Actor)
	local doors: { Actor }, team: { Actor } = world.find { with = "Door" }, { first }
	local name = `doors with {first:key("model")}`
	first:set("Slider.team", name)
	for _, member in ipairs(team) do
		for _, other in doors do
			local touches = bounds.gap(member, other) <= LINK_GAP
			if touches and other:props("Door").links and not other:props("Slider").team then
				other:set("Slider.team", name)
				table.insert(team, other)
			end
		end
	end
end

function Door:spawn()
	if self.props.links and not self.actor:props("Slider").team then
		link(self.actor)
	end
	if self.props.spawnflags.crusher then
		self.actor:set("Slider.crusher", true)
	end
	self:reloaded()
	-- By then the whole team is in place.
	self:after(0, "place_sensor")
end

function Door:stroke(): vector
	local props = self.props
	if not sliders.turns(self.actor) then
		return sliders.stroke(self.actor, map_keys.direction(self.actor, props.angle), props.lip)
	end
	local flags = props.spawnflags
	local axis = if flags.x_axis then vec(0, 0, 1) elseif flags.y_axis then vec(1, 0, 0) else vec(0, 1, 0)
	return axis * props.distance * (if flags.reverse then -1 else 1)
end

function Door:reloaded()
	local open = self:stroke()
	self.state.switches = nil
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

local function has_sensor(door: Actor): boolean
	for _, member in sliders.team(door) :: { Actor } do
		if member.name or member:has("Shootable") then
			return false
		end
	end
	return true
end

local function switches_of(door: Actor): { Actor }
	local found = {}
	for _, member in sliders.team(door) :: { Actor } do
		local name = member.name
		local more = if name then gates.switches(name) elseif member:has("Shootable") then { member } else {}
		table.move(more, 1, #more, #found + 1, found)
	end
	return found
end

local function is_tripped(door: Actor): boolean
	for _, switch in switches_of(door) do
		if switch:has("base.Tripwire") then
			return true
		end
	end
	return false
end

-- Navigation need not know of a door that opens for everyone. One that is no wall, or closes when used, is solid.
function Door:survey(survey: Survey)
	local actor, starts_open = self.actor, self.props.spawnflags.starts_open
	local is_free, is_gate =
		has_sensor(actor) and not keys.needed_for(actor), gates.is_upright(actor) and not starts_open
	if not starts_open and (is_free or not is_gate and is_tripped(actor)) then
		return
	end
	local feature: Feature, rest =
		{ actor = actor, kind = if is_gate then "gate" else "solid" }, actor:state("Slider").rest
	if sliders.turns(actor) then
		feature.angles = rest
	else
		feature.position = rest
	end
	table.insert(survey.features, feature)
end

function Door:passage(walker: Actor): boolean | Actor
	local actor, phase = self.actor, self.actor:state("Slider").phase
	local key = keys.needed_for(actor)
	if phase == "out" or phase == "far" then
		return true
	elseif key and not keys.holds(walker, key) then
		return walker:has("Inventory") and keys.lying(key) or false
	end
	self.state.switches = self.state.switches or switches_of(actor)
	return has_sensor(actor) or gates.passage(actor, self.state.switches, walker)
end

function Door:go_out()
	self.state.has_opened = self.props.message and true
end

function Door:touched(other: Actor)
	local state, message = self.state, self.props.message
	if message and other.is_player and not state.has_opened and world.time() >= (state.quiet_until or 0) then
		state.quiet_until = world.time() + MESSAGE_INTERVAL
		world.emit("message", { text = message, player = other })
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
		targets.activate(owner, other)
	end
end
