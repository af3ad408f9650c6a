local damage = require("@base/damage")
local stage = require("@base/stage")

local function strike(player)
	damage.deal(player, { amount = 500, kind = "bullet" })
end

test("the first fatal blow of each life leaves 1 health, and the second kills", function(t)
	local player = stage.player(t)
	for life = 1, 2 do
		strike(player)
		t:equal({ stage.health(player), player.visible, player:tally("deaths") }, { 1, true, life - 1 })
		strike(player)
		t:equal(player:tally("deaths"), life)
		player:send("respawn")
	end
end)

test("for three seconds the player is quick, and can neither shoot nor pick up", function(t)
	stage.floor()
	local player = stage.player(t)
	strike(player)
	world.spawn("base:pickups/health/large", { position = player.position })
	t:input(player, { fire = true })
	t:wait(2.9)
	t:equal({ player:modifier("speed"), #t:emitted("shot"), stage.health(player) }, { 1.5, 0, 1 })
	t:wait(0.15)
	t:equal({ player:modifier("speed"), #t:emitted("shot"), stage.health(player) }, { 1, 1, 51 })
end)
