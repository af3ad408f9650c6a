local damage = require("@base/damage")
local stage = require("@base/stage")

local function armed(t)
	stage.floor()
	local player = stage.player(t)
	local rifle = stage.arm(t, player, "rifle:rifle", 60)
	rifle:set("Hitscan.spread", 0)
	t:camera(player)
	return player, rifle
end

-- Runs the logic and the view side by side, and returns the last camera.
local function play(t, player, seconds)
	local camera
	for _ = 1, seconds / 0.016 do
		t:tick(2)
		camera = t:camera(player)
	end
	return camera
end

local function shoot(t, player, point)
	t:wait(0.4)
	stage.aim(t, player, point)
	stage.tap(t, player, "fire")
end

test("a headshot does three times the damage, with its own sound and number", function(t)
	local player, dummy = armed(t), stage.dummy(t, 300)
	dummy.movement = "frozen"
	shoot(t, player, vec(300, 0, 32))
	t:equal(stage.wounds(dummy), 18)
	t:ok(table.find(t:draw(player), "18"))
	shoot(t, player, vec(300, 0, 50))
	t:equal(stage.wounds(dummy), 18 + 54)
	t:ok(table.find(t:draw(player), "54"))
end)

for surface, wounds in { wood = 11, glass = 17, metal = 0, stone = 0 } do
	test(`a shot through 12 units of {surface} does {wounds}`, function(t)
		local player, dummy = armed(t), stage.dummy(t, 300)
		stage.wall(vec(150, 0, 64), vec(12, 128, 128)):set("PhysicsComponent.Surface", surface)
		shoot(t, player, vec(300, 0, 32))
		t:equal(stage.wounds(dummy), wounds)
	end)
end

test("a burst climbs by the pattern, which a pause starts over", function(t)
	local player = armed(t)
	t:input(player, { fire = true })
	t:wait(0.25)
	t:input(player, { fire = false })
	t:near(player.angles, vec(-2, -0.1, 0), 0.02)
	t:wait(0.5)
	stage.tap(t, player, "fire")
	t:near(player.angles.x, -2.5, 0.02)
end)

test("a shot punches the view beyond the aim, and it settles", function(t)
	local player = armed(t)
	stage.tap(t, player, "fire")
	t:ok(t:camera(player).angles.x < player.angles.x - 0.7)
	t:near(play(t, player, 0.6).angles, player.angles, 0.01)
end)

test("the sights zoom in over several frames", function(t)
	local player = armed(t)
	t:input(player, { alt_fire = true })
	t:ok(play(t, player, 0.033).fov > 65)
	t:near(play(t, player, 0.5).fov, 90 * 0.65, 0.01)
	t:picture(player, "sights")
end)

test("the flashlight switches on and off", function(t)
	local player, rifle = armed(t)
	for _, on in { true, false } do
		stage.tap(t, player, "flashlight")
		t:equal(rifle:state("Flashlight").on, on)
		t:picture(player, `flashlight_{on}`)
	end
end)

for _, seconds in { 2, 0.5 } do
	test(`a reload of {seconds} seconds has each of its sounds once, in order`, function(t)
		local player, rifle = armed(t)
		rifle:set("Magazine.reload_time", seconds)
		rifle:drop("Casings")
		stage.tap(t, player, "fire")
		play(t, player, 0.3)
		t:sounds()
		stage.tap(t, player, "reload")
		play(t, player, seconds)
		t:equal(t:sounds(), { "sound/rifle/magazine_out.wav", "sound/rifle/magazine_in.wav", "sound/rifle/bolt.wav" })
	end)
end

test("a near blast shakes the view more than a far one", function(t)
	local player = armed(t)
	local function shake(distance)
		damage.splash(vec(distance, 0, 24), 120, { amount = 100 })
		local most = 0
		for _ = 1, 100 do
			most = math.max(most, vector.magnitude(t:camera(player).angles))
		end
		return most
	end
	local near, far = shake(150), shake(500)
	t:ok(near > 1 and far > 0 and far < near / 2 and shake(2000) < 0.01, `{near}, {far}`)
end)

test("another weapon takes its features as they are", function(t)
	stage.floor()
	local player, dummy = stage.player(t), stage.dummy(t, 300)
	local railgun = stage.arm(t, player, "base:weapons/railgun")
	railgun:add("Headshots")
	railgun:add("Punch", { degrees = 6 })
	t:camera(player)
	shoot(t, player, vec(300, 0, 50))
	t:equal(stage.wounds(dummy), 200)
	t:ok(t:camera(player).angles.x < -4)
end)
