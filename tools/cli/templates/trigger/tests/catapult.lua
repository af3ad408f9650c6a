test("walking into it throws the player upward", function(t)
	t:load_map("test_range")
	local player = t:add_player { position = vec(0, 0, 24) }

	t:input(player, { forward = 1 })
	t:wait_until(function()
		return player.velocity.z > 0
	end, 2)

	t:near(player.velocity.z, world.definition("pad", "Catapult").speed, 10)
end)
