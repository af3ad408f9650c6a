--!strict

local damage = require("damage")

local Hazard = behaviour("Hazard", {
	damage = prop.number(5, "Each time", { min = 0, key = "dmg" }),
	interval = prop.duration(0.1, "Between two hurts"),
	sound = prop.sound("sound/world/electro.wav", "Played on the victim"),
	spawnflags = prop.integer(0, "1 starts off, 4 is silent, 8 ignores protection, 16 hurts only once a second"),
}, { doc = "Hurts whoever is in this trigger. `use` switches it off and on." })

Hazard:subscribe("survey")

local STARTS_OFF, SILENT, UNSTOPPABLE, SLOW = 1, 4, 8, 16

function Hazard:spawn()
	self.actor.collides = not bit32.btest(self.props.spawnflags, STARTS_OFF)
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
	local props, flags = self.props, self.props.spawnflags
	local victims = self.actor:occupants()
	if #victims > 0 then
		self:after(if bit32.btest(flags, SLOW) then 1 else props.interval, "sting")
	end
	for _, victim in victims do
		if damage.is_living(victim) then
			world.sound(if bit32.btest(flags, SILENT) then nil else props.sound, { actor = victim })
			damage.deal(
				victim,
				{ amount = props.damage, kind = "hazard", unstoppable = bit32.btest(flags, UNSTOPPABLE) }
			)
		end
	end
end

function Hazard:survey(survey: Survey)
	table.insert(survey.features, { actor = self.actor, kind = "hazard" } :: Feature)
end
