local damage = require("@base/damage")

test("a bot can walk from a spawn point of the arena to every pickup", function(t)
	t:load_map("arena")
	local bot, places = t:add_player { bot = true }, {}
	bot:drop("Bot")
	t:wait(1)
	for _, pickup in world.find { with = "Pickup" } do
		if not pickup.parent then
			table.insert(places, pickup.position)
		end
	end
	t:ok(#places > 30)
	for _, place in places do
		t:ok(bot:go_to(place), `navigation knows {place}`)
		t:wait_until(function()
			return bot:progress() ~= "moving"
		end, 40)
		t:equal(bot:progress(), "arrived", `at {place}`)
	end
end)

test("the arena has every weapon, and its spawn points are clear and on a floor", function(t)
	t:load_map("arena")
	for _, id in world.definitions("Weapon") do
		t:ok(#world.find { is = id } > 0, id)
	end
	local points = world.find { with = "SpawnPoint" }
	t:ok(#points >= 8)
	for _, point in points do
		local from = point.position
		local hit = world.trace {
			from = from,
			to = from - vec(0, 0, 4),
			mins = vec(-15, -15, -24),
			maxs = vec(15, 15, 32),
			mask = "player",
		}
		t:ok(hit.fraction < 1 and not hit.start_solid, `at {from}`)
	end
end)

test("each jump pad of the arena lands a player one level up, unhurt", function(t)
	t:load_map("arena")
	local pads = world.find { is = "base:triggers/push" }
	t:equal(#pads, 4)
	for _, pad in pads do
		local player = t:add_player { position = pad.center + vec(0, 0, 20) }
		t:wait(3)
		t:near(player.position.z - pad.center.z, 216, 1, `from {pad.center}`)
		t:ok(player:state("Health").health > 120)
		player:remove()
	end
end)

test("the range's crates stand until they are shot", function(t)
	t:load_map("range")
	local crates, starts = world.find { is = "base:props/crate" }, {}
	for index, crate in crates do
		starts[index] = crate.position
	end
	t:wait(5)
	t:equal(#crates, 16)
	for index, crate in crates do
		t:near(crate.position, starts[index], 2)
	end
end)

test("a dummy falls when it is killed, and gets up healed", function(t)
	local dummy = world.spawn("props/dummy", { position = vec(0, 0, 24) })
	t:tick()
	damage.deal(dummy, { amount = 500, kind = "bullet" })
	t:wait(1)
	t:equal({ damage.is_living(dummy), dummy.collides }, { false, false })
	t:wait(1.1)
	t:equal({ dummy:state("Health").health, dummy.collides }, { 100, true })
end)
