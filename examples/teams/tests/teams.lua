local damage = require("@base/damage")
local stage = require("@base/stage")

local function shoot(attacker, target, amount)
	return damage.deal(target, { amount = amount, kind = "bullet", attacker = attacker, direction = vec(1, 0, 0) })
end

test("players join the teams in turn, and what they own is on their side", function(t)
	local red, blue, mate = stage.player(t), stage.player(t, 100), stage.player(t, 200)
	local rocket = world.spawn("base:projectiles/rocket", { owner = red })
	t:ok(damage.is_enemy(rocket, blue) and not damage.is_enemy(rocket, mate))
end)

test("a blow to a teammate is cancelled, push and all", function(t)
	local red, blue, mate = stage.player(t), stage.player(t, 100), stage.player(t, 200)
	t:equal({ shoot(red, blue, 40), shoot(red, mate, 40), mate.velocity }, { 40, 0, vector.zero })
end)

test("with friendly fire it is scaled, and such a kill costs a point", function(t)
	local red, _, mate = stage.player(t), stage.player(t, 100), stage.player(t, 200)
	world.first({ with = "Teams" }):set("Teams.friendly_fire", 0.5)
	t:equal(shoot(red, mate, 40), 20)
	shoot(red, mate, 400)
	t:equal(red:tally("frags"), -1)
end)
