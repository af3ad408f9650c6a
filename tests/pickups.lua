local damage = require("@base/damage")
local stage = require("@base/stage")
local weapons = require("@base/weapons/weapon")

-- Puts a pickup on a player, and takes it away again once they have had their chance.
local function offer(t, player, id, props)
	local pickup = world.spawn(`base:{id}`, { position = player.position, props = props })
	t:tick()
	pickup.position += vec(0, 500, 0)
	return pickup
end

local function wounded(t, health)
	stage.floor()
	local player = stage.player(t)
	damage.deal(player, { amount = 125 - health, kind = "fall" })
	return player
end

local function is_back_after(t, pickup, seconds)
	t:ok(not pickup.visible, "it was taken")
	t:wait(seconds - 0.1)
	t:ok(not pickup.visible)
	t:wait(0.2)
	t:ok(pickup.visible)
end

for name, row in { small = { 5, 200 }, medium = { 25, 100 }, large = { 50, 100 }, mega = { 100, 200 } } do
	test(`{name} health gives {row[1]}, up to {row[2]}, and is back after 35 seconds`, function(t)
		local player = wounded(t, 10)
		local pickup = offer(t, player, `pickups/health/{name}`)
		t:equal(stage.health(player), 10 + row[1])
		for _ = 1, 40 do
			offer(t, player, `pickups/health/{name}`)
		end
		t:equal(stage.health(player), row[2])
		t:ok(offer(t, player, `pickups/health/{name}`).visible, "it is left for someone who needs it")
		is_back_after(t, pickup, 35 - 41 * 0.008)
	end)
end

for name, amount in { shard = 5, combat = 50, body = 100 } do
	test(`{name} armour gives {amount}, up to 200, and is back after 25 seconds`, function(t)
		local player = wounded(t, 100)
		local pickup = offer(t, player, `pickups/armor/{name}`)
		t:equal(player:state("Armor").armor, amount)
		is_back_after(t, pickup, 25)
		player:send("add_armor", 198, 198)
		offer(t, player, `pickups/armor/{name}`)
		t:equal(player:state("Armor").armor, 200)
	end)
end

local AMMO = { bullets = 50, shells = 10, grenades = 5, rockets = 5, lightning = 60, slugs = 10, cells = 30, bfg = 15 }
for kind, amount in AMMO do
	test(`a box of {kind} holds {amount}, up to 200, and is back after 40 seconds`, function(t)
		local player = wounded(t, 100)
		player:send("disarm")
		local pickup = offer(t, player, `pickups/ammo/{kind}`)
		t:equal(player:state("Inventory").ammo, { [kind] = amount })
		player:send("add_ammo", kind, 199 - amount)
		offer(t, player, `pickups/ammo/{kind}`)
		t:equal(player:state("Inventory").ammo[kind], 200)
		t:ok(offer(t, player, `pickups/ammo/{kind}`).visible)
		is_back_after(t, pickup, 40)
	end)
end

test("a weapon tops its ammo up, or else adds one", function(t)
	local player = wounded(t, 100)
	player:send("add_ammo", "slugs", 4)
	offer(t, player, "weapons/railgun")
	t:equal(player:state("Inventory").ammo.slugs, 10)
	offer(t, player, "weapons/railgun")
	t:equal(player:state("Inventory").ammo.slugs, 11)
	t:equal(#weapons.carried(player), 3)
end)

test("health and armour above 100 lose one a second", function(t)
	stage.floor()
	local player = stage.player(t)
	player:send("add_armor", 110, 200)
	t:wait(5.1)
	t:equal({ stage.health(player), player:state("Armor").armor }, { 120, 105 })
	t:wait(30)
	t:equal({ stage.health(player), player:state("Armor").armor }, { 100, 100 })
end)

test("an item drops to the floor, unless its flag hangs it in the air", function(t)
	stage.floor()
	local dropped = world.spawn("pickups/armor/body", { position = vec(0, 0, 200) })
	local hung = world.spawn(
		"pickups/armor/body",
		{ position = vec(0, 0, 200), props = { Pickup = { spawnflags = { suspended = true } } } }
	)
	t:near(dropped.position.z, 15, 0.2)
	t:equal(hung.position.z, 200)
	t:equal(hung.maxs - hung.mins, vec(30, 30, 30))
end)

test("of a team of items, one is there at a time", function(t)
	local player = wounded(t, 100)
	local team, seen = {}, {}
	for place = 1, 3 do
		local props = { Pickup = { team = "trio", wait = 0.1 } }
		team[place] = world.spawn("weapons/shotgun", { position = vec(place * 200, 0, 24), props = props })
	end
	for _ = 1, 20 do
		local present = {}
		for place, pickup in team do
			if pickup.visible then
				table.insert(present, pickup)
				seen[place] = true
			end
		end
		t:equal(#present, 1)
		player.position = present[1].position + vec(0, 0, 10)
		t:tick()
		player.position = vec(0, 0, 25)
		t:wait(0.2)
	end
	t:equal(seen, { true, true, true })
end)

for name, seconds in { quad = 30, haste = 30, regen = 30, enviro = 30, invis = 30, flight = 60 } do
	test(`{name} lasts {seconds} seconds, and is back after 120`, function(t)
		local player = wounded(t, 100)
		local pickup = offer(t, player, `pickups/powerups/{name}`)
		local powerup = player:children("Powerup")[1]
		t:near(
			t:wait_until(function()
				return not powerup.alive
			end, 70),
			seconds,
			0.02
		)
		for _, figure in { "damage", "speed", "fire_rate", "visibility", "health_decay" } do
			t:equal(player:modifier(figure), 1, figure)
		end
		local look = player:props("MeshRenderComponent")
		t:equal({ player.movement, look.Shell, look.Shader }, { "walk" })
		is_back_after(t, pickup, 120 - seconds)
	end)
end

test("quad trebles bullets, rockets and splash", function(t)
	local player = wounded(t, 100)
	local dummy, bystander = stage.dummy(t, 300), stage.dummy(t, 285, 75)
	dummy.movement = "frozen"
	offer(t, player, "pickups/powerups/quad")
	stage.tap(t, player, "fire")
	t:equal(stage.wounds(dummy), 21)
	stage.arm(t, player, "base:weapons/rocket_launcher")
	stage.tap(t, player, "fire")
	t:wait(0.5)
	t:equal(stage.wounds(dummy), 321)
	t:near(stage.wounds(bystander), 150, 1)
end)

test("haste is 1.3 times the speed and the rate of fire", function(t)
	local player = wounded(t, 100)
	offer(t, player, "pickups/powerups/haste")
	t:input(player, { forward = 1, fire = true })
	t:wait(1.96)
	t:near(player.velocity.x, 416, 5)
	t:equal(#t:emitted("shot"), 26)
end)

test("regeneration gives 15 a second up to 110, then 5 up to 200", function(t)
	local player = wounded(t, 68)
	offer(t, player, "pickups/powerups/regen")
	t:wait(0.5)
	for _, health in { 83, 98, 110, 115, 120 } do
		t:wait(1)
		t:equal(stage.health(player), health)
	end
	t:wait(20)
	t:equal(stage.health(player), 200)
end)

test("the battle suit stops splash, liquids and falls, and halves the rest", function(t)
	local player = wounded(t, 100)
	offer(t, player, "pickups/powerups/enviro")
	for kind, lost in { splash = 0, lava = 0, slime = 0, drown = 0, fall = 0, bullet = 10 } do
		t:equal(damage.deal(player, { amount = 20, kind = kind }), lost, kind)
	end
end)

test("invisibility hides its holder", function(t)
	local player = wounded(t, 100)
	offer(t, player, "pickups/powerups/invis")
	t:equal(player:props("MeshRenderComponent").Shader, "powerups/invisibility")
	t:near(player:modifier("visibility"), 0.1)
end)

test("flight lifts its holder", function(t)
	local player = wounded(t, 100)
	offer(t, player, "pickups/powerups/flight")
	t:input(player, { up = 1 })
	t:wait(2)
	t:ok(player.position.z > 400)
end)

test("a second powerup adds its time, and what is left is dropped on dying", function(t)
	local player = wounded(t, 100)
	offer(t, player, "pickups/powerups/quad")
	offer(t, player, "pickups/powerups/quad")
	t:near(player:modifier("damage"), 3)
	t:wait(10)
	damage.kill(player, "fall")
	t:equal(player:modifier("damage"), 1)
	local finder = stage.player(t)
	t:tick(2)
	t:near(finder:children("Powerup")[1]:state("Powerup").ends - world.time(), 50, 0.05)
end)

test("the medkit heals to 125 on use, is carried alone, and is back after 60 seconds", function(t)
	local player = wounded(t, 10)
	local pickup = offer(t, player, "pickups/holdables/medkit")
	t:ok(offer(t, player, "pickups/holdables/teleporter").visible)
	t:equal(stage.health(player), 10)
	stage.tap(t, player, "use")
	t:equal({ stage.health(player), #player:children("Holdable") }, { 125, 0 })
	is_back_after(t, pickup, 60)
end)

test("the personal teleporter goes to a spawn point, and is back after 60 seconds", function(t)
	local player = wounded(t, 100)
	world.spawn("targets/spawn_point", { position = vec(1000, 0, 24) })
	local pickup = offer(t, player, "pickups/holdables/teleporter")
	stage.tap(t, player, "use")
	t:near(player.position, vec(1000, 0, 33), 8)
	is_back_after(t, pickup, 60)
end)
