--!strict

local Duel = behaviour("Duel", {
	fighters = prop.integer(2, "How many play at once", { min = 1 }),
}, {
	doc = "Lets only the first players in the queue fight. The rest watch, and after a match the losers go to the back.",
})

Duel:subscribe("joined", 10)
Duel:subscribe("left")
Duel:subscribe("match_ended")

function Duel:spawn()
	self.state.queue = world.players()
end

function Duel:joined(event: JoinedEvent)
	table.insert(self.state.queue, event.player)
end

function Duel:left(event: LeftEvent)
	local queue = self.state.queue
	local place = table.find(queue, event.player)
	if not place then
		return
	end
	table.remove(queue, place)
	if place <= self.props.fighters and #queue >= self.props.fighters then
		self:after(0, "start_over")
	end
end

function Duel:start_over()
	self.actor:send("restart")
end

function Duel:may_spawn(player: Actor): boolean?
	return if (table.find(self.state.queue, player) or 0) > self.props.fighters then false else nil
end

function Duel:match_ended(result: MatchEndedEvent)
	local queue = self.state.queue
	for place = math.min(self.props.fighters, #queue), 1, -1 do
		if queue[place] ~= result.winner then
			table.insert(queue, table.remove(queue, place))
		end
	end
end
