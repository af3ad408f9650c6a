--!strict

local SecondWind = behaviour("SecondWind", {
	speed = prop.number(1.5, "What a winded player's speed is multiplied by", { min = 0 }),
	lasts = prop.duration(3, "How long they run, unable to shoot or pick things up"),
}, { doc = "Cancels each player's first death in a life." })

SecondWind:subscribe("death")
SecondWind:subscribe("spawned")
SecondWind:subscribe("shot")
SecondWind:subscribe("pickup")

function SecondWind:death(blow: TakenBlow)
	local player: Actor = blow.target
	if player.is_player and not blow.unstoppable and player:tally("winded") == 0 then
		blow.cancelled = true
		player:tally("winded", 1)
		player:modify("speed", "second_wind", self.props.speed)
		player:modify("composure", "second_wind", 0)
		self:after(self.props.lasts, "recover", player)
	end
end

function SecondWind:recover(player: Actor)
	if player.alive then
		player:modify("speed", "second_wind", nil)
		player:modify("composure", "second_wind", nil)
	end
end

function SecondWind:spawned(event: SpawnedEvent)
	event.player:tally("winded", -event.player:tally("winded"))
	self:recover(event.player)
end

function SecondWind:shot(shot: Shot)
	shot.cancelled = shot.shooter:modifier("composure") == 0
end

function SecondWind:pickup(event: PickupEvent)
	event.cancelled = event.taker:modifier("composure") == 0
end
