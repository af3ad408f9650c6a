--!strict
-- What is said of weapons and projectiles. This returns a function that says what is wrong with a shot, or gives nil.

local OPTIONAL: FieldOptions = { optional = true }

declare.names("ammo", {}, {
	doc = "A kind of ammo, which a weapon's `ammo` adds. A weapon without one has its own id as its kind.",
	also = "definition",
})
declare.names("fire_mode", { "fire" }, { doc = "The action of a weapon, of one of its `Mode`s, or of a `shoot`." })
declare.names("crosshair", {
	cross = "Four strokes. It is the default",
	dot = "A dot",
	circle = "A ring around a dot",
	none = "Nothing",
}, { doc = "A style of crosshair.", also = "image" })

local shot = declare.record("Shot", {
	shooter = field.actor("Who fired. Pass it as the `attacker` when you deal damage"),
	gun = field.actor("The weapon's actor"),
	weapon = field.string("The id of the gun's definition. Pass it when you deal damage", { names = "definition" }),
	action = field.string("The input that fired it, such as `fire` or `alt_fire`", { defines = "fire_mode" }),
	eye = field.vector("Where the shooter looks from"),
	origin = field.vector("Where it starts. This is pulled back toward `eye`, so it is never beyond a wall"),
	direction = field.vector("Its aim"),
	power = field.number("Multiply your damage by this"),
	cost = field.number("The ammo that it takes"),
	interval = field.number("Seconds until the next shot"),
	rounds = field.number("What it takes from a `Magazine`, which then sets `cost` to 0", OPTIONAL),
	quiet = field.boolean("It has no flash, sound or animation", OPTIONAL),
}, { doc = "One firing of a weapon." })

declare.record("Explosion", {
	attacker = field.actor("Who gets the credit, if not the actor's owner", OPTIONAL),
	weapon = field.string("The id of the weapon that launched it", { optional = true, names = "definition" }),
	power = field.number("Multiply your damage by this", OPTIONAL),
	spared = field.actor("What it hit directly, and so has hurt already", OPTIONAL),
}, { doc = "Why an actor explodes." })

declare.event(
	"shot",
	"Shot",
	{ doc = "A weapon is about to fire, and take its ammo.", mutable = true, cancellable = true }
)

local HOLDER = { holder = field.actor("Who carries it") }
declare.message("equip", HOLDER, { doc = "The weapon is being taken in hand.", to = "Weapon" })
declare.message("ready", {}, { doc = "The weapon has been raised, and can fire.", to = "Weapon" })
declare.message("lower", {}, { doc = "The weapon is about to be put away.", to = "Weapon" })
declare.message("holster", HOLDER, { doc = "The weapon has been put away.", to = "Weapon" })
declare.message("shoot", {
	changes = field.record("Shot", "Any of a shot's fields, and fields of your own", OPTIONAL),
	like = field.string("Shoots as this weapon does", { optional = true, names = "definition" }),
}, {
	doc = "Has a carried weapon fire one shot, if it can.",
	returns = field.boolean("Whether it did"),
	to = "Weapon",
})
declare.message("may_fire", { shot = field.record("Shot", "It may be changed") }, {
	doc = "Asked of each of a weapon's behaviours before a shot.",
	returns = field.boolean("False prevents the shot, whatever the others answer"),
	to = "Weapon",
})
declare.message("fire", { shot = field.record("Shot", "Test its `action` if the weapon has several modes") }, {
	doc = "The weapon has fired. This hook decides what the shot does.",
	to = "Weapon",
})
declare.message("is_loaded", {}, {
	doc = "Asked when a weapon is to be selected. With no answer, it can be while any of its modes has the ammo for a shot.",
	returns = field.boolean("True for rounds left in a magazine, or false for a detonator with nothing to set off"),
	to = "Weapon",
})
declare.message("is_busy", {}, {
	doc = "Asked before a weapon is put away.",
	returns = field.boolean("True keeps it in hand"),
	to = "Weapon",
})

declare.record("Passage", {
	exit = field.vector("Where it comes out"),
	power = field.number("The factor on its damage from there on"),
}, { doc = "A pellet's way through a wall." })
declare.message("penetrate", {
	hit = field.record("Hit", "The wall or the thing that it has met"),
	direction = field.vector("The way that it flies"),
}, {
	doc = "Asked by a `Hitscan` when a pellet is about to stop.",
	returns = field.record("Passage", "With one, the pellet goes on"),
	to = "Weapon",
})

local GUN, WHERE = field.actor("The weapon"), field.vector("Where its holder is")
declare.message("start_reload", {}, {
	doc = "Has a weapon's `Magazine` start to fill.",
	returns = field.boolean("Whether it did"),
})
declare.event("reload_started", {
	gun = GUN,
	position = WHERE,
	seconds = field.number("Until it is full"),
}, { doc = "A `Magazine` has begun to fill." })
declare.event("reload_ended", {
	gun = GUN,
	position = WHERE,
	is_full = field.boolean("False if the weapon was put away first"),
}, { doc = "A `Magazine` has stopped filling." })

declare.message("launched", { shot = field.record("Shot", "The shot that it comes from") }, {
	doc = "Sent by a `Launcher` to the actor that it has spawned.",
})
declare.message("may_detonate", { hit = field.record("Hit", "What it has met") }, {
	doc = "Asked of each of a projectile's behaviours when it hits something.",
	returns = field.boolean("False prevents the explosion, whatever the others answer"),
	to = { "Projectile", "RocketFire", "GrenadeFire", "PlasmaFire" },
})
declare.message("detonate", { hit = field.record("Hit", "What it hits directly", OPTIONAL) }, {
	doc = "Has a projectile explode now.",
})
declare.message("explode", { cause = field.record("Explosion", "Who and what is behind it") }, {
	doc = "A projectile or an explosive is going off, and is about to be removed.",
	to = { "Projectile", "Explosive", "RocketFire", "GrenadeFire", "PlasmaFire" },
})
declare.message("keep_pace", {}, { doc = "Has a projectile in flight take on a `speed` that has changed." })

return shot
