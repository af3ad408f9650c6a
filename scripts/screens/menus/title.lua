-- The page that the game opens on when it is started with no command.
local menu = require("../kit/menu")

local RANGE = "range"

local function start(label: string, note: string, match: Match): menu.Row
	local function choose()
		ui.hide("title")
		app.start(match)
	end
	return { label = label, note = note, choose = choose }
end

menu.page(screen("title", { z = 100, modal = true, pauses = true }), "title", {
	title = "Brushfire",
	stays = true,
	rows = function(): { menu.Row }
		local rows: { menu.Row } = {
			start("Play", "A match against bots.", app.match()),
			menu.link("New match", "title", "match_menu", "Pick a map, a mode, bots and mutators."),
			menu.link("Mods", "title", "mods_menu", "Find mods, install them, and switch them on and off."),
			menu.link("Multiplayer", "title", "multiplayer_menu", "Join a server, or host one."),
			menu.link("Settings", "title", "settings_menu", "The mouse, the picture and the sound."),
			menu.link("Keys", "title", "keys_menu", "What each key and button does."),
			{ label = "Quit", choose = app.quit },
		}
		if table.find(app.maps(), RANGE) then
			table.insert(rows, 2, start("Firing range", "Every weapon, and nobody shooting back.", { map = RANGE }))
		end
		return rows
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
