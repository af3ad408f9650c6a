--!strict
-- What is said of damage and healing. Each function that this returns says what is wrong with a table, or gives nil.

local OPTIONAL: FieldOptions = { optional = true }

declare.names("damage_kind", {
	"bullet",
	"melee",
	"lightning",
	"rail",
	"impact",
	"splash",
	"fall",
	"lava",
	"slime",
	"drown",
	"crush",
	"hazard",
	"telefrag",
}, { doc = "A kind of damage. Dealing a blow of any other kind adds it." })

local blow = declare.record("Blow", {
	amount = field.number("Points of damage"),
	kind = field.string("Any word", { optional = true, defines = "damage_kind" }),
	attacker = field.actor(
		"Pass whatever did it, such as a rocket. It is replaced by the last in that actor's chain of owners",
		OPTIONAL
	),
	weapon = field.string(
		"The full id of the weapon's definition, which supplies the kill message and icon",
		{ optional = true, names = "definition" }
	),
	direction = field.vector("The way that it pushes. Without one it does not push", OPTIONAL),
	position = field.vector("The point that was hit", OPTIONAL),
	region = field.string("The part of the target that was hit", { optional = true, names = "region" }),
	knockback = field.number("The points of damage that the push is worth, if not `amount`", OPTIONAL),
	piercing = field.boolean("It ignores armour", OPTIONAL),
	unstoppable = field.boolean("It ignores all protection", OPTIONAL),
}, { doc = "Damage that is to be dealt, as `damage.deal` takes it." })

local dealt_blow = declare.record("DealtBlow", {
	target = field.actor("The victim"),
	absorbed = field.number("The damage that armour has taken"),
}, { extends = "Blow", doc = "A blow on its way to a target." })

local taken_blow = declare.record("TakenBlow", {
	lost = field.number("The health that was really lost"),
}, { extends = "DealtBlow", doc = "A blow that has been taken." })

local healing = declare.record("Healing", {
	target = field.actor("Who is healed", OPTIONAL),
	amount = field.number("Points of health", { infinite = true }),
	limit = field.number("It heals up to this", { infinite = true }),
}, { doc = "Health that is to be given." })

declare.event("damage", "DealtBlow", { doc = "A blow is about to land.", mutable = true, cancellable = true })
declare.event("struck", {
	attacker = field.actor("The player"),
	target = field.actor("What they hit"),
	position = field.vector("The point that was hit", OPTIONAL),
	region = field.string("The part that was hit", { optional = true, names = "region" }),
}, { doc = "A player has hit something living. It is predicted, for the hit marker." })
declare.event("blast", {
	position = field.vector("Its middle"),
	radius = field.number("How far it hurts"),
	amount = field.number("The damage at its middle"),
}, { doc = "`damage.splash` is about to hurt what is near." })
declare.event("damaged", "TakenBlow", { doc = "Something living has lost health." })
declare.event(
	"death",
	"TakenBlow",
	{ doc = "A blow is about to kill. Cancelling it leaves 1 health.", cancellable = true }
)
declare.event("killed", "TakenBlow", { doc = "A blow has killed." })
declare.event("heal", "Healing", {
	doc = "Something is about to be healed.",
	mutable = { "amount", "limit" },
	cancellable = true,
})

declare.message("absorb", { blow = field.record("DealtBlow", "Lower its `amount` to protect the target") }, {
	doc = "Sent to what the target of a blow carries, and then to the target, unless the blow is `unstoppable`.",
})
declare.message("hurt", { blow = field.record("Blow", "What is left of it") }, {
	doc = "Takes a blow's damage from the actor's health. Use `damage.deal`, which sends this.",
	returns = field.number("The health that was lost"),
})
declare.message("mend", { healing = field.record("Healing", "What is left of it") }, {
	doc = "Adds to the actor's health. Use `damage.heal`, which sends this.",
	returns = field.number("The health that was gained"),
})
declare.message("pain", { blow = field.record("TakenBlow", "What hurt it") }, {
	doc = "The actor has lost health, and lives.",
	to = "Health",
})
declare.message(
	"die",
	{ blow = field.record("TakenBlow", "What killed it") },
	{ doc = "The actor has died.", to = "Health" }
)
declare.message("burst", {}, { doc = "The actor's body has taken so much damage that it bursts.", to = "Health" })

return { blow = blow, dealt_blow = dealt_blow, taken_blow = taken_blow, healing = healing }
