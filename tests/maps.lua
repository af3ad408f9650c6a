-- Every map of OpenArena.
local MAPS = [[
	aggressor am_galmevish am_galmevish2 am_lavaarena am_lavactf am_lavactfxl am_mckinleyish2 am_spacecont
	am_thornish am_underworks am_underworks2 blitzkrieg3 cbctf1 ce1m7 ctf_compromise ctf_gate1 ctf_inyard czest1dm
	czest1tourney czest2ctf czest3ctf delta dm4ish dm6ish fan hydronex hydronex2 islandctf islanddm kaos kaos2 mlca1
	mlctf1beta oa_bases3 oa_bases3cl oa_bases3p3ta oa_bases3plus3 oa_bases5 oa_bases7 oa_ctf2 oa_ctf2old oa_ctf4ish
	oa_dm1 oa_dm2 oa_dm3 oa_dm4 oa_dm5 oa_dm6 oa_dm7 oa_koth1 oa_koth2 oa_minia oa_pvomit oa_reptctf11 oa_rpg3dm2
	oa_shine oa_shouse oa_spirit3 oa_thor oacmpctf1 oacmpctf2 oacmpctf3 oacmpdm1 oacmpdm10 oacmpdm2 oacmpdm3
	oacmpdm4 oacmpdm5 oacmpdm6 oacmpdm7 oacmpdm8 oacmpdm9 oasago1 oasago2 ps37ctf ps37ctf2 ps9ctf pul1ctf
	pul1duel-oa pxlfan q3dm6ish sleekgrinder slimefac suspended wrackdm17
]]

-- These have a pad that aims through a wall or a ceiling, and sends players off that instead.
local AIMED_THROUGH_SOLID = { "czest1tourney", "czest2ctf" }

local function sweep(from, to)
	return world.trace { from = from, to = to, mins = vec(-15, -15, -24), maxs = vec(15, 15, 32), mask = "player" }
end

-- Where a player could be on a pad: its middle first, and then round its edge.
local function footholds(pad)
	local found, reach = {}, (pad.maxs - pad.mins) / 2
	for _, x in { 0, -1, 1 } do
		for _, y in { 0, -1, 1 } do
			local point = pad.center + reach * vec(x, y, 0)
			for _, height in { 48, 24, 1 } do
				local room = sweep(point + vec(0, 0, height), point)
				if not room.start_solid then
					table.insert(found, room.position)
					break
				end
			end
		end
	end
	return found
end

-- Rounded velocities make every arc a fifteenth longer, so "near" grows with the distance.
local function flies_to(t, start, goal)
	local player, near = t:add_player { position = start }, 48 + vector.magnitude(goal - start) / 10
	t:tick()
	local arrived, last = false, player.position
	for _ = 1, if vector.magnitude(player.velocity) > 100 then 500 else 0 do
		t:tick()
		-- Some pads aim through a teleporter.
		local teleported = vector.magnitude(player.position - last) > 200
		arrived, last = teleported or vector.magnitude(player.position - goal) < near, player.position
		if arrived or player.velocity.z < -200 then
			break
		end
	end
	player:remove()
	return arrived
end

for map in string.gmatch(MAPS, "%S+") do
	test(`{map} runs for ten seconds, and its jump pads reach their targets`, function(t)
		t:load_map(map)
		t:ok(#world.find { with = "SpawnPoint" } > 0)
		local player = t:add_player()
		t:input(player, { forward = 1, fire = true })
		t:wait(10)
		player:remove()
		-- Some pads lie under a lift, and work only while that is away.
		for _, lift in world.find { with = "Slider" } do
			lift:remove()
		end
		for _, pad in world.find { is = "base:triggers/push" } do
			local goal, works = world.first({ name = pad:props("Push").target }).position, false
			for _, start in footholds(pad) do
				works = works or flies_to(t, start, goal)
			end
			if not works and table.find(AIMED_THROUGH_SOLID, map) then
				local start = footholds(pad)[1]
				local obstacle = sweep(start, goal)
				works = obstacle.fraction < 1 and flies_to(t, start, obstacle.position)
			end
			t:ok(works, `the pad at {pad.center} reaches {goal}`)
		end
	end)
end
