local stage = require("@base/stage")

local function armed(t, y, ammo)
	local player = stage.player(t, 0, y)
	return player, stage.arm(t, player, "mines:launcher", ammo)
end

local function lay(t, player)
	stage.tap(t, player, "fire")
	t:wait(1)
	return world.first { with = "Sticky", owner = player }
end

test("a mine stays on a wall until its own layer sets it off, with no sound from the gun", function(t)
	stage.floor()
	stage.wall(vec(300, 0, 100), vec(16, 2000, 200))
	local player, rival = armed(t, 0), armed(t, 600)
	local mine, rivals = lay(t, player), lay(t, rival)
	local place = mine.position
	t:wait(5)
	t:equal(mine.position, place)
	t:near(place.x, 292, 1)
	t:sounds()
	stage.tap(t, player, "alt_fire")
	t:equal({ mine.alive, rivals.alive }, { false, true })
	t:equal(t:sounds(), {})
end)

test("a mine rides on whoever it hits, and hurts only when it goes off", function(t)
	stage.floor()
	local player, dummy = armed(t, 0), stage.dummy(t, 60)
	local mine = lay(t, player)
	dummy.position += vec(500, 0, 0)
	t:tick(2)
	t:near(mine.position.x, 545, 1)
	t:equal(stage.wounds(dummy), 0)
	stage.tap(t, player, "alt_fire")
	t:near(stage.wounds(dummy), 100, 1)
	t:equal(t:emitted("damaged")[1].weapon, "mines:launcher")
end)

test("an empty launcher is kept in hand only while a mine is out", function(t)
	stage.floor()
	local player, launcher = armed(t, 0, 1)
	lay(t, player)
	t:input(player, { fire = true })
	t:wait(2)
	t:equal(player:state("Inventory").held, launcher)
	world.first({ with = "Sticky" }):remove()
	t:wait(2)
	t:equal(player:state("Inventory").held.id, "base:weapons/machinegun")
end)

test("its ammo takes half of the grenades' places", function(t)
	t:load_map("arena")
	local ours = #world.find { is = "mines:ammo" }
	t:ok(ours > 0)
	t:equal(ours, math.ceil(#world.find { is = "base:pickups/ammo/grenades" } / 2))
end)

test("the HUD counts the player's own mines", function(t)
	stage.floor()
	local player, rival = armed(t, 0), armed(t, 600)
	for _, layer in { player, rival, player } do
		lay(t, layer)
	end
	t:ok(table.find(t:draw(player), "2 laid"))
	t:ok(table.find(t:draw(rival), "1 laid"))
end)
