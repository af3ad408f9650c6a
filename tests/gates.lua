local damage = require("@base/damage")
local stage = require("@base/stage")
local targets = require("@base/targets")

local function solid(center, size)
	local wall = stage.wall(center, size)
	wall:add("Obstacle")
	return wall
end

-- A closed hall from x = -512 to 512, cut in two at x = 0 by a wall with these gaps: each a y, a width and a height.
local function hall(gaps)
	solid(vec(0, 0, -32), vec(1024, 1024, 64))
	for _, side in { -1, 1 } do
		solid(vec(528 * side, 0, 256), vec(32, 1024, 512))
		solid(vec(0, 528 * side, 256), vec(1024, 32, 512))
	end
	local from = -512
	for _, gap in gaps do
		local y, width, height = gap[1], gap[2], gap[3]
		solid(vec(0, (from + y - width / 2) / 2, 256), vec(32, y - width / 2 - from, 512))
		solid(vec(0, y, 256 + height / 2), vec(32, width, 512 - height))
		from = y + width / 2
	end
	solid(vec(0, (from + 512) / 2, 256), vec(32, 512 - from, 512))
	world.spawn("targets/spawn_point", { position = vec(-300, 0, 24) })
	world.spawn("targets/spawn_point", { position = vec(300, 0, 24) })
end

local function bot_at(t, x, y)
	local bot = t:add_player { position = vec(x, y, 25), bot = true }
	bot:set("Bot.think_interval", 1000)
	t:wait(0.5)
	return bot
end

local function journey(t, walker, goal)
	local ys = {}
	walker:go_to(goal)
	t:wait_until(function()
		if math.abs(walker.position.x) < 8 then
			table.insert(ys, walker.position.y)
		end
		return walker:progress() ~= "moving"
	end, 40)
	return walker:progress(), ys[1]
end

local function door(y, props, name, id)
	return stage.box(id or "movers/door", vec(0, y, 64), vec(16, 128, 128), props or { Door = { angle = -1 } }, name)
end

local GOAL = vec(300, 0, 25)

test("a walker crouches through a duct, wherever it lies on the grid", function(t)
	for _, y in { 0, 9, 16, 27 } do
		t:load_map(nil)
		hall { { y, 48, 44 } }
		t:equal(journey(t, bot_at(t, -300, 100), GOAL), "arrived", `at {y}`)
	end
end)

test("a ladder is climbed and come down, by hand and by navigation", function(t)
	solid(vec(0, 0, -32), vec(1024, 1024, 64))
	solid(vec(256, 0, 150), vec(512, 1024, 300))
	stage.box("movers/ladder", vec(-4, 0, 150), vec(8, 48, 300))
	world.spawn("targets/spawn_point", { position = vec(-300, 0, 24) })
	local player = stage.player(t, -100)
	t:input(player, { forward = 1 })
	t:wait(1)
	t:ok(player.climbing)
	t:near(player.velocity.z, 200, 1)
	t:input(player, { forward = 0 })
	t:tick(2)
	local height = player.position.z
	t:save_and_restore()
	t:wait(0.5)
	t:equal(player.position.z, height, "it holds on")
	t:input(player, { forward = 1, pitch = 80 })
	t:wait(0.2)
	t:ok(player.position.z < height, "looking down goes down")
	t:input(player, { pitch = 0 })
	t:wait(2)
	t:ok(player.on_ground and player.position.x > 0 and player.position.z > 320)
	player:remove()

	local bot = bot_at(t, -300, 200)
	t:equal(journey(t, bot, vec(300, -200, 325)), "arrived")
	local health = stage.health(bot)
	t:equal(journey(t, bot, vec(-300, 0, 25)), "arrived")
	t:equal(#t:emitted("damaged"), 0, `it had {health}, and did not fall`)
end)

test("a walker presses the button of a door, unless another way is quicker", function(t)
	for _, case in { { { 0, 128, 128 } }, { { 0, 128, 128 }, { 200, 96, 128 } } } do
		t:load_map(nil)
		hall(case)
		door(0, { Door = { angle = -1 }, Slider = { wait = 20 } }, "gate")
		local button =
			stage.box("movers/button", vec(-400, -504, 40), vec(32, 16, 32), { Slider = { target = "gate" } })
		local progress, y = journey(t, bot_at(t, -300, 0), GOAL)
		t:equal({ progress, y > 100, button:state("Slider").user ~= nil }, { "arrived", #case == 2, #case == 1 })
	end
end)

test("a locked door says what it needs, and a bot fetches the key", function(t)
	hall { { 0, 128, 128 } }
	local gate, player = door(0, { Door = { angle = -1 }, Lock = { key = "gold" } }), stage.player(t, -60)
	t:wait(1)
	t:equal(gate:state("Slider").phase, "rest")
	t:ok(table.find(t:draw(player), "You need the Gold key"))
	player:remove()
	local bot = bot_at(t, -300, 0)
	t:equal(journey(t, bot, GOAL), "blocked")
	world.spawn("pickups/keys/gold", { position = vec(-400, 400, 24) })
	t:equal(journey(t, bot, GOAL), "arrived")
	t:ok(gate:state("Lock").opened)
end)

test("a wall that breaks is attacked by whoever can, and sets off its target", function(t)
	hall { { 0, 128, 128 } }
	local wall = door(0, { Breakable = { target = "note" } }, nil, "movers/breakable")
	world.spawn("triggers/relay", { name = "note", props = { Announcement = { message = "Through" } } })
	local bot = bot_at(t, -300, 0)
	t:equal(journey(t, bot, GOAL), "arrived")
	t:ok(not wall.alive)
	t:equal(t:emitted("message")[1].text, "Through")
end)

local function monster(x, y, size)
	local shape = { RigidBodyTransform = { Scale = vec(size, size, 56) } }
	return world.spawn("players/wanderer", { position = vec(x, y, 25), props = { PhysicsComponent = shape } })
end

test("thirty walkers get through one doorway", function(t)
	hall { { 0, 64, 128 } }
	local crowd = {}
	for index = 0, 29 do
		table.insert(crowd, monster(-420 + index % 5 * 50, -150 + index // 5 * 55, 30))
		crowd[#crowd]:drop("Wanderer")
	end
	t:wait(0.2)
	t:wait_until(function()
		local left = 0
		for index, walker in crowd do
			left += if walker.position.x < 40 then 1 else 0
			if walker:progress() ~= "moving" then
				walker:go_to(vec(200 + index % 5 * 60, -200 + index // 5 * 70, 25))
			end
		end
		return left == 0
	end, 15)
end)

test("a door turns about its origin, a wall comes and goes, and a counter waits for all its uses", function(t)
	local gate = door(0, { Door = { distance = 80, spawnflags = { reverse = true } } }, "all", "movers/rotating_door")
	local wall = stage.box("movers/wall", vec(500, 0, 0), vec(16, 16, 16), nil, "all")
	world.spawn("triggers/counter", { name = "count", props = { Counter = { count = 3, target = "all" } } })
	for use = 1, 4 do
		targets.use("count")
		t:equal(wall.collides, use < 3)
	end
	t:wait(1)
	t:equal({ gate.angles, gate.position }, { vec(0, -80, 0), vec(0, 0, 64) })
	t:equal(t:emitted("message")[2].values.count, 1)
end)

test("a secret is found once, by the living", function(t)
	stage.floor()
	stage.box("triggers/secret", vec(200, 0, 32), vec(64, 64, 64))
	local player = stage.player(t)
	for _, x in { 200, 0, 200 } do
		player.position = vec(x, 0, 25)
		t:wait(1)
	end
	t:equal({ player:tally("secrets"), #t:emitted("message"), damage.is_living(player) }, { 1, 1, true })
end)
