local stage = require("@base/stage")

local AHEAD, ASIDE = vec(400, 0, 26), vec(0, 400, 26)

-- One portal is on a wall ahead of the player, and the other on a wall to their left.
local function opened(t)
	stage.floor()
	stage.wall(AHEAD + vec(8, 0, 0), vec(16, 300, 300))
	stage.wall(ASIDE + vec(0, 8, 0), vec(300, 16, 300))
	local player = stage.player(t)
	stage.arm(t, player, "portals:gun")
	for _, shot in { { ASIDE, "alt_fire" }, { AHEAD, "fire" } } do
		stage.aim(t, player, shot[1])
		stage.tap(t, player, shot[2])
		t:wait(0.5)
	end
	return player
end

test("a player walks into one and out of the other", function(t)
	local player = opened(t)
	t:picture(player, "portal")
	t:input(player, { forward = 1 })
	for _ = 1, 250 do
		if player.position.y < 100 then
			t:tick()
		end
	end
	t:near(player.position * vec(1, 1, 0), vec(0, 380, 0), 8)
	t:near(player.velocity, vec(0, -320, 0), 20)
end)

for _, weapon in { "railgun", "plasma_gun" } do
	test(`the {weapon} shoots through them`, function(t)
		local player = opened(t)
		local dummy = stage.dummy(t, 200)
		dummy.position = vec(0, 250, dummy.position.z)
		stage.arm(t, player, `base:weapons/{weapon}`)
		stage.tap(t, player, "fire")
		t:wait(1)
		t:ok(stage.wounds(dummy) > 0)
	end)
end

test("a new portal replaces the last of its colour, and they go with the gun", function(t)
	local player = opened(t)
	stage.tap(t, player, "fire")
	t:equal(#world.find { with = "Portal" }, 2)
	player:child("portals:gun"):remove()
	t:tick()
	t:equal(#world.find { with = "Portal" }, 0)
end)
