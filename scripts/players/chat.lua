--!strict

local Chat = behaviour("Chat", {
	longest = prop.integer(160, "Characters in a line. The rest are cut", { min = 1 }),
	burst = prop.integer(5, "Lines that may come at once", { min = 1 }),
	interval = prop.duration(1, "Between the lines after those"),
}, { doc = "Turns the order `say` into the event `chat`, and says when a person joins or leaves.", sent_to = "nobody" })

-- Whoever is there from the start has not joined anybody.
local function announce(actor: Actor, what: string)
	if actor.is_player and not actor.is_bot and world.time() > 0 then
		world.emit("chat", { text = `{actor.name} {what}` })
	end
end

function Chat:spawn()
	announce(self.actor, "joined")
end

function Chat:removed()
	announce(self.actor, "left")
end

function Chat:order(name: string, text: any)
	local length = name == "say" and type(text) == "string" and utf8.len(text)
	local props, now = self.props, world.time()
	local quiet_at = math.max(self.state.quiet_at or 0, now)
	if not length or length == 0 or quiet_at > now + (props.burst - 1) * props.interval then
		return
	end
	self.state.quiet_at = quiet_at + props.interval
	local cut = string.sub(text, 1, (utf8.offset(text, math.min(length, props.longest) + 1) or 1) - 1)
	local line = string.gsub(cut, "%c", " ")
	if not world.emit("chat", { player = self.actor, name = self.actor.name, text = line }).cancelled then
		print(`{self.actor.name}: {line}`)
	end
end
