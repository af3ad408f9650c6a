test("a shot comes off the wall and hurts whoever is in its new path", function(t)
	t:load_map("test_range")
	local shooter = t:add_player { position = vec(256, -256, 24), yaw = 45 }
	local victim = t:add_player { position = vec(256, 256, 24) }
	local before = victim:state("Health").health

	t:input(shooter, { fire = true, yaw = 45 })
	t:tick(2)

	t:equal(before - victim:state("Health").health, world.definition("gun", "Ricochet").damage)
end)
