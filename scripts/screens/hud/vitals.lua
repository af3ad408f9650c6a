-- Health and armour.
local game = require("../kit/game")
local theme = require("../kit/theme")

local WIDTH = 220
local LOW_HEALTH = 0.3

-- A figure, its name and a bar. What is over the maximum is a second bar on top of the first.
local function gauge(label: string, value: number, maximum: number, color: string, height: number): (number, number)
	theme.plate(0, 0, WIDTH, height)
	local figure = tostring(math.ceil(value))
	ui.text(figure, { x = 96, y = height / 2, anchor = "right", size = height * 0.72, font = "bold", color = color })
	ui.text(
		label,
		{ x = 110, y = height / 2 - 1, anchor = "bottom_left", size = 12, font = "bold", color = theme.faint }
	)
	local share = value / math.max(maximum, 1)
	for _, bar in { { 1, "#ffffff24" }, { share, color }, { share - 1, "#ffffff" } } :: { { any } } do
		ui.rect { x = 108, y = height / 2 + 2, w = 94 * math.clamp(bar[1], 0, 1), h = 8, slant = 2, color = bar[2] }
	end
	return WIDTH, height
end

local Health = widget("health", { slot = "bottom_left", order = 10 })

function Health:draw(): (number?, number?)
	local me, state = game.fighter(), game.own("Health")
	if not (me and state) then
		return nil, nil
	end
	local maximum = me:props("Health").maximum
	local color = if state.health <= maximum * LOW_HEALTH then theme.danger else theme.good
	return gauge("HEALTH", math.max(state.health, 0), maximum, color, 60)
end

local Armor = widget("armor", { slot = "bottom_left", order = 20 })

function Armor:draw(): (number?, number?)
	local me, state = game.fighter(), game.own("Armor")
	if not (me and state) then
		return nil, nil
	end
	return gauge(
		"ARMOUR",
		state.armor,
		me:props("Armor").maximum,
		if state.armor > 0 then theme.cool else theme.faint,
		42
	)
end
