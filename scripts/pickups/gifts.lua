--!strict
-- What a pickup can give. `give` returns true if the taker had a use for it. One pickup can hold several gifts.

local damage = require("../damage")

local GivesHealth = behaviour("GivesHealth", {
	amount = prop.number(25, "Health given", { min = 0, key = "count" }),
	limit = prop.number(nil, "It heals up to this, or else up to the taker's maximum"),
}, { doc = "Makes a pickup heal." })

function GivesHealth:give(taker: Actor): boolean?
	return damage.heal(taker, self.props.amount, self.props.limit) > 0 or nil
end

local GivesArmor = behaviour("GivesArmor", {
	amount = prop.number(50, "Armour given", { min = 0, key = "count" }),
	limit = prop.number(200, "It gives up to this"),
}, { doc = "Makes a pickup give armour." })

function GivesArmor:give(taker: Actor): boolean?
	return taker:send("add_armor", self.props.amount, self.props.limit) or nil
end

local GivesAmmo = behaviour("GivesAmmo", {
	ammo = prop.string("", "The kind, as a weapon's `ammo` names it", { names = "ammo" }),
	amount = prop.integer(10, "Rounds given", { min = 0, key = "count" }),
}, { doc = "Makes a pickup give ammo." })

function GivesAmmo:give(taker: Actor): boolean?
	return taker:send("add_ammo", self.props.ammo, self.props.amount) or nil
end
