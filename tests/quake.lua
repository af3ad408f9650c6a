local stage = require("@base/stage")

test("a secret door steps aside, slides, and comes back", function(t)
	stage.floor()
	local door = stage.box("movers/secret_door", vec(0, 0, 64), vec(64, 16, 128), {}, "hidden")
	door:send("use")
	t:wait(4)
	t:near(door.position, vec(64, -16, 64))
	t:wait(10)
	t:near(door.position, vec(0, 0, 64))
end)

test("a door that toggles waits at each end until it is used", function(t)
	stage.floor()
	local props = { Door = { angle = -1 }, Slider = { toggles = true } }
	local door = stage.box("movers/door", vec(0, 0, 64), vec(16, 108, 128), props, "gate")
	for _, height in { 184, 64 } do
		door:send("use")
		t:wait(6)
		t:near(door.position.z, height)
	end
end)

test("using a group of baked lights switches it", function(t)
	local lamp = world.spawn("targets/light_group", { props = { LightGroup = { group = "lamp" } } })
	for _, brightness in { 0, 1 } do
		lamp:send("use")
		t:equal(lamp:props("BakedLightComponent").Brightness, brightness)
	end
end)
