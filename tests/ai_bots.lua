local arsenal = require("@base/ai/arsenal")
local ballistics = require("@base/ai/ballistics")
local needs = require("@base/ai/needs")
local weapons = require("@base/weapons/weapon")

-- A wide floor in empty space, with a bot in the middle that faces along x.
local function bot_on_a_floor(t, weapon)
	local floor = world.spawn("targets/position", { position = vec(0, 0, -8) })
	floor:add("PhysicsComponent", { Shape = "Box", RigidBodyTransform = { Scale = vec(3000, 3000, 16) } })
	floor:add("Obstacle")
	world.spawn("targets/spawn_point", { position = vec(0, 0, 24) })
	local bot = t:add_player { bot = true, position = vec(0, 0, 25) }
	if weapon then
		bot:send("disarm")
		weapons.give(bot, weapon, 100)
	end
	return bot
end

local function statistics()
	return world.first({ with = "Statistics" }):state("Statistics")
end

for _, name in
	{
		"gauntlet",
		"machinegun",
		"shotgun",
		"grenade_launcher",
		"rocket_launcher",
		"lightning_gun",
		"railgun",
		"plasma_gun",
		"bfg",
	}
do
	test(`a bot kills with the {name}, and survives it`, function(t)
		local bot, victim = bot_on_a_floor(t, `base:weapons/{name}`), t:add_player { position = vec(500, 0, 25) }
		t:wait_until(function()
			return victim.movement == "dead"
		end, 15)
		t:equal({ bot:tally("frags"), statistics().weapons[`base:weapons/{name}`].kills }, { 1, 1 })
		t:ok(bot:state("Health").health > 100)
	end)
end

test("a bot holds its fire for its reaction time", function(t)
	local bot = bot_on_a_floor(t)
	bot:set("Bot.reaction", 1)
	t:add_player { position = vec(400, 0, 25) }
	local waited = t:wait_until(function()
		return bot:holding("fire")
	end)
	t:near(waited, 1.3, 0.3)
end)

test("a bot fights what is hostile, and leaves a crate alone", function(t)
	bot_on_a_floor(t)
	local function thing(position)
		local actor = world.spawn("targets/position", { position = position })
		actor:add("PhysicsComponent", { Shape = "Box", RigidBodyTransform = { Scale = vec(40, 40, 40) } })
		actor:add("Health")
		return actor
	end
	local crate, monster = thing(vec(200, -200, 20)), thing(vec(400, 200, 20))
	monster:add("Hostile")
	t:wait(8)
	t:equal({ monster.alive, crate:state("Health").health }, { false, 100 })
end)

test("the weapon suits the distance, and a blast is not used point-blank", function(t)
	local bot = bot_on_a_floor(t)
	local function best(distance)
		return arsenal.choose(bot, distance, 0).id
	end
	weapons.give(bot, "base:weapons/rocket_launcher")
	t:equal({ best(100), best(350) }, { "base:weapons/machinegun", "base:weapons/rocket_launcher" })
	weapons.give(bot, "base:weapons/railgun")
	t:equal(best(2500), "base:weapons/railgun")
end)

test("a lobbed shot is led onto a moving target", function(t)
	local target, velocity = vec(400, 0, 30), vec(0, 150, 0)
	local aim, time = ballistics.lead(vector.zero, target, velocity, 700, 800)
	t:near(unit(aim) * 700 * time - vec(0, 0, 400 * time * time), target + velocity * time, 8)
	t:near(unit(ballistics.undo_lift(unit(aim), 0.2) + vec(0, 0, 0.2)), unit(aim))
	t:equal(ballistics.lead(vector.zero, target * 4, velocity, 700, 800), nil)
	t:equal(ballistics.lead(vector.zero, target, vec(900, 0, 0), 700), nil)
end)

test("need decides between pickups, and a weak bot retreats to health", function(t)
	local bot = bot_on_a_floor(t)
	local health = world.spawn("pickups/health/large", { position = vec(-500, 0, 20) })
	local gun = world.spawn("weapons/shotgun", { position = vec(0, 500, 20) })
	t:equal(needs.best(bot, 5, {}), gun)
	gun:remove()
	t:equal(needs.best(bot, 5, {}), nil)
	require("@base/damage").deal(bot, { amount = 105, kind = "test" })
	t:add_player { position = vec(600, 0, 25) }
	t:wait(0.6)
	t:equal(bot:state("Bot").current, "retreating")
	t:wait_until(function()
		return not health.visible
	end, 3)
end)

test("bots fight a match on a real map, and come back when they die", function(t)
	t:load_map("oa_dm4")
	for _ = 1, 6 do
		t:add_player { bot = true }
	end
	t:wait(20)
	t:save_and_restore()
	t:wait(25)
	local kills, used = 0, 0
	for _, figures in statistics().weapons do
		kills, used = kills + figures.kills, used + 1
		t:ok(figures.kills <= figures.hits)
	end
	t:ok(kills > 8 and used >= 4, `{kills} kills with {used} weapons`)
end)

test("a difficulty scales each bot once, however often it respawns", function(t)
	t:load_map("range", { mutators = { "easy_bots" } })
	local bot = t:add_player { bot = true }
	bot:send("respawn")
	t:wait(0.1)
	local props = bot:props("Bot")
	assert(math.abs(props.skill - 0.24) < 1e-6 and math.abs(props.reaction - 0.6) < 1e-6 and props.turn_rate == 270)
end)
