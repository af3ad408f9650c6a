local stage = require("@base/stage")
local weapons = require("@base/weapons/weapon")

local function armed(t, holder, ammo)
	local gun = stage.arm(t, holder, "base:weapons/plasma_gun", ammo)
	gun:add("Magazine", { size = 5, reload_time = 1 })
	t:tick()
	return gun
end

local function rounds(gun)
	return { gun:state("Magazine").rounds, weapons.ammo(gun) }
end

test("an empty magazine fills itself from the holder's ammo, and nothing is fired meanwhile", function(t)
	stage.floor()
	local player = stage.player(t)
	local gun = armed(t, player, 7)
	t:input(player, { fire = true })
	t:wait(1.3)
	t:equal({ #t:emitted("shot"), rounds(gun), #t:emitted("reload_started") }, { 5, { 0, 7 }, 1 })
	t:wait(4)
	t:equal({ #t:emitted("shot") >= 7, rounds(gun), gun.visible }, { true, { 0, 0 }, false })
end)

test("putting the weapon away breaks a reload off", function(t)
	stage.floor()
	local player = stage.player(t)
	local gun = armed(t, player, 7)
	stage.tap(t, player, "fire")
	stage.tap(t, player, "reload")
	stage.arm(t, player, "base:weapons/shotgun")
	t:wait(1)
	t:equal({ rounds(gun), t:emitted("reload_ended")[1].is_full }, { { 4, 7 }, false })
end)

test("the HUD shows the rounds and the spare ammo", function(t)
	stage.floor()
	local player = stage.player(t)
	armed(t, player, 7)
	local text = table.concat(t:draw(player), "|")
	t:ok(string.find(text, "|5|/ 7", 1, true), text)
end)

test("a bot with nobody to fight tops it up", function(t)
	stage.floor()
	local gun = armed(t, t:add_player { bot = true, position = vec(0, 0, 25) }, 7)
	gun:state("Magazine").rounds = 2
	t:wait(3)
	t:equal(rounds(gun), { 5, 4 })
end)
