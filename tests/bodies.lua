local damage = require("@base/damage")
local stage = require("@base/stage")

local function prop_at(name, position, velocity)
	return world.spawn(`props/{name}`, { position = position, velocity = velocity })
end

test("crates stack, and then sleep", function(t)
	stage.floor()
	local stack = {}
	for level = 1, 4 do
		stack[level] = prop_at("crate", vec(0, 0, level * 34 - 16))
	end
	t:wait(5)
	local top = stack[4].position
	t:near(top, vec(0, 0, 112), 2)
	t:wait(1)
	t:equal({ stack[4].position, stack[4].velocity }, { top, vector.zero })
end)

test("a ball bounces higher than a barrel", function(t)
	stage.floor()
	local ball, barrel = prop_at("ball", vec(0, 0, 212)), prop_at("barrel", vec(200, 0, 220))
	t:wait(1.1)
	t:ok(ball.position.z > barrel.position.z + 40, `{ball.position.z} against {barrel.position.z}`)
end)

test("a shot pushes a sleeping crate", function(t)
	stage.floor()
	local player, crate = stage.player(t), prop_at("crate", vec(200, 0, 16))
	stage.arm(t, player, "base:weapons/railgun")
	t:wait(3)
	stage.aim(t, player, crate.center)
	stage.tap(t, player, "fire")
	t:wait(1)
	t:ok(crate.position.x > 280, `it is at {crate.position}`)
end)

test("a blast throws a crate away and up, and a steel one less", function(t)
	stage.floor()
	local light = prop_at("crate", vec(50, 0, 16))
	local heavy =
		world.spawn("props/crate", { position = vec(-50, 0, 16), props = { PhysicsComponent = { Density = 7.8 } } })
	world.spawn("projectiles/rocket", { position = vec(0, 0, 1) }):send("detonate")
	t:tick()
	t:ok(light.velocity.x > 200 and light.velocity.z > 100, `it flies at {light.velocity}`)
	t:ok(heavy.velocity.x < 0 and heavy.velocity.x > -20, `it creeps at {heavy.velocity}`)
end)

test("a player pushes a crate along, and can stand on one", function(t)
	stage.floor()
	local player, crate = stage.player(t), prop_at("crate", vec(60, 0, 16))
	t:input(player, { forward = 1 })
	t:wait(2)
	t:ok(crate.position.x > 120, `it is at {crate.position}`)
	local step = prop_at("crate", vec(0, 500, 16))
	local climber = t:add_player { position = vec(0, 500, 60) }
	t:wait(2)
	t:equal(climber.ground, step)
	t:near(step.position, vec(0, 500, 16), 1)
end)

test("a fast body does not pass through a thin wall", function(t)
	stage.floor()
	stage.wall(vec(500, 0, 500), vec(2, 2000, 2000))
	local ball, crate =
		prop_at("ball", vec(0, 0, 100), vec(8000, 0, 0)), prop_at("crate", vec(0, 200, 100), vec(8000, 0, 0))
	t:wait(0.5)
	t:ok(ball.position.x < 500 and crate.position.x < 500)
end)

test("bodies come to rest on a real map", function(t)
	t:load_map("oa_dm1")
	local crates = {}
	for _, point in world.find { with = "SpawnPoint" } do
		crates[prop_at("crate", point.position + vec(0, 0, 16))] = point.position
	end
	t:wait(4)
	for crate, point in crates do
		t:near(crate.position, point, 64)
		t:near(crate.velocity, vector.zero, 1)
	end
end)

test("a barrel sets off the next, to the credit of whoever shot the first", function(t)
	stage.floor()
	local player, victim = stage.player(t), stage.player(t, 690)
	damage.deal(victim, { amount = 100, kind = "fall" })
	local first, second = prop_at("barrel", vec(500, 0, 20)), prop_at("barrel", vec(600, 0, 20))
	stage.arm(t, player, "base:weapons/railgun")
	stage.aim(t, player, first.center)
	stage.tap(t, player, "fire")
	t:wait(0.5)
	t:ok(not first.alive and not second.alive)
	t:equal(player:tally("frags"), 1)
end)

test("a long row of barrels all go up", function(t)
	stage.floor()
	for place = 1, 60 do
		prop_at("barrel", vec(place * 60 - 2000, 0, 20))
	end
	damage.kill(world.first { type = "Prop" }, "bullet")
	t:wait(8)
	t:equal(#world.find { type = "Prop" }, 0)
end)
