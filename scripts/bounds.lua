--!strict
-- Sums on actors' bounding boxes.
local bounds = {}

-- The distance between two actors' boxes. It is 0 where they overlap.
function bounds.gap(one: Actor, other: Actor): number
	return vector.magnitude(vector.max(vector.max(other.mins - one.maxs, one.mins - other.maxs), vector.zero))
end

return bounds
