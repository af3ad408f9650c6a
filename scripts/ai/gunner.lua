--!strict
-- A bot's trigger hand: choosing a weapon, aiming it and firing it, all by the controls that a person has.

local arsenal = require("./arsenal")
local ballistics = require("./ballistics")
local weapons = require("../weapons/weapon")

local gunner = {}

-- It thinks again about its weapon this often, or when the distance changes by this factor.
local CHOICE_INTERVAL, CHOICE_RATIO = 3, 1.7
-- How far the aim strays for each unit of distance, at no skill and at full skill.
local WORST_AIM, BEST_AIM = 0.3, 0.02
local TARGET_SIZE = 24

-- Holds one action down, or with nil none.
local function hold(self: any, key: string, action: string?)
	local held = self.state[key]
	if held ~= action then
		self.state[key] = action
		if held then
			self.actor:steer { [held] = false }
		end
		if action then
			self.actor:steer { [action] = true }
		end
	end
end

function gunner.pull(self: any, action: string?)
	hold(self, "trigger", action)
end

-- Taps the reload key if the held weapon has room and there is nobody to fight.
function gunner.top_up(self: any)
	local inventory = not self.state.enemy and self.actor:state("Inventory")
	local held: Actor? = inventory and inventory.held
	local magazine = held and held.alive and held:state("base.Magazine")
	local has_room = held and magazine and magazine.rounds < held:props("base.Magazine").size
	hold(self, "reload_key", if has_room and not self.state.reload_key then "reload" else nil)
end

-- Picks a weapon now and then, and taps its slot's key until it is the wanted one.
function gunner.arm(self: any, distance: number)
	local state, now = self.state, world.time()
	local is_apt = now < (state.next_choice or 0)
		and math.max(distance, state.chosen_for) < CHOICE_RATIO * math.min(distance, state.chosen_for)
	local chosen: Actor? = state.weapon
	if not (is_apt and chosen and chosen.alive and weapons.has_ammo(chosen)) then
		state.next_choice, state.chosen_for = now + CHOICE_INTERVAL, distance
		state.weapon, state.profile, state.firepower = arsenal.choose(self.actor, distance, state.taste)
	end
	local weapon, inventory = state.weapon, self.actor:state("Inventory")
	local tap = weapon and inventory and inventory.wanted ~= weapon and not state.slot_key
	hold(self, "slot_key", if tap then `weapon_{weapon:props("Weapon").slot}` else nil)
end

-- The point to look at, and how it moves. Nil if the weapon cannot reach.
local function aim_point(self: any, enemy: Actor, eye: vector, profile: BotProfile): (vector?, vector)
	local target, velocity, grounded = enemy.center, enemy.velocity, enemy.on_ground
	if not profile.speed or profile.guided then
		return target, velocity
	end
	-- A blast at the feet hurts even when it misses.
	if grounded and profile.splash > 2 * TARGET_SIZE and eye.z > target.z then
		target = vec(target.x, target.y, enemy.mins.z + 4)
	end
	-- Nobody keeps rising or falling for long.
	local drift = velocity * vec(1, 1, if enemy.movement then 0.2 else 1) * math.lerp(0.5, 1, self.props.skill)
	local point = ballistics.lead(eye, target, drift, profile.speed, profile.gravity)
	if point and profile.lift ~= 0 then
		point = eye + ballistics.undo_lift(unit(point - eye), profile.lift) * vector.magnitude(point - eye)
	end
	return point, drift
end

local function would_hurt_itself(actor: Actor, eye: vector, profile: BotProfile): boolean
	return profile.splash > 0
		and world.trace({ from = eye, to = eye + actor.forward * profile.splash, ignore = actor }).fraction < 1
end

-- Aims at an enemy in sight, and fires once the bot has had time to react and is on target.
function gunner.engage(self: any, enemy: Actor)
	local actor, state, now = self.actor, self.state, world.time()
	local eye = actor.eye
	local distance = vector.magnitude(enemy.center - eye)
	gunner.arm(self, distance)
	local profile = state.profile
	if not profile then
		return
	end
	local point, velocity = aim_point(self, enemy, eye, profile)
	local stray = math.lerp(WORST_AIM, BEST_AIM, self.props.skill) * distance
	local tremor = vec(math.random() - 0.5, math.random() - 0.5, (math.random() - 0.5) / 2) * stray
	actor:look_at((point or enemy.center) + tremor, { velocity = velocity, turn_rate = self.props.turn_rate })

	local fire = false
	if point and now >= state.reacts_at and distance <= profile.reach + TARGET_SIZE then
		local miss = vector.magnitude(unit(point - eye) - actor.forward) * distance
		fire = miss < TARGET_SIZE + stray + profile.splash / 2 and not would_hurt_itself(actor, eye, profile)
	end
	if profile.hold and state.trigger then
		fire = not (fire and now >= state.pulled_at + profile.hold)
	elseif fire and not state.trigger then
		state.pulled_at = now
	end
	gunner.pull(self, if fire then profile.action else nil)
end

return gunner
