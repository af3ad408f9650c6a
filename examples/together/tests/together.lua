local damage = require("@base/damage")
local stage = require("@base/stage")
local weapons = require("@base/weapons/weapon")

local WEAPONS = { "charge_rifle:rifle", "grapple:launcher", "gravity_gun:gun", "homing:launcher", "sentry:kit" }

for _, id in WEAPONS do
	test(`the vampire drinks through {id}`, function(t)
		stage.floor()
		local player, dummy = stage.player(t), stage.dummy(t, 400)
		damage.deal(player, { amount = 115, kind = "fall" })
		stage.arm(t, player, id)
		if id == "gravity_gun:gun" then
			world.spawn("base:props/crate", { position = player.eye + vec(200, 0, 0) })
		end
		t:input(player, { fire = true })
		t:wait(0.3)
		t:input(player, { fire = false })
		t:wait(2)
		t:ok(stage.wounds(dummy) > 0)
		t:near(stage.health(player) - 10, stage.wounds(dummy) / 2, #t:emitted("damaged") / 2)
	end)
end

test("each weapon is on the map or in the loadout, and the keys reach them all", function(t)
	t:load_map("arena")
	local player = t:add_player()
	for _, id in WEAPONS do
		t:ok(#world.find { is = id } > 0, id)
		weapons.give(player, id)
	end
	local reached = {}
	for _, key in { 1, 1, 1, 5, 7, 0 } do
		stage.tap(t, player, `weapon_{key}`)
		t:wait(0.5)
		reached[player:state("Inventory").held.id] = true
	end
	for _, id in WEAPONS do
		t:ok(reached[id], id)
	end
end)

test("a homing missile hunts an enemy's sentry, and not its owner's", function(t)
	stage.floor()
	local player, enemy = stage.dummy(t), stage.dummy(t, -3000)
	local own = world.spawn(
		"sentry:turret",
		{ position = vec(700, -300, 13), owner = player, props = { Sentry = { range = 0 } } }
	)
	local theirs = world.spawn(
		"sentry:turret",
		{ position = vec(1200, 400, 13), owner = enemy, props = { Sentry = { range = 0 } } }
	)
	stage.arm(t, player, "homing:launcher")
	stage.tap(t, player, "fire")
	t:wait(3)
	t:equal({ stage.health(own), stage.health(theirs) }, { 80, 10 })
end)

test("players who mash every key with every weapon break nothing, across saves", function(t)
	t:load_map("arena")
	local players = { t:add_player(), t:add_player(), t:add_player(), t:add_player() }
	for round = 1, 300 do
		for _, player in players do
			if damage.is_living(player) and math.random(10) == 1 then
				weapons.give(player, WEAPONS[math.random(#WEAPONS)])
			end
			local controls = { forward = 1, yaw = math.random(360), pitch = math.random(-30, 40) }
			for _, action in { "alt_fire", "reload", "zoom", "use", "next_weapon" } do
				controls[action] = math.random(8) == 1
			end
			controls.fire = math.random(2) == 1
			t:input(player, controls)
		end
		t:wait(0.2)
		if round % 50 == 0 then
			t:save_and_restore()
		end
	end
	local fired = {}
	for _, shot in t:emitted("shot") do
		fired[shot.weapon] = true
	end
	t:ok(fired["homing:launcher"] and fired["sentry:kit"] and fired["charge_rifle:rifle"] and fired["grapple:launcher"])
end)
