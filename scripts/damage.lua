--!strict
-- The one path that all damage and healing take.

local checks = require("./checks")
local records = require("./declarations/damage")
local rules = require("./rules/rules")

local SPEED_PER_POINT, MOST_KNOCKBACK = 5, 200
local SLIDE_PER_POINT, SHORTEST_SLIDE, LONGEST_SLIDE = 0.002, 0.05, 0.2
-- A rigid body up to this heavy flies as a player would; heavier ones move less.
local PLAYER_MASS = 100
local SELF_DAMAGE = 0.5
-- Splash pushes from below, which is what lifts a rocket jump.
local SPLASH_LIFT = vec(0, 0, 24)
local OVERKILL = 100000
local LONGEST_CHAIN_OF_OWNERS = 16

local damage = {}

-- Whoever is behind an actor: the player who fired the rocket, or built the sentry that fired it.
function damage.responsible(actor: Actor?): Actor?
	checks.optional_actor("the actor", actor)
	for _ = 1, LONGEST_CHAIN_OF_OWNERS do
		local owner = actor and actor.alive and (actor.owner or actor.parent)
		if not (owner and owner.alive) then
			break
		end
		actor = owner
	end
	return if actor and actor.alive then actor else nil
end

-- Whether it has health and has not died.
function damage.is_living(actor: Actor?): boolean
	checks.optional_actor("the actor", actor)
	local health = actor and actor.alive and actor:state("Health")
	return if health then not health.dead else false
end

-- Whether a blow does anything to it: it has health, can be knocked about, or is there to be shot.
function damage.affects(actor: Actor?): boolean
	checks.optional_actor("the actor", actor)
	return actor ~= nil and actor.alive and (actor.mass ~= nil or actor:has("Health") or actor:has("Shootable"))
end

-- Whether one should fight the other. The mode decides, through its `is_enemy` hook; without one, everyone else is.
-- A loose prop is nobody's enemy.
function damage.is_enemy(one: Actor?, other: Actor?): boolean
	checks.optional_actor("the first actor", one)
	checks.optional_actor("the second actor", other)
	local first, second = damage.responsible(one), damage.responsible(other)
	if not first or not second or first == second or first.mass or second.mass then
		return false
	end
	return rules.ask("is_enemy", first, second) ~= false
end

local function knock(target: Actor, blow: DealtBlow, direction: vector)
	local points = math.clamp(blow.knockback or blow.amount, -MOST_KNOCKBACK, MOST_KNOCKBACK)
	local change, mass = unit(direction) * (points * SPEED_PER_POINT), target.mass
	if mass then
		target:impulse(change * math.min(mass, PLAYER_MASS), blow.position or nil)
	elseif target.movement and target.movement ~= "frozen" and points > 0 then
		target.velocity += change
		target:lose_friction(math.clamp(points * SLIDE_PER_POINT, SHORTEST_SLIDE, LONGEST_SLIDE))
	end
end

-- Tells the attacker of a hit. While predicting it is a guess, which the server's word then does not repeat.
local function mark(target: Actor, blow: any)
	local attacker = damage.responsible(blow.attacker)
	if attacker and attacker.is_player and attacker ~= target and damage.is_living(target) then
		world.emit("struck", { attacker = attacker, target = target, position = blow.position, region = blow.region })
	end
end

-- Hurts and pushes an actor, and returns the health that it lost. Mods change or cancel this in the `damage` event.
function damage.deal(target: Actor?, given: Blow): number
	checks.optional_actor("the target", target)
	checks.no_problem(records.blow(given))
	if not (target and damage.affects(target)) then
		return 0
	elseif world.is_predicting() then
		mark(target, given)
		return 0
	end
	local blow: DealtBlow = table.clone(given) :: any
	blow.target, blow.attacker, blow.absorbed = target, damage.responsible(blow.attacker), 0
	world.guard(blow :: any, records.dealt_blow)
	if world.emit("damage", blow).cancelled or not target.alive then
		return 0
	end
	mark(target, blow)
	if blow.direction then
		knock(target, blow, blow.direction)
	end
	if blow.attacker == target then
		blow.amount *= SELF_DAMAGE
	end
	if not blow.unstoppable then
		for _, carried in target:children() do
			carried:send("absorb", blow)
		end
		target:send("absorb", blow)
	end
	return target:send("hurt", blow) or 0
end

-- Kills it whatever protects it.
function damage.kill(target: Actor?, kind: string, attacker: Actor?)
	local blow: Blow = { amount = OVERKILL, kind = kind, attacker = attacker, unstoppable = true }
	checks.optional_actor("the target", target)
	checks.no_problem(records.blow(blow))
	damage.deal(target, blow)
end

local function is_exposed(target: Actor, blast: vector): boolean
	local center, reach = target.center, (target.maxs - target.mins) * vec(0.5, 0.5, 0)
	local across = reach * vec(1, -1, 0)
	for _, point in { center, center + reach, center - reach, center + across, center - across } do
		local hit = world.trace { from = blast, to = point, mask = "solid" }
		if hit.fraction == 1 or hit.actor == target then
			return true
		end
	end
	return false
end

-- Hurts all that the blast has a clear line to, less with the distance to each one's box.
function damage.splash(blast: vector, radius: number, blow: Blow, spared: Actor?)
	checks.vector("the point", blast)
	checks.number("the radius", radius)
	checks.no_problem(records.blow(blow))
	checks.optional_actor("the spared actor", spared)
	world.emit("blast", { position = blast, radius = radius, amount = blow.amount })
	-- A client sees the others where they were, so it cannot tell whom a blast reaches.
	if world.is_predicting() then
		return
	end
	for _, target in world.find { with = "PhysicsComponent", from = blast, radius = radius, except = spared } do
		if damage.affects(target) and target.collides and is_exposed(target, blast) then
			local nearest = vector.clamp(blast, target.mins, target.maxs)
			local share = table.clone(blow)
			share.amount = math.floor(blow.amount * (1 - vector.magnitude(nearest - blast) / radius))
			share.position, share.direction = nearest, target.position - blast + SPLASH_LIFT
			if share.amount > 0 then
				damage.deal(target, share)
			end
		end
	end
end

-- Adds health, up to `limit` or else the target's maximum, and returns how much. Mods change this in the `heal` event.
function damage.heal(target: Actor?, amount: number, limit: number?): number
	checks.optional_actor("the target", target)
	checks.no_problem(records.healing { amount = amount, limit = limit or 0 })
	if not (target and damage.is_living(target)) then
		return 0
	end
	local healing = { target = target, amount = amount, limit = limit or target:props("Health").maximum }
	world.guard(healing, records.healing)
	if target:state("Health").health >= healing.limit or world.emit("heal", healing).cancelled then
		return 0
	end
	return target:send("mend", healing) or 0
end

return damage
