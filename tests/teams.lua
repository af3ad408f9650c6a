local damage = require("@base/damage")
local stage = require("@base/stage")
local teams = require("@base/teams")

local function start(t, mode, count)
	t:load_map("keeps", { mode = mode })
	for _ = 1, count do
		t:add_player()
	end
	return world.first { with = "Match" }, table.unpack(world.players())
end

local function flag(team)
	return world.first { is = `pickups/flags/{team}` }
end

local function touch(t, player, actor)
	player.position = actor.position + vec(0, 0, 10)
	t:tick(2)
end

test("players are dealt to the teams, start in their own keep, and cannot hurt their own", function(t)
	local mode, red, blue, ally = start(t, "team_deathmatch", 3)
	t:equal({ red.team, blue.team, ally.team }, { "red", "blue", "red" })
	t:ok(red.position.x > 512 and blue.position.x < -512)
	t:equal(blue:props("MeshRenderComponent").Skin, "blue")
	t:equal(damage.deal(ally, { amount = 50, attacker = red }), 0)
	mode:set("Teams.friendly_fire", 0.5)
	t:equal(damage.deal(ally, { amount = 50, attacker = red }), 25)
	t:equal(flag("red"), nil, "flags are for another mode")
end)

test("the team that reaches the limit wins, and the scoreboard says so", function(t)
	local mode, red, blue, ally = start(t, "team_deathmatch", 4)
	mode:set("Match.score_limit", 2)
	damage.kill(blue, "bullet", red)
	damage.kill(world.players()[4], "bullet", ally)
	t:wait(0.5)
	t:equal(t:emitted("match_ended"), { { team = "red" } })
	t:draw(red)
	local shown = t:draw(red)
	t:ok(table.find(shown, "Red wins") and table.find(shown, "Red 2"))
end)

test("teams stay even, and a bot makes room for a person", function(t)
	local _, red, blue = start(t, "team_deathmatch", 2)
	t:order(red, "join_team", "blue")
	t:tick()
	t:equal(red.team, "red")
	local bots = { t:add_player { bot = true }, t:add_player { bot = true } }
	t:order(red, "join_team", "blue")
	t:tick()
	t:equal(teams.members("blue"), { red, blue })
	red:remove()
	blue:remove()
	t:tick(2)
	t:ok(bots[1].team ~= bots[2].team)
end)

test("a line to the team is shown to it alone", function(t)
	local _, red, blue, ally = start(t, "team_deathmatch", 3)
	t:order(red, "say_team", "go left")
	t:tick()
	t:ok(table.find(t:draw(ally), "Player 1: go left") and not table.find(t:draw(blue), "Player 1: go left"))
end)

test("a flag is taken, dropped, returned, and captured only while one's own is home", function(t)
	local mode, red, blue = start(t, "ctf", 2)
	local red_home = flag("red").position
	touch(t, red, flag("blue"))
	touch(t, blue, flag("red"))
	blue.position = vec(0, 300, 25)
	red.position = red_home + vec(0, 0, 10)
	t:tick(2)
	t:equal({ flag("blue").parent, red:tally("captures") }, { red, 0 })
	damage.kill(blue, "bullet", red)
	t:wait(0.5)
	t:save_and_restore()
	touch(t, red, flag("red"))
	t:equal(flag("red").position, red_home)
	touch(t, red, flag("red"))
	t:equal({ red:tally("captures"), mode:state("Teams").scores.red, stage.health(red) > 0 }, { 1, 1, true })

	touch(t, red, flag("blue"))
	red.position = vec(0, 300, 25)
	red:remove()
	t:wait(31)
	t:equal(flag("blue"):state("Flag").status, "home")
end)

test("bots capture a flag", function(t)
	start(t, "ctf", 0)
	for _ = 1, 6 do
		t:add_player { bot = true }
	end
	t:wait_until(function()
		local scores = world.first({ with = "Match" }):state("Teams").scores
		return (scores.red or 0) + (scores.blue or 0) > 0
	end, 300)
end)
