--!strict

local Difficulty = behaviour("Difficulty", {
	skill = prop.number(1, "Multiplies each bot's `skill`", { min = 0 }),
	reaction = prop.number(1, "Multiplies its `reaction` time", { min = 0 }),
	turn_rate = prop.number(1, "Multiplies its `turn_rate`", { min = 0 }),
}, {
	doc = "On a mutator: makes every bot weaker or stronger. The match menu lists such mutators as levels of difficulty.",
	sent_to = "nobody",
})
Difficulty:subscribe("spawned")

function Difficulty:spawned(event: { player: Actor })
	local bot = event.player
	local usual = world.definition(bot.id, "Bot")
	if usual and bot:has("Bot") then
		bot:set("Bot.skill", math.min(usual.skill * self.props.skill, 1))
		bot:set("Bot.reaction", usual.reaction * self.props.reaction)
		bot:set("Bot.turn_rate", usual.turn_rate * self.props.turn_rate)
	end
end
