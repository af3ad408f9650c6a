--!strict

local ballistics = require("@base/ai/ballistics")
local damage = require("@base/damage")
local flocking = require("./flocking")
local machine = require("@base/ai/machine")

local Creature = behaviour("Creature", {
	speed = prop.number(240, "Its cruising speed", { min = 1 }),
	agility = prop.number(
		3,
		"The share of the way to the velocity that it wants that it covers in a second",
		{ min = 0 }
	),
	altitude = prop.number(110, "Its usual height above the ground", { starting = true }),
	territory = prop.number(2500, "How far it strays from where it began", { min = 1 }),
	Flocking = prop.group {
		range = prop.number(320, "Flockmates nearer than this steer it, and lend it courage", { min = 1 }),
		spacing = prop.number(110, "It keeps this far from them", { min = 1 }),
		separation = prop.number(2.5, "The weight of keeping its distance"),
		alignment = prop.number(1, "The weight of flying as they do"),
		cohesion = prop.number(1.2, "The weight of making for their middle"),
	},
	Nerve = prop.group {
		least = prop.number(2, "Each creature draws how many flockmates it needs to attack, from this"),
		most = prop.number(7, "To this"),
	},
	sight = prop.number(1100, "How far it sees, times the player's `visibility` modifier", { min = 0 }),
	field_of_view = prop.number(200, "In degrees. It sees all around while it scans", { min = 0, max = 360 }),
	alert_range = prop.number(400, "Flockmates this near are told when it sees a player", { min = 0 }),
	shot = prop.actor(nil, "The projectile that it attacks with"),
	linger = prop.duration(2.5, "How long its body stays"),
}, { doc = "Flies in a flock, attacks players when it has company, and flees them when it has none." })

local THINK_INTERVAL = 0.2
-- Seconds that it remembers a player whom it no longer sees.
local MEMORY = 4
local FIRING_RANGE = 600
local LEVEL = vec(1, 1, 0)

local function between(least: number, most: number): (self: any) -> number
	return function(_: any): number
		return math.lerp(least, most, math.random())
	end
end

local function any_way(): vector
	return (axes(vec(0, math.random() * 360, 0)))
end

-- Flies along `urge` and with the flock, at up to `pace` times its cruising speed.
local function fly(self: any, mates: { Actor }, urge: vector, loyalty: number, pace: number)
	local push = urge + flocking.together(self, mates, loyalty) + flocking.homeward(self)
	local level = push * LEVEL / math.max(vector.magnitude(push), 1)
	self.state.wanted = level * self.props.speed * pace + vec(0, 0, flocking.climb(self) + push.z * 40)
end

local function to_quarry(self: any): vector
	return (self.state.last_seen - self.actor.position) * LEVEL
end

-- Its confidence is the number of flockmates that it has nearby.
local function fight_or_flight(self: any): string
	local is_bold = self.state.confidence > self.state.nerve
	return if not self.state.quarry then "scanning" elseif is_bold then "attacking" else "fleeing"
end

local function shoot(self: any, quarry: Actor)
	local actor, shot = self.actor, self.props.shot
	local speed = world.definition(shot, "Projectile").speed
	local aim = ballistics.lead(
		actor.center,
		quarry.center,
		quarry.velocity,
		speed,
		world.definition(shot, "MotionComponent").gravity
	)
	if aim then
		world.spawn(shot, { position = actor.center, angles = angles_of(aim - actor.center), owner = actor })
	end
end

local mind = machine.new {
	start = "cruising",
	on = { spotted = fight_or_flight, hit = "recovering", died = "dying" },
	states = {
		cruising = {
			lasts = between(8, 25),
			on = { timeout = "idle" },
			update = function(self: any, mates: { Actor })
				local state = self.state
				-- Now and then one takes it into its head to go elsewhere, and draws its neighbours off with it.
				if math.random() < 0.01 then
					state.whim, state.whim_ends = any_way(), world.time() + 4
				end
				local wilful = world.time() < (state.whim_ends or 0)
				local onward = if wilful then state.whim * 2 else self.actor.forward * LEVEL * 0.7
				fly(self, mates, onward, if wilful then 0.2 else 1, 1)
			end,
		},
		idle = {
			lasts = between(1.5, 4),
			on = { timeout = "scanning" },
			update = function(self: any, mates: { Actor })
				fly(self, mates, vector.zero, 0, 0.2)
			end,
		},
		scanning = {
			lasts = 1.6,
			on = { timeout = "cruising" },
			update = function(self: any, mates: { Actor })
				fly(self, mates, vector.zero, 0, 0.2)
			end,
		},
		attacking = {
			on = { spotted = false, lost = "scanning" },
			update = function(self: any, mates: { Actor }): string?
				local state, offset = self.state, to_quarry(self)
				fly(self, mates, unit(offset) * 2, 0.5, 1.2)
				if state.confidence <= state.nerve then
					return "fleeing"
				elseif state.in_view and self.props.shot and vector.magnitude(offset) < FIRING_RANGE then
					shoot(self, state.quarry)
					return "repositioning"
				end
				return nil
			end,
		},
		repositioning = {
			lasts = between(1.5, 3),
			on = { spotted = false, timeout = fight_or_flight },
			enter = function(self: any)
				self.state.side = if math.random() < 0.5 then 1 else -1
			end,
			update = function(self: any, mates: { Actor })
				local offset = to_quarry(self)
				local closer = unit(offset) * (vector.magnitude(offset) / FIRING_RANGE * 3 - 2)
				fly(self, mates, vector.cross(unit(offset), vec(0, 0, self.state.side)) + closer, 1, 1)
			end,
		},
		fleeing = {
			lasts = 1.5,
			on = { spotted = false, timeout = fight_or_flight },
			update = function(self: any, mates: { Actor })
				fly(self, mates, -unit(to_quarry(self)) * 2, 1, 1.4)
			end,
		},
		recovering = {
			lasts = 0.6,
			on = { spotted = false, hit = false, timeout = fight_or_flight },
			enter = function(self: any)
				self.state.wanted = vec(0, 0, -60)
			end,
		},
		dying = {
			lasts = function(self: any): number
				return self.props.linger
			end,
			on = {
				spotted = false,
				hit = false,
				timeout = function(self: any)
					self.actor:remove()
				end,
			},
			enter = function(self: any)
				self:set_ticking(false)
				self.actor:set("MotionComponent.gravity", 800)
				self.actor:set("PhysicsComponent.Blocks", "nothing")
			end,
		},
	},
}

function Creature:spawn()
	local state, nerve = self.state, self.props.Nerve
	state.home, state.wanted = self.actor.position, vector.zero
	state.altitude = self.props.altitude * (0.6 + 0.8 * math.random())
	state.confidence, state.nerve = 0, math.lerp(nerve.least, nerve.most, math.random())
	self:after(math.random() * THINK_INTERVAL, "think")
end

local function notice(self: any, player: Actor)
	local state = self.state
	if player:modifier("visibility") > 0 then
		state.quarry, state.last_seen, state.forgets_at = player, player.position, world.time() + MEMORY
		mind.send(self, "spotted")
	end
end

local function look(self: any): Actor?
	local actor, props = self.actor, self.props
	local fov = if self.state.current == "scanning" or self.state.quarry then 360 else props.field_of_view
	for _, player in ipairs(world.players()) do
		local range = props.sight * player:modifier("visibility")
		local is_near = vector.magnitude(player.position - actor.position) < range
		if is_near and damage.is_living(player) and actor:sees(player, { fov = fov }) then
			return player
		end
	end
	return nil
end

function Creature:think()
	self:after(THINK_INTERVAL, "think")
	local state = self.state
	if state.current == "dying" then
		return mind.update(self)
	end
	local mates = flocking.mates(self, self.props.Flocking.range)
	local player = look(self)
	state.confidence, state.in_view = #mates, player ~= nil
	if player then
		if world.time() >= (state.next_call or 0) then
			state.next_call = world.time() + MEMORY / 2
			for _, mate in ipairs(flocking.mates(self, self.props.alert_range)) do
				mate:send("alerted", player)
			end
		end
		notice(self, player)
	elseif state.quarry and world.time() > state.forgets_at then
		state.quarry = nil
		mind.send(self, "lost")
	end
	mind.update(self, mates)
end

-- Only one that sees the player itself calls out, so an alarm does not run through the whole flock.
function Creature:alerted(player: Actor)
	self.state.confidence = #flocking.mates(self, self.props.Flocking.range)
	notice(self, player)
end

function Creature:tick(dt: number)
	local actor, state = self.actor, self.state
	local velocity = actor.velocity
	velocity += (state.wanted - velocity) * math.min(self.props.agility * dt, 1)
	actor.velocity = velocity
	if state.current == "scanning" then
		actor.angles = vec(0, (actor.angles.y + 225 * dt) % 360, 0)
	elseif vector.magnitude(velocity * LEVEL) > 50 then
		actor.angles = angles_of(velocity)
	end
end

-- Their sparks do not hurt each other.
function Creature:absorb(blow: DealtBlow)
	if blow.attacker and blow.attacker:has("Creature") then
		blow.amount = 0
	end
end

function Creature:pain(blow: TakenBlow)
	self.actor.velocity += unit(blow.direction or vector.zero) * math.min(blow.amount * 15, 400)
	mind.send(self, "hit")
	if blow.attacker and blow.attacker.is_player then
		notice(self, blow.attacker)
	end
end

function Creature:die()
	mind.send(self, "died")
end
