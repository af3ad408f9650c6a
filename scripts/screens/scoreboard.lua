-- The scores: shown while their key is held, while the player is dead, and at the end of a match.
local game = require("./kit/game")
local theme = require("./kit/theme")

local WIDTH, TOP, HEADER, ROW, COLUMN = 640, 96, 104, 32, 96
-- The room left below it, for the respawn hint.
local FOOT = 90

local Opener = screen("scoreboard_opener", { visible = true })

function Opener:draw()
	local me, match = world.player(), game.match()
	local wanted = app.holding("scores") or me and me.movement == "dead" or match and match:state("Match").over
	if wanted and not ui.is_shown("scoreboard") then
		ui.show("scoreboard")
	elseif not wanted and ui.is_shown("scoreboard") then
		ui.hide("scoreboard")
	end
end

local function title_of(match: Actor?): string
	local state = match and match:state("Match")
	if state and state.over then
		local winner: Actor? = state.winner
		local team = game.team(state.team)
		local name = if team then team.title elseif winner and winner.alive then winner.name else nil
		if game.campaign() then
			return ui.translate("The end")
		end
		return if name then ui.translate("{name} wins", { name = name }) else ui.translate("The match is over")
	end
	local rules = match and match:props("RulesComponent")
	return ui.translate(rules and rules.title or "Scores")
end

-- The tally that ranks the players, and then the mode's others.
local function tallies_of(match: Actor?): { string }
	local props = match and match:props("Match") or { score = "frags" }
	local names = { props.score }
	for _, name in (props.tallies or {}) :: { string } do
		if not table.find(names, name) then
			table.insert(names, name)
		end
	end
	return names
end

local Scoreboard = screen("scoreboard", { z = 10 })

function Scoreboard:draw()
	local width, height = ui.size()
	local match, standings, me = game.match(), game.standings(), world.player()
	local left, tallies = (width - WIDTH) / 2, tallies_of(match)
	local rows = math.min(#standings, (height - TOP - HEADER - FOOT) // ROW)
	local function column(index: number): number
		return left + WIDTH - 28 - (#tallies - index) * COLUMN
	end

	ui.rect { x = left, y = TOP, w = WIDTH, h = HEADER + rows * ROW + 14, radius = 4, color = theme.panel, alpha = 0.82 }
	ui.rect { x = left + 26, y = TOP + 20, w = 8, h = 30, slant = 6, color = theme.accent }
	ui.text(
		title_of(match),
		{ x = left + 46, y = TOP + 35, anchor = "left", size = 30, font = "bold", width = 400, lines = 1 }
	)
	local limit = match and match:props("Match").score_limit or 0
	local campaign, teams = game.campaign(), game.teams()
	local about = if campaign
		then theme.clock(campaign.time_taken or campaign.time_before + world.time())
		else (world.map() or "") .. (if limit > 0
			then `  ·  {ui.translate("first to {score}", { score = limit })}`
			else "")
	local x, team_colors: { [string]: any } = left + 26, {}
	for _, team in teams do
		team_colors[team.name] = team.color
		local style: TextOptions =
			{ x = x, y = TOP + HEADER - 6, anchor = "bottom_left", size = 22, font = "bold", color = team.color }
		x += ui.text(`{team.title} {math.floor(team.score)}`, style) + 24
	end
	ui.text(about, {
		x = left + WIDTH - 28,
		y = TOP + 38,
		anchor = "right",
		size = 15,
		color = theme.faint,
		width = 200,
		lines = 1,
	})
	for index, name in tallies do
		local style: TextOptions = {
			x = column(index),
			y = TOP + HEADER - 8,
			anchor = "bottom_right",
			size = 12,
			font = "bold",
			color = theme.faint,
		}
		ui.text(theme.capitals(ui.translate(name)), style)
	end

	for place, standing in standings do
		local player = standing.player
		-- When they do not all fit, the player still has the last row.
		if place < rows or place == rows and #standings == rows or player == me then
			local y = TOP + HEADER + (math.min(place, rows) - 0.5) * ROW
			local stripe = if player == me then theme.accent else theme.text
			local strength = if player == me then 0.25 else place % 2 * 0.05
			ui.rect {
				x = left + 12,
				y = y,
				anchor = "left",
				w = WIDTH - 24,
				h = ROW - 2,
				radius = 3,
				color = stripe,
				alpha = strength,
			}
			ui.text(tostring(place), { x = left + 48, y = y, anchor = "right", color = theme.faint })
			local color = if player.movement == "dead" or player.movement == "noclip" then theme.faint else theme.text
			local team_color = player.team and team_colors[player.team]
			if team_color then
				ui.rect { x = left + 12, y = y, anchor = "left", w = 6, h = ROW - 2, color = team_color }
			end
			local room = column(1) - left - 130
			ui.text(
				player.name or "",
				{ x = left + 66, y = y, anchor = "left", size = 19, color = color, width = room, lines = 1 }
			)
			for index, name in tallies do
				local figure, font = tostring(math.floor(player:tally(name))), if index == 1 then "bold" else "regular"
				ui.text(figure, { x = column(index), y = y, anchor = "right", size = 19, font = font, color = color })
			end
		end
	end
end
