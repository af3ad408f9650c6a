--!strict
-- Movers that never rest. Each counts how far it has got, so that being held up delays it and does not make it jump.

local map_keys = require("../map_keys")

local TURN = 2 * math.pi

local Bobbing = behaviour("Bobbing", {
	height = prop.number(32, "How far it goes each way"),
	period = prop.duration(4, "Of one cycle", { key = "speed" }),
	phase = prop.number(0, "The share of a cycle that it lags by"),
	spawnflags = prop.flags(
		nil,
		"It bobs along x or y, rather than up and down",
		{ of = { along_x = 1, along_y = 2 } }
	),
}, { doc = "Has a Mover bob about where it was placed." })

Bobbing:subscribe("survey")

function Bobbing:survey(survey: Survey)
	table.insert(survey.features, { actor = self.actor, kind = "solid", position = self.state.origin } :: Feature)
end

function Bobbing:spawn()
	self.state.origin, self.state.cycles = self.actor.position, 0
	self.actor.position = self:place(0)
end

function Bobbing:repositioned(offset: vector)
	self.state.origin += offset
end

function Bobbing:place(cycles: number): vector
	local flags = self.props.spawnflags
	local axis = if flags.along_x then vec(1, 0, 0) elseif flags.along_y then vec(0, 1, 0) else vec(0, 0, 1)
	return self.state.origin + axis * (self.props.height * math.sin((cycles - self.props.phase) * TURN))
end

function Bobbing:tick(dt: number)
	local period = self.props.period
	local cycles = self.state.cycles + (if period > 0 then dt / period else 0)
	if self.actor:send("shift", self:place(cycles)) then
		self.state.cycles = cycles % 1
	end
end

local Rotating = behaviour("Rotating", {
	speed = prop.number(100, "Degrees a second"),
	spawnflags = prop.flags(nil, "It turns about x or y, rather than about z", { of = { about_x = 4, about_y = 8 } }),
}, { doc = "Has a Mover turn about its origin." })

Rotating:subscribe("survey")

function Rotating:survey(survey: Survey)
	table.insert(survey.features, { actor = self.actor, kind = "hazard", angles = vec(0, 0, 0) } :: Feature)
end

function Rotating:tick(dt: number)
	local actor, flags = self.actor, self.props.spawnflags
	local axis = if flags.about_x then vec(0, 0, 1) elseif flags.about_y then vec(1, 0, 0) else vec(0, 1, 0)
	local angles = actor.angles + axis * (map_keys.or_usual(actor, "Rotating", "speed") * dt)
	actor:send("shift", actor.position, angles - vector.floor(angles / 360) * 360)
end

local Pendulum = behaviour("Pendulum", {
	swing = prop.number(30, "Degrees that it swings each way", { key = "speed" }),
	phase = prop.number(0, "The share of a cycle that it lags by"),
	angle = prop.number(0, "The yaw of the axis that it swings about"),
	gravity = prop.number(800, "With its length, this sets how fast it swings", { min = 0 }),
}, { doc = "Has a Mover swing from its origin." })

local SHORTEST_PENDULUM = 8

function Pendulum:spawn()
	self.state.length = math.max(math.abs(self.actor.position.z - self.actor.mins.z), SHORTEST_PENDULUM)
	self.state.cycles = 0
	self.actor.angles = self:tilt(0)
end

function Pendulum:tilt(cycles: number): vector
	return vec(0, self.props.angle, self.props.swing * math.sin((cycles - self.props.phase) * TURN))
end

function Pendulum:tick(dt: number)
	local cycles = self.state.cycles + dt * math.sqrt(self.props.gravity / (3 * self.state.length)) / TURN
	if self.actor:send("shift", self.actor.position, self:tilt(cycles)) then
		self.state.cycles = cycles % 1
	end
end
