local damage = require("@base/damage")
local stage = require("@base/stage")
local weapons = require("@base/weapons/weapon")

-- Each puts something on a surface whose top is at `at`.
local RIDERS = {
	pickup = function(_, at)
		return world.spawn("pickups/armor/body", { position = at + vec(0, 0, 30) })
	end,
	["taken pickup"] = function(_, at)
		local armor = world.spawn("pickups/armor/body", { position = at + vec(0, 0, 30) })
		armor:send("taken")
		return armor
	end,
	["dropped weapon"] = function(_, at)
		local gun = world.spawn("weapons/shotgun", { position = at + vec(0, 0, 17) })
		gun:send("toss", vector.zero)
		return gun
	end,
	grenade = function(_, at)
		local props = { Projectile = { fuse = 100 } }
		return world.spawn(
			"projectiles/grenade",
			{ position = at + vec(0, 0, 1), velocity = vec(0, 0, -1), props = props }
		)
	end,
	player = function(t, at)
		return t:add_player { position = at + vec(0, 0, 25) }
	end,
	corpse = function(t, at)
		local player = t:add_player { position = at + vec(0, 0, 25) }
		player:set("Player.forced_respawn", 100)
		damage.deal(player, { amount = 130, kind = "fall" })
		for _, dropped in world.find { with = "Weapon" } do
			dropped:remove()
		end
		return player
	end,
	crate = function(_, at)
		return world.spawn("props/crate", { position = at + vec(0, 0, 16.5) })
	end,
	["crate on a crate"] = function(_, at)
		world.spawn("props/crate", { position = at + vec(0, 0, 16.5) })
		return world.spawn("props/crate", { position = at + vec(0, 0, 49) })
	end,
	["player on a crate"] = function(t, at)
		world.spawn("props/crate", { position = at + vec(0, 0, 16.1) })
		return t:add_player { position = at + vec(0, 0, 57) }
	end,
}

-- Its top is at z = 0.
local function slab()
	return stage.box("movers/static", vec(0, 0, -8), vec(400, 400, 16))
end

local function drive(t, mover, velocity, spin, ticks)
	for _ = 1, ticks do
		t:equal(mover:push_to(mover.position + velocity * 0.008, mover.angles + spin * 0.008), nil)
		t:tick()
	end
end

for name, place in RIDERS do
	test(`a {name} rides a mover up, down, along and round, through a save, and falls when that goes`, function(t)
		local mover, rider = slab(), place(t, vec(100, 0, 0))
		t:wait(2)
		local offset = rider.position - mover.position
		for _, velocity in { vec(0, 0, 400), vec(0, 0, -400), vec(600, -300, 0), vec(-200, 0, -200) } do
			drive(t, mover, velocity, vector.zero, 40)
			t:near(rider.position, mover.position + offset, 0.5, `at {velocity}`)
			t:save_and_restore()
		end
		drive(t, mover, vector.zero, vec(0, 225, 0), 50)
		t:near(rider.position, mover.position + vec(-offset.y, offset.x, offset.z), 1)
		t:wait(3)
		local height = rider.position.z
		mover:remove()
		t:wait(0.5)
		t:near(rider.position.z, height - 97, 8)
	end)

	test(`a {name} stays on a mover that tilts`, function(t)
		local mover, rider = slab(), place(t, vec(100, 0, 0))
		t:wait(2)
		local height = rider.position.z
		drive(t, mover, vector.zero, vec(-20, 0, 0), 62)
		t:near(rider.position.z, height + 100 * math.sin(math.rad(10)), 4)
	end)

	test(`a {name} rides a rigid body along, up and down`, function(t)
		local props =
			{ PhysicsComponent = { Density = 50, Gravity = 0, RigidBodyTransform = { Scale = vec(200, 200, 16) } } }
		local cart = world.spawn("props/crate", { position = vec(0, 0, -8), props = props })
		local rider = place(t, vector.zero)
		local function coast(velocity, ticks)
			for _ = 1, ticks do
				cart.velocity, cart.spin = vector.lerp(cart.velocity, velocity, 0.02), vector.zero
				t:tick()
			end
		end
		coast(vector.zero, 100)
		local offset = rider.position - cart.position
		for _, velocity in { vec(60, 0, 0), vec(0, 0, 100), vec(0, 0, -100) } do
			local start = cart.position
			coast(velocity, 250)
			t:ok(vector.magnitude(cart.position - start) > 50, `the cart moves at {velocity}`)
			t:near(rider.position, cart.position + offset, 3, `at {velocity}`)
		end
	end)
end

test("what rests on a floor falls when that is switched off or put elsewhere", function(t)
	for _, take_away in
		{
			function(floor)
				floor.collides = false
			end,
			function(floor)
				floor.position += vec(1000, 0, 0)
			end,
		}
	do
		t:load_map(nil)
		local floor, armor = slab(), RIDERS.pickup(t, vector.zero)
		t:wait(0.1)
		t:ok(armor.on_ground)
		take_away(floor)
		t:wait(0.5)
		t:ok(armor.position.z < -50)
	end
end)

test("a player rides a solid that flies", function(t)
	local props = {
		PhysicsComponent = { RigidBodyTransform = { Scale = vec(128, 128, 16) } },
		MotionComponent = { mask = "none" },
	}
	local raft = world.spawn("props/block", { position = vec(0, 0, -8), props = props })
	local player = stage.player(t)
	t:tick(2)
	raft.velocity = vec(300, 0, 100)
	t:wait(1)
	t:near(player.position, raft.position + vec(0, 0, 32), 0.5)
end)

test("a pickup that is placed over a lift waits on it, whichever spawns first", function(t)
	local armor = RIDERS.pickup(t, vec(0, 0, 120))
	local lift = stage.box("movers/platform", vec(0, 0, 56), vec(128, 128, 128))
	t:tick(3)
	t:near(armor.position.z, 15, 0.2)
	lift:send("use")
	t:wait(0.7)
	t:near(armor.position.z, 135, 0.2)
end)

test("a grenade that lands on a rising lift ends on top of it", function(t)
	local lift = slab()
	local grenade = RIDERS.grenade(t, vec(0, 0, 100))
	drive(t, lift, vec(0, 0, 200), vector.zero, 400)
	t:near(grenade.position.z, lift.maxs.z, 0.5)
end)

test("a wall scrapes an item off a train, and a ceiling does not press one into a lift", function(t)
	local mover, gun = slab(), RIDERS["dropped weapon"](t, vector.zero)
	stage.wall(vec(0, 0, 48), vec(100, 100, 16))
	stage.wall(vec(100, 0, 50), vec(8, 400, 98))
	t:wait(1)
	drive(t, mover, vec(0, 0, 200), vector.zero, 20)
	drive(t, mover, vec(0, 0, -200), vector.zero, 20)
	t:near(gun.position, vec(0, 0, 15), 0.2)
	drive(t, mover, vec(400, 0, 0), vector.zero, 150)
	t:ok(gun.position.x < 96 and gun.position.z < 0, `it is at {gun.position}`)
end)

local function closing_door(angle, center, size, flags)
	local props = { Door = { angle = angle, lip = 0, spawnflags = flags } }
	local door = stage.box("movers/door", center, size, props, "gate")
	door:send("use")
	return door
end

for _, prop in { "crate", "ball", "barrel" } do
	test(`a door that closes on a {prop} turns back, and a crusher stops on it`, function(t)
		for _, flags in { "0", "crusher" } do
			t:load_map(nil)
			stage.floor()
			local body = world.spawn(
				`props/{prop}`,
				{ position = vec(0, 0, 21), props = { PhysicsComponent = { PhysicsMaterial = "PlayDough" } } }
			)
			body:drop("Health")
			t:wait(3)
			local rest, top = body.position, body.maxs.z
			local door = closing_door(-2, vec(0, 0, 192), vec(64, 128, 128), flags)
			t:wait(1)
			t:near(body.position, rest, 1)
			t:near(door.mins.z, if flags == "0" then 128 else top + 1.5, 2.6)
		end
	end)
end

test("a door shoves a row of crates and a player, until a wall stops them", function(t)
	stage.floor()
	stage.wall(vec(208, 0, 100), vec(16, 400, 200))
	local near, far = RIDERS.crate(t, vec(30, 0, 0)), RIDERS.crate(t, vec(70, 0, 0))
	local player = stage.dummy(t, 120)
	t:wait(2)
	local door = closing_door(0, vec(-150, 0, 64), vec(300, 128, 128), "crusher")
	t:wait(2)
	t:near(player.position.x, 185, 4)
	t:near(far.position.x, 154, 8)
	t:near(near.position.x, 122, 10)
	t:near(door.maxs.x, 106, 12)
end)

test("a lift is blocked by a crate that it would press into the ceiling", function(t)
	local lift, crate = slab(), RIDERS.crate(t, vector.zero)
	stage.wall(vec(0, 0, 108), vec(400, 400, 16))
	t:wait(1)
	local blocker
	for _ = 1, 100 do
		blocker = lift:push_to(lift.position + vec(0, 0, 1.6))
		t:tick()
	end
	t:equal(blocker, crate)
	t:near(crate.position.z, 84, 2)
end)

test("a door sweeps a dropped weapon along", function(t)
	stage.floor()
	local gun = weapons.give(stage.player(t, 0, 500), "base:weapons/shotgun")
	gun.parent:send("drop_weapon", gun)
	gun.position, gun.velocity = vec(30, 0, 16), vector.zero
	t:wait(1)
	local door = closing_door(0, vec(-64, 0, 64), vec(128, 128, 128), "0")
	t:wait(0.5)
	t:near(gun.position.x, door.maxs.x + 15, 3.5)
end)
