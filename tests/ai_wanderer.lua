for _, map in { "oa_dm1", "wrackdm17" } do
	test(`the wanderer roams {map} for five minutes, and neither sticks nor falls`, function(t)
		t:load_map(map)
		local start = world.first({ with = "SpawnPoint" }).position + vec(0, 0, 9)
		local wanderer = world.spawn("players/wanderer", { position = start })
		local spot, since, visited, squares = start, 0, {}, 0
		while world.time() < 300 do
			t:wait(0.2)
			local here = wanderer.position
			-- Hard landings add up over five minutes.
			require("@base/damage").heal(wanderer, 5)
			t:ok(wanderer.movement == "walk", `it died at {here}, after {spot}`)
			if vector.magnitude(here - spot) > 48 then
				spot, since = here, world.time()
			end
			t:ok(world.time() - since <= 3, `it is stuck at {here}`)
			local square = vector.floor(here / 128)
			squares += if visited[square] then 0 else 1
			visited[square] = true
		end
		t:ok(squares > 60, `it saw only {squares} squares`)
	end)
end
