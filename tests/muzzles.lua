local stage = require("@base/stage")
local weapons = require("@base/weapons/weapon")

local function wide(player, radius)
	return world.spawn("projectiles/plasma", {
		position = player.eye + player.forward * 14,
		angles = player.angles,
		owner = player,
		props = { MotionComponent = { radius = radius } },
	})
end

for _, barrier in { "props/block", "movers/door", "props/crate" } do
	test(`no weapon shoots through a thin {barrier} that its muzzle pokes through`, function(t)
		for _, id in world.definitions("Weapon") do
			t:load_map(nil)
			stage.floor()
			local player, victim = stage.dummy(t), stage.dummy(t, 70)
			local wall = stage.box(barrier, vec(16.2, 0, 200), vec(2, 900, 400), nil, "shut")
			wall:set("PhysicsComponent.Density", if wall.mass then 1000 else nil)
			local gun = stage.arm(t, player, id)
			gun:set("Weapon.muzzle", 40)
			stage.tap(t, player, "fire")
			for _, projectile in world.find { with = "Projectile" } do
				t:ok(projectile.position.x < 16, id)
			end
			for _, blow in t:emitted("damage") do
				-- A loose crate is no shield against a blast.
				t:ok(blow.target ~= victim or wall.mass and blow.kind == "splash", id)
			end
		end
	end)
end

test("a crouched player's shot stops at a low ceiling", function(t)
	stage.floor()
	local player, above = stage.dummy(t), stage.dummy(t, 500)
	stage.arm(t, player, "base:weapons/railgun")
	t:input(player, { up = -1, pitch = -88 })
	t:tick(2)
	stage.wall(vec(0, 0, 42), vec(200, 200, 2))
	above.position = vec(0, 0, 68)
	stage.tap(t, player, "fire")
	t:ok(t:emitted("shot")[1].origin.z < 41)
	t:equal(stage.wounds(above), 0)
end)

test("an origin that a mod moves is kept on the shooter's side, unless the eye is moved too", function(t)
	stage.floor()
	local player = stage.dummy(t)
	local gun = stage.arm(t, player, "base:weapons/railgun")
	stage.wall(vec(0, 20, 100), vec(400, 2, 200))
	local aside = player.eye + vec(0, 30, 0)
	gun:send("shoot", { origin = aside, interval = 0 })
	t:near(t:emitted("shot")[1].origin.y, 19, 0.2)
	t:tick(2)
	gun:send("shoot", { eye = aside, origin = aside })
	t:equal(t:emitted("shot")[1].origin, aside)
end)

test("a wide projectile that starts in a thin wall neither passes it nor bursts when it flies along it", function(t)
	stage.floor()
	stage.wall(vec(16, 0, 200), vec(1, 4000, 400))
	local player = stage.dummy(t)
	local bolt = wide(player, 4)
	t:tick()
	t:ok(not bolt.alive)
	stage.aim(t, player, player.eye + vec(0, 100, 0))
	bolt = wide(player, 24)
	t:tick(20)
	t:ok(bolt.alive and bolt.position.y > 300 and bolt.position.x < 15.5 - 24)
end)

test("a projectile that is wider than the slit that it is fired into strikes it", function(t)
	stage.floor()
	local player = stage.dummy(t)
	stage.wall(vec(16, 103, 100), vec(1, 200, 200))
	stage.wall(vec(16, -103, 100), vec(1, 200, 200))
	local bolt = wide(player, 6)
	t:tick()
	t:ok(not bolt.alive)
end)

test("a rigid body that is launched against a thin wall stays on this side", function(t)
	stage.floor()
	stage.wall(vec(16, 0, 200), vec(1, 4000, 400))
	for _, id in { "props/crate", "props/ball" } do
		local body = world.spawn(id, { position = vec(15.3, 0, 50), velocity = vec(2000, 0, 0) })
		t:wait(0.5)
		t:ok(body.position.x < 16, `{id} is at {body.position}`)
		body:remove()
	end
end)

test("a weapon that is dropped against a thin wall stays on this side", function(t)
	stage.floor()
	stage.wall(vec(6, 0, 200), vec(1, 4000, 400))
	local player = stage.dummy(t)
	player:set("PhysicsComponent.RigidBodyTransform.Scale", vec(10, 10, 56))
	local gun = weapons.give(player, "base:weapons/shotgun")
	player:send("drop_weapon", gun)
	t:wait(0.9)
	t:ok(gun.position.x < 5.5 - 15 and gun.position.z > 15, `it is at {gun.position}`)
end)
