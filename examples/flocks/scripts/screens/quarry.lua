--!strict
-- Base's HUD already shows health and frames a second.

local Quarry = widget("quarry", { slot = "top_left" })

function Quarry:draw(): (number?, number?)
	local hunt = world.first { with = "Hunt" }
	if not hunt then
		return nil, nil
	end
	return ui.text(`Enemies left: {hunt:state("Hunt").left}`, { size = 26, font = "bold", shadow = true })
end
