--!strict
-- The steering rules. Each gives a push of about length 1 or less, and a state blends the ones that it wants.

local flocking = {}

local UP = vec(0, 0, 1)
-- Only the nearest few steer it, as with starlings. That is what lets a flock split.
local ATTENDED = 6

-- The living creatures of its own kind nearby, nearest first.
function flocking.mates(self: any, range: number): { Actor }
	local id, mates = self.actor.id, {}
	for _, other in ipairs(self.actor:neighbours { with = "Creature", range = range, most = 12 }) do
		if other.id == id then
			table.insert(mates, other)
		end
	end
	return mates
end

-- Separation, alignment and cohesion. `loyalty` scales the last two.
function flocking.together(self: any, mates: { Actor }, loyalty: number): vector
	local rules, here, count = self.props.Flocking, self.actor.position, math.min(#mates, ATTENDED)
	local apart, velocity, middle = vector.zero, vector.zero, vector.zero
	for index = 1, count do
		local offset = mates[index].position - here
		apart -= unit(offset) * math.max(1 - vector.magnitude(offset) / rules.spacing, 0)
		velocity += mates[index].velocity
		middle += offset
	end
	local alignment, cohesion = velocity / self.props.speed, middle / rules.range
	return apart * rules.separation
		+ (alignment * rules.alignment + cohesion * rules.cohesion) * (loyalty / math.max(count, 1))
end

-- Turns it back once it has strayed far from home.
function flocking.homeward(self: any): vector
	local offset = (self.state.home - self.actor.position) * vec(1, 1, 0)
	return unit(offset) * math.clamp(vector.magnitude(offset) / self.props.territory * 4 - 3, 0, 2)
end

-- The upward speed that keeps it at its height over the ground or water that it is coming to.
function flocking.climb(self: any): number
	local actor = self.actor
	local ahead = actor.position + actor.velocity * vec(0.5, 0.5, 0)
	local floor = world.trace { from = ahead + UP * 400, to = ahead - UP * 1500, mask = "solid" }
	if floor.fraction == 1 then
		return 0
	elseif world.contains(floor.position, "liquid") then
		floor = world.trace { from = ahead + UP * 400, to = floor.position, mask = "liquid" }
	end
	return math.clamp((floor.position.z + self.state.altitude - ahead.z) * 2, -150, 250)
end

return flocking
