local stage = require("@base/stage")
local surfaces = require("@base/surfaces")

local function level_shot(height, y)
	return world.trace { from = vec(0, y or 0, height), to = vec(400, y or 0, height) }
end

local function regions(heights)
	local found = {}
	for _, height in heights do
		table.insert(found, level_shot(height).region or "none")
	end
	return table.concat(found, " ")
end

local function wall_of(surface)
	local wall = stage.wall(vec(200, 0, 64), vec(8, 200, 128))
	wall:set("PhysicsComponent.Surface", surface)
	return wall
end

test("a player has a head, a torso and legs, which sink in a crouch", function(t)
	stage.floor()
	local target = stage.player(t, 200)
	t:equal(regions { 60, 50, 33, 10 }, "none head torso legs")
	t:near(level_shot(50).offset, vec(-15.125, 0, 25.875))
	t:input(target, { up = -1 })
	t:tick(2)
	t:equal(regions { 50, 36, 22, 6 }, "none head torso legs")
end)

test("the box that is hit is the same as without regions", function(t)
	stage.floor()
	local target = stage.player(t, 200)
	t:equal({ level_shot(55, 14).actor, level_shot(55, 16).actor }, { target })
end)

test("regions turn with their actor", function(t)
	local crate = stage.wall(vec(200, 0, 0), vec(64, 64, 64))
	local front = { name = "head", shape = "capsule", at = vec(20, -9, 0), to = vec(20, 9, 0), radius = 5 }
	crate:add("HitRegionsComponent", { Region = { front, { name = "legs", at = vec(-20, 0, 0) } } })
	t:equal(regions { 0 }, "legs")
	crate.angles = vec(0, 180, 0)
	t:equal(regions { 0 }, "head")
end)

test("a stock weapon names the region, and does the same damage to each", function(t)
	stage.floor()
	local player, dummy = stage.player(t), stage.dummy(t, 200)
	stage.arm(t, player, "base:weapons/railgun")
	dummy.movement = "frozen"
	for region, height in { head = 50, legs = 10 } do
		stage.aim(t, player, vec(200, 0, height))
		stage.tap(t, player, "fire")
		t:wait(1.6)
		local blow = t:emitted("damaged")[1]
		t:equal({ blow.region, blow.amount }, { region, 100 })
	end
end)

test("a hit on a map has the name of its shader", function(t)
	t:load_map("arena")
	local start = world.first({ with = "SpawnPoint" }).position
	local hit = world.trace { from = start, to = start - vec(0, 0, 200), mask = "solid" }
	t:ok(string.find(hit.surface, "^textures/brushfire/"), hit.surface)
end)

test("the longest word in a name tells what it is made of", function(t)
	for name, kind in { ["a/OldPlank2"] = "wood", ["a/sand"] = "soft", ["a/sandstone"] = "stone", ["a/b"] = false } do
		local wall = wall_of(name)
		local surface = surfaces.of(level_shot(32))
		t:equal(surface and surface.kind or false, kind)
		wall:remove()
	end
end)

test("bullets knock splinters off wood", function(t)
	stage.floor()
	wall_of("wood")
	stage.tap(t, stage.player(t), "fire")
	t:ok(table.find(t:effects(), "base:effects/wood_debris"))
end)

test("wood sounds like wood underfoot", function(t)
	stage.floor():set("PhysicsComponent.Surface", "wood")
	t:input(stage.player(t), { forward = 1 })
	t:wait(1)
	local sounds = table.concat(t:sounds(), " ")
	t:ok(string.find(sounds, "footsteps/wood") and not string.find(sounds, "footsteps/step"), sounds)
end)
