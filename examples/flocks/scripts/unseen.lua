--!strict

local Unseen = behaviour("Unseen", {}, { doc = "Hides every player from whatever heeds the `visibility` modifier." })

Unseen:subscribe("joined")

function Unseen:joined(event: JoinedEvent)
	event.player:modify("visibility", "observe", 0)
end
