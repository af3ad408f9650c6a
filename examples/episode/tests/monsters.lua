local damage = require("@base/damage")
local stage = require("@base/stage")

-- A level with no monsters but those that the test spawns, and a player who outlasts them.
local function scene(t, map, position)
	t:load_map(map)
	for _, monster in world.find { with = "Monster" } do
		monster:remove()
	end
	local player = t:add_player { position = position }
	player:add("Health", { initial = 1e5, maximum = 1e5 })
	player:send("revive")
	return player
end

local function spawn(kind, x, y, yaw, props)
	return world.spawn(kind, { position = vec(x, y, 25), angles = vec(0, yaw or 0, 0), props = props })
end

local function enemy_of(monster)
	return monster:state("Monster").enemy
end

test("a brute goes round by the arch, and a scrapper takes the narrow door", function(t)
	for kind, is_narrow in { brute = false, scrapper = true } do
		local player = scene(t, "level2", vec(800, -152, 25))
		local monster, y = spawn(kind, 1050, -152), nil
		monster:send("provoke", player)
		t:wait_until(function()
			y = if math.abs(monster.position.x - 912) < 8 then monster.position.y else y
			return stage.health(player) < 1e5
		end, 15)
		t:equal(y < 0, is_narrow, kind)
	end
end)

test("a shot wakes a monster that has its back turned, unless it is in ambush or behind a shut door", function(t)
	local player = scene(t, "level1", vec(800, 0, 25))
	t:wait(1)
	local near, walled = spawn("scrapper", 400, 0, 180), spawn("scrapper", 1000, 0, 0)
	local waiting = spawn("scrapper", 400, 60, 180, { Monster = { spawnflags = { ambush = true } } })
	t:wait(2)
	t:equal(enemy_of(near), nil)
	t:input(player, { yaw = -90, fire = true })
	t:wait(1)
	t:equal({ enemy_of(near) == player, enemy_of(waiting) == nil, enemy_of(walled) == nil }, { true, true, true })
end)

test("a gunner patrols, and the key calls an ambush", function(t)
	t:load_map("level1")
	local gunner, ambush = world.first { is = "gunner" }, world.find { name = "ambush" }
	for _, y in { 180, -280 } do
		t:wait_until(function()
			return math.abs(gunner.position.y - y) < 20
		end, 15)
	end
	t:ok(not ambush[1].visible)
	local player = t:add_player { position = world.first({ with = "Key" }).position + vec(0, 0, 10) }
	t:wait(0.2)
	t:ok(ambush[1].visible and enemy_of(ambush[1]) == player)
end)

test("monsters of two kinds fall out, and those of one kind do not", function(t)
	scene(t, "level3", vec(-384, 0, 25))
	local brute, gunner, other = spawn("brute", 600, 0), spawn("gunner", 900, 0), spawn("gunner", 900, 400)
	damage.deal(other, { amount = 1, attacker = gunner })
	damage.deal(brute, { amount = 1, attacker = gunner })
	t:wait_until(function()
		return not damage.is_living(gunner)
	end, 30)
	t:equal(enemy_of(other), nil)
	t:equal(#world.find { is = "base:pickups/ammo/bullets" }, 1)
end)

test("a drone finds its way from another room, and shoots from the air", function(t)
	local player = scene(t, "level2", vec(-300, 140, 25))
	local drone = spawn("drone", 1300, -300)
	drone:send("provoke", player)
	t:wait_until(function()
		return stage.health(player) < 1e5
	end, 20)
	t:ok(not drone.on_ground)
end)

test("a monster can fire any weapon", function(t)
	for _, id in world.definitions("Weapon") do
		local player = scene(t, "level3", vec(700, 400, 25))
		spawn("gunner", 900, 400, 180, { Ranged = { weapon = id, standoff = 0 } })
		t:wait_until(function()
			return stage.health(player) < 1e5
		end, 20)
	end
end)
