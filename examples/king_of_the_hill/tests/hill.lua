local damage = require("@base/damage")
local stage = require("@base/stage")

local function hill()
	return world.first { type = "Hill" }
end

test("a player alone on the hill scores a point a second", function(t)
	stage.floor()
	local king, other = stage.player(t), stage.player(t, 500)
	t:wait(5.5)
	t:equal({ king:tally("points"), other:tally("points") }, { 5, 0 })
end)

test("nobody scores on a contested hill, until one of them is dead", function(t)
	stage.floor()
	local one, two = stage.player(t), stage.player(t, 60)
	t:wait(3)
	t:equal({ one:tally("points"), two:tally("points") }, { 0, 0 })
	damage.kill(one, "bullet", two)
	t:wait(2.5)
	t:equal({ one:tally("points"), two:tally("points") }, { 0, 2 })
end)

test("points win the match, and kills do not", function(t)
	stage.floor()
	local king, killer = stage.player(t), stage.player(t, 500)
	killer:tally("frags", 500)
	king:tally("points", 98)
	t:wait(5)
	t:equal(t:emitted("match_ended"), { { winner = king } })
	t:equal(king:tally("points"), 100)
	t:wait(8)
	t:ok(king:tally("points") < 2)
end)

test("on a map, the hill moves to another spawn point every 40 seconds", function(t)
	t:load_map("arena")
	local first = hill().position
	t:near(
		t:wait_until(function()
			return hill().position ~= first
		end, 41),
		40,
		0.02
	)
	t:equal(world.nearest({ with = "SpawnPoint", from = hill().position }).position, hill().position)
end)
