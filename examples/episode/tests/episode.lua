local damage = require("@base/damage")
local stage = require("@base/stage")
local weapons = require("@base/weapons/weapon")

-- With no person to follow, a bot makes for the exit, and navigation takes it to each key and switch on the way.
local function play(t, players)
	t:load_map("level1")
	for number = 1, players do
		t:add_player { bot = true, name = `Bot {number}` }
	end
	local maps = { "level1" }
	t:wait_until(function()
		if world.map() ~= maps[#maps] then
			table.insert(maps, world.map())
			t:ok(#world.players()[1]:children("Weapon") > 2, "weapons are carried over")
		end
		return #t:emitted("campaign_ended") > 0
	end, 1200)
	t:equal(maps, { "level1", "level2", "level3" })
	t:ok(storage.get("best_time") > 30)
	t:ok(table.find(t:draw(world.players()[1]), "The forge burns again"))
end

test("it can be played from start to end alone", function(t)
	play(t, 1)
end)

test("it can be played from start to end by two", function(t)
	play(t, 2)
end)

local function go_to(t, player, component)
	player.position = world.first({ with = component }).center
	t:tick(2)
end

local function die_and_come_back(t, player)
	damage.kill(player, "hazard")
	t:wait(2)
	stage.tap(t, player, "fire")
end

test("a player takes health, armour, weapons and ammo to the next level, and leaves the key", function(t)
	t:load_map("level1")
	local player = t:add_player()
	stage.arm(t, player, "base:weapons/railgun", 7)
	damage.deal(player, { amount = 65 })
	player:send("add_armor", 30, 200)
	local health = stage.health(player)
	world.first({ with = "Key" }):send("hand_to", player)
	go_to(t, player, "LevelExit")
	player = world.players()[1]
	local held = player:state("Inventory").held
	t:equal({ world.map(), stage.health(player), player:state("Armor").armor }, { "level2", health, 30 })
	t:equal({ held.id, weapons.ammo(held), #player:children("Key") }, { "base:weapons/railgun", 7, 0 })
end)

test("alone, death goes back to the last checkpoint, with the world as it was there", function(t)
	t:load_map("level1")
	local player = t:add_player()
	t:wait(1)
	go_to(t, player, "Checkpoint")
	local time, monster = world.time(), world.first { with = "Monster" }
	damage.kill(monster, "bullet", player)
	die_and_come_back(t, player)
	t:near(world.time(), time, 0.1)
	t:ok(damage.is_living(player) and damage.is_living(monster) and player.position.x > 1000)
end)

test("together, the dead come back at the checkpoint with what they had, and a key is everyone's", function(t)
	t:load_map("level1")
	local one, other = t:add_player(), t:add_player()
	t:ok(vector.magnitude(one.position - other.position) > 32)
	t:equal(damage.deal(other, { amount = 10, attacker = one }), 0)
	weapons.give(other, "base:weapons/railgun")
	world.first({ with = "Key" }):send("hand_to", one)
	go_to(t, one, "Checkpoint")
	one.position += vec(100, 0, 0)
	die_and_come_back(t, other)
	t:ok(world.time() > 2 and other.position.x > 1000)
	t:ok(other:child("base:weapons/railgun") and other:child("base:pickups/keys/gold"))
	t:equal(#t:add_player():children("Key"), 1)
end)

test("the rope bridge carries a player across", function(t)
	t:load_map("level2")
	local player = t:add_player { position = vec(150, 0, 25) }
	t:wait(1)
	t:input(player, { forward = 1 })
	t:wait(2.2)
	t:ok(player.position.x > 700 and player.position.z > 20)
end)
