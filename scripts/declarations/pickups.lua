--!strict
-- What is said of pickups, powerups and holdables.

local OPTIONAL: FieldOptions = { optional = true }
local PICKUP = { "Pickup", "WeaponPickup" }

declare.event("pickup", {
	pickup = field.actor("What is touched"),
	taker = field.actor("Who touches it"),
}, { doc = "Someone may be about to take a pickup. It comes in every tick that they touch it.", cancellable = true })
declare.event("picked_up", {
	pickup = field.actor("What was taken"),
	taker = field.actor("Who took it"),
	title = field.string("Its name on the HUD"),
	icon = field.string("Its picture on the HUD", { optional = true, names = "image" }),
}, { doc = "A pickup has been taken." })

declare.message("give", {
	taker = field.actor("Who touches it"),
	dropped = field.boolean("Someone has dropped it", OPTIONAL),
}, {
	doc = "Asked of each of a pickup's behaviours, which hands over what it has.",
	returns = field.boolean("True if the taker had a use for it, and otherwise nothing"),
	to = PICKUP,
})
declare.message("hand_to", { taker = field.actor("Wherever they are") }, {
	doc = "Has a pickup give what it holds.",
	returns = field.boolean("Whether the taker had a use for it"),
})
declare.message("toss", {
	velocity = field.vector("In units a second"),
	thrower = field.actor("Who cannot take it straight back", OPTIONAL),
}, { doc = "Throws a pickup into the world, to be taken once." })

declare.message("activate", { holder = field.actor("Who took it") }, {
	doc = "Sent to the copy of a powerup that is now carried.",
	to = "Powerup",
})
declare.message("prolong", { seconds = field.number("To add") }, { doc = "Makes a carried powerup last longer." })
declare.message("apply", { on = field.boolean("False takes them off") }, {
	doc = "Has a carried powerup put its modifiers and its look on its holder.",
})
declare.message("consume", { user = field.actor("Who carries it") }, {
	doc = "A holdable is being used.",
	returns = field.boolean("False keeps it"),
	to = "Holdable",
})
