test("the floor holds a player up, and the wall stops them", function(t)
	t:load_map("{id}")
	local player = t:add_player { position = vec(0, 0, 64), yaw = 180 }

	t:input(player, { forward = 1, yaw = 180 })
	t:wait(3)

	t:ok(player.on_ground)
	t:near(player.position, vec(-369, 0, 24), 1)
end)
