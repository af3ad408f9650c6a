--!strict
-- Who holds the hill, under the clock, and a marker that shows where it is.

local theme = require("@base/screens/kit/theme")

local WIDTH, HEIGHT, EDGE = 260, 28, 40

-- The mode's state, with words and a colour for it. Nil in any other mode.
local function standing(): (any, string, string)
	local mode = world.first { with = "KingOfTheHill" }
	local state = mode and mode:state("KingOfTheHill")
	local king: Actor? = state and state.king
	if not (state and state.hill) then
		return nil, "", ""
	elseif state.contested then
		return state, "Contested", theme.accent
	elseif king and king == world.player() then
		return state, "You hold the hill", theme.good
	elseif king and king.alive then
		return state, `{king.name} holds the hill`, theme.danger
	end
	return state, "The hill is free", theme.text
end

local Status = widget("status", { slot = "top", order = 20 })

function Status:draw(): (number?, number?)
	local state, words, color = standing()
	if not state then
		return nil, nil
	end
	theme.plate(0, 0, WIDTH, HEIGHT)
	ui.text(words, { x = 14, y = HEIGHT / 2, anchor = "left", size = 16, color = color, width = WIDTH - 70, lines = 1 })
	ui.text(theme.clock(state.moves_at - world.time()), { x = WIDTH - 14, y = HEIGHT / 2, anchor = "right", size = 16 })
	return WIDTH, HEIGHT
end

local Marker = widget("marker", { slot = "backdrop" })

function Marker:draw()
	local me, state, _, color = world.player(), standing()
	if not (me and state) then
		return
	end
	local width, height = ui.size()
	local way: vector = state.hill.position - me.eye
	local _, right = axes(me.angles)
	local across, down = ui.project(state.hill.position)
	-- A hill that is behind the player is marked at the side to turn to.
	local x = math.clamp(across or (if vector.dot(way, right) > 0 then width else 0), EDGE, width - EDGE)
	local y = math.clamp(down or height / 2, 3 * EDGE, height - 3 * EDGE)
	ui.circle { x = x, y = y, radius = 11, outline = 3, color = color }
	ui.text(
		tostring(math.round(vector.magnitude(way))),
		{ x = x, y = y + 15, anchor = "top", size = 13, shadow = true }
	)
end
