test("storage keeps copies of plain values, apart for each player", function(t)
	local player, bot, value = t:add_player(), t:add_player { bot = true }, { place = vec(1, 2, 3) }
	storage.set("mark", value)
	value.place = nil
	storage.set("mark", 7, player)
	storage.set("mark", 8, bot)
	t:equal(
		{ storage.get("mark"), storage.get("mark", player), storage.get("mark", bot) },
		{ { place = vec(1, 2, 3) }, 7 }
	)
	t:load_map("range")
	storage.set("other", storage.get("mark").place.y)
	storage.set("mark", nil)
	t:equal({ storage.get("other"), storage.get("mark") }, { 2 })
end)

test("each test starts with none, and what cannot last is refused", function(t)
	local player = t:add_player()
	t:equal(storage.get("other"), nil)
	for text, attempt in
		{
			["holds an actor"] = { "who", { player } },
			["64 KiB for one player"] = { "long", string.rep("x", 70000), player },
			["is not one"] = { "key", 1, world.first { with = "Match" } },
		}
	do
		t:fails(function()
			storage.set(table.unpack(attempt))
		end, text)
	end
	t:fails(function()
		world.request_map("range", { player })
	end, "holds an actor")
end)
