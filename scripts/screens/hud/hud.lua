-- The HUD is only a set of slots. Everything in them is a widget, so a mod can add to them or replace one.
local game = require("../kit/game")

local Hud = screen("hud", { visible = true })

local MARGIN = 20

function Hud:draw()
	if app.at_title() then
		return
	end
	local width, height = ui.size()
	local left, middle, right, bottom = MARGIN, width / 2, width - MARGIN, height - MARGIN
	ui.slot("backdrop")
	ui.slot("top_left", { x = left, y = MARGIN })
	ui.slot("top", { x = middle, y = MARGIN, anchor = "top" })
	ui.slot("top_right", { x = right, y = MARGIN, anchor = "top_right" })
	ui.slot("left", { x = left, y = height * 0.4 })
	ui.slot("right", { x = right, y = height * 0.4, anchor = "top_right" })
	ui.slot("bottom_left", { x = left, y = bottom, anchor = "bottom_left", grow = "up", gap = 6 })
	ui.slot("bottom", { x = middle, y = bottom, anchor = "bottom", grow = "up" })
	ui.slot("bottom_right", { x = right, y = bottom, anchor = "bottom_right", grow = "up", gap = 6 })
	if not ui.is_shown("scoreboard") then
		ui.slot("message", { x = middle, y = height * 0.24, anchor = "top" })
		local x, y = ui.crosshair()
		ui.slot("crosshair", { x = x or middle, y = y or height / 2, anchor = "center", gap = 0 })
	end

	local weapon = game.held_weapon()
	local own_widget = weapon and weapon:props("Weapon").widget
	if own_widget then
		ui.slot(own_widget, { x = middle, y = height / 2 + 48, anchor = "top", required = true })
	end
end
