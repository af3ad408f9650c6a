--!strict

local Headshots = behaviour("Headshots", {
	region = prop.string("head", "The part that counts", { names = "region" }),
	factor = prop.number(2, "On the damage of a hit there", { min = 0 }),
	sound = prop.sound("sound/rifle/headshot.wav", "What the shooter hears"),
}, { doc = "Has a weapon do more damage to one part, and tell its holder so." })
Headshots:subscribe("damage")

function Headshots:damage(blow: DealtBlow)
	local is_mine = blow.weapon == self.actor.id and blow.attacker == self.actor.parent
	if is_mine and blow.region == self.props.region then
		blow.amount *= self.props.factor
	end
end
