--!strict
-- What a wall or a floor is made of, told from the name of its shader.

declare.names("surface", {}, { doc = "What something is made of. The `kind` of a `Surface` adds one." })

behaviour("Surface", {
	kind = prop.string(nil, "Its name", { defines = "surface" }),
	words = prop.list(prop.string(nil, "A shader or texture with one of these in its name is of this kind")),
	steps = prop.list(prop.sound(nil, "Footsteps on it, in place of the walker's own")),
	debris = prop.actor(nil, "The effect of a bullet on it, beside the weapon's own", { names = "effect" }),
}, { doc = "Describes a kind of surface. Its actor is never spawned." })

export type Surface = { kind: SurfaceName?, steps: { string }, debris: string? }

local surfaces = {}

-- The one with the longest word in the name of what was hit, and of several such the last mod's.
function surfaces.of(hit: Hit): Surface?
	local name = if hit.metal then "metal" else hit.surface and string.lower(hit.surface)
	if not name then
		return nil
	end
	local best, longest = nil, 0
	for _, id in world.definitions("base.Surface") do
		local surface = world.definition(id, "base.Surface")
		for _, word in surface.words do
			if #word >= longest and string.find(name, string.lower(word), 1, true) then
				best, longest = surface, #word
			end
		end
	end
	return best
end

return surfaces
