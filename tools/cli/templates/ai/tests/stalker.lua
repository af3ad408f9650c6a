test("it comes for the player and bites", function(t)
	t:load_map("test_range")
	local player = t:add_player { position = vec(0, 0, 24) }

	local blow: any
	t:wait_until(function()
		blow = t:emitted("damaged")[1]
		return blow
	end)

	t:equal(blow.target, player)
	t:equal(blow.amount, world.definition("stalker", "Stalker").damage)
end)
