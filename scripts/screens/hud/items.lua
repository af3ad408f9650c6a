-- The powerups that are running, and the item in the player's pocket.
local game = require("../kit/game")
local theme = require("../kit/theme")

local WIDTH, HEIGHT, GAP = 112, 46, 6
local LAST_SECONDS = 5

local function draw_items(component: string, caption: (Actor) -> (string, string)): (number?, number?)
	local me = game.fighter()
	local items: { Actor } = if me then me:children(component) else {}
	for index, item in items do
		local y, text, color = (index - 1) * (HEIGHT + GAP), caption(item)
		theme.plate(0, y, WIDTH, HEIGHT)
		game.icon(item, 32, y + HEIGHT / 2, 34)
		local size = if #text > 3 then 13 else 26
		ui.text(
			text,
			{ x = WIDTH - 14, y = y + HEIGHT / 2, anchor = "right", size = size, font = "bold", color = color }
		)
	end
	if #items == 0 then
		return nil, nil
	end
	return WIDTH, #items * (HEIGHT + GAP) - GAP
end

local Powerups = widget("powerups", { slot = "bottom_right", order = 30 })

function Powerups:draw(): (number?, number?)
	return draw_items("Powerup", function(powerup: Actor): (string, string)
		local left = math.max((powerup:state("Powerup").ends or 0) - world.time(), 0)
		return tostring(math.ceil(left)), if left <= LAST_SECONDS then theme.danger else theme.text
	end)
end

local Holdable = widget("holdable", { slot = "bottom_right", order = 20 })

function Holdable:draw(): (number?, number?)
	return draw_items("Holdable", function(): (string, string)
		return game.key("use"), theme.faint
	end)
end

local Keys = widget("keys", { slot = "bottom_right", order = 40 })

function Keys:draw(): (number?, number?)
	local me = game.fighter()
	local keys: { Actor } = if me then me:children("base.Key") else {}
	for index, key in keys do
		game.icon(key, (index - 0.5) * HEIGHT, HEIGHT / 2, HEIGHT - GAP)
	end
	if #keys == 0 then
		return nil, nil
	end
	return #keys * HEIGHT, HEIGHT
end
