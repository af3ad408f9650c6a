--!strict
-- What is said of levels, their triggers, and monsters.
local OPTIONAL: FieldOptions = { optional = true }
local USER = { user = field.actor("Who set it off", OPTIONAL) }
local RULES, MONSTER = "RulesComponent", "Monster"

declare.names("key", {}, { doc = "What a Key opens, and a Lock asks for." })

declare.event("using", { target = field.actor("What is about to be sent `use`"), user = USER.user }, {
	doc = "A door, a button, a trigger or a target is about to be used. It comes in every tick at a door's sensor.",
	cancellable = true,
})
declare.event("leaving_map", {
	map = field.string("The next one", { names = "map" }),
	carried = field.any("Add your own plain values to it. It arrives in the next `started`"),
}, { doc = "A campaign is about to go on to another map." })
declare.event(
	"campaign_ended",
	{ time = field.number("Seconds, over all its maps") },
	{ doc = "The last exit was reached." }
)

declare.message("may_use", USER, {
	doc = "Asked of an actor's behaviours before it is sent `use`.",
	returns = field.boolean("False refuses, whatever the others answer"),
})
declare.message("triggered", USER, { doc = "A trigger, a relay, a counter or a breakable has gone off." })
declare.message("unlock", {}, { doc = "Opens a Lock for good." })
declare.message("leave_map", { carried = field.any("Write plain values into it, under keys of your own") }, {
	doc = "Sent to a player and to each of their weapons, at a checkpoint and at the end of a level.",
})
declare.message("enter_map", { carried = field.any("What `leave_map` wrote. Read it, and do not change it") }, {
	doc = "Sent to the same in the next level, and after a respawn.",
})
declare.message("checkpoint", { player = field.actor("Who has reached it") }, {
	doc = "Has a campaign save, and bring the dead back where this player stands.",
	to = RULES,
})
declare.message(
	"change_level",
	{ map = field.string("With none, the campaign ends", { optional = true, names = "map" }) },
	{
		doc = "Has a campaign go on to another map.",
		returns = field.boolean("True if the mode does so"),
		to = RULES,
	}
)

declare.message("provoke", { enemy = field.actor("Anything living") }, { doc = "Sets a monster on an enemy." })
declare.message("stand_still", { seconds = field.number("How long for") }, { doc = "Has a monster stop for a moment." })
declare.message("idle", { is_in_ambush = field.boolean("It is to take no notice of sounds") }, {
	doc = "A monster with no enemy is thinking.",
	to = MONSTER,
})
declare.message("engage", { enemy = field.actor("Unless it sees none", OPTIONAL) }, {
	doc = "A monster that gives chase is thinking. Attack, or stop attacking.",
	to = MONSTER,
})
declare.message("standoff", {}, {
	doc = "Asked of a monster's behaviours, until one answers.",
	returns = field.number("The distance to keep from its enemy"),
	to = MONSTER,
})
declare.message("close_in", { enemy = field.actor("Whom it chases"), is_seen = field.boolean("It sees them") }, {
	doc = "Lets a behaviour move a monster in a way of its own.",
	returns = field.boolean("True if it has"),
	to = MONSTER,
})
declare.message("interrupted", {}, { doc = "A monster has flinched. Drop any attack that is under way.", to = MONSTER })
declare.message("attack_obstacle", { obstacle = field.actor("A breakable wall, or a door that a shot opens") }, {
	doc = "Sent to a bot or a monster again and again, while that is in its way.",
})

declare.message(
	"connect",
	{ one = field.actor("A rigid body"), other = field.actor("Another, or else the world", OPTIONAL) },
	{
		doc = "Has a Joint hold them together, where it is.",
	}
)
declare.message("disconnect", {}, { doc = "Has a Joint let go." })
