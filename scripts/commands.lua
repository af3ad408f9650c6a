-- The stock game's commands for the console.

-- What giving means is up to the gift's `hand_to` hook.
local function give(id: string, player: Actor): boolean
	local gift = world.spawn(id, { position = player.position })
	local taken = gift:send("hand_to", player) == true
	if gift.alive and not gift.parent then
		gift:remove()
	end
	return taken
end

command("give", {
	takes = "actors",
	doc = "Hands you a pickup; a name that ends in * is all that start so",
}, function(ids: { string }, player: Actor?): string
	if not player then
		error("there is no player at this console to give it to", 0)
	end
	local given = {}
	for _, id in ids do
		if give(id, player :: Actor) then
			table.insert(given, id)
		end
	end
	if #given == 0 then
		error(`{table.concat(ids, ", ")} was not taken: you have no use for it, or it has no \`hand_to\` hook`, 0)
	end
	return `Gave {table.concat(given, ", ")}.`
end)

command("say", { takes = "text", doc = "Writes in the chat, as the game" }, function(text: string)
	world.emit("chat", { text = text })
end)
