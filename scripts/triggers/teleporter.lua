--!strict

local targets = require("../targets")
local teleport = require("../teleport")

local Teleporter = behaviour("Teleporter", {
	target = prop.string(nil, "The name of where it leads. Of several, one is picked each time"),
	exit_speed = prop.number(400, "How fast a player comes out", { min = 0 }),
	when_used = prop.boolean(false, "It takes nobody until a `use`, and then whoever is in it", { starting = true }),
	spawnflags = prop.flags(nil, "One for spectators leaves players alone", { of = { spectators = 1 } }),
}, { doc = "Moves whoever is in this trigger, or uses this target.", predicted = true })

Teleporter:subscribe("survey")

local LIFT = vec(0, 0, 1)
local OPEN_TIME = 0.2

function Teleporter:exit(): Actor?
	return if self.props.spawnflags.spectators then nil else targets.pick(self.props.target)
end

function Teleporter:spawn()
	if self.props.when_used then
		self:close()
	end
end

function Teleporter:close()
	self.actor.collides = false
end

function Teleporter:use(user: Actor?)
	if self.props.when_used then
		self.actor.collides = true
		self:after(OPEN_TIME, "close")
	else
		self:enter(user)
	end
end

function Teleporter:enter(user: Actor?)
	local exit = self:exit()
	if user and exit and (user.movement == "walk" or user.movement == "fly") then
		teleport.send(user, exit.position + LIFT, exit.angles, self.props.exit_speed)
	end
end

function Teleporter:survey(survey: Survey, area: Actor?)
	local exit = self:exit()
	if exit and not self.props.when_used then
		table.insert(
			survey.features,
			{
				actor = area or self.actor,
				kind = "teleport",
				to = exit.position + LIFT,
				velocity = exit.forward * self.props.exit_speed,
			} :: Feature
		)
	end
end
