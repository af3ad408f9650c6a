--!strict

local damage = require("../damage")

local Hazard = behaviour("Hazard", {
	damage = prop.number(5, "Each time", { min = 0, key = "dmg" }),
	interval = prop.duration(0.1, "Between two hurts"),
	sound = prop.sound("sound/world/electro.wav", "Played on the victim"),
	spawnflags = prop.flags(
		nil,
		"An unstoppable one ignores protection. A slow one hurts once a second",
		{ of = { starts_off = 1, silent = 4, unstoppable = 8, slow = 16 } }
	),
}, { doc = "Hurts whoever is in this trigger. `use` switches it off and on." })

Hazard:subscribe("survey")

function Hazard:spawn()
	self.actor.collides = not self.props.spawnflags.starts_off
end

function Hazard:use()
	self.actor.collides = not self.actor.collides
end

function Hazard:inside()
	if not self:time_left("sting") then
		self:sting()
	end
end

function Hazard:sting()
	local victims = self.actor:occupants()
	self.state.stung = if #victims > 0 then victims else nil
	if #victims > 0 then
		self:after(if self.props.spawnflags.slow then 1 else self.props.interval, "sting")
	end
	for _, victim in ipairs(victims) do
		self:harm(victim)
	end
end

-- Whoever came and went between two stings is hurt all the same.
function Hazard:leave(other: Actor)
	local stung = self.state.stung
	if stung and self.actor.collides and not table.find(stung, other) then
		table.insert(stung, other)
		self:harm(other)
	end
end

function Hazard:harm(victim: Actor)
	local props, flags = self.props, self.props.spawnflags
	if damage.is_living(victim) then
		world.sound(if flags.silent then nil else props.sound, { actor = victim })
		damage.deal(victim, { amount = props.damage, kind = "hazard", unstoppable = flags.unstoppable })
	end
end

function Hazard:survey(survey: Survey)
	table.insert(survey.features, { actor = self.actor, kind = "hazard" } :: Feature)
end
