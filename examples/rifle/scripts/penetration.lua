--!strict

local surfaces = require("@base/surfaces")

local Penetration = behaviour("Penetration", {
	Material = prop.records({
		surface = prop.string(nil, "What a wall is made of", { names = "surface" }),
		depth = prop.number(8, "The most of it that a shot gets through", { min = 0 }),
		power = prop.number(0.5, "The share of its damage that is left then", { min = 0 }),
	}, "What shots go through. Anything else stops them"),
	exit = prop.actor("base:effects/bullet_impact", "The effect where one comes out", { names = "effect" }),
}, { doc = "Has a Hitscan's shots go through thin walls.", predicted = true })

function Penetration:penetrate(hit: Hit, direction: vector): Passage?
	local surface = surfaces.of(hit)
	for _, material in self.props.Material do
		if surface and surface.kind == material.surface then
			-- Looking back from as far as the shot can get finds the far side, unless that point is still inside.
			local far_side =
				world.trace { from = hit.position + direction * material.depth, to = hit.position, mask = "item" }
			if far_side.fraction < 1 and not far_side.start_solid then
				world.effect(self.props.exit, { position = far_side.position, direction = far_side.normal })
				return { exit = far_side.position, power = material.power }
			end
		end
	end
	return nil
end
