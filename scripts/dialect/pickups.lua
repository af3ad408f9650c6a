--!strict

local borrow = require("./borrow")
local weapons = require("../weapons/weapon")

local WEAPONS = {
	shotgun = 1,
	rocket_launcher = 2,
	railgun = 3,
	plasma_gun = 4,
	machinegun = 5,
	lightning_gun = 6,
	grenade_launcher = 7,
	gauntlet = 8,
}

-- `imitate` adds what the pickup gives, and returns the id of the pickup of base's that it is like.
local function declare(group: string, doc: string, props: { [string]: any }, imitate: (Actor, any) -> string): Behaviour
	props.type = prop.integer(0, "A category; unused")
	props.wait = prop.duration(nil, "Until it is back, if not as long as base's takes")
	-- brushfire-ignore
	local Pickup = behaviour(`{group}Pickup`, { [group] = prop.group(props) }, { doc = doc })

	function Pickup:spawn()
		local actor, given = self.actor, self.props[group]
		local audio = actor:props("AudioComponent")
		local sound = if audio and not audio.Looping then audio.Sound else nil
		borrow(actor, imitate(actor, given), "Pickup", { wait = given.wait, sound = sound })
	end

	Pickup.reloaded = Pickup.spawn
	return Pickup
end

local WeaponPickup = declare("Weapon", "A pickup that gives one of base's weapons.", {
	code = prop.choice("shotgun", "The weapon", { of = WEAPONS }),
	ammo = prop.integer(nil, "It tops the ammo up to this, if not the weapon's own figure", { min = 0 }),
}, function(_, given)
	return `base:weapons/{given.code}`
end)

function WeaponPickup:give(taker: Actor): boolean
	return weapons.give(taker, `base:weapons/{self.props.Weapon.code}`, self.props.Weapon.ammo) ~= nil
end

declare("Ammo", "A pickup that gives ammo for one of base's weapons.", {
	code = prop.choice("shotgun", "The weapon", { of = WEAPONS }),
	amount = prop.integer(nil, "Rounds given, if not as many as in base's box", { min = 0 }),
}, function(actor, given)
	local kind, like = weapons.ammo_kind(`base:weapons/{given.code}`), "base:pickups/ammo/bullets"
	for _, id in world.definitions("GivesAmmo") do
		if world.definition(id, "GivesAmmo").ammo == kind then
			like = id
			break
		end
	end
	borrow(actor, like, "GivesAmmo", { ammo = kind, amount = given.amount })
	return like
end)

local function declare_gift(group: string, like: string)
	declare(group, `A pickup that is spelt Gives{group} in base.`, {
		code = prop.integer(0, "A size; unused"),
		amount = prop.number(nil, "How much it gives", { min = 0 }),
		maximum = prop.number(nil, "It gives up to this"),
	}, function(actor, given)
		borrow(actor, like, `Gives{group}`, { amount = given.amount, limit = given.maximum })
		return like
	end)
end

declare_gift("Armor", "base:pickups/armor/combat")
declare_gift("Health", "base:pickups/health/medium")

declare("Item", "A pickup that gives a powerup.", {
	code = prop.choice("quad", "The powerup", { of = { quad = 1 } }),
	count = prop.number(nil, "The seconds that it lasts", { min = 0 }),
	damage = prop.number(nil, "What it multiplies damage by", { min = 0 }),
}, function(actor, given)
	local like = `base:pickups/powerups/{given.code}`
	local modifiers = given.damage and { { figure = "damage", factor = given.damage } }
	borrow(actor, like, "Powerup", { duration = given.count, Modifier = modifiers })
	return like
end)
