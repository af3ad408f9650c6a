-- Colours over the whole picture: the flash of a wound, and the liquid that the eyes are under.
local theme = require("screens/kit/theme")

local FLASH_TIME = 0.5
local UNDER_WATER = 3
local LIQUIDS: { [string]: string } = { water = "#1a4a7a48", slime = "#3a6a1070", lava = "#e04a0890" }

local Tint = widget("tint", { slot = "backdrop" })

function Tint:damaged(blow: any)
	if blow.target == world.player() then
		local left = (self.state.strength or 0) * theme.fading(self.state.since or -1, FLASH_TIME, FLASH_TIME)
		self.state.since, self.state.strength = app.time(), math.min(left + 0.2 + blow.amount / 120, 0.75)
	end
end

function Tint:draw()
	local me, width, height = world.player(), ui.size()
	local liquid = me and me.water_level == UNDER_WATER and me.liquid
	if liquid and app.first_person() then
		ui.rect { w = width, h = height, color = LIQUIDS[liquid] }
	end
	local alpha = (self.state.strength or 0) * theme.fading(self.state.since or -1, FLASH_TIME, FLASH_TIME)
	if alpha > 0 then
		local w, h, color = width / 4, height / 4, "#d01008"
		ui.rect { w = w, h = height, color = color, alpha = alpha, fade = "right" }
		ui.rect { x = width - w, w = w, h = height, color = color, alpha = alpha, fade = "left" }
		ui.rect { w = width, h = h, color = color, alpha = alpha, fade = "down" }
		ui.rect { y = height - h, w = width, h = h, color = color, alpha = alpha, fade = "up" }
	end
end
