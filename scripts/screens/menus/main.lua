-- The page that Escape opens.
local game = require("../kit/game")
local menu = require("../kit/menu")

local function link(label: TranslationName, to: string?, note: TranslationName?): menu.Row
	return menu.link(label, "menu", to, note)
end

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

local function start_again()
	ui.hide("menu")
	app.start(app.game().start)
end

menu.page(screen("menu", { z = 100, modal = true, pauses = true }), "menu", {
	rows = function(): { menu.Row }
		local rows: { menu.Row } = {
			link("Resume", nil, nil),
			link("New match", "match_menu", "Pick a map, a mode, bots and mutators."),
			link("Multiplayer", "multiplayer_menu", "Join a server, or host one."),
			link("Mods", "mods_menu", "Find mods, install them, and switch them on and off."),
			link("Settings", "settings_menu", "The mouse, the picture and the sound."),
			link("Keys", "keys_menu", "What each key and button does."),
			{ label = "Quit", choose = app.quit },
		}
		local me, teams = world.player(), game.teams()
		if game.campaign() and app.game().exported then
			rows[2] = { label = "New game", note = "From the first level.", choose = start_again }
		end
		if me and #teams > 1 then
			table.insert(rows, 2, team_row(teams, me))
		elseif game.campaign() and not app.connection() then
			table.insert(rows, 2, link("Save or load", "saves_menu", nil))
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
