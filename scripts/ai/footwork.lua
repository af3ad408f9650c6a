--!strict
-- How a bot moves in a fight, and how it works itself free.

local arsenal = require("./arsenal")

local footwork = {}

local UP = vec(0, 0, 1)
-- Projectiles this near are watched, and dodged if they would pass within `NEAR_MISS`.
local WATCH_RANGE, NEAR_MISS = 600, 90
-- A bot that stays within `RUT_SIZE` for `RUT_TIME` is stuck.
local RUT_SIZE, RUT_TIME = 72, 2.5

-- The way to step out of the path of a projectile, if one is coming.
local function escape(actor: Actor): vector?
	local here = actor.position
	for _, shot in ipairs(world.find { with = "Projectile", from = here, radius = WATCH_RANGE }) do
		local heading, offset = unit(shot.velocity), here - shot.position
		local ahead = vector.dot(offset, heading)
		if ahead > 0 and shot.owner ~= actor and vector.magnitude(offset - heading * ahead) < NEAR_MISS then
			local aside = unit(vector.cross(heading, UP))
			return if vector.dot(aside, offset) < 0 then -aside else aside
		end
	end
	return nil
end

-- Steps aside from a projectile if the bot notices one, and says whether it did.
function footwork.dodge(self: any): boolean
	local way = math.random() < self.props.skill / 2 and escape(self.actor)
	if way then
		self.actor:go_along(way)
		self.state.next_step, self.state.errand = world.time() + 0.35, nil
	end
	return way ~= nil and way ~= false
end

-- Circles an enemy at the range that suits the weapon.
function footwork.circle(self: any, enemy: Actor)
	local actor, state, now = self.actor, self.state, world.time()
	local blocked = actor:progress() ~= "moving"
	if now < (state.next_step or 0) and not blocked then
		return
	end
	state.next_step = now + 0.4 + math.random() * 0.6
	local offset = enemy.position - actor.position
	local excess = vector.magnitude(offset)
			/ math.max(if state.profile then arsenal.best_range(state.profile :: any) else 0, 1)
		- 1
	if excess > 0.5 and not blocked then
		actor:go_to(vector.magnitude(offset) >= 300 and navigation.landmark(enemy.position) or enemy.position)
		return
	end
	state.side = if blocked or math.random() < 0.4 then -(state.side or 1) else state.side or 1
	local toward = unit(offset * vec(1, 1, 0))
	local wobble = if blocked then math.random() * 2 - 1 else 0
	actor:go_along(vector.cross(toward, UP) * state.side + toward * (math.clamp(excess * 2, -1, 1) + wobble))
end

-- Whether the bot has been in one spot for too long. Asking again starts the wait afresh.
function footwork.is_stuck(self: any): boolean
	local state, here, now = self.state, self.actor.position, world.time()
	local moved = not state.rut or vector.magnitude(here - state.rut) > RUT_SIZE
	local stuck = not moved and now > state.rut_since + RUT_TIME
	if moved or stuck then
		state.rut, state.rut_since = here, now
	end
	return stuck
end

-- Leaves navigation aside and jumps toward the most open of a few directions.
function footwork.lunge(actor: Actor)
	local here, best, room = actor.position, 0, -1
	for _ = 1, 4 do
		local yaw = math.random() * 360
		local hit = world.trace { from = here, to = here + axes(vec(0, yaw, 0)) * 160, mask = "player", ignore = actor }
		local floor = world.trace { from = hit.position, to = hit.position - UP * 600, mask = "solid" }
		local score = if floor.fraction < 1 and not floor.sky then hit.fraction else 0
		if score > room then
			best, room = yaw, score
		end
	end
	actor:halt()
	actor:steer { yaw = best, pitch = 0, forward = 1, up = 1 }
end

return footwork
