--!strict
-- What is said of teams and flags.
local OPTIONAL: FieldOptions = { optional = true }
local TEAM: FieldOptions = { names = "team" }
local RULES = "RulesComponent"

declare.names("team", {}, { doc = "A team, which a `<Team>` of a mode's `Teams` names." })
declare.record("TeamStanding", {
	name = field.string("The team, unless several are level", OPTIONAL),
	score = field.number("Its score", { infinite = true }),
}, { doc = "Who leads." })

declare.event("changing_team", {
	player = field.actor("Who is still on their old one"),
	team = field.string("Their new one", TEAM),
}, { doc = "A player is about to change teams." })
declare.event("flag_moved", {
	flag = field.actor("The flag"),
	team = field.string("Whose it is", TEAM),
	what = field.string("`taken`, `dropped`, `returned` or `captured`"),
	player = field.actor("Who did that", OPTIONAL),
}, { doc = "A flag has changed hands." })

declare.message("join_team", { player = field.actor("Who asks"), team = field.string("Its name") }, {
	doc = "Has the mode move a player to a team.",
	returns = field.boolean("Whether it did"),
	to = RULES,
})
declare.message("add_team_score", { team = field.string("Its name", TEAM), points = field.number("To add") }, {
	doc = "Has a mode with `Teams` add to a team's score.",
})
declare.message("leading_team", {}, {
	doc = "Asked of a Match's own actor. With an answer, the match is won by a team.",
	returns = field.record("TeamStanding", "Who leads"),
})
declare.message("flag_placed", { flag = field.actor("One that has just spawned") }, {
	doc = "Asked of the mutators and then the mode, until one answers.",
	returns = field.boolean("True keeps the flag"),
	to = RULES,
})
declare.message("captured_by", { player = field.actor("Who carries it") }, { doc = "A flag has been brought home." })
