-- The page that Escape opens.
local menu = require("../kit/menu")

local function link(label: string, to: string?, note: string?): menu.Row
	return menu.link(label, "menu", to, note)
end

menu.page(screen("menu", { z = 100, modal = true, pauses = true }), "menu", {
	title = "Brushfire",
	rows = function(): { menu.Row }
		return {
			link("Resume", nil, nil),
			link("New match", "match_menu", "Pick a map, a mode, bots and mutators."),
			link("Multiplayer", "multiplayer_menu", "Join a server, or host one."),
			link("Mods", "mods_menu", "Find mods, install them, and switch them on and off."),
			link("Settings", "settings_menu", "The mouse, the picture and the sound."),
			link("Keys", "keys_menu", "What each key and button does."),
			{ label = "Quit", choose = app.quit },
		}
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
