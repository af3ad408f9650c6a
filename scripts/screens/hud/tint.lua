-- Colours over the whole picture: the flash of a wound, and the liquid that the eyes are under.
local theme = require("../kit/theme")

local FLASH_TIME = 0.5
local UNDER_WATER = 3
local LIQUIDS: { [string]: string } = { water = "#1a4a7a48", slime = "#3a6a1070", lava = "#e04a0890" }

-- How strong the flash of the last wound still is.
local function flash(state: any): number
	return (state.strength or 0) * theme.fading(state.since or -1, FLASH_TIME, FLASH_TIME)
end

local Tint = widget("tint", { slot = "backdrop" })

function Tint:damaged(blow: TakenBlow)
	if blow.target == world.player() then
		self.state.strength = math.min(flash(self.state) + 0.2 + blow.amount / 120, 0.75)
		self.state.since = app.time()
	end
end

function Tint:draw()
	local me, width, height = world.player(), ui.size()
	local liquid = me and me.water_level == UNDER_WATER and me.liquid
	if liquid and app.first_person() then
		ui.rect { w = width, h = height, color = LIQUIDS[liquid] }
	end
	local alpha = flash(self.state)
	if alpha > 0 then
		local w, h, color = width / 4, height / 4, "#d01008"
		ui.rect { w = w, h = height, color = color, alpha = alpha, fade = "right" }
		ui.rect { x = width - w, w = w, h = height, color = color, alpha = alpha, fade = "left" }
		ui.rect { w = width, h = h, color = color, alpha = alpha, fade = "down" }
		ui.rect { y = height - h, w = width, h = h, color = color, alpha = alpha, fade = "up" }
	end
end
