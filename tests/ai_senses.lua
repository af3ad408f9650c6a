local function floating(t, position, yaw)
	local player = t:add_player { position = position, yaw = yaw }
	player.movement = "fly"
	return player
end

test("sight heeds the field of view, the range and walls", function(t)
	local watcher, near, far = floating(t, vector.zero), floating(t, vec(200, 100, 0)), floating(t, vec(600, 0, 0))
	local behind = floating(t, vec(-100, 0, 0))
	t:equal(watcher:in_sight { with = "Health" }, { behind, near, far })
	t:equal(watcher:in_sight { with = "Health", fov = 90 }, { near, far })
	t:equal(watcher:in_sight { with = "Health", fov = 90, range = 300 }, { near })
	t:equal(watcher:neighbours { range = 300, most = 1 }, { behind })
	local box = { Shape = "Box", RigidBodyTransform = { Scale = vec(8, 200, 200) } }
	world.spawn("targets/position", { position = vec(400, 0, 0) }):add("PhysicsComponent", box)
	t:equal({ watcher:sees(near), watcher:sees(far) }, { true, false })
	t:equal(watcher:neighbours { with = "Health", range = 700 }, { behind, near, far })
end)

test("a sound is heard for a moment, as far as its volume carries", function(t)
	local listener, other = floating(t, vector.zero), floating(t, vec(500, 0, 0))
	t:wait(1)
	world.sound("sound/weapons/noammo.wav", { actor = other, volume = 0.5 })
	t:equal({ listener:in_earshot { range = 1200 }, listener:in_earshot { range = 800 } }, { { other }, {} })
	t:wait(0.5)
	t:equal(listener:in_earshot { range = 1200 }, {})
end)
