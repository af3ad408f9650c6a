local damage = require("@base/damage")
local stage = require("@base/stage")

test("the HUD shows health, ammo and a kill, which then fades", function(t)
	stage.floor()
	local player, victim = stage.player(t), stage.player(t, 200)
	stage.arm(t, player, "base:weapons/railgun", 17)
	player:send("hurt", { amount = stage.health(player) - 83, absorbed = 0 })
	damage.kill(victim, "bullet", player)
	local texts = t:draw(player)
	for _, text in { "83", "17", "Player 1 killed Player 2", "You killed Player 2" } do
		t:ok(table.find(texts, text), text)
	end
	t:wait(7)
	t:equal(table.find(t:draw(player), "Player 1 killed Player 2"), nil)
end)
