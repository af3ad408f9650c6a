local damage = require("@base/damage")
local stage = require("@base/stage")

local function hit(target, amount, more)
	local blow = more or {}
	blow.amount, blow.kind = amount, blow.kind or "bullet"
	return damage.deal(target, blow)
end

test("a blow pushes by 5 a point, for at most 200 points", function(t)
	for amount, speed in { [10] = 50, [100] = 500, [500] = 1000 } do
		local dummy = stage.dummy(t, 0, amount * 10)
		hit(dummy, amount, { direction = vec(3, 0, 0) })
		t:near(dummy.velocity, vec(speed, 0, 0))
	end
end)

test("a blow takes friction away for 2 ms a point, from 50 to 200 ms", function(t)
	stage.floor()
	for amount, slide in { [10] = 0.05, [60] = 0.12, [150] = 0.2 } do
		local dummy = stage.dummy(t, 0, amount * 10)
		t:tick()
		hit(dummy, amount, { direction = vec(1, 0, 0) })
		t:near(
			t:wait_until(function()
				return dummy.velocity.x < amount * 5 - 2
			end),
			slide,
			0.016
		)
	end
end)

test("armour takes 0.66, rounded up, while it lasts", function(t)
	local dummy = stage.dummy(t)
	dummy:send("add_armor", 50, 200)
	t:equal(hit(dummy, 7), 2)
	t:equal(dummy:state("Armor").armor, 45)
	t:equal(hit(dummy, 10, { piercing = true }), 10)
	t:equal(hit(dummy, 100), 55)
	t:equal(dummy:state("Armor").armor, 0)
end)

test("a wall shields from splash", function(t)
	local open, hidden = stage.dummy(t, 75), stage.dummy(t, -75)
	stage.wall(vec(-30, 0, 24), vec(8, 200, 200))
	damage.splash(vec(0, 0, 24), 120, { amount = 100, kind = "splash" })
	t:equal({ stage.wounds(open), stage.wounds(hidden) }, { 50, 0 })
	t:near(unit(open.velocity), unit(vec(75, 0, 24)), 0.01, "it pushes from 24 below")
end)

test("credit goes up the chain of owners", function(t)
	local builder, victim = stage.player(t), stage.player(t, 500)
	local turret = world.spawn("props/block", { position = vec(0, 500, 0), owner = builder })
	local rocket = world.spawn("projectiles/rocket", { owner = turret })
	hit(victim, 130, { attacker = rocket, weapon = "base:weapons/rocket_launcher" })
	t:equal(builder:tally("frags"), 1)
	t:equal(t:emitted("obituary")[1].text, "Player 2 caught Player 1's rocket")
	t:ok(damage.is_enemy(turret, victim) and not damage.is_enemy(turret, builder))
	t:ok(not damage.is_enemy(turret, world.spawn("props/barrel")))
end)

test("a rocket outlives the player who fired it", function(t)
	stage.floor()
	local player, victim = stage.player(t), stage.dummy(t, 500)
	stage.arm(t, player, "base:weapons/rocket_launcher")
	stage.tap(t, player, "fire")
	player:remove()
	t:wait(1)
	t:equal(stage.wounds(victim), 100)
end)

test("every blow is announced before and after, and a death once", function(t)
	local attacker, victim = stage.player(t), stage.player(t, 100)
	hit(victim, 130, { attacker = attacker, kind = "frost" })
	hit(victim, 5)
	t:equal(#t:emitted("damage"), 2)
	local damaged = t:emitted("damaged")
	t:equal({ #damaged, damaged[1].lost, damaged[1].kind }, { 1, 125, "frost" })
	t:equal({ #t:emitted("death"), #t:emitted("killed") }, { 1, 1 })
end)

test("a body bursts at -40", function(t)
	local victim = stage.player(t)
	hit(victim, 164)
	t:ok(victim.movement == "dead" and victim.visible)
	hit(victim, 1)
	t:ok(not victim.visible and table.find(t:effects(), "base:effects/gibs"))
end)

test("the dead are not healed", function(t)
	local victim = stage.player(t)
	hit(victim, 100)
	t:equal(damage.heal(victim, 500), 75)
	hit(victim, 100)
	t:equal(damage.heal(victim, 500), 0)
end)

test("a landing hurts 5 above a speed of 632, and 10 above 775", function(t)
	stage.floor()
	for speed, wounds in { [600] = 0, [650] = 5, [750] = 5, [790] = 10 } do
		local dummy = stage.dummy(t, speed * 4)
		dummy.position += vec(0, 0, 8)
		dummy.velocity = vec(0, 0, -speed)
		t:tick(5)
		t:equal(stage.wounds(dummy), wounds, `at {speed}`)
	end
end)

test("air lasts 12 seconds, and drowning then hurts 4, 6 and on up to 15", function(t)
	stage.floor()
	world.spawn("targets/position", { position = vec(0, 0, 500), props = { WaterComponent = {} } })
	local dummy = stage.dummy(t)
	dummy:send("add_armor", 100, 100)
	t:near(
		t:wait_until(function()
			return stage.wounds(dummy) > 0
		end, 13),
		12,
		0.02
	)
	t:wait(7.5)
	local amounts = {}
	for index, blow in t:emitted("damaged") do
		amounts[index] = blow.lost
	end
	t:equal(amounts, { 4, 6, 8, 10, 12, 14, 15, 15 })
end)

for liquid, row in { lava = { "am_lavaarena", 30 }, slime = { "oa_bases3", 10 } } do
	test(`{liquid} hurts {row[2]} for each water level, every 0.7 seconds`, function(t)
		t:load_map(row[1], { entities = false })
		local dummy = stage.dummy(t)
		for _ = 1, 200000 do
			local point = vec(math.random(-4000, 4000), math.random(-4000, 4000), math.random(-1000, 500))
			local room = world.contains(point, liquid)
				and world.trace {
					from = point,
					to = point,
					mins = vec(-15, -15, -24),
					maxs = vec(15, 15, 32),
					mask = "player",
				}
			if room and not room.start_solid then
				dummy.position = point
				break
			end
		end
		t:tick()
		local first = stage.wounds(dummy)
		t:equal(dummy.liquid, liquid)
		t:equal(first, row[2] * dummy.water_level)
		t:near(
			t:wait_until(function()
				return stage.wounds(dummy) > first
			end),
			0.7,
			0.01
		)
	end)
end

test("a malformed blow is an error of whoever deals or sends it, and the victim and the mode play on", function(t)
	local attacker, victim = stage.player(t), stage.dummy(t, 100)
	local gun = attacker:children("Weapon")[1]
	for problem, blow in
		{
			["`amount` should be a finite number, but is nil"] = { damage = 5 },
			['`amount` should be a finite number, but is "5"'] = { amount = "5" },
			["but is nan"] = { amount = math.abs(0 / 0) },
			["but is inf"] = { amount = math.huge },
			["`kind`"] = { amount = 5, kind = 1 },
			["`attacker`"] = { amount = 5, attacker = "me" },
			["but is an actor"] = { amount = 5000, weapon = gun },
			['but is "railgun"'] = { amount = 5000, weapon = "railgun" },
			["`direction`"] = { amount = 5, direction = vec(0 / 0, 0, 0) },
			["`position`"] = { amount = 5, position = victim },
			["`knockback`"] = { amount = 5, knockback = true },
			["`piercing`"] = { amount = 5, piercing = "no" },
			["should be a table"] = 5,
		}
	do
		t:fails(function()
			damage.deal(victim, blow)
		end, problem)
		t:fails(function()
			damage.splash(victim.position, 100, blow)
		end, problem)
		for _, hook in { "hurt", "absorb" } do
			t:fails(function()
				victim:send(hook, blow)
			end, problem)
		end
	end
	t:fails(function()
		damage.heal(victim, nil)
	end, "`amount`")
	t:fails(function()
		damage.kill(victim, attacker)
	end, "`kind`")
	t:equal(hit(victim, 10, { attacker = false, element = { "frost" } }), 10)
	t:equal(t:emitted("damaged")[1].element, { "frost" })
	victim:send("hurt", { amount = 990, attacker = gun, weapon = gun.id })
	t:equal(attacker:tally("frags"), 1)
end)
