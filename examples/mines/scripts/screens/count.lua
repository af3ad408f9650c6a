local Count = widget("mines")

function Count:draw(): (number?, number?)
	local count = #world.find { with = "Sticky", owner = world.player() }
	if count == 0 then
		return nil, nil
	end
	return ui.text(`{count} laid`, { size = 18, font = "bold", shadow = true })
end
