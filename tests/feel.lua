local damage = require("@base/damage")
local stage = require("@base/stage")

local function standing(t)
	stage.floor()
	local player = stage.player(t)
	t:wait(0.5)
	t:camera(player)
	return player
end

-- The least and the most of something about the camera, while the logic keeps pace with the frames.
local function range(t, player, frames, measure)
	local least, most = math.huge, -math.huge
	for _ = 1, frames do
		t:tick(2)
		local value = measure(t:camera(player))
		least, most = math.min(least, value), math.max(most, value)
	end
	return least, most
end

local function height_over_eye(player)
	return function(camera)
		return camera.position.z - player.eye.z
	end
end

test("at rest the camera is the eye", function(t)
	local player = standing(t)
	t:equal(t:camera(player), { position = player.eye, angles = player.angles, fov = 90 })
end)

test("running bobs it by the numbers in XML", function(t)
	local player = standing(t)
	t:input(player, { forward = 1 })
	for _, height in { 0.5, 3, 0 } do
		player:set("Bob.height", height)
		local least, most = range(t, player, 60, height_over_eye(player))
		t:near(vec(least, most, 0), vec(-height, height, 0), 0.1 * height + 0.001)
	end
end)

test("a landing dips it, and it comes back", function(t)
	local player = standing(t)
	player.position += vec(0, 0, 200)
	t:ok(range(t, player, 80, height_over_eye(player)) < -3)
	t:near(t:camera(player).position, player.eye, 0.1)
end)

test("it glides into a crouch", function(t)
	local player = standing(t)
	t:input(player, { up = -1 })
	t:tick(2)
	t:ok(t:camera(player).position.z > player.eye.z + 8)
	range(t, player, 30, height_over_eye(player))
	t:near(t:camera(player).position, player.eye, 0.1)
end)

test("a wound from the front tips the view up, and leaves the aim", function(t)
	local player = standing(t)
	damage.deal(player, { amount = 40, direction = vec(-1, 0, 0), knockback = 0 })
	local least, most = range(t, player, 60, function(camera)
		return camera.angles.x
	end)
	t:ok(least < -1.5 and most > -0.1, `{least} to {most}`)
	t:equal(player.angles, vector.zero)
end)

test("a zoom is eased", function(t)
	local player = standing(t)
	player:modify("fov", "test", 0.5)
	local least, most = range(t, player, 40, function(camera)
		return camera.fov
	end)
	t:near(least, 45, 0.01)
	t:ok(most > 70 and most < 90)
end)

test("the dead see the world askew", function(t)
	local player = standing(t)
	damage.deal(player, { amount = 126 })
	local _, most = range(t, player, 60, function(camera)
		return camera.angles.z
	end)
	t:near(most, 30, 1)
end)

test("the chase camera stays this side of a wall", function(t)
	local player = standing(t)
	player:set("ChaseCamera.always", true)
	t:near(t:camera(player).position, player.eye + vec(-96, 0, 18))
	stage.wall(vec(-60, 0, 64), vec(20, 200, 200))
	t:near(t:camera(player).position.x, -44, 0.5)
end)
