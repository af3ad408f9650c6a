local Showcase = behaviour("Showcase", {
	actor = prop.actor(nil, "What to show"),
	distance = prop.number(160, "How far ahead of the player it goes", { min = 0 }),
}, { doc = "Puts an actor in front of the first person who spawns." })

Showcase:subscribe("spawned")

local MINS, MAXS = vec(-16, -16, -24), vec(16, 16, 32)

function Showcase.spawned(self: ShowcaseSelf, event: SpawnedEvent)
	local player, id = event.player, self.props.actor
	if not id or player.is_bot or self.state.shown then
		return
	end
	self.state.shown = true
	local function reach(from: vector, offset: vector): vector
		return world.trace({ from = from, to = from + offset, mins = MINS, maxs = MAXS, mask = "solid" }).position
	end
	local ahead = reach(player.position, axes(vec(0, player.angles.y, 0)) * self.props.distance)
	world.spawn(id, { position = reach(ahead, vec(0, 0, -64)) })
end
