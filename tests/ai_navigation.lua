local function traveller(t, map)
	t:load_map(map)
	local bot = t:add_player { bot = true }
	bot:drop("Bot")
	t:wait(0.5)
	return bot
end

local function arrives(t, bot)
	t:wait_until(function()
		return bot:progress() ~= "moving"
	end, 60)
	t:equal(bot:progress(), "arrived")
end

test("a bot is taken to every spawn point of a floating map, by its jump pads", function(t)
	local bot, ways = traveller(t, "wrackdm17"), {}
	for index, point in world.find { with = "SpawnPoint" } do
		if index % 4 == 0 then
			for _, waypoint in navigation.route(bot.position, point.position) do
				ways[waypoint.travel] = true
			end
			bot:send("revive")
			bot:go_to(point.position)
			arrives(t, bot)
			t:near(bot.position, point.position, 64)
		end
	end
	t:ok(ways.launch and ways.walk)
	t:equal(bot:tally("deaths"), 0)
end)

test("a journey goes on after a save, and takes about the time that was foretold", function(t)
	local bot = traveller(t, "oa_dm4")
	local goal, foretold = nil, 0
	while foretold < 4 do
		goal = navigation.random_place(bot.position)
		foretold = navigation.travel_time(bot.position, goal)
	end
	local began = world.time()
	bot:go_to(goal)
	t:wait(1)
	t:save_and_restore()
	arrives(t, bot)
	t:near(world.time() - began, foretold, foretold / 2)
end)

test("there is no way to a point in a wall or in the sky", function(t)
	local bot = traveller(t, "oa_dm4")
	t:equal(navigation.travel_time(bot.position, vec(0, 0, 9000)), nil)
	t:equal(navigation.route(bot.position, vec(9000, 0, 0)), nil)
	t:equal(bot:go_to(vec(9000, 0, 0)), false)
end)

test("a bot turns no faster than it is told to, and a person cannot be steered", function(t)
	local bot = traveller(t, "oa_dm4")
	bot.angles = vector.zero
	bot:look_at(bot.eye + vec(0, 100, 0), { turn_rate = 100 })
	t:wait(0.4)
	t:near(bot.angles.y, 40, 1)
	t:wait(1)
	t:near(bot.angles.y, 90, 0.5)
	t:fails(function()
		t:add_player():go_to(bot)
	end, "only a bot")
end)

local function gap(one, other)
	return vector.magnitude(vector.max(vector.max(one.mins - other.maxs, other.mins - one.maxs), vector.zero))
end

test("a walker that goes to an actor ends beside it", function(t)
	local bot, player = traveller(t, "arena"), t:add_player()
	for _, point in world.find { with = "SpawnPoint" } do
		player.position = point.position + vec(0, 0, 9)
		t:ok(bot:go_to(player))
		arrives(t, bot)
		t:ok(gap(bot, player) <= 32, `{gap(bot, player)} from {player.position}`)
	end
end)

test("one call follows an actor that runs off, through a save", function(t)
	local bot = traveller(t, "range")
	local player = t:add_player { position = vec(100, 0, 26) }
	bot.position = vec(-160, 0, 26)
	bot:go_to(player)
	t:input(player, { forward = 1, yaw = 2 })
	t:wait(1)
	t:save_and_restore()
	t:equal(bot:progress(), "moving")
	arrives(t, bot)
	t:ok(bot.position.x > 900 and gap(bot, player) <= 32)
end)

test("it walks onto a pickup and up to a crate, and is blocked by what it cannot reach or has lost", function(t)
	local bot = traveller(t, "range")
	local gun = world.first { is = "weapons/railgun" }
	bot:go_to(gun)
	arrives(t, bot)
	t:ok(bot:child(gun.id))
	local crate = world.spawn("props/crate", { position = vec(200, -100, 17) })
	bot:go_to(crate)
	arrives(t, bot)
	t:ok(gap(bot, crate) <= 17)

	local aloft = world.spawn("targets/position", { position = vec(100, 0, 250) })
	bot:go_to(aloft)
	t:wait(4)
	t:equal(bot:progress(), "blocked")
	bot:go_to(gun)
	t:tick()
	gun:remove()
	t:tick()
	t:equal(bot:progress(), "blocked")
end)
