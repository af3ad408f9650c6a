-- The held weapon's ammo, and the bar of all that are carried. Both are made from the weapons' own definitions.
local game = require("../kit/game")
local theme = require("../kit/theme")

-- Seconds of fire left at which the figure turns red.
local LOW_AMMO = 2.5

local Ammo = widget("ammo", { slot = "bottom_right", order = 10 })

local function draw_magazine(weapon: Actor, spare: number?)
	local props, state = weapon:props("base.Magazine"), weapon:state("base.Magazine")
	local color = if state.rounds <= props.size / 4 then theme.danger else theme.text
	ui.text(tostring(state.rounds), { x = 148, y = 30, anchor = "right", size = 43, font = "bold", color = color })
	ui.text(`/ {spare or "∞"}`, { x = 153, y = 38, anchor = "left", size = 19, font = "bold", color = theme.faint })
	if state.full_at then
		local done = math.clamp(1 - (state.full_at - world.time()) / math.max(props.reload_time, 0.001), 0, 1)
		ui.rect { x = 76, y = 52, w = 124 * done, h = 3, color = theme.accent }
	end
end

function Ammo:draw(): (number?, number?)
	local weapon = game.held_weapon()
	if not (weapon and game.fighter()) then
		return nil, nil
	end
	local props, ammo = weapon:props("Weapon"), game.ammo(weapon)
	theme.plate(0, 0, 220, 60)
	game.icon(weapon, 44, 30, 42)
	if weapon:has("base.Magazine") then
		draw_magazine(weapon, ammo)
		return 220, 60
	end
	local is_low = ammo ~= nil and ammo / props.cost * props.interval <= LOW_AMMO
	local color = if is_low then theme.danger else theme.text
	ui.text(
		if ammo then tostring(ammo) else "∞",
		{ x = 198, y = 30, anchor = "right", size = 43, font = "bold", color = color }
	)
	return 220, 60
end

local Bar = widget("weapon_bar", { slot = "bottom", order = 10 })

local CELL, HEIGHT, GAP = 46, 52, 4
-- The room that health and ammo take on the two sides.
local SIDES = 500

-- As on the keyboard, slot 0 comes last.
local function by_slot(a: Actor, b: Actor): boolean
	local first, second = (a:props("Weapon").slot + 9) % 10, (b:props("Weapon").slot + 9) % 10
	return if first ~= second then first < second else a.id < b.id
end

local function draw_cell(weapon: Actor, x: number, y: number, chosen: boolean)
	local props, spare, magazine = weapon:props("Weapon"), game.ammo(weapon), weapon:state("base.Magazine")
	local ammo = spare and spare + (if magazine then magazine.rounds else 0)
	local alpha = if ammo and ammo < props.cost then 0.35 else 1
	theme.plate(x, y, CELL, HEIGHT)
	if chosen then
		ui.rect { x = x, y = y, w = CELL, h = HEIGHT, slant = HEIGHT / 5, color = theme.accent, alpha = 0.25 }
		ui.rect { x = x - HEIGHT / 10, y = y + HEIGHT - 3, w = CELL, h = 3, color = theme.accent }
	end
	game.icon(weapon, x + CELL / 2 + 3, y + 19, 26, alpha)
	ui.text(tostring(props.slot), { x = x + 7, y = y + 1, size = 10, color = theme.faint })
	local figure = if ammo then tostring(ammo) else "∞"
	ui.text(figure, { x = x + CELL / 2 - 3, y = y + 41, anchor = "center", size = 13, font = "bold", alpha = alpha })
end

function Bar:draw(): (number?, number?)
	local me, inventory = game.fighter(), game.own("Inventory")
	if not (me and inventory) then
		return nil, nil
	end
	local weapons = me:children("Weapon")
	table.sort(weapons, by_slot)
	local columns = math.clamp((ui.size() - SIDES) // (CELL + GAP), 1, math.max(#weapons, 1))
	for index, weapon in weapons do
		local column, row = (index - 1) % columns, (index - 1) // columns
		draw_cell(weapon, column * (CELL + GAP), row * (HEIGHT + GAP), weapon == inventory.wanted)
	end
	return columns * (CELL + GAP) - GAP, math.ceil(#weapons / columns) * (HEIGHT + GAP) - GAP
end
