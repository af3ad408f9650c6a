local stage = require("@base/stage")

-- A player, and one of this mod's actors on top of them.
local function meet(t, id)
	stage.floor()
	local player = stage.player(t)
	local actor = world.spawn(id, { position = player.position })
	t:tick()
	return player, actor
end

test("the missile flies at 900, and explodes on a player or at the end of its fuse", function(t)
	stage.floor()
	local dummy = stage.dummy(t, 400)
	local hitting = world.spawn("missile", { position = vec(0, 0, 30) })
	local missing = world.spawn("missile", { position = vec(0, 500, 30) })
	t:near(hitting.velocity, vec(900, 0, 0))
	t:near(
		t:wait_until(function()
			return not missing.alive
		end),
		3,
		0.01
	)
	t:equal({ hitting.alive, stage.wounds(dummy) }, { false, 100 })
	t:ok(table.find(t:effects(), "base:effects/rocket_explosion"))
end)

test("GrenadeFire and PlasmaFire fly as base's do", function(t)
	local grenade = world.spawn("place", { props = { GrenadeFire = {} } })
	local plasma = world.spawn("place", { props = { PlasmaFire = {} } })
	t:wait(1)
	t:near(grenade.position, vec(700, 0, -400), 1)
	t:near(plasma.position, vec(2000, 0, 0), 1)
end)

test("the spark plays once and is gone", function(t)
	local spark = world.spawn("spark")
	t:near(
		t:wait_until(function()
			return not spark.alive
		end),
		0.4,
		0.01
	)
end)

test("the railgun spins, and is picked up with its ammo and its sound", function(t)
	local player, pickup = meet(t, "railgun")
	t:equal(pickup:props("MeshRenderComponent").Animator.type, { straight = true, rotate = true })
	t:ok(player:child("base:weapons/railgun"))
	t:equal(player:state("Inventory").ammo.slugs, 6)
	t:ok(table.find(t:sounds(), "sound/misc/am_pkup.wav"))
end)

test("ammo, armour and health give their amounts, up to their maximums", function(t)
	t:equal(meet(t, "slugs"):state("Inventory").ammo.slugs, 7)
	t:load_map(nil)
	t:equal(meet(t, "armor"):state("Armor").armor, 60)
	t:load_map(nil)
	t:equal(stage.health((meet(t, "health"))), 150)
end)

test("the item multiplies damage by its figure, for its count", function(t)
	local player = meet(t, "quad")
	t:near(player:modifier("damage"), 4)
	t:near(
		t:wait_until(function()
			return player:modifier("damage") == 1
		end),
		5,
		0.02
	)
end)

for _, id in { "railgun", "slugs", "armor", "health", "quad" } do
	test(`the {id} pickup is back after its wait, across a save`, function(t)
		local player, pickup = meet(t, id)
		player:remove()
		t:save_and_restore()
		t:near(
			t:wait_until(function()
				return pickup.visible
			end),
			8,
			0.02
		)
	end)
end

test("the pad throws toward a place, and the gate leads to it", function(t)
	world.spawn("place", { name = "ledge", position = vec(400, 0, 424.125) })
	local player = meet(t, "pad")
	t:near(player.velocity, vec(400, 0, 800), 0.5)
	world.spawn("gate", { position = player.position })
	t:tick()
	t:near(player.position, vec(400, 0, 425.125))
	t:equal(require("@base/targets/location").at(vector.zero), "ledge")
end)

test("the bell rings when it is used", function(t)
	world.spawn("bell"):send("use")
	t:equal(t:sounds(), { "sound/world/jumppad.wav" })
end)

test("the world has its map, and the walker walks on it", function(t)
	t:load_map("coded")
	local walker = world.spawn("walker", { position = world.first({ with = "SpawnPoint" }).position + vec(0, 0, 16) })
	t:wait(1)
	local start = walker.position
	t:ok(walker.on_ground)
	walker:steer { forward = 1 }
	t:wait(0.3)
	t:ok(vector.magnitude(walker.position - start) > 10)
end)
