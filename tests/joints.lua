local stage = require("@base/stage")

local function crate(x, z)
	return world.spawn("props/crate", { position = vec(x, 0, z) })
end

local function join(props, position, one, other, angles)
	local joint = world.spawn("base:props/joint", { position = position, angles = angles, props = { Joint = props } })
	joint:send("connect", one, other)
	return joint
end

local ALONG_Y, UP = vec(0, 90, 0), vec(-90, 0, 0)

test("a chain of ball joints holds through a save, and swings on as if there had been none", function(t)
	local ends = {}
	for _, saves in { false, true } do
		t:load_map(nil)
		local one, other = crate(50, 0), crate(150, 0)
		join({ kind = "ball" }, vector.zero, one)
		join({ kind = "ball" }, vec(100, 0, 0), other, one)
		t:wait(0.4)
		if saves then
			t:save_and_restore()
		end
		t:wait(0.4)
		t:near(vector.magnitude(one.position), 50, 0.5)
		t:ok(other.position.z < -50 and vector.magnitude(other.position) < 151)
		table.insert(ends, other.position)
	end
	t:equal(ends[1], ends[2])
end)

test("a hinge and a slider keep to their axes and limits, and a fixed joint to its place", function(t)
	local flap, bolt, stuck = crate(50, 0), crate(500, 0), crate(1000, 0)
	join({ kind = "hinge", min = -30, max = 30 }, vector.zero, flap, nil, ALONG_Y)
	join({ kind = "slider", min = -20, max = 0 }, bolt.position, bolt, nil, UP)
	join({ kind = "fixed" }, vec(950, 0, 0), stuck)
	bolt.velocity = vec(300, 300, 0)
	t:wait(2)
	t:near(flap.position, vec(43.3, 0, -25), 1)
	t:near(bolt.position, vec(500, 0, -20), 0.5)
	t:near(stuck.position, vec(1000, 0, 0), 1)
end)

test("a motor keeps its speed, turns round on use, and lifts only what its force can", function(t)
	local wheel, light, heavy = crate(0, 0), crate(200, 0), crate(400, 0)
	local axle, weight = join({ kind = "hinge", speed = 90 }, vector.zero, wheel, nil, UP), wheel.mass * 800
	join({ kind = "slider", speed = 50, force = weight * 2 }, light.position, light, nil, UP)
	join({ kind = "slider", speed = 50, force = weight / 2 }, heavy.position, heavy, nil, UP)
	t:wait(1)
	t:near(wheel.spin, vec(0, 0, 90), 1)
	t:near(light.velocity.z, 50, 2)
	t:ok(heavy.position.z < 0)
	axle:send("use")
	t:wait(5)
	t:near(wheel.spin, vec(0, 0, -90), 1)
end)

test("a rope has its length, and a spring stretches by the weight over its stiffness", function(t)
	local bob, load = crate(0, -20), crate(500, -100)
	join({ kind = "rope", length = 100 }, vector.zero, bob)
	join({ kind = "spring", stiffness = 2000, damping = 400 }, vec(500, 0, 0), load)
	t:wait(4)
	t:near(bob.position.z, -100, 1)
	t:near(load.position.z, -100 - load.mass * 800 / 2000, 1)
end)

test("a joint breaks above its force and not below", function(t)
	for _, kind in { "ball", "rope", "fixed" } do
		for _, share in { 0.8, 1.6 } do
			t:load_map(nil)
			local load = crate(0, -50)
			local joint = join({ kind = kind, break_force = load.mass * 800 * share }, vector.zero, load)
			t:wait(1)
			t:equal(
				{ load.position.z < -100, joint:state("Joint").one == nil },
				{ share < 1, share < 1 },
				`{kind} {share}`
			)
		end
	end
end)

test("what is no rigid body cannot be joined, and the sender is told", function(t)
	t:fails(function()
		join({}, vector.zero, stage.floor())
	end, "is not a rigid body")
end)

test("a body floats as deep as its density says, and a dense one sinks", function(t)
	world.spawn("targets/position"):add("WaterComponent", { Size = vec(2000, 2000, 500) })
	local function cube(x, density)
		return world.spawn(
			"props/crate",
			{ position = vec(x, 0, 40), props = { PhysicsComponent = { Density = density } } }
		)
	end
	local cork, steel = cube(0, 0.15), cube(200, 7.8)
	t:wait(1.5)
	t:ok(steel.position.z < -200)
	t:wait(6)
	t:near(cork.position.z, 16 - 32 * 0.15, 1)
end)

test("a player gets on a cart, drives it, shoots from it, and gets off", function(t)
	stage.floor()
	local cart, player = world.spawn("props/cart", { position = vec(80, 0, 25) }), stage.player(t)
	t:wait(0.2)
	stage.aim(t, player, cart.center)
	stage.tap(t, player, "use")
	t:equal(player.vehicle, cart)
	t:input(player, { forward = 1, fire = true })
	t:wait(1.5)
	t:save_and_restore()
	t:near(player.velocity, vec(500, 0, 0), 1)
	t:input(player, { right = 1 })
	t:wait(0.5)
	t:near(cart.angles.y, -55, 2)
	t:near(player.position, cart.position + vec(0, 0, 25))
	t:ok(#t:emitted("shot") > 5)
	t:input(player, { forward = 0, right = 0 })
	stage.tap(t, player, "use")
	t:wait(2)
	t:equal({ player.vehicle == nil, cart.velocity }, { true, vector.zero })
end)
