test("walking into it gives higher jumps, which wear off", function(t)
	t:load_map("test_range")
	local player = t:add_player { position = vec(0, 0, 24) }
	local springs = world.definition("boots", "Springs")

	t:input(player, { forward = 1 })
	t:wait(1)
	t:equal(player:modifier("jump"), springs.factor)

	t:wait(springs.duration)
	t:equal(player:modifier("jump"), 1)
end)
