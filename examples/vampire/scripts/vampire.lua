--!strict

local damage = require("@base/damage")

local Vampire = behaviour("Vampire", {
	share = prop.number(0.5, "The share of an enemy's lost health that the attacker gains", { min = 0 }),
	limit = prop.number(200, "It heals up to this", { min = 0 }),
}, { doc = "Heals whoever hurts an enemy player. All damage takes one path, so it need not know of any weapon." })

Vampire:subscribe("damaged")

function Vampire:damaged(blow: TakenBlow)
	local attacker: Actor?, victim: Actor = blow.attacker, blow.target
	if attacker and victim.is_player and damage.is_enemy(attacker, victim) then
		damage.heal(attacker, math.round(blow.lost * self.props.share), self.props.limit)
	end
end
