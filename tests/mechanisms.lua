local stage = require("@base/stage")

local function sensor(volume, size, yaw)
	local trigger = stage.box("base:triggers/multiple", vec(0, 0, 500), size)
	trigger:set("PhysicsComponent.Volume", volume)
	trigger.angles = vec(0, yaw, 0)
	return trigger
end

local function holds(t, trigger, x, y)
	local player = t:add_player { position = vec(x, y, 500) }
	t:tick(2)
	return table.find(trigger:occupants(), player) ~= nil
end

test("a trigger may be a sphere", function(t)
	local trigger = sensor("sphere", vec(400, 400, 400), 0)
	t:equal({ holds(t, trigger, 190, 0), holds(t, trigger, 190, 190) }, { true, false })
end)

test("a trigger's box turns only if it is asked to", function(t)
	local upright, turned = sensor("box", vec(600, 20, 100), 45), sensor("turned_box", vec(600, 20, 100), 45)
	t:equal({ holds(t, upright, 250, 0), holds(t, upright, 150, 150) }, { true, false })
	t:equal({ holds(t, turned, -250, 0), holds(t, turned, -150, -150) }, { false, true })
end)

test("an attachment's offset and angles turn with its carrier, and are saved", function(t)
	stage.floor()
	local player, lamp = stage.player(t, 100, 0, 90), world.spawn("base:targets/position")
	lamp:attach(player, nil, { offset = vec(10, 0, 5), angles = vec(0, 45, 0) })
	t:save_and_restore()
	t:near(lamp.position, player.position + vec(0, 10, 5))
	t:near(lamp.angles, vec(0, 135, 0))
	lamp:detach()
	t:near(lamp.position, player.position + vec(0, 10, 5))
end)

test("slowed time stretches a projectile's flight and its fuse together", function(t)
	local function flight(factor)
		local grenade = world.spawn("base:projectiles/grenade", { velocity = vec(100, 0, 600) })
		grenade:modify("time", "test", factor)
		local last
		local seconds = t:wait_until(function()
			last = if grenade.alive then grenade.position else last
			return not grenade.alive
		end, 20)
		return seconds, last
	end
	local seconds, place = flight(nil)
	local slow_seconds, slow_place = flight(0.25)
	t:near(slow_seconds, 4 * seconds, 0.05)
	t:near(slow_place, place, 15)
end)

test("slowed time slows a player's run and their weapon", function(t)
	stage.floor()
	local player = stage.player(t)
	player:modify("time", "test", 0.5)
	t:input(player, { forward = 1 })
	t:wait(1)
	local start = player.position.x
	t:input(player, { fire = true })
	t:wait(1.9)
	t:near(player.position.x - start, 1.9 * 160, 5)
	t:equal(#t:emitted("shot"), 10)
end)

test("slowed time slows a rigid body's fall", function(t)
	local plain, slow = world.spawn("base:props/crate"), world.spawn("base:props/crate", { position = vec(200, 0, 0) })
	slow:modify("time", "test", 0.5)
	t:wait(0.5)
	local fallen = plain.position.z
	t:wait(0.5)
	t:near(slow.position.z, fallen, 3)
end)
