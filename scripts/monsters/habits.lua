--!strict
-- What a Monster may do besides attacking.
local damage = require("../damage")
local targets = require("../targets")

local Hearing = behaviour("Hearing", {
	range = prop.number(900, "How far away it hears a player, by the way that it would walk", { min = 0 }),
}, { doc = "Lets a Monster that is not in ambush notice players by their sounds.", sent_to = "nobody" })

-- Sound goes round corners, but not through walls.
local function carries(actor: Actor, source: Actor, range: number): boolean
	if actor:sees(source) then
		return true
	end
	local route, from = navigation.route(actor.position, source.position) or {}, actor.position
	for _, waypoint in route do
		local wall = world.trace { from = from, to = waypoint.position, mask = "solid" }
		range -= vector.magnitude(waypoint.position - from)
		from = waypoint.position
		if range < 0 or wall.actor then
			return false
		end
	end
	return #route > 0
end

function Hearing:idle(is_in_ambush: boolean)
	local actor, range = self.actor, self.props.range
	for _, source in if is_in_ambush then {} else actor:in_earshot { with = "Player", range = range, most = 1 } do
		if damage.is_enemy(actor, source) and carries(actor, source, range) then
			actor:send("provoke", source)
		end
	end
end

local Patrol = behaviour("Patrol", {
	route = prop.string(
		nil,
		"The name of its first `path_corner`. Each names the next as its `target`",
		{ key = "target" }
	),
	pace = prop.number(0.4, "The share of its speed that it patrols at", { min = 0 }),
}, { doc = "Has a Monster walk from corner to corner while it has no enemy.", sent_to = "nobody" })

function Patrol:idle()
	local actor, state, now = self.actor, self.state, world.time()
	if not self.props.route or state.is_walking and actor:progress() == "moving" or now < (state.waits_until or 0) then
		return
	end
	local known: Actor? = state.corner
	local corner = if known and known.alive then known else targets.corner(self.props.route)
	if corner and state.is_walking then
		state.waits_until = now + (tonumber(corner:key("wait")) or 0)
		state.corner, state.is_walking = targets.corner(corner:key("target")) or corner, nil
	elseif corner then
		actor:modify("speed", "patrol", self.props.pace)
		state.corner, state.is_walking = corner, actor:go_to(corner.position)
	end
end

function Patrol:provoke()
	self.state.is_walking = nil
	self.actor:modify("speed", "patrol", nil)
end

local Flinch = behaviour("Flinch", {
	chance = prop.number(0.5, "That a blow makes it stop", { min = 0, max = 1 }),
	time = prop.duration(0.3, "How long it stops for"),
	interval = prop.duration(1, "The least time between two flinches"),
	animation = prop.string(nil, "Played as it flinches", { names = "clip" }),
	sound = prop.sound(nil, "The same"),
}, { doc = "Has pain stop a Monster for a moment, and spoil a blow that it was about to strike.", sent_to = "nobody" })

function Flinch:pain()
	local actor, props, now = self.actor, self.props, world.time()
	if now >= (self.state.next or 0) and math.random() < props.chance then
		self.state.next = now + props.interval
		world.sound(props.sound, { actor = actor })
		if props.animation then
			actor:animate(props.animation)
		end
		actor:send("interrupted")
		actor:send("stand_still", props.time)
	end
end

local Infighting = behaviour("Infighting", {
	own_kind = prop.boolean(false, "It turns on monsters of its own definition too"),
}, { doc = "Has a Monster turn on another that hurts it.", sent_to = "nobody" })

function Infighting:pain(blow: TakenBlow)
	local attacker = blow.attacker
	if attacker and attacker:has("base.Monster") and (self.props.own_kind or attacker.id ~= self.actor.id) then
		self.actor:send("provoke", attacker)
	end
end

local Drops = behaviour("Drops", {
	Drop = prop.records({
		pickup = prop.actor(nil, "What it leaves", { names = "spawnable", with = "Pickup" }),
		chance = prop.number(1, "That it does", { min = 0, max = 1 }),
	}, "Each is drawn by itself"),
}, { doc = "Throws pickups down when its actor dies.", sent_to = "nobody" })

local TOSS_SPEED, TOSS_LIFT = 80, vec(0, 0, 200)

function Drops:die()
	for _, drop in self.props.Drop do
		if drop.pickup and math.random() < drop.chance then
			local pickup = world.spawn(drop.pickup, { position = self.actor.center })
			pickup.position = self.actor.center
			pickup:send("toss", axes(vec(0, math.random() * 360, 0)) * TOSS_SPEED + TOSS_LIFT)
		end
	end
end

local Flight = behaviour("Flight", {
	height = prop.number(72, "How far above its enemy it likes to be"),
}, { doc = "Has a Monster fly, until it dies.", sent_to = "nobody" })

function Flight:spawn()
	self.actor.movement = "fly"
end

function Flight:close_in(enemy: Actor, is_seen: boolean): boolean
	local actor, from = self.actor, enemy.center
	local half, above = (actor.maxs - actor.mins) / 2, from + vec(0, 0, if is_seen then self.props.height else 0)
	return actor:go_to(world.trace({ from = from, to = above, mins = -half, maxs = half, mask = "solid" }).position)
end
