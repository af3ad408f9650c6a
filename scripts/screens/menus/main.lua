-- The page that Escape opens.
local game = require("../kit/game")
local links = require("../kit/links")
local menu = require("../kit/menu")

-- Joins the next team.
local function team_row(teams: { game.Team }, me: Actor): menu.Row
	local current = 1
	for index, team in teams do
		current = if team.name == me.team then index else current
	end
	local other = teams[current % #teams + 1]
	local function join()
		world.order("join_team", other.name)
		ui.hide("menu")
	end
	return { label = "Change teams", value = other.title, choose = join }
end

menu.page(screen("menu", { z = 100, modal = true, pauses = true }), "menu", {
	rows = function(): { menu.Row }
		local rows: { menu.Row } = {
			menu.link("Resume", "menu", nil, nil),
			links.match("menu"),
			links.multiplayer("menu"),
			links.mods("menu"),
			links.settings("menu"),
			links.keys("menu"),
			{ label = "Quit", choose = app.quit },
		}
		local me, teams = world.player(), game.teams()
		if game.campaign() and app.game().exported then
			rows[2] = links.new_game("menu", app.game().start)
		end
		if me and #teams > 1 then
			table.insert(rows, 2, team_row(teams, me))
		elseif game.campaign() and not app.connection() then
			table.insert(rows, 2, menu.link("Save or load", "menu", "saves_menu", nil))
		end
		return rows
	end,
})

-- It lies beneath every other screen, so that it gets Escape only when none of them wants it.
local Opener = screen("menu_opener", { z = -1000, visible = true })

function Opener:input(event: InputEvent): boolean
	local opens = event.kind == "press" and event.key == "Escape" and not event.repeated
	if opens then
		ui.show("menu")
	end
	return opens
end
