local damage = require("@base/damage")
local stage = require("@base/stage")

-- It stands on the floor, across the way along x.
local function door(props, name, y)
	return stage.box("movers/door", vec(0, y or 0, 64), vec(16, 108, 128), props or { Door = { angle = 90 } }, name)
end

local function until_phase(t, slider, phase)
	return t:wait_until(function()
		return slider:state("Slider").phase == phase
	end)
end

test("a door opens on approach by its size less 8, at 400, and closes after 2 seconds", function(t)
	stage.floor()
	local gate, player = door(), stage.player(t, -8 - 120 - 16)
	t:wait(0.5)
	t:equal(gate.position, vec(0, 0, 64))
	player.position += vec(2, 0, 0)
	t:near(until_phase(t, gate, "far"), 0.25, 0.02)
	t:near(gate.position, vec(0, 100, 64))
	t:wait(5)
	t:equal(gate:state("Slider").phase, "far", "it stays open while someone is near")
	player.position = vec(-500, 0, 25)
	t:near(until_phase(t, gate, "back"), 2, 0.02)
	t:near(until_phase(t, gate, "rest"), 0.25, 0.02)
	t:equal(gate.position, vec(0, 0, 64))
end)

test("a named door waits to be used, blocks the way, and sets off its target", function(t)
	stage.floor()
	world.spawn("targets/score", { name = "prize" })
	local gate, player = door({ Door = { angle = -1 }, Slider = { target = "prize" } }, "gate"), stage.player(t, -100)
	t:input(player, { forward = 1 })
	t:wait(1)
	t:near(player.position.x, -23, 0.2)
	gate:send("use", player)
	t:wait(1)
	t:near(gate.position.z, 64 + 120)
	t:ok(player.position.x > 100)
	t:equal(player:tally("frags"), 1)
end)

test("a door with health opens to a shot alone", function(t)
	stage.floor()
	local gate, player = door { Door = { angle = 90 }, Slider = { health = 1 } }, stage.player(t, -60)
	t:wait(0.5)
	t:equal(gate:state("Slider").phase, "rest")
	stage.tap(t, player, "fire")
	t:equal(gate:state("Slider").phase, "out")
end)

test("a door that starts open closes when used", function(t)
	local gate = door({ Door = { angle = -2, spawnflags = "starts_open" } }, "gate")
	t:near(gate.position.z, 64 - 120)
	gate:send("use")
	until_phase(t, gate, "far")
	t:near(gate.position.z, 64)
end)

test("a team of doors opens together", function(t)
	stage.floor()
	local left = door({ Door = { angle = 90 }, Slider = { team = "pair" } }, nil, 54)
	local right = door({ Door = { angle = 270 }, Slider = { team = "pair" } }, nil, -54)
	stage.player(t, -100, -90)
	t:wait(0.5)
	t:near(left.position.y, 154)
	t:near(right.position.y, -154)
end)

local function press(t, flags)
	stage.floor()
	local player = stage.dummy(t)
	local props = { Door = { angle = -2, spawnflags = tostring(flags) } }
	local gate = stage.box("movers/door", vec(0, 0, 128), vec(64, 64, 128), props, "press")
	gate:send("use")
	t:wait(1)
	return player, gate
end

test("a door does 2 to whoever blocks it, and turns back", function(t)
	local player, gate = press(t, 0)
	t:equal({ stage.wounds(player), gate.position.z }, { 2, 128 })
end)

test("a crusher presses on, and no body holds it up", function(t)
	local player, gate = press(t, 4)
	t:near(stage.wounds(player), 40, 4)
	gate:set("Mover.damage", 970)
	until_phase(t, gate, "far")
	t:equal(t:emitted("obituary")[1].text, "Player 1 was crushed")
end)

for height, rise in { [0] = 120, [300] = 300 } do
	test(`a platform rises {rise} at 200 with its rider, and waits for them to leave`, function(t)
		local props = { Platform = { height = if height > 0 then height else nil } }
		local lift = stage.box("movers/platform", vec(0, 0, rise - 64), vec(128, 128, 128), props)
		t:near(lift.maxs.z, 0)
		local player = stage.player(t)
		t:near(until_phase(t, lift, "far"), rise / 200, 0.02)
		t:wait(3)
		t:near(player.position.z, rise + 24, 0.3)
		player:remove()
		t:near(until_phase(t, lift, "back"), 1, 0.02)
	end)
end

test("a button goes in by its size less 4, at 40, uses its targets and is back after a second", function(t)
	stage.floor()
	world.spawn("targets/score", { name = "prize" })
	local button = stage.box("movers/button", vec(30, 0, 32), vec(24, 32, 32), { Slider = { target = "prize" } })
	local player = stage.player(t)
	t:input(player, { forward = 1 })
	until_phase(t, button, "out")
	t:input(player, { forward = -1 })
	t:near(until_phase(t, button, "far"), 0.5, 0.02)
	t:near(button.position.x, 50)
	t:equal(player:tally("frags"), 1)
	t:near(until_phase(t, button, "back"), 1, 0.02)
end)

test("a button with health takes a blast, and ignores a touch", function(t)
	stage.floor()
	local button = stage.box("movers/button", vec(30, 0, 32), vec(24, 32, 32), { Slider = { health = 1 } })
	t:input(stage.player(t), { forward = 1 })
	t:wait(0.5)
	t:equal(button:state("Slider").phase, "rest")
	damage.splash(vec(30, 60, 32), 120, { amount = 10, kind = "splash" })
	t:equal(button:state("Slider").phase, "out")
end)

test("a train carries its rider round its corners at 100, with their waits and speeds", function(t)
	local function corner(name, position, props)
		world.spawn("movers/path_corner", { name = name, position = position, props = { PathCorner = props } })
	end
	corner("a", vec(0, 0, -8), { target = "b" })
	corner("b", vec(200, 0, -8), { target = "c", wait = 1, speed = 300 })
	corner("c", vec(200, 300, -8), { target = "a", wait = 5 })
	local train = stage.box("movers/train", vec(999, 0, 0), vec(128, 128, 16), { Train = { target = "a" } })
	local rider = stage.player(t)
	for _, stop in { { 1, vec(100, 0, -8) }, { 1.9, vec(200, 0, -8) }, { 0.6, vec(200, 150, -8) } } do
		t:wait(stop[1])
		t:near(train.position, stop[2], 6)
		t:near(rider.position, train.position + vec(0, 0, 32), 1)
	end
	t:wait_until(function()
		return train.position.x < 1
	end, 12)
end)

for flags, axis in { [0] = vec(0, 0, 1), [1] = vec(1, 0, 0), [2] = vec(0, 1, 0) } do
	test(`a bobber with flags {flags} carries its rider 32 each way in 4 seconds`, function(t)
		local bobber = stage.box(
			"movers/bobbing",
			vec(0, 0, -8),
			vec(128, 128, 16),
			{ Bobbing = { spawnflags = tostring(flags) } }
		)
		local rider = stage.player(t)
		for _, offset in { 32, 0, -32, 0 } do
			t:wait(1)
			t:near(bobber.position, vec(0, 0, -8) + axis * offset, 0.1)
			t:near(rider.position, bobber.position + vec(0, 0, 32), 1)
		end
	end)
end

test("a bobber's phase is a share of its cycle", function(t)
	t:near(stage.box("movers/bobbing", vector.zero, vec(8, 8, 8), { Bobbing = { phase = 0.25 } }).position.z, -32)
end)

for flags, angles in { [0] = vec(0, 100, 0), [4] = vec(0, 0, 100), [8] = vec(100, 0, 0) } do
	test(`a rotator with flags {flags} turns 100 degrees a second`, function(t)
		local rotator =
			stage.box("movers/rotating", vector.zero, vec(8, 8, 8), { Rotating = { spawnflags = tostring(flags) } })
		t:wait(1)
		t:near(rotator.angles, angles, 0.01)
	end)
end

test("a rotator carries its rider round", function(t)
	stage.box("movers/rotating", vec(0, 0, -8), vec(400, 400, 16))
	local rider = stage.player(t, 100)
	t:wait(0.9)
	t:near(rider.position, vec(0, 100, 24), 2)
end)

test("a pendulum swings 30 degrees, at the pace of its length", function(t)
	local pendulum = stage.box("movers/pendulum", vector.zero, vec(8, 8, 200))
	local quarter = math.pi / 2 * math.sqrt(3 * 100 / 800)
	for _, roll in { 30, 0, -30 } do
		t:wait(quarter)
		t:near(pendulum.angles.z, roll, 1)
	end
end)

test("a real map's doors, platforms and buttons all go out and come back", function(t)
	for _, map in { "oa_dm2", "kaos2", "sleekgrinder" } do
		t:load_map(map)
		local sliders = world.find { with = "Slider" }
		t:ok(#sliders > 0)
		for _, slider in sliders do
			local rest = slider:state("Slider").rest
			slider:send("use")
			t:wait_until(function()
				return slider:state("Slider").phase == "far"
			end, 30)
			t:ok(vector.magnitude(slider.position - rest) > 1, `{map}: {slider:key("model")} moved`)
			slider:send("go_back")
			t:wait_until(function()
				return slider.position == rest
			end, 30)
		end
	end
end)

test("real platforms lift a rider all the way", function(t)
	for _, map in { "sleekgrinder", "fan", "czest2ctf" } do
		t:load_map(map)
		local lifts = world.find { with = "Platform" }
		t:ok(#lifts > 0)
		for _, lift in lifts do
			local ends = lift:state("Slider")
			local rider = t:add_player { position = vec(lift.center.x, lift.center.y, lift.maxs.z + 24.125) }
			until_phase(t, lift, "far")
			t:equal(rider.ground, lift)
			t:near(lift.position, ends.far)
			rider:remove()
		end
	end
end)

test("a static brush blocks the way", function(t)
	stage.floor()
	stage.box("movers/static", vec(100, 0, 64), vec(16, 128, 128))
	local player = stage.player(t)
	t:input(player, { forward = 1 })
	t:wait(1)
	t:near(player.position.x, 77, 0.2)
end)
