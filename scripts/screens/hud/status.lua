-- The clock between the player's score and their nearest rival's, and the frame rate.
local game = require("../kit/game")
local theme = require("../kit/theme")

local BOX, CLOCK, HEIGHT, GAP = 54, 92, 36, 4

local function box(x: number, w: number, text: string, color: string)
	theme.plate(x, 0, w, HEIGHT)
	ui.text(text, { x = x + w / 2, y = HEIGHT / 2, anchor = "center", size = 23, font = "bold", color = color })
end

local Score = widget("score", { slot = "top", order = 10 })

function Score:draw(): (number?, number?)
	local match = game.match()
	if not match or match:state("Match").over then
		return nil, nil
	end
	local limit, played = match:props("Match").time_limit, world.time() - match:state("Match").began
	box(BOX + GAP, CLOCK, theme.clock(if limit > 0 then math.ceil(limit - played) else played), theme.text)
	local has_rival = false
	for _, standing in game.standings() do
		if standing.player == world.player() then
			box(0, BOX, tostring(math.floor(standing.score)), theme.accent)
		elseif not has_rival then
			has_rival = true
			box(BOX + CLOCK + 2 * GAP, BOX, tostring(math.floor(standing.score)), theme.faint)
		end
	end
	return 2 * (BOX + GAP) + CLOCK, HEIGHT
end

local FrameRate = widget("frame_rate", { slot = "top_right", order = 10 })

function FrameRate:draw(): (number, number)
	return ui.text(`{math.round(app.frame_rate())} fps`, { size = 14, color = theme.text, alpha = 0.7, shadow = true })
end
