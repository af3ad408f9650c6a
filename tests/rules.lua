local damage = require("@base/damage")
local stage = require("@base/stage")
local weapons = require("@base/weapons/weapon")

local function match()
	return world.first { with = "Match" }
end

local function kill(victim, attacker)
	damage.kill(victim, "bullet", attacker)
end

test("a player starts 9 above a spawn point, with 125 health, the gauntlet and 100 bullets", function(t)
	world.spawn("targets/spawn_point", { position = vec(10, 20, 30), angles = vec(0, 90, 0) })
	local player = t:add_player()
	t:equal({ player.position, player.angles.y, stage.health(player) }, { vec(10, 20, 39), 90, 125 })
	local carried = weapons.carried(player)
	t:equal({ #carried, carried[1].id, carried[2].id }, { 2, "base:weapons/gauntlet", "base:weapons/machinegun" })
	t:equal({ player:state("Inventory").held, weapons.ammo(carried[2]) }, { carried[2], 100 })
end)

test("players start away from each other", function(t)
	stage.player(t, 10)
	world.spawn("targets/spawn_point")
	world.spawn("targets/spawn_point", { position = vec(2000, 0, 0) })
	t:equal(t:add_player().position.x, 2000)
end)

test("nobody appears inside another while a point or the floor beside one is free", function(t)
	stage.floor()
	for n = 1, 6 do
		world.spawn("targets/spawn_point", { position = vec(500 * n, 0, 24) })
	end
	for _ = 1, 6 do
		t:equal(t:add_player().position * vec(0, 1, 0), vec(0, 0, 0))
	end
	for _ = 1, 18 do
		t:add_player()
	end
	t:equal(#t:emitted("obituary"), 0)
end)

test("a player with no room beside the only point kills whoever is on it", function(t)
	stage.wall(vec(0, 0, -32), vec(40, 40, 64))
	world.spawn("targets/spawn_point", { position = vec(0, 0, 24) })
	local first, second = t:add_player(), t:add_player()
	t:equal({ first.movement, second.position }, { "dead", vec(0, 0, 33) })
end)

test("a player may respawn 1.7 seconds after dying, afresh", function(t)
	stage.floor()
	world.spawn("targets/spawn_point", { position = vec(500, 0, 24) })
	local player = stage.player(t)
	stage.arm(t, player, "base:weapons/railgun")
	player:send("add_armor", 50, 100)
	kill(player)
	t:input(player, { fire = true })
	t:near(
		t:wait_until(function()
			return player.movement == "walk"
		end),
		1.7,
		0.01
	)
	t:equal({ stage.health(player), player:state("Armor").armor, #weapons.carried(player) }, { 125, 0, 2 })
	t:ok(player.visible and player.collides and player.position.x == 500)
end)

test("a kill scores one, and a suicide or an accident loses one", function(t)
	local one, two, three = stage.player(t), stage.player(t, 100), stage.player(t, 200)
	kill(two, one)
	t:equal({ one:tally("frags"), two:tally("frags"), two:tally("deaths") }, { 1, 0, 1 })
	kill(one, one)
	damage.kill(three, "lava")
	t:equal({ one:tally("frags"), three:tally("frags") }, { 0, -1 })
	t:equal(t:emitted("obituary")[3].text, "Player 3 burned up")
end)

test("the frag limit ends the match, and ten seconds later it starts afresh", function(t)
	t:load_map("oa_dm1")
	local winner, loser = t:add_player(), t:add_player()
	local armour = world.first { with = "GivesArmor" }
	armour:send("inside", winner)
	t:ok(not armour.visible)
	winner:tally("frags", 29)
	kill(loser, winner)
	t:tick(2)
	t:equal(t:emitted("match_ended"), { { winner = winner } })
	t:equal(damage.deal(winner, { amount = 50, kind = "bullet" }), 0)
	t:input(winner, { fire = true })
	t:wait(9.9)
	t:equal({ #t:emitted("shot"), winner.movement, loser.movement }, { 0, "frozen", "frozen" })
	t:wait(0.2)
	t:equal({ winner:tally("frags"), loser:tally("deaths"), loser.movement }, { 0, 0, "walk" })
	t:ok(armour.visible and damage.is_living(loser))
end)

test("at the time limit the leader wins, and a tie plays on", function(t)
	stage.floor()
	local one, two = stage.player(t), stage.player(t, 100)
	match():set("Match.time_limit", 1)
	t:wait(2)
	t:ok(not match():state("Match").over)
	kill(one, two)
	t:tick(2)
	t:equal(match():state("Match").winner, two)
end)

test("in a duel the third player watches, and then takes the loser's place", function(t)
	t:load_map("oa_dm1", { mode = "duel" })
	local one, two, three = t:add_player(), t:add_player(), t:add_player()
	t:equal({ one.movement, two.movement, three.movement }, { "walk", "walk", "noclip" })
	t:ok(damage.is_living(one) and damage.is_living(two))
	t:ok(not three.visible and #weapons.carried(three) == 0)
	two:tally("frags", 9)
	kill(one, two)
	t:wait(10.2)
	t:equal({ one.movement, two.movement, three.movement }, { "noclip", "walk", "walk" })
	t:equal(#weapons.carried(three), 2)
end)

test("one who joins a duel to watch harms nobody", function(t)
	t:load_map(nil, { mode = "duel" })
	world.spawn("targets/spawn_point")
	local one = stage.player(t)
	stage.player(t, 500)
	t:add_player()
	t:ok(damage.is_living(one))
end)

test("when a duellist leaves, the next in the queue plays", function(t)
	t:load_map("oa_dm1", { mode = "duel" })
	local one, _, three = t:add_player(), t:add_player(), t:add_player()
	one:remove()
	t:tick(2)
	t:equal(three.movement, "walk")
end)

test("entities for other modes are left out", function(t)
	local function is_kept(keys)
		return not world.emit("map_entity", { classname = "item_quad", keys = keys, definition = "x" }).cancelled
	end
	t:ok(is_kept {} and is_kept { notfree = "0" } and is_kept { gametype = "ctf, FFA" })
	t:ok(not (is_kept { notfree = "1" } or is_kept { gametype = "ctf team" } or is_kept { ["!gametype"] = "ffa" }))
end)

local function sequence(steps, more)
	local props = more or {}
	props.Step = steps
	return world.spawn("targets/position", { props = { Sequence = props } })
end

test("a sequence runs its steps on time, across a save", function(t)
	local player = stage.player(t)
	world.spawn("targets/score", { name = "prize" })
	sequence({ { time = 1, message = "Ready" }, { time = 0.5, sound = "sound/world/jumppad.wav" }, { use = "prize" } }):send(
		"use",
		player
	)
	t:equal(t:emitted("message"), { { text = "Ready", player = player } })
	t:save_and_restore()
	t:near(
		t:wait_until(function()
			return #t:sounds() > 0
		end),
		1,
		0.01
	)
	t:near(
		t:wait_until(function()
			return player:tally("frags") == 1
		end),
		0.5,
		0.01
	)
end)

test("a sequence glides the camera, and gives it back", function(t)
	stage.player(t)
	world.spawn("targets/position", { name = "near" })
	world.spawn("targets/position", { name = "far", position = vec(400, 0, 0) })
	local scene = sequence(
		{ { time = 1, camera = "near" }, { time = 2, camera = "far", glide = true } },
		{ automatic = true }
	)
	t:wait(0.5)
	t:equal(scene:state("Sequence").view.position, vector.zero)
	t:wait(1.5)
	t:near(scene:state("Sequence").view.position.x, 200, 5)
	t:wait(1.1)
	t:equal(scene:state("Sequence").view, nil)
end)

test("a repeating sequence goes round", function(t)
	sequence({ { time = 1, message = "Again" } }, { automatic = true, repeats = true })
	t:wait(3.5)
	t:equal(#t:emitted("message"), 4)
end)
