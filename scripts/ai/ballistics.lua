--!strict
-- Where to aim so that a shot and a moving target meet.

local ballistics = {}

local REFINEMENTS = 4

-- The point to aim straight at, and the seconds of flight. Nil if the shot cannot get there.
function ballistics.lead(
	origin: vector,
	target: vector,
	velocity: vector,
	speed: number,
	gravity: number?
): (vector?, number)
	local offset, pull = target - origin, vec(0, 0, (gravity or 0) / 2)
	-- Without gravity the time is the root of a quadratic. With it, that is the first guess.
	local closing, spare = vector.dot(offset, velocity), speed * speed - vector.dot(velocity, velocity)
	local divisor = math.sqrt(closing * closing + spare * vector.dot(offset, offset)) - closing
	if not (divisor > 0) then
		return nil, 0
	end
	local time = vector.dot(offset, offset) / divisor
	local aim = offset + velocity * time + pull * time * time
	if pull.z == 0 then
		return origin + aim, time
	end
	for _ = 1, REFINEMENTS do
		time = math.min(vector.magnitude(aim) / speed, 60)
		aim = offset + velocity * time + pull * time * time
	end
	local settled = math.abs(vector.magnitude(aim) - speed * time) < 0.05 * speed * time
	return if settled then origin + aim else nil, time
end

-- The way to face so that a launcher which adds `lift` to the upward part of its aim shoots along `direction`.
function ballistics.undo_lift(direction: vector, lift: number): vector
	local rise = direction.z
	local length = lift * rise + math.sqrt(math.max(1 - lift * lift * (1 - rise * rise), 0))
	return direction * length - vec(0, 0, lift)
end

return ballistics
