--!strict
-- How what goes into one portal comes out of the other. The logic and the view both use it.

local through = {}

function through.direction(entrance: Actor, exit: Actor, direction: vector): vector
	local forward, right, up = axes(entrance.angles)
	local out, across, above = axes(exit.angles)
	return above * vector.dot(direction, up)
		- out * vector.dot(direction, forward)
		- across * vector.dot(direction, right)
end

function through.point(entrance: Actor, exit: Actor, point: vector): vector
	return exit.position + through.direction(entrance, exit, point - entrance.position)
end

-- With the roll that a portal in a floor gives.
function through.angles(entrance: Actor, exit: Actor, angles: vector): vector
	local forward, _, up = axes(angles)
	local level, tilted = angles_of(through.direction(entrance, exit, forward)), through.direction(entrance, exit, up)
	local _, level_right, level_up = axes(level)
	return vec(level.x, level.y, math.deg(math.atan2(vector.dot(tilted, level_right), vector.dot(tilted, level_up))))
end

-- The portal that this one leads to, if any.
function through.exit(portal: Actor): Actor?
	local state = portal:state("Portal")
	local exit: Actor? = state and state.exit
	return if exit and exit.alive then exit else nil
end

return through
