--!strict

local damage = require("../damage")
local surfaces = require("../surfaces")

local Hitscan = behaviour("Hitscan", {
	damage = prop.number(10, "Of each pellet", { min = 0 }),
	kind = prop.string("bullet", "The kind of damage", { defines = "damage_kind" }),
	pellets = prop.integer(1, "Traces in one shot", { min = 1, max = 256 }),
	spread = prop.number(0, "How far to the side a pellet may be, 8192 units away", { min = 0 }),
	reach = prop.number(8192, "How far it goes", { min = 0 }),
	victims = prop.integer(1, "How many actors one pellet may go through", { min = 1, max = 64 }),
	on_contact = prop.boolean(false, "It holds its fire until it would hurt something"),
	impact = prop.actor(nil, "The effect where it meets a wall", { names = "effect" }),
	debris = prop.boolean(false, "It also shows the `debris` of that wall's Surface"),
	beam = prop.actor(nil, "The effect along its path", { names = "beam" }),
	action = prop.action("fire", "The fire mode that it answers to"),
}, { doc = "Makes a weapon's shots hit at once, along a line.", predicted = true })

local SPREAD_DISTANCE = 8192
local MOST_WALLS = 8

function Hitscan:may_fire(shot: Shot): boolean?
	if self.props.on_contact and shot.action == self.props.action then
		if not damage.affects(self:trace(shot, shot.direction, { shot.shooter }, shot.origin).actor) then
			return false
		end
	end
	return nil
end

function Hitscan:fire(shot: Shot)
	if shot.action ~= self.props.action then
		return
	end
	local _, right, up = axes(angles_of(shot.direction))
	for _ = 1, self.props.pellets do
		local around, off = math.random() * 2 * math.pi, math.random() * self.props.spread / SPREAD_DISTANCE
		self:send_pellet(shot, unit(shot.direction + (right * math.cos(around) + up * math.sin(around)) * off))
	end
end

function Hitscan:trace(shot: Shot, direction: vector, passed: { Actor }, from: vector): Hit
	return world.trace { from = from, to = shot.origin + direction * self.props.reach, ignore = passed }
end

function Hitscan:show_impact(hit: Hit)
	world.effect(self.props.impact, { position = hit.position, direction = hit.normal })
	local surface = if self.props.debris then surfaces.of(hit) else nil
	if surface then
		world.effect(surface.debris, { position = hit.position, direction = hit.normal })
	end
end

function Hitscan:send_pellet(shot: Shot, direction: vector)
	local props, passed = self.props, { shot.shooter }
	local from, power, walls, victims = shot.origin, shot.power, 0, 0
	local hit: Hit
	repeat
		hit = self:trace(shot, direction, passed, from)
		local target, goes_on = hit.actor, false
		local is_flesh = target and target.movement
		if target then
			table.insert(passed, target)
			damage.deal(target, {
				amount = props.damage * power,
				kind = props.kind,
				attacker = shot.shooter,
				weapon = shot.weapon,
				direction = direction,
				position = hit.position,
				region = hit.region,
			})
		end
		if is_flesh then
			victims += 1
			goes_on = victims < props.victims
		elseif hit.fraction < 1 and not (hit.no_impact or hit.sky) then
			self:show_impact(hit)
			local passage: Passage? = walls < MOST_WALLS and self.actor:send("penetrate", hit, direction) or nil
			if passage and vector.magnitude(passage.exit - shot.origin) < props.reach then
				from, power, walls, goes_on = passage.exit, power * passage.power, walls + 1, true
			end
		end
	until not goes_on
	world.effect(props.beam, { position = shot.origin, to = hit.position, actor = shot.gun, tag = "tag_flash" })
end
