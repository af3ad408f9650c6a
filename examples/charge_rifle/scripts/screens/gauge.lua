--!strict
-- The rifle's `widget` names the slot, which the HUD opens under the crosshair while the rifle is held.

local game = require("@base/screens/kit/game")
local theme = require("@base/screens/kit/theme")

local WIDTH, BAR, ROUND, GAP = 96, 5, 9, 3

local Gauge = widget("gauge", { slot = "charge_rifle" })

function Gauge:draw(): (number?, number?)
	local rifle = game.held_weapon()
	if not (rifle and rifle:has("Magazine") and rifle:has("Charge")) then
		return nil, nil
	end
	local since, magazine, size = rifle:state("Charge").since, rifle:state("Magazine"), rifle:props("Magazine").size
	local share, color = 0, theme.accent
	if magazine.full_at then
		share, color = 1 - (magazine.full_at - world.time()) / rifle:props("Magazine").reload_time, theme.cool
	elseif since then
		share = (world.time() - since) / rifle:props("Charge").time
		color = if share >= 1 then theme.good else theme.accent
	end
	ui.rect { w = WIDTH, h = BAR, color = theme.panel, alpha = 0.6 }
	ui.rect { w = WIDTH * math.clamp(share, 0, 1), h = BAR, color = color }
	local step = (WIDTH + GAP) / size
	for round = 1, size do
		local fill = if round <= magazine.rounds then theme.text else theme.panel
		ui.rect {
			x = (round - 1) * step,
			y = BAR + GAP,
			w = math.max(step - GAP, 1),
			h = ROUND,
			color = fill,
			alpha = 0.7,
		}
	end
	return WIDTH, BAR + GAP + ROUND
end
