-- The rows that both the title screen and the main menu have. Each is given the name of the page that it is on.
local menu = require("./menu")

local links = {}

local function link(label: TranslationName, to: string, note: TranslationName): (string) -> menu.Row
	return function(from: string): menu.Row
		return menu.link(label, from, to, note)
	end
end

links.match = link("New match", "match_menu", "Pick a map, a mode, bots and mutators.")
links.multiplayer = link("Multiplayer", "multiplayer_menu", "Join a server, or host one.")
links.mods = link("Mods", "mods_menu", "Find mods, install them, and switch them on and off.")
links.settings = link("Settings", "settings_menu", "The mouse, the picture and the sound.")
links.keys = link("Keys", "keys_menu", "What each key and button does.")

function links.start(label: TranslationName, from: string, note: TranslationName, match: Match): menu.Row
	local function choose()
		ui.hide(from)
		app.start(match)
	end
	return { label = label, note = note, choose = choose }
end

function links.new_game(from: string, match: Match): menu.Row
	return links.start("New game", from, "From the first level.", match)
end

return links
