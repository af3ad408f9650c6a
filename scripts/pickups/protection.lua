--!strict

local records = require("../declarations/damage")

local Protection = behaviour("Protection", {
	immune = prop.list(prop.string(nil, "The kinds of damage that do nothing", { names = "damage_kind" })),
	factor = prop.number(0.5, "What all other damage is multiplied by", { min = 0 }),
}, { doc = "Shields its actor, or whoever carries that, from damage." })

function Protection:absorb(blow: DealtBlow)
	local problem = records.blow(blow)
	if problem then
		return world.reject(problem)
	end
	blow.amount *= if table.find(self.props.immune, blow.kind) then 0 else self.props.factor
end
