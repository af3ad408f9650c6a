local stage = require("@base/stage")

local function fire(t)
	stage.floor()
	local player = stage.player(t)
	stage.arm(t, player, "homing:launcher")
	stage.tap(t, player, "fire")
	return world.first { with = "Homing" }
end

test("a missile turns to hit an enemy off to the side", function(t)
	fire(t)
	local dummy = stage.dummy(t, 900, 500)
	t:wait(3)
	t:equal(stage.wounds(dummy), 70)
end)

test("it turns no faster than its rate", function(t)
	local missile = fire(t)
	stage.dummy(t, 2000, 2000)
	t:wait_until(function()
		return missile.velocity.y > 0
	end)
	t:wait(0.2)
	t:near(angles_of(missile.velocity).y, 25, 1)
end)

test("it ignores its owner, and enemies behind it or behind a wall", function(t)
	local missile = fire(t)
	stage.dummy(t, -300, 100)
	stage.dummy(t, 900, 500)
	stage.wall(vec(900, 400, 100), vec(2000, 8, 200))
	t:wait(1)
	t:near(missile.velocity, vec(600, 0, 0), 0.1)
end)

test("it flies on when its target is gone", function(t)
	local missile, dummy = fire(t), stage.dummy(t, 3000, 500)
	t:wait(0.5)
	dummy:remove()
	local velocity = missile.velocity
	t:wait(0.5)
	t:equal(missile.velocity, velocity)
end)

test("it takes half of a map's rocket launchers", function(t)
	t:load_map("arena")
	local launchers = #world.find { is = "base:weapons/rocket_launcher" }
	t:equal(#world.find { is = "homing:launcher" }, math.ceil(launchers / 2))
	t:ok(launchers > 1)
end)

test("bots pick it up and score with it, with no code for them", function(t)
	t:load_map("arena")
	-- Its own spot is out of the way, so more are laid where the shotguns were.
	for _, shotgun in world.find { is = "base:weapons/shotgun" } do
		world.spawn("launcher", { position = shotgun.position })
		shotgun:remove()
	end
	for _ = 1, 6 do
		t:add_player { bot = true }
	end
	local mode = world.first { with = "Statistics" }
	t:wait_until(function()
		local figures = mode:state("Statistics").weapons["homing:launcher"]
		return figures and figures.kills >= 2
	end, 180)
end)
