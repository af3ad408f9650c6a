--!strict

local Watch = behaviour("Watch", {
	radius = prop.number(64, "A living player who stays within this is going nowhere"),
}, { doc = "Keeps each player's longest stay in one spot, in seconds, as the tally `stuck`." })

function Watch:spawn()
	self.state.stays = {}
	self:every(0.25, "look")
end

function Watch:look()
	for _, player in world.players() do
		local stay = self.state.stays[player]
		if
			not stay
			or player.movement == "dead"
			or vector.magnitude(player.position - stay.place) > self.props.radius
		then
			self.state.stays[player] = { place = player.position, since = world.time() }
		elseif world.time() - stay.since >= player:tally("stuck") + 1 and player:tally("stuck", 1) == 11 then
			print(`{player.name} is stuck at {vector.floor(stay.place)}, {player:state("Bot").current}`)
		end
	end
end
