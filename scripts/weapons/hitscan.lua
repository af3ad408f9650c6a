--!strict

local damage = require("../damage")

local Hitscan = behaviour("Hitscan", {
	damage = prop.number(10, "Of each pellet", { min = 0 }),
	kind = prop.string("bullet", "The kind of damage", { defines = "damage_kind" }),
	pellets = prop.integer(1, "Traces in one shot", { min = 1, max = 256 }),
	spread = prop.number(0, "How far to the side a pellet may be, 8192 units away", { min = 0 }),
	reach = prop.number(8192, "How far it goes", { min = 0 }),
	victims = prop.integer(1, "How many actors one pellet may go through", { min = 1, max = 64 }),
	on_contact = prop.boolean(false, "It holds its fire until it would hurt something"),
	impact = prop.actor(nil, "The effect where it meets a wall", { names = "effect" }),
	beam = prop.actor(nil, "The effect along its path", { names = "beam" }),
	action = prop.action("fire", "The fire mode that it answers to"),
}, { doc = "Makes a weapon's shots hit at once, along a line.", predicted = true })

local SPREAD_DISTANCE = 8192

function Hitscan:may_fire(shot: Shot): boolean?
	if self.props.on_contact and shot.action == self.props.action then
		if not damage.affects(self:trace(shot, shot.direction, { shot.shooter }).actor) then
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

function Hitscan:trace(shot: Shot, direction: vector, passed: { Actor }): Hit
	return world.trace { from = shot.origin, to = shot.origin + direction * self.props.reach, ignore = passed }
end

function Hitscan:send_pellet(shot: Shot, direction: vector)
	local props, passed = self.props, { shot.shooter }
	local hit: Hit
	repeat
		hit = self:trace(shot, direction, passed)
		local target = hit.actor
		local is_flesh = target and target.movement
		if target then
			table.insert(passed, target)
			damage.deal(target, {
				amount = props.damage * shot.power,
				kind = props.kind,
				attacker = shot.shooter,
				weapon = shot.weapon,
				direction = direction,
				position = hit.position,
			})
		end
		if hit.fraction < 1 and not (is_flesh or hit.no_impact or hit.sky) then
			world.effect(props.impact, { position = hit.position, direction = hit.normal })
		end
	until not is_flesh or #passed > props.victims
	world.effect(props.beam, { position = shot.origin, to = hit.position, actor = shot.gun, tag = "tag_flash" })
end
