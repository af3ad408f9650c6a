local stage = require("@base/stage")
local weapons = require("@base/weapons/weapon")

test("a player has only the railgun, which never runs out", function(t)
	stage.floor()
	local player = stage.player(t)
	t:equal(#weapons.carried(player), 1)
	t:equal(player:state("Inventory").held.id, "base:weapons/railgun")
	t:input(player, { fire = true })
	t:wait(29)
	t:equal(#t:emitted("shot"), 25)
end)

test("one hit bursts a player, who drops nothing", function(t)
	stage.floor()
	local player, victim = stage.player(t), stage.player(t, 500)
	stage.tap(t, player, "fire")
	t:ok(victim.movement == "dead" and not victim.visible)
	t:equal(#world.find { with = "Weapon" }, 1)
end)

test("maps have nothing to pick up, in either mode", function(t)
	for _, mode in { "deathmatch", "duel" } do
		t:load_map("arena", { mode = mode })
		t:equal(world.find { with = "Pickup" }, {})
		t:ok(#world.find { with = "SpawnPoint" } > 0)
	end
end)
