--!strict

local targets = require("../targets")

local SecretDoor = behaviour("SecretDoor", {
	angle = prop.number(0, "The yaw that it slides along, once it has stepped aside", { starting = true }),
	wait = prop.duration(5, "How long it stays open"),
	step = prop.number(0, "How far it steps aside, if not by its own thickness", { key = "t_width", starting = true }),
	slide = prop.number(0, "How far it slides, if not by its own length", { key = "t_length", starting = true }),
	target = prop.string(nil, "The name of what it sets off as it opens"),
	spawnflags = prop.flags(
		nil,
		"It steps to its right unless told otherwise. A shot opens it unless it has a name",
		{ of = { stays_open = 1, left = 2, down = 4, no_shots = 8, always_shots = 16 }, starting = true }
	),
}, { doc = "A piece of wall that steps out of line on `use`, and then slides away." })

SecretDoor:subscribe("survey")

-- Between its two moves.
local PAUSE = 1
local SHUT, OPEN = 1, 3

function SecretDoor:spawn()
	local actor, props = self.actor, self.props
	local flags, size = props.spawnflags, actor.maxs - actor.mins
	local forward, right = axes(vec(0, props.angle, 0))
	local aside = if flags.down then vec(0, 0, -1) elseif flags.left then -right else right
	local width: number = if props.step ~= 0 then props.step :: number else math.abs(vector.dot(aside, size))
	local length: number = if props.slide ~= 0 then props.slide :: number else math.abs(vector.dot(forward, size))
	local step, slide = aside * width, forward * length
	self.state.stops = { actor.position, actor.position + step, actor.position + step + slide }
	self.state.stop = SHUT
	if flags.always_shots or not (actor.name or flags.no_shots) then
		actor:add("Shootable")
	end
end

function SecretDoor:repositioned(offset: vector)
	local stops = self.state.stops
	for index, stop in stops do
		stops[index] = stop + offset
	end
end

function SecretDoor:use(user: Actor?)
	if not self.state.way then
		self.state.way = 1
		self:move_on()
		targets.use(self.props.target, user)
	end
end

function SecretDoor:move_on()
	local state = self.state
	state.stop += state.way
	self.actor:send("travel_to", state.stops[state.stop])
end

function SecretDoor:arrived()
	local state = self.state
	if state.stop == SHUT then
		state.way = nil
	elseif state.stop ~= OPEN then
		self:after(PAUSE, "move_on")
	elseif not self.props.spawnflags.stays_open and self.props.wait >= 0 then
		state.way = -1
		self:after(self.props.wait, "move_on")
	end
end

function SecretDoor:survey(survey: Survey)
	table.insert(survey.features, { actor = self.actor, kind = "solid", position = self.state.stops[SHUT] } :: Feature)
end
