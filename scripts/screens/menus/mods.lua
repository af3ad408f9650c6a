-- The mods that are there. The application itself asks the player before it switches, installs or removes one.
local menu = require("../kit/menu")

type State = { path: string? }

local function mod_row(mod: Mod): menu.Row
	local row: menu.Row = { label = mod.name, value = if mod.problem then "does not run" else mod.version }
	local about = mod.problem or mod.description
	if not mod.installed then
		row.note = `{about}\n{if mod.id == "base" then "Built in." else "Named on the command line."}`
		return row
	end
	local function flip()
		app.enable_mod(mod.id, not mod.enabled)
	end
	row.on, row.choose, row.step = mod.enabled, flip, flip
	row.note = `Enter switches it on or off. Delete removes it.\n{about}`
	row.erase = function()
		app.remove_mod(mod.id)
	end
	return row
end

menu.page(screen("mods_menu", { z = 100, modal = true, pauses = true }), "mods_menu", {
	title = "Mods",
	parent = "menu",
	rows = function(state: State): { menu.Row }
		local rows: { menu.Row } = {}
		for _, mod in app.mods() do
			table.insert(rows, mod_row(mod))
		end
		table.insert(rows, menu.heading("Install"))
		local path = state.path or ""
		local install = menu.field("From", path, function(text: string)
			state.path = text
		end)
		install.note = "Drop a mod's folder, .pk3 or .zip onto this window, or type its path and press Enter."
		install.choose = function()
			if path ~= "" then
				app.install_mod(path)
			end
		end
		table.insert(rows, install)
		return rows
	end,
})
