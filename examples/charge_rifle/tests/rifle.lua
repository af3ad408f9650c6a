local stage = require("@base/stage")
local weapons = require("@base/weapons/weapon")

local function armed(t, ammo)
	stage.floor()
	local player = stage.player(t)
	return player, stage.arm(t, player, "charge_rifle:rifle", ammo)
end

local function shoot(t, player, seconds)
	t:input(player, { fire = true })
	t:wait(seconds or 0.008)
	t:input(player, { fire = false })
	t:wait(0.45)
end

local function rounds(rifle)
	return { rifle:state("Magazine").rounds, weapons.ammo(rifle) }
end

for seconds, wounds in { [0.008] = 31, [0.6] = 75, [3] = 120 } do
	test(`a charge of {seconds} seconds does {wounds}`, function(t)
		local player, dummy = armed(t), stage.dummy(t, 500)
		shoot(t, player, seconds)
		t:near(stage.wounds(dummy), wounds, 1)
	end)
end

test("the reload key fills the magazine from the holder's ammo, and it cannot fire meanwhile", function(t)
	local player, rifle = armed(t)
	shoot(t, player)
	t:equal(rounds(rifle), { 3, 12 })
	stage.tap(t, player, "reload")
	shoot(t, player)
	t:equal(rounds(rifle), { 3, 12 })
	t:wait(1.1)
	t:equal(rounds(rifle), { 4, 11 })
end)

test("an empty magazine reloads itself, and with nothing left the rifle is put away", function(t)
	local player, rifle = armed(t, 1)
	for _ = 1, 4 do
		shoot(t, player)
	end
	t:wait(1.1)
	t:equal(rounds(rifle), { 1, 0 })
	shoot(t, player)
	shoot(t, player)
	t:wait(1)
	t:equal({ #t:emitted("shot"), rifle.visible }, { 5, false })
end)

test("the magazine goes with a dropped rifle", function(t)
	local player, rifle = armed(t)
	shoot(t, player)
	stage.tap(t, player, "reload")
	player:send("drop_weapon", rifle)
	player:remove()
	t:wait(2)
	local finder = t:add_player { position = rifle.position + vec(0, 0, 10) }
	t:wait(1)
	t:equal(finder:state("Inventory").held, rifle)
	t:equal(rounds(rifle), { 3, 12 })
end)

test("it zooms to a fifth", function(t)
	local player = armed(t)
	t:input(player, { zoom = true })
	t:tick()
	t:near(player:modifier("fov"), 0.2)
end)

test("it turns up on a map", function(t)
	t:load_map("arena")
	t:equal(#world.find { is = "charge_rifle:rifle" }, 2)
end)

test("a bot charges it fully before letting go", function(t)
	stage.floor()
	local bot = t:add_player { bot = true, position = vec(0, 0, 25) }
	bot:set("Bot.skill", 1)
	stage.arm(t, bot, "charge_rifle:rifle")
	local dummy = stage.dummy(t, 600, 0)
	t:wait_until(function()
		return stage.wounds(dummy) > 0
	end)
	t:equal(stage.wounds(dummy), 120)
end)
