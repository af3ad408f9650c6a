local damage = require("@base/damage")
local locations = require("@base/targets/location")
local stage = require("@base/stage")
local targets = require("@base/targets")

local BOX = vec(64, 64, 64)

local function target(id, name, props, position, angles)
	return world.spawn(`targets/{id}`, { name = name, props = props, position = position, angles = angles })
end

-- A player, and a target named "count" that adds to a tally of theirs each time that it is used.
local function counted(t)
	stage.floor()
	target("score", "count", { Score = { tally = "uses" } })
	return stage.dummy(t)
end

test("a jump pad's arc peaks at its target", function(t)
	local player = counted(t)
	player:set("MovementComponent.round_velocity", false)
	target("position", "peak", nil, vec(400, 300, 424))
	stage.box("triggers/push", vec(0, 0, 24), vec(2, 2, 2), { Push = { target = "peak" } })
	t:tick()
	t:near(player.velocity, vec(400, 300, 800), 0.01)
	t:wait_until(function()
		return player.velocity.z <= 0
	end)
	t:near(player.position, vec(400, 300, 424), 36)
	t:ok(table.find(t:sounds(), "sound/world/jumppad.wav"))
end)

test("a push with no target throws at 1000 along its angles", function(t)
	local player = counted(t)
	target("push", "gust", nil, nil, vec(-30, 90, 0))
	targets.use("gust", player)
	t:near(player.velocity, vec(0, 866, 500), 0.1)
	stage.box("triggers/push", player.position, BOX, { Push = { angle = -1 } })
	t:tick()
	t:near(player.velocity, vec(0, 0, 1000))
end)

test("a teleporter puts a player 1 above its target, sliding out at 400 for 160 ms", function(t)
	local player = counted(t)
	target("position", "exit", nil, vec(500, 0, 23.2), vec(0, 90, 0))
	stage.box("triggers/teleport", player.position, BOX, { Teleporter = { target = "exit" } })
	t:tick()
	t:near(player.position, vec(500, 0, 24.2))
	t:near(player.velocity, vec(0, 400, 0), 0.01)
	t:equal(player.angles.y, 90)
	t:near(
		t:wait_until(function()
			return player.velocity.y < 395
		end),
		0.16,
		0.016
	)
end)

test("teleporting kills whoever is there, through a battle suit", function(t)
	local player, victim = counted(t), stage.dummy(t, 510)
	world.spawn("pickups/powerups/enviro"):send("hand_to", victim)
	target("position", "exit", nil, vec(500, 0, 24))
	target("teleporter", "gate", { Teleporter = { target = "exit" } }):send("use", player)
	t:ok(not damage.is_living(victim))
	t:equal(t:emitted("obituary")[1].text, "Player 1 appeared inside Player 2")
end)

for flags, wounds in { [0] = 100, [1] = 0, [16] = 10 } do
	test(`a hurt trigger with flags {flags} does {wounds} in two seconds`, function(t)
		local player = counted(t)
		stage.box("triggers/hurt", player.position, BOX, { Hazard = { spawnflags = tostring(flags) } })
		t:wait(1.96)
		t:equal(stage.wounds(player), wounds)
	end)
end

test("a hurt trigger can be switched, silent, and deaf to protection", function(t)
	local player = counted(t)
	player:send("add_armor", 100, 100)
	local hazard = stage.box(
		"triggers/hurt",
		player.position,
		BOX,
		{ Hazard = { spawnflags = "starts_off silent unstoppable", damage = 20 } }
	)
	hazard:send("use")
	t:tick()
	hazard:send("use")
	t:wait(1)
	t:equal(stage.wounds(player), 20)
	t:ok(not table.find(t:sounds(), "sound/world/electro.wav"))
end)

for wait, uses in { [0.5] = 4, [0] = 1 } do
	test(`a multiple trigger that waits {wait} goes {uses} times in two seconds`, function(t)
		local player = counted(t)
		stage.box(
			"triggers/multiple",
			player.position,
			BOX,
			{ Tripwire = { target = "count", wait = if wait == 0 then 0 else nil } }
		)
		t:wait(1.9)
		t:equal(player:tally("uses"), uses)
	end)
end

test("a relay passes a use on at once, and a delay after a second", function(t)
	local player = counted(t)
	target("delay", "later", { Delay = { target = "count" } })
	target("relay", "relay", { Relay = { target = "later" } }):send("use", player)
	t:near(
		t:wait_until(function()
			return player:tally("uses") == 1
		end),
		1,
		0.01
	)
end)

test("a delay's user may have gone by the end", function(t)
	local player = counted(t)
	target("print", "sign", { Print = { message = "Hello" } })
	target("delay", "later", { Delay = { target = "sign" } }):send("use", player)
	player:remove()
	t:wait(1.1)
	t:equal(t:emitted("message"), { { text = "Hello" } })
end)

test("a random relay picks one target, and a clock goes on until it is used again", function(t)
	local player = counted(t)
	target("score", "count", { Score = { tally = "others" } })
	target("relay", "either", { Relay = { target = "count", spawnflags = "random" } })
	local clock = target("clock", "clock", { Clock = { target = "either" } })
	clock:send("use", player)
	t:wait(19.5)
	clock:send("use", player)
	t:wait(2)
	t:equal(player:tally("uses") + player:tally("others"), 20)
	t:ok(player:tally("uses") > 0 and player:tally("others") > 0)
end)

test("an always trigger goes once, by itself", function(t)
	target("print", "sign", { Print = { message = "Begin" } })
	target("always", nil, { Delay = { target = "sign" } })
	t:wait(2)
	t:equal(#t:emitted("message"), 1)
end)

test("a player who takes a target's name is no target", function(t)
	local player = t:add_player { name = "exit" }
	t:equal(targets.pick(player.name), nil)
end)

test("targets remove powerups and kill", function(t)
	local player = counted(t)
	world.spawn("pickups/powerups/quad"):send("hand_to", player)
	target("remove_powerups"):send("use", player)
	t:equal(player:modifier("damage"), 1)
	target("kill"):send("use", player)
	t:equal(player.movement, "dead")
end)

test("a spawn point's give hands out a weapon that is never seen", function(t)
	t:load_map("oa_shouse")
	local player = t:add_player()
	local give = world.first { with = "Give" }
	t:ok(player:child("base:weapons/shotgun"))
	t:ok(not targets.pick(give:props("Give").target).visible)
end)

test("a speaker plays when used, by itself, or in a loop that can be switched", function(t)
	local noise = "sound/world/jumppad.wav"
	target("speaker", nil, { Speaker = { noise = noise } }):send("use")
	t:equal(t:sounds(), { noise })
	target("speaker", nil, { Speaker = { noise = noise, wait = 1 } })
	t:wait(3.5)
	t:equal(#t:sounds(), 3)
	for flags, at_first in { true, false } do
		local speaker = target("speaker", nil, { Speaker = { noise = noise, spawnflags = tostring(flags) } })
		t:equal({ speaker.visible, speaker:props("AudioComponent").Looping }, { at_first, true })
		speaker:send("use")
		t:equal(speaker.visible, not at_first)
	end
end)

for kind, speed in { rocket = 900, grenade = 700, plasma = 2000 } do
	test(`a {kind} shooter hits what it aims at, and nobody gets the credit`, function(t)
		stage.floor()
		local victim = stage.player(t, 100)
		damage.deal(victim, { amount = 120, kind = "fall" })
		target("position", "mark", nil, victim.position)
		target(`{kind}_shooter`, nil, { Shooter = { target = "mark" } }, vec(0, 0, 30)):send("use")
		t:near(vector.magnitude(world.first({ with = "Projectile" }).velocity), speed, 0.1)
		t:wait(0.3)
		t:equal(t:emitted("obituary")[1].text, "Player 1 died")
		t:equal(victim:tally("frags"), -1)
	end)
end

test("a place goes by the nearest location in sight", function(t)
	target("location", nil, { Location = { message = "Cellar" } }, vec(-100, 0, 0))
	target("location", nil, { Location = { message = "Hall" } }, vec(300, 0, 0))
	t:equal(locations.at(vector.zero), "Cellar")
	stage.wall(vec(-50, 0, 0), BOX)
	t:equal(locations.at(vector.zero), "Hall")
end)

test("a tripwire answers to living players alone", function(t)
	local player = counted(t)
	local wire = stage.box("triggers/multiple", vec(500, 0, 32), BOX, { Tripwire = { target = "count", wait = -1 } })
	wire:set("PhysicsComponent.Senses", "everything")
	world.spawn("players/wanderer", { position = vec(500, 0, 25) }):add("Health")
	world.spawn("props/barrel", { position = vec(500, 0, 70) })
	t:tick(5)
	t:ok(not wire:state("Tripwire").sprung)
	player.position = vec(470, 30, 25)
	t:tick()
	t:equal(player:tally("uses"), 1)
end)

test("a thin hurt trigger hurts each who falls through it, however close together", function(t)
	stage.box("triggers/hurt", vector.zero, vec(1000, 1000, 1))
	local fallers = { stage.dummy(t, 0), stage.dummy(t, 100) }
	for index, faller in fallers do
		faller.position, faller.velocity = vec(faller.position.x, 0, index * 400 - 280), vec(0, 0, -30000)
	end
	t:wait(0.3)
	t:equal({ stage.wounds(fallers[1]), stage.wounds(fallers[2]) }, { 5, 5 })
end)

test("a thin teleporter saves a fast faller from what is below it", function(t)
	local player = stage.dummy(t)
	target("position", "exit", nil, vec(2000, 0, 0))
	stage.box("triggers/hurt", vec(0, 0, -160), vec(200, 200, 1))
	stage.box("triggers/teleport", vec(0, 0, -80), vec(200, 200, 1), { Teleporter = { target = "exit" } })
	player.velocity = vec(0, 0, -30000)
	t:tick(3)
	t:ok(player.position.x >= 2000)
	t:equal(stage.wounds(player), 0)
end)
