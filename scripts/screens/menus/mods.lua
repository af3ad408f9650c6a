-- The mods that are there, and those that can be had. The application itself asks the player before it contacts an
-- index, and before it changes anything.
local menu = require("../kit/menu")

type State = { path: string?, index: string?, search: string?, problem: string? }

local function mod_row(mod: Mod): menu.Row
	local row: menu.Row =
		{ label = mod.name, value = if mod.problem then ui.translate("does not run") else mod.version }
	local about = mod.problem or mod.description
	if not mod.installed then
		row.note = `{about}\n{if mod.id == "base"
			then ui.translate("Built in.")
			elseif app.game().exported then ui.translate("Part of the game.")
			else ui.translate("Named on the command line.")}`
		return row
	end
	local function flip()
		app.enable_mod(mod.id, not mod.enabled)
	end
	row.on, row.choose, row.step = mod.enabled, flip, flip
	row.note = `{ui.translate("Enter switches it on or off. Delete removes it.")}\n{about}`
	row.erase = function()
		app.remove_mod(mod.id)
	end
	return row
end

-- A field whose text goes to `use` on Enter, which may answer with what is wrong with it.
local function prompt(state: any, label: string, key: string, note: string, use: (string) -> string?): menu.Row
	local text: string = state[key] or ""
	local row = menu.field(label, text, function(changed: string)
		state[key], state.problem = changed, nil
	end)
	local problem: string? = state.problem
	row.note = text ~= "" and problem or note
	row.choose = function()
		state.problem = if text ~= "" then use(text) else nil
		state[key] = if state.problem then text else ""
	end
	return row
end

local STATES: { [string]: string } = { unread = "Enter looks", reading = "looking…", read = "", failed = "failed" }

local function index_row(index: Index): menu.Row
	return {
		label = string.match(index.address, "//(.*)") or index.address,
		value = ui.translate(STATES[index.state] or ""),
		note = index.problem or `{ui.translate("Enter lists its mods. Delete forgets it.")}\n{index.address}`,
		choose = function()
			app.read_index(index.address)
		end,
		erase = function()
			app.forget_index(index.address)
		end,
	}
end

local function offer_row(offer: Offer): menu.Row
	local facts: { string } = {}
	for _, fact in { offer.author, offer.license, offer.size or "", offer.homepage or "" } do
		if fact ~= "" then
			table.insert(facts, fact)
		end
	end
	return {
		label = offer.name,
		value = if offer.is_update
			then ui.translate("update to {version}", { version = offer.version })
			elseif offer.installed then ui.translate("installed")
			else offer.version,
		note = `{offer.description}\n{table.concat(facts, "  ·  ")}`,
		picture = offer.picture,
		choose = function()
			app.fetch_mod(offer.id, offer.source)
		end,
	}
end

local function index_rows(state: State): { menu.Row }
	local rows: { menu.Row }, has_read = {}, false
	for _, index in app.indexes() do
		table.insert(rows, index_row(index))
		has_read = has_read or index.state == "read"
	end
	local note = "Paste the address of a site that lists mods, and press Enter."
	table.insert(rows, prompt(state, "Add an index", "index", note, app.read_index))
	if has_read then
		local update: menu.Row =
			{ label = "Update all", note = "From the indexes that are listed.", choose = app.update_mods }
		table.insert(rows, update)
	end
	return rows
end

local function add_offers(rows: { menu.Row }, search: string?)
	local source: string? = nil
	for _, offer in app.offered_mods(search) do
		if offer.source ~= source then
			source = offer.source
			table.insert(rows, menu.heading(string.sub(string.match(offer.source, "//([^/]*)") or "Examples", 1, 48)))
		end
		table.insert(rows, offer_row(offer))
	end
end

menu.page(screen("mods_menu", { z = 100, modal = true, pauses = true }), "mods_menu", {
	title = "Mods",
	parent = "menu",
	rows = function(state: State): { menu.Row }
		local rows: { menu.Row } = {}
		for _, mod in app.mods() do
			table.insert(rows, mod_row(mod))
		end
		local note = "Drop a mod's folder, .pk3 or .zip onto this window, or paste its path or address and press Enter."
		menu.section(rows, "Get more", { prompt(state, "Install from", "path", note, app.install_mod) })
		for _, row in index_rows(state) do
			table.insert(rows, row)
		end
		local find = menu.field("Find", state.search or "", function(text: string)
			state.search = text
		end)
		find.note = "Type words from a mod's name or description."
		table.insert(rows, find)
		add_offers(rows, state.search)
		return rows
	end,
})
