-- The page that the game opens on when it is started with no command.
local game = require("../kit/game")
local menu = require("../kit/menu")

local RANGE = "range"

local function start(label: TranslationName, note: TranslationName, match: Match): menu.Row
	local function choose()
		ui.hide("title")
		app.start(match)
	end
	return { label = label, note = note, choose = choose }
end

local function campaign_rows(): { menu.Row }
	local rows: { menu.Row }, newest = { start("New game", "From the first level.", app.match()) }, app.saves()[1]
	if newest then
		local function resume()
			app.load(newest.id)
		end
		local row: menu.Row = { label = "Continue", value = newest.name, picture = newest.picture, choose = resume }
		table.insert(rows, 1, row)
		table.insert(rows, menu.link("Load a game", "title", "saves_menu", nil))
	end
	return rows
end

local function arena_rows(): { menu.Row }
	local rows: { menu.Row } = {
		start("Play", "A match against bots.", app.match()),
		menu.link("New match", "title", "match_menu", "Pick a map, a mode, bots and mutators."),
	}
	if table.find(app.maps(), RANGE) and not app.game().exported then
		table.insert(rows, 2, start("Firing range", "Every weapon, and nobody shooting back.", { map = RANGE }))
	end
	return rows
end

menu.page(screen("title", { z = 100, modal = true, pauses = true }), "title", {
	stays = true,
	rows = function(): { menu.Row }
		local rows = if game.campaign() then campaign_rows() else arena_rows()
		if game.campaign() and not app.game().exported then
			table.insert(rows, menu.link("New match", "title", "match_menu", "Pick a map, a mode, bots and mutators."))
		end
		local more: { menu.Row } = {
			menu.link("Mods", "title", "mods_menu", "Find mods, install them, and switch them on and off."),
			menu.link("Multiplayer", "title", "multiplayer_menu", "Join a server, or host one."),
			menu.link("Settings", "title", "settings_menu", "The mouse, the picture and the sound."),
			menu.link("Keys", "title", "keys_menu", "What each key and button does."),
			{ label = "Quit", choose = app.quit },
		}
		return table.move(more, 1, #more, #rows + 1, rows)
	end,
})

-- Shows it at the start, and again whenever the page that it led to closes.
local Keeper = screen("title_keeper", { z = -1000, visible = true })

function Keeper:draw()
	if app.at_title() and not ui.is_modal() then
		ui.show("title")
	elseif not app.at_title() and ui.is_shown("title") then
		ui.hide("title")
	end
end
