--!strict
-- Effects over the whole picture. Other games' maps were lit without them, so each lists the maps that it is for.

local MAPS = prop.list(prop.string(nil, "The maps that have it, or `*` for all"))

local function is_for(maps: { string }): boolean
	return table.find(maps, world.map() or "") ~= nil or table.find(maps, "*") ~= nil
end

local Bloom = behaviour("Bloom", {
	strength = prop.number(0.8, "How much bright things glow", { min = 0 }),
	maps = MAPS,
}, { doc = "Has bright things glow, on medium and high quality." })

function Bloom:frame()
	if self.actor ~= world.player() then
		return self:set_ticking(false)
	end
	if self.props.strength > 0 and draw.quality() ~= "low" and is_for(self.props.maps) then
		draw.post_effect("scripts/view/bloom.wgsl", { strength = self.props.strength })
	end
end

local ColorGrade = behaviour("ColorGrade", {
	contrast = prop.number(0.15, "0 leaves it as it is", { min = -1, max = 1 }),
	saturation = prop.number(1, "0 is grey, and 1 leaves it as it is", { min = 0 }),
	tint = prop.color("#ffffff", "Multiplies every colour"),
	vignette = prop.number(0.25, "How much darker the corners are", { min = 0, max = 1 }),
	maps = MAPS,
}, { doc = "Changes the picture's colours, on high quality." })

function ColorGrade:frame()
	if self.actor ~= world.player() then
		return self:set_ticking(false)
	end
	local props = self.props
	if draw.quality() == "high" and is_for(props.maps) then
		draw.post_effect(
			"scripts/view/color_grade.wgsl",
			{ contrast = props.contrast, saturation = props.saturation, tint = props.tint, vignette = props.vignette }
		)
	end
end
