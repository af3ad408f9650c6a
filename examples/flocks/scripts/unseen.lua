--!strict

local Unseen = behaviour("Unseen", {}, { doc = "Hides every player from whatever heeds the `visibility` modifier." })

Unseen:subscribe("joined")

function Unseen:joined(event: { player: Actor })
	event.player:modify("visibility", "observe", 0)
end
