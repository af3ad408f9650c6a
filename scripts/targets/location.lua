--!strict

local checks = require("../checks")

behaviour("Location", {
	message = prop.string("", "What this part of the map is called"),
}, { doc = "Names a part of the map." })

local locations = {}

-- The name of the nearest location in sight of a point, or else of the nearest.
function locations.at(point: vector): string?
	checks.vector("the point", point)
	local best: Actor?, least = nil, math.huge
	for _, location in world.find { with = "Location" } do
		local distance = vector.magnitude(location.position - point)
		if distance < least and world.trace({ from = point, to = location.position, mask = "solid" }).fraction == 1 then
			best, least = location, distance
		end
	end
	best = best or world.nearest { with = "Location", from = point }
	return best and best:props("Location").message
end

return locations
