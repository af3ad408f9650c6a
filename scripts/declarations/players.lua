--!strict
-- What is said of players, bots and what they carry.

local OPTIONAL: FieldOptions = { optional = true }

declare.names("figure", {
	damage = "The `power` of the player's shots",
	fire_rate = "Their rate of fire",
	health_decay = "How fast health above the maximum wears off",
	visibility = "How easily bots notice the player",
}, { doc = "The stats that `base` adds to the engine's." })

declare.event("spawned", { player = field.actor("A person or a bot") }, { doc = "A player has started a life." })
declare.event("loadout", {
	player = field.actor("A person or a bot"),
	weapons = field.list(field.string("The ids of the weapons that they start with", { names = "definition" })),
}, { doc = "A player is about to be armed for a new life.", mutable = { "weapons" } })

declare.message("revive", {}, { doc = "The actor is starting a new life." })
declare.message("respawn", {}, { doc = "Starts a player on a new life, at a spawn point." })
declare.message("spectate", {}, { doc = "Takes a player out of the fight, to fly about unseen until they `respawn`." })
declare.message("enter_match", {}, { doc = "Puts a player at a spawn point, and emits `spawned`." })
declare.message("go_to_spawn_point", {}, {
	doc = "Moves a player to a spawn point, and does nothing else.",
	returns = field.actor("The point, if there is one"),
})
declare.message(
	"spawned_at",
	{ player = field.actor("Who has appeared") },
	{ doc = "Sent to the spawn point that was used." }
)

declare.message("add_armor", {
	amount = field.number("Points of armour", { infinite = true }),
	limit = field.number("It gives up to this", { infinite = true }),
}, { doc = "Gives armour.", returns = field.boolean("Whether there was room for any") })
declare.message("add_ammo", {
	kind = field.string("As a weapon's `ammo` names it", { names = "ammo" }),
	amount = field.number("Rounds to add. Below zero, they are taken", { infinite = true }),
}, { doc = "Gives or takes ammo.", returns = field.boolean("Whether the count changed") })
declare.message("add_weapon", { what = field.any("The full id of a definition, or a weapon that is lying about") }, {
	doc = "Gives a weapon with no ammo. `weapons.give` gives both.",
	returns = field.actor("The weapon that is carried, which may be an earlier one"),
})
declare.message("select", { weapon = field.actor("One that is carried", OPTIONAL) }, {
	doc = "Switches weapon, as soon as the held one has finished its shot.",
})
declare.message("drop_weapon", { weapon = field.actor("One that is carried") }, {
	doc = "Throws a weapon down as a pickup. It keeps its state.",
})
declare.message("disarm", {}, { doc = "Takes all weapons and ammo away." })
declare.message("weapon_ready", {}, { doc = "Sent to a holder when their weapon has finished a shot." })
declare.message("out_of_ammo", {}, { doc = "Sent to a holder who tried to fire with too little ammo." })

declare.record("BotProfile", {
	damage = field.number("Of one shot that hits in full"),
	interval = field.number("Seconds between shots"),
	reach = field.number("How far a shot goes"),
	spread = field.number("How far to the side a shot may stray for each unit that it travels"),
	speed = field.number("Of a shot that does not arrive at once", OPTIONAL),
	gravity = field.number("That pulls a shot down"),
	lift = field.number("Added to the upward part of the aim"),
	splash = field.number("The radius of its blast"),
	guided = field.boolean("The shot steers itself, so it needs no lead and seldom misses", OPTIONAL),
	action = field.string("What to press", { names = "action" }),
	hold = field.number("Seconds to hold that for, if the weapon fires on release", OPTIONAL),
}, { doc = "What a bot makes of a weapon." })
declare.message("bot_profile", { profile = field.record("BotProfile", "Change what is wrong in it") }, {
	doc = "Lets an unusual weapon correct what bots have read from its definition.",
	to = "Weapon",
})
declare.message("bot_value", { bot = field.actor("Who might fetch it") }, {
	doc = "Lets an unusual pickup say what it is worth to a bot.",
	returns = field.number("Its worth, where a point of health is about 1"),
	to = "Pickup",
})
