-- The clock between the player's score and their nearest rival's, and the frame rate.
local game = require("../kit/game")
local theme = require("../kit/theme")

local BOX, CLOCK, HEIGHT, GAP = 54, 92, 36, 4

local function box(x: number, w: number, text: string, color: any)
	theme.plate(x, 0, w, HEIGHT)
	ui.text(text, { x = x + w / 2, y = HEIGHT / 2, anchor = "center", size = 23, font = "bold", color = color })
end

local Score = widget("score", { slot = "top", order = 10 })

function Score:draw(): (number?, number?)
	local match = game.match()
	if not match or match:state("Match").over or game.campaign() then
		return nil, nil
	end
	local limit, played = match:props("Match").time_limit, world.time() - match:state("Match").began
	box(BOX + GAP, CLOCK, theme.clock(if limit > 0 then math.ceil(limit - played) else played), theme.text)
	local teams, flags, has_rival = game.teams(), match:state("base.CaptureTheFlag"), false
	local me = world.player()
	for index = 1, math.min(#teams, 2) do
		local team, x = teams[index], (index - 1) * (BOX + CLOCK + 2 * GAP)
		box(x, BOX, tostring(math.floor(team.score)), team.color)
		local status = flags and flags.status[team.name]
		if me and me.team == team.name then
			ui.rect { x = x + 4, y = HEIGHT - 3, w = BOX - 14, h = 3, color = team.color }
		end
		if status then
			local word = if status == "taken" then ui.translate("flag taken") else ui.translate("flag down")
			local style: TextOptions = { y = HEIGHT / 2, size = 15, font = "bold", color = team.color, shadow = true }
			style.x, style.anchor = if index == 1 then -10 else x + BOX + 10, if index == 1 then "right" else "left"
			ui.text(word, style)
		end
	end
	for _, standing in if #teams > 0 then {} else game.standings() do
		if standing.player == me then
			box(0, BOX, tostring(math.floor(standing.score)), theme.accent)
		elseif not has_rival then
			has_rival = true
			box(BOX + CLOCK + 2 * GAP, BOX, tostring(math.floor(standing.score)), theme.faint)
		end
	end
	return 2 * (BOX + GAP) + CLOCK, HEIGHT
end

local FrameRate = widget("frame_rate", { slot = "top_right", order = 10 })

function FrameRate:draw(): (number?, number?)
	if not app.game().tools then
		return nil, nil
	end
	return ui.text(`{math.round(app.frame_rate())} fps`, { size = 14, color = theme.text, alpha = 0.7, shadow = true })
end
