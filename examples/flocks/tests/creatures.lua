local ballistics = require("@base/ai/ballistics")

-- They float in empty space, facing along x, and need three flockmates to attack.
local function creature(position, changes)
	local props = { Nerve = { least = 2.5, most = 2.5 } }
	for name, value in changes or {} do
		props[name] = value
	end
	return world.spawn("flocks:creatures/ember", { position = position, props = { Creature = props } })
end

local function row(count, start, changes)
	local creatures = {}
	for index = 1, count do
		creatures[index] = creature(start + vec(0, index * 60, 0), changes)
	end
	return creatures
end

local function hovering_player(t, position)
	local player = t:add_player { position = position }
	player.movement = "fly"
	return player
end

local function doing(actor)
	return actor:state("Creature").current
end

local function gap(a, b)
	return vector.magnitude(a.position - b.position)
end

test("a lone creature flees", function(t)
	local player, loner = hovering_player(t, vec(500, 0, 0)), creature(vector.zero)
	t:wait(2)
	t:equal(doing(loner), "fleeing")
	t:ok(gap(loner, player) > 900)
	t:equal(#world.find { with = "Projectile" }, 0)
end)

test("a group attacks where one would flee", function(t)
	local player, group = hovering_player(t, vec(900, 0, 0)), row(5, vec(0, -180, 0))
	t:wait(0.3)
	for _, member in group do
		t:equal(doing(member), "attacking")
	end
	t:wait_until(function()
		return #t:emitted("damaged") > 0 and player:state("Health").health < 120
	end, 5)
end)

test("each creature draws its own nerve", function(t)
	local drawn = {}
	for index = 1, 10 do
		local nerve =
			world.spawn("flocks:creatures/ember", { position = vec(index * 100, 0, 0) }):state("Creature").nerve
		t:ok(nerve >= 2 and nerve <= 6 and not drawn[nerve])
		drawn[nerve] = true
	end
end)

test("an alert reaches only the neighbours of the one that saw", function(t)
	local player = hovering_player(t, vec(500, 0, 0))
	creature(vector.zero)
	local near, beyond = creature(vec(0, 300, 0), { sight = 0 }), creature(vec(0, 600, 0), { sight = 0 })
	t:wait(0.45)
	t:equal(near:state("Creature").quarry, player)
	t:equal(beyond:state("Creature").quarry, nil)
	t:equal(doing(beyond), "cruising")
end)

test("a led shot hits a target that moves steadily, which a straight one misses", function(t)
	local target = world.spawn("flocks:creatures/frost", { position = vec(550, 0, 0), velocity = vec(0, 250, 0) })
	target:drop("Creature")
	local straight = world.spawn("flocks:creatures/spark", { position = vector.zero })
	t:wait(1)
	t:equal(#t:emitted("damaged"), 0)
	t:ok(straight.alive)
	local aim = ballistics.lead(vector.zero, target.center, target.velocity, 900)
	world.spawn("flocks:creatures/spark", { position = vector.zero, angles = angles_of(aim) })
	t:wait(1)
	t:equal(t:emitted("damaged")[1].target, target)
end)

test("attackers hit a player who flies past", function(t)
	local player = hovering_player(t, vec(450, -100, 0))
	t:input(player, { forward = 1, yaw = 90 })
	t:wait(0.5)
	row(5, vec(0, -180, 0))
	t:wait(1.5)
	t:ok(#t:emitted("damaged") >= 3)
end)

test("a flock lines up, stays together and keeps its distance", function(t)
	local flock = row(6, vector.zero)
	for index, member in flock do
		member.angles = vec(0, index % 2 * 100, 0)
	end
	t:wait(2.5)
	local heading = vector.zero
	for _, member in flock do
		heading += unit(member.velocity) / #flock
		local nearest = gap(member, world.nearest { with = "Creature", from = member.position, except = member })
		t:ok(nearest > 35 and nearest < 320, `{nearest} from the nearest`)
	end
	t:ok(vector.magnitude(heading) > 0.8)
end)

test("it gets bored, stops, scans and moves on", function(t)
	local loner = creature(vector.zero)
	for _, state in { "idle", "scanning", "cruising" } do
		t:wait_until(function()
			return doing(loner) == state
		end, 26)
		t:ok(state ~= "scanning" or vector.magnitude(loner.velocity) < 110)
	end
end)

test("it recovers from a hit, and its body stays a moment", function(t)
	local damage, victim = require("@base/damage"), creature(vector.zero)
	damage.deal(victim, { amount = 5, kind = "test" })
	t:equal(doing(victim), "recovering")
	t:wait(1)
	t:equal(doing(victim), "scanning")
	damage.deal(victim, { amount = 100, kind = "test" })
	t:wait(2)
	t:equal(doing(victim), "dying")
	t:wait(1)
	t:ok(not victim.alive)
end)

test("in observe mode they never see the player", function(t)
	t:load_map(nil, { mutators = { "observe" } })
	hovering_player(t, vec(300, 0, 0))
	local group = row(5, vec(0, -180, 0))
	t:wait(2)
	for _, member in group do
		t:equal(doing(member), "cruising")
	end
end)

test("the hunt starts on dry land, and its flocks stay over the hills", function(t)
	t:load_map("flocks", { mutators = { "observe" } })
	local player, hunt = t:add_player(), world.first { with = "Hunt" }
	t:wait(20)
	t:ok(player.on_ground and player.water_level == 0)
	local creatures = world.find { with = "Creature" }
	for _, member in creatures do
		local below = world.trace { from = member.position, to = member.position - vec(0, 0, 600), mask = "solid" }
		t:ok(below.fraction < 1 and not below.start_solid)
	end
	require("@base/damage").deal(creatures[1], { amount = 100, kind = "test" })
	t:equal({ #creatures, hunt:state("Hunt").left }, { 60, 59 })
end)
