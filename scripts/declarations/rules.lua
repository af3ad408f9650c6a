--!strict
-- What is said of the match, and asked of its mode and mutators.

local OPTIONAL: FieldOptions = { optional = true }
local RULES = "RulesComponent"

declare.names("tally", {
	frags = "Kills, less suicides",
	deaths = "Deaths",
	kills = "Monsters killed",
	secrets = "Secrets found",
	captures = "Flags captured",
}, { doc = "The counts that `base` keeps." })
declare.names("map_class", {
	"ammo_belt",
	"ammo_chaingun",
	"ammo_mines",
	"ammo_nailgun",
	"ammo_nails",
	"ammo_proxmine",
	"domination_point",
	"holdable_invulnerability",
	"holdable_kamikaze",
	"info_player_dd",
	"info_player_dd_blue",
	"info_player_dd_red",
	"item_ammoregen",
	"item_doubler",
	"item_guard",
	"item_kamikaze",
	"item_scout",
	"weapon_chaingun",
	"weapon_grapplinghook",
	"weapon_prox_launcher",
	"weapon_proxmine",
}, { doc = "Classes that OpenArena's maps have, and that are free for a mod's actor to claim." })

declare.event("obituary", {
	victim = field.actor("Who died"),
	attacker = field.actor("Who killed them", OPTIONAL),
	text = field.string("The words"),
	template = field.string("The words before their placeholders were filled in, for translating", OPTIONAL),
	values = field.any("What fills those in", OPTIONAL),
	icon = field.string("The weapon's picture", { optional = true, names = "image" }),
}, { doc = "A kill message is about to show.", mutable = true, cancellable = true })
declare.event("message", {
	text = field.any("The words"),
	values = field.any("What fills in their `{placeholders}`. The HUD translates both", OPTIONAL),
	player = field.actor("Who is to see them, if not everyone", OPTIONAL),
}, { doc = "Emit it to write across the screen.", mutable = true, cancellable = true })
declare.event("chat", {
	text = field.any("The words"),
	player = field.actor("Who said them, unless the game did", OPTIONAL),
	template = field.string("The words before their placeholders were filled in, for translating", OPTIONAL),
	values = field.any("What fills those in", OPTIONAL),
	team = field.string("Who is told, if not everyone", OPTIONAL),
	name = field.string("What to call whoever said them", OPTIONAL),
}, { doc = "A line is about to show in the chat.", mutable = true, cancellable = true })
declare.event("match_ended", {
	winner = field.actor("Unless nobody won, or a team did", OPTIONAL),
	team = field.string("The team that won", OPTIONAL),
}, { doc = "The match is over." })
declare.event("match_restarted", {}, { doc = "Another match begins on the same map. Reset your own actors here." })

declare.message("is_enemy", { one = field.actor("A player or a creature"), other = field.actor("Another") }, {
	doc = "Asked of the mutators and then the mode, until one answers. With no answer, they are enemies.",
	returns = field.boolean("Whether the two should fight"),
	to = RULES,
})
declare.message("may_spawn", { player = field.actor("Who is waiting") }, {
	doc = "Asked of the mutators and the mode before a player starts a life.",
	returns = field.boolean("False keeps them out, whatever the others answer"),
	to = RULES,
})
declare.message("spawn_point", { player = field.actor("Who is about to appear") }, {
	doc = "Asked of the mutators and then the mode, until one answers.",
	returns = field.actor("Where they are to appear"),
	to = RULES,
})
declare.message("finish", {
	winner = field.actor("Unless nobody won, or a team did", OPTIONAL),
	team = field.string("The team that won", OPTIONAL),
}, { doc = "Has the mode end the match." })
declare.message("restart", {}, { doc = "Has the mode start another match." })
declare.message("may_return", { pickup = field.actor("What has been taken") }, {
	doc = "Asked of the mutators and the mode when a pickup is taken.",
	returns = field.boolean("False keeps it away for good"),
	to = RULES,
})

declare.names("objective", {
	take = "Go there, and fight on the run",
	carry = "The same, with hardly a detour",
	defend = "Stay within the radius",
	escort = "The same, about someone who moves",
}, { doc = "What a mode can have a bot do." })
declare.record("Objective", {
	kind = field.string("What to do", { names = "objective" }),
	target = field.actor("What to do it about", OPTIONAL),
	position = field.vector("Where, if there is no target", OPTIONAL),
	radius = field.number("Within this, the bot does as it likes", OPTIONAL),
}, { doc = "A bot's part in the match." })
declare.message("objective", { bot = field.actor("Who asks") }, {
	doc = "Asked of the mutators and then the mode, until one answers, a few times a second.",
	returns = field.record("Objective", "What the bot should do. With none it hunts"),
	to = RULES,
})
