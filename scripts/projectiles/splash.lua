--!strict

local damage = require("../damage")

local Splash = behaviour("Splash", {
	damage = prop.number(100, "At the centre; it falls off evenly to nothing", { min = 0 }),
	radius = prop.number(120, "How far it reaches", { min = 1 }),
}, { doc = "Hurts and pushes everything nearby when the actor is told `explode`.", predicted = true })

function Splash:explode(cause: Explosion)
	local blow: Blow = {
		amount = self.props.damage * (cause.power or 1),
		kind = "splash",
		attacker = cause.attacker or self.actor,
		weapon = cause.weapon,
	}
	damage.splash(self.actor.center, self.props.radius, blow, cause.spared)
end
