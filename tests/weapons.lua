local stage = require("@base/stage")
local weapons = require("@base/weapons/weapon")

local function range(t, weapon, distance)
	stage.floor()
	local player = stage.player(t)
	local dummy = distance and stage.dummy(t, distance)
	return player, stage.arm(t, player, `base:weapons/{weapon}`), dummy
end

local function projectile()
	return world.first { with = "Projectile" }
end

-- Damage is from one shot at close range.
local WEAPONS = {
	{ "gauntlet", interval = 0.4, damage = 50, ammo = 0 },
	{ "machinegun", interval = 0.1, damage = 7, ammo = 40 },
	{ "shotgun", interval = 1, damage = 110, ammo = 10 },
	{
		"grenade_launcher",
		interval = 0.8,
		damage = 100,
		ammo = 10,
		speed = 700,
		fuse = 2.5,
		splash = 100,
		radius = 150,
	},
	{ "rocket_launcher", interval = 0.8, damage = 100, ammo = 10, speed = 900, fuse = 15, splash = 100, radius = 120 },
	{ "lightning_gun", interval = 0.05, damage = 8, ammo = 100 },
	{ "railgun", interval = 1.5, damage = 100, ammo = 10 },
	{ "plasma_gun", interval = 0.1, damage = 20, ammo = 50, speed = 2000, fuse = 10, splash = 15, radius = 20 },
	{ "bfg", interval = 0.2, damage = 100, ammo = 20, speed = 2000, fuse = 10, splash = 100, radius = 120 },
}

for _, row in WEAPONS do
	local name = row[1]

	test(`a shot of the {name} does {row.damage}, to its shooter's credit`, function(t)
		local player, weapon, dummy = range(t, name, 45)
		local before = weapons.ammo(weapon)
		stage.tap(t, player, "fire")
		t:wait(0.1)
		t:equal(stage.wounds(dummy), row.damage)
		t:equal(before - weapons.ammo(weapon), math.min(row.ammo, 1))
		local blow = t:emitted("damaged")[1]
		t:equal({ blow.target, blow.attacker, blow.weapon }, { dummy, player, weapon.id })
	end)

	test(`the {name} fires every {row.interval} seconds`, function(t)
		local player, _, dummy = range(t, name, name == "gauntlet" and 45 or nil)
		if dummy then
			dummy.movement = "frozen"
		end
		t:input(player, { fire = true })
		t:wait(row.interval * 9.5)
		t:equal(#t:emitted("shot"), 10)
	end)

	test(`the {name} comes with {row.ammo} ammo, and is back after 5 seconds`, function(t)
		stage.floor()
		local player = stage.player(t)
		player:send("disarm")
		local pickup = world.spawn(`base:weapons/{name}`, { position = vec(0, 0, 40) })
		t:tick(2)
		t:equal(weapons.ammo(player:child(pickup.id)), row.ammo)
		player.position += vec(200, 0, 0)
		t:near(
			t:wait_until(function()
				return pickup.visible
			end),
			5,
			0.02
		)
	end)

	if row.speed then
		test(`the {name}'s shot flies at {row.speed} and lasts {row.fuse} seconds`, function(t)
			local player = range(t, name)
			t:input(player, { pitch = if row.fuse > 5 then -90 else 0 })
			stage.tap(t, player, "fire")
			local shot = projectile()
			t:near(vector.magnitude(shot.velocity), row.speed, 5)
			t:near(
				t:wait_until(function()
					return not shot.alive
				end, 20),
				row.fuse,
				0.02
			)
		end)

		test(`the {name}'s splash falls from {row.splash} to nothing at {row.radius}`, function(t)
			local id = world.definition(`base:weapons/{name}`, "Launcher").projectile
			local near, half, far =
				stage.dummy(t, 15), stage.dummy(t, 0, 15 + row.radius / 2), stage.dummy(t, -16 - row.radius)
			world.spawn(id, { position = vec(0, 0, 24) }):send("detonate")
			t:equal({ stage.wounds(near), stage.wounds(half), stage.wounds(far) }, { row.splash, row.splash // 2, 0 })
		end)
	end
end

test("shots leave 14 ahead of the eye", function(t)
	local player = range(t, "railgun")
	stage.tap(t, player, "fire")
	t:near(t:emitted("shot")[1].origin, player.position + vec(14, 0, 26))
end)

for name, reach in { gauntlet = 32, lightning_gun = 768 } do
	test(`the {name} reaches {reach}`, function(t)
		local player, _, dummy = range(t, name, 14 + reach + 15 + 1)
		stage.tap(t, player, "fire")
		t:equal(stage.wounds(dummy), 0)
		dummy.position -= vec(2, 0, 0)
		t:wait(0.1)
		stage.tap(t, player, "fire")
		t:ok(stage.wounds(dummy) > 0)
	end)
end

for name, spread in { machinegun = 200, shotgun = 700 } do
	test(`the {name} spreads by up to {spread} at 8192`, function(t)
		local player = range(t, name)
		local board = stage.wall(vec(14 + 512 + 8, 0, 50), vec(16, 400, 400))
		board:add("Health", { initial = 1e6 })
		t:input(player, { fire = true })
		t:wait(8)
		local widest = 0
		for _, blow in t:emitted("damaged") do
			widest = math.max(widest, vector.magnitude((blow.position - player.eye) * vec(0, 1, 1)) * 8192 / 512)
		end
		t:ok(widest <= spread and widest > spread * 0.9, `the widest was {widest}`)
	end)
end

test("a rail goes through four players and no more, and stops at a wall", function(t)
	local player = range(t, "railgun")
	local row, wounds = {}, {}
	for place = 1, 5 do
		row[place] = stage.dummy(t, place * 100)
	end
	stage.tap(t, player, "fire")
	for place, dummy in row do
		wounds[place] = stage.wounds(dummy)
	end
	t:equal(wounds, { 100, 100, 100, 100, 0 })
	stage.wall(vec(50, 0, 50), vec(8, 100, 100))
	t:wait(1.5)
	stage.tap(t, player, "fire")
	t:equal(stage.wounds(row[1]), 100)
end)

test("a grenade is lobbed, and a bounce keeps 0.65 of its speed", function(t)
	local player = range(t, "grenade_launcher")
	stage.tap(t, player, "fire")
	local grenade = projectile()
	local forward = grenade.velocity.x
	t:near(forward, 700 * unit(vec(1, 0, 0.2)).x, 0.1)
	t:wait_until(function()
		return grenade.velocity.x < forward - 1
	end)
	t:near(grenade.velocity.x, forward * 0.65, 0.1)
	t:ok(grenade.velocity.z > 0)
end)

test("a rocket at the feet is a jump that costs half the damage", function(t)
	stage.floor()
	local player = stage.dummy(t)
	stage.arm(t, player, "base:weapons/rocket_launcher")
	t:input(player, { pitch = 90 })
	stage.tap(t, player, "fire")
	t:wait_until(function()
		return not projectile()
	end)
	t:near(player.velocity.z, 500, 10)
	t:equal(stage.wounds(player), 50)
end)

test("shots vanish in the sky", function(t)
	t:load_map("oa_shine")
	for _, point in world.find { with = "SpawnPoint" } do
		local from = point.position + vec(0, 0, 24)
		if world.trace({ from = from, to = from + vec(0, 0, 8192) }).sky then
			local rocket = world.spawn("projectiles/rocket", { position = from, angles = vec(-90, 0, 0) })
			t:wait_until(function()
				return not rocket.alive
			end)
			return t:equal(t:effects(), {})
		end
	end
	error("no spawn point is under the sky")
end)

test("a switch lowers for 0.2 seconds and raises for 0.25", function(t)
	stage.floor()
	local player = stage.player(t)
	local machinegun = player:state("Inventory").held
	local railgun = stage.arm(t, player, "base:weapons/railgun")
	t:input(player, { weapon_2 = true })
	t:tick()
	t:input(player, { fire = true })
	t:near(
		t:wait_until(function()
			return machinegun.visible
		end),
		0.2,
		0.01
	)
	t:ok(not railgun.visible)
	t:near(
		t:wait_until(function()
			return #t:emitted("shot") > 0
		end),
		0.25,
		0.01
	)
end)

test("a switch waits for the shot to finish", function(t)
	local player, railgun = range(t, "railgun")
	stage.tap(t, player, "fire")
	stage.tap(t, player, "weapon_2")
	t:near(
		t:wait_until(function()
			return not railgun.visible
		end),
		1.7,
		0.05
	)
end)

test("the wheel skips weapons with no ammo, and an empty one is put away", function(t)
	local player, railgun = range(t, "railgun")
	player:send("add_ammo", "slugs", -9)
	t:input(player, { fire = true })
	t:wait(3)
	t:input(player, { fire = false })
	t:equal(weapons.ammo(railgun), 0)
	t:equal(player:state("Inventory").held.id, "base:weapons/machinegun")
	stage.tap(t, player, "next_weapon")
	t:equal(player:state("Inventory").wanted.id, "base:weapons/gauntlet")
end)

test("zoom lasts while its key and the weapon are held", function(t)
	local player = range(t, "railgun")
	t:input(player, { zoom = true })
	t:tick()
	t:near(player:modifier("fov"), 0.25)
	stage.arm(t, player, "base:weapons/machinegun")
	t:near(player:modifier("fov"), 0.4)
	t:input(player, { zoom = false })
	t:tick()
	t:equal(player:modifier("fov"), 1)
end)

test("a dead player drops the weapon itself, for anyone to take once", function(t)
	local player, railgun = range(t, "railgun")
	require("@base/damage").kill(player, "fall")
	t:wait(1.5)
	t:ok(railgun.alive and railgun.visible and railgun.on_ground and not railgun.parent)
	local finder = t:add_player { position = railgun.position + vec(0, 0, 10) }
	t:wait(40)
	t:equal(finder:state("Inventory").held, railgun)
	t:equal(weapons.ammo(railgun), 10)
end)

test("a dropped weapon that nobody takes is gone after 30 seconds", function(t)
	local player, railgun = range(t, "railgun")
	player:send("drop_weapon", railgun)
	player.position += vec(0, 500, 0)
	t:near(
		t:wait_until(function()
			return not railgun.alive
		end, 40),
		30,
		0.02
	)
	t:equal(player:state("Inventory").held.id, "base:weapons/machinegun")
end)

test("firing goes on across a save", function(t)
	local player, weapon = range(t, "plasma_gun")
	t:input(player, { fire = true })
	t:wait(0.45)
	t:save_and_restore()
	t:wait(0.5)
	t:equal(weapons.ammo(weapon), 40)
end)

test("a weapon with a free fire mode can be used with no ammo", function(t)
	local player = t:add_player { position = vec(0, 0, 24) }
	local gun = world.spawn("weapons/railgun", { parent = player })
	local has_ammo = require("@base/weapons/weapon").has_ammo
	t:equal(has_ammo(gun), false)
	gun:set("Weapon.Mode", { { action = "alt_fire", cost = 0 } })
	t:equal(has_ammo(gun), true)
end)
