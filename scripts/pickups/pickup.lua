--!strict

local answers = require("../answers")
local damage = require("../damage")
local map_keys = require("../map_keys")
local rules = require("../rules/rules")
local targets = require("../targets")

local Pickup = behaviour("Pickup", {
	title = prop.string(nil, "Its name on the HUD", { names = "translation" }),
	icon = prop.texture(nil, "Its picture on the HUD"),
	wait = prop.duration(30, "Until it is back. A map's -1 means never"),
	random = prop.duration(0, "How much sooner or later it may be back"),
	spots = prop.list(
		prop.string(
			nil,
			"The classes of map entity whose places it takes, such as `weapon_railgun`",
			{ names = "map_class" }
		)
	),
	share = prop.number(1, "The share of those places that it takes", { min = 0, max = 1 }),
	sound = prop.sound(nil, "Played as it is taken"),
	return_sound = prop.sound("sound/items/respawn1.wav", "Played as it comes back"),
	dropped_life = prop.duration(30, "How long it lies about after being dropped"),
	spawnflags = prop.flags(nil, "A suspended one hangs in the air", { of = { suspended = 1 }, starting = true }),
	team = prop.string(nil, "Of the pickups with the same team, one is there at a time", { starting = true }),
	target = prop.string(nil, "The name of what it sets off when taken"),
}, { doc = "Lies in the world and comes back after it is taken. It asks the actor's other behaviours to `give`." })

Pickup:subscribe("match_restarted")
Pickup:subscribe("survey")

local HALF_SIZE = 15
local BOX = vec(HALF_SIZE, HALF_SIZE, HALF_SIZE)
local GRAVITY = 800
local LONGEST_DROP = vec(0, 0, 4096)
-- Whoever threw it cannot take it straight back.
local THROWER_WAIT = 1

function Pickup:spawn()
	local actor = self.actor
	if actor.parent then
		return
	end
	if not self.props.spawnflags.suspended then
		local start = actor.position
		self:drop_to_floor()
		-- Lifts and trains take their places as they spawn, which may be after this.
		self:after(0, "settle", { from = start, to = actor.position })
	end
	self.state.placed = true
	self:reset()
end

-- Returns the actor that it ends up on, if that is not the map itself.
function Pickup:drop_to_floor(): Actor?
	local actor = self.actor
	local from, to = actor.position, actor.position - LONGEST_DROP
	local floor = world.trace { from = from, to = to, mins = -BOX, maxs = BOX, mask = "item", ignore = actor }
	if floor.start_solid then
		-- It was placed a little way into the floor or a wall.
		floor = world.trace { from = from, to = from - vec(0, 0, 2 * HALF_SIZE), mask = "item", ignore = actor }
	elseif floor.fraction < 1 then
		actor.position = floor.position
	end
	return if floor.start_solid then nil else floor.actor
end

function Pickup:settle(drop: { from: vector, to: vector })
	local actor = self.actor
	if self.state.placed and not actor.parent and actor.position == drop.to and not actor:has("MotionComponent") then
		actor.position = drop.from
		self:ride(self:drop_to_floor())
	end
end

-- A floor that is an actor may move or go, and the engine sees to both for whatever has fallen onto it.
function Pickup:ride(floor: Actor?)
	if floor and not self.actor.mass then
		self.state.home = self.actor.position
		self.actor:add("MotionComponent", { gravity = GRAVITY, mask = "item", radius = HALF_SIZE })
	end
end

function Pickup:repositioned()
	if self.state.placed and not self.props.spawnflags.suspended then
		self.actor:drop("MotionComponent")
		self:ride(self:drop_to_floor())
	end
end

-- An edit may have put a mover under it.
function Pickup:reloaded()
	local actor = self.actor
	if self.state.placed and not (self.props.spawnflags.suspended or actor.parent or actor:has("MotionComponent")) then
		local from = actor.position
		self:ride(world.trace({ from = from, to = from - vec(0, 0, 1), mins = -BOX, maxs = BOX, mask = "item" }).actor)
	end
end

-- One that has fallen out of the map goes back to where it was placed.
function Pickup:go_home()
	local actor = self.actor
	actor:drop("MotionComponent")
	actor.position, actor.velocity = self.state.home, vector.zero
	self:ride(self:drop_to_floor())
end

function Pickup:reset()
	self:cancel("come_back")
	-- A map names an item in order to hand it out, or to bring it in later.
	self:show(self:teammates()[1] == self.actor and not self.actor:key("targetname"))
end

function Pickup:match_restarted()
	if self.state.placed then
		self:reset()
	elseif self.state.dropped then
		self.actor:remove()
	end
end

function Pickup:survey(survey: Survey)
	if self.state.placed then
		table.insert(survey.places, self.state.home or self.actor.position)
	end
end

function Pickup:show(present: boolean)
	self.actor.visible, self.actor.collides = present, present
end

function Pickup:teammates(): { Actor }
	local team, found = self.props.team, {}
	for _, other in if team then world.find { with = "Pickup" } else { self.actor } do
		if other:props("Pickup").team == team and not other.parent then
			table.insert(found, other)
		end
	end
	return found
end

function Pickup:inside(other: Actor)
	local state, actor = self.state, self.actor
	local is_thrower = other == state.thrower and world.time() < state.thrown + THROWER_WAIT
	if actor.collides and not actor.parent and not is_thrower and other:has("Inventory") and self:hand_to(other) then
		targets.use(self.props.target, other)
		self:taken()
	end
end

-- Gives what it holds, wherever the taker is, and says whether they had a use for it.
function Pickup:hand_to(taker: Actor): boolean
	local actor, props = self.actor, self.props
	if not damage.is_living(taker) or world.emit("pickup", { pickup = actor, taker = taker }).cancelled then
		return false
	elseif not answers.any(actor, "give", taker, self.state.dropped == true) then
		return false
	end
	world.sound(props.sound, { actor = taker })
	world.emit("picked_up", { pickup = actor, taker = taker, title = props.title or actor.id, icon = props.icon })
	return true
end

function Pickup:taken()
	local actor, props = self.actor, self.props
	if actor.parent then
		self:cancel("vanish")
		self.state.dropped, self.state.thrower = nil, nil
		actor:drop("MotionComponent")
	elseif self.state.dropped then
		actor:remove()
	else
		self:show(false)
		local wait = map_keys.or_usual(actor, "Pickup", "wait")
		if wait >= 0 and rules.allow("may_return", actor) then
			self:after(map_keys.vary(wait, props.random), "come_back")
		end
	end
end

function Pickup:come_back()
	local teammates = self:teammates()
	teammates[math.random(#teammates)]:send("use")
end

function Pickup:use()
	if self.state.placed and not self.actor.visible then
		self:cancel("come_back")
		self:show(true)
		world.sound(self.props.return_sound, { actor = self.actor })
	end
end

-- Throws it into the world, to be taken once.
function Pickup:toss(velocity: vector, thrower: Actor?)
	local state = self.state
	state.placed, state.dropped, state.thrower, state.thrown = nil, true, thrower, world.time()
	self.actor:add("MotionComponent", { gravity = GRAVITY, mask = "item", radius = HALF_SIZE, bounce = 0.5 })
	self.actor.velocity, self.actor.angles = velocity, vector.zero
	self:show(true)
	self:after(self.props.dropped_life, "vanish")
end

function Pickup:hit(hit: Hit)
	if not (hit.sky or world.contains(hit.position, "no_drop")) then
		return
	elseif self.state.dropped then
		self:vanish()
	elseif self.state.home and not hit.actor then
		self:go_home()
	end
end

function Pickup:vanish()
	self.actor:remove()
end
