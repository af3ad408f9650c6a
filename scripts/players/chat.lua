--!strict
local rules = require("../rules/rules")
local strings = require("../strings")
local teams = require("../teams")

local Chat = behaviour("Chat", {
	longest = prop.integer(160, "Characters in a line. The rest are cut", { min = 1 }),
	burst = prop.integer(5, "Lines that may come at once", { min = 1 }),
	interval = prop.duration(1, "Between the lines after those"),
}, {
	doc = "Turns the orders `say` and `say_team` into the event `chat`, passes on `join_team`, and says who joins or leaves.",
	sent_to = "nobody",
})

-- Whoever is there from the start has not joined anybody.
local function announce(actor: Actor, text: TranslationName)
	if actor.is_player and not actor.is_bot and world.time() > 0 then
		world.emit("chat", {
			text = (string.gsub(text, "{name}", { ["{name}"] = actor.name })),
			template = text,
			values = { name = actor.name },
		})
	end
end

function Chat:spawn()
	announce(self.actor, "{name} joined")
end

function Chat:removed()
	announce(self.actor, "{name} left")
end

function Chat:order(name: string, text: any)
	local length = (name == "say" or name == "say_team" or name == "join_team")
		and type(text) == "string"
		and utf8.len(text)
	local props, now = self.props, world.time()
	local quiet_at = math.max(self.state.quiet_at or 0, now)
	if not length or length == 0 or quiet_at > now + (props.burst - 1) * props.interval then
		return
	end
	self.state.quiet_at = quiet_at + props.interval
	if name == "join_team" then
		rules.ask("join_team", self.actor, text)
		return
	end
	local line = string.gsub(strings.cut(text, props.longest), "%c", " ")
	local team = if name == "say_team" then self.actor.team else nil
	local said = { player = self.actor, name = self.actor.name, text = line, team = team }
	if not world.emit("chat", said, { only_for = team and teams.members(team) }).cancelled then
		print(`{self.actor.name}: {line}`)
	end
end
