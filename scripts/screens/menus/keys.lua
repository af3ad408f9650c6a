-- Key bindings, for the built-in actions and for those of every mod.
local menu = require("../kit/menu")

-- Of the keyboard and the mouse, and as many again of a gamepad.
local KEYS_AN_ACTION = 2

local function without(keys: { string }, unwanted: string): { string }
	local kept = {}
	for _, key in keys do
		if string.lower(key) ~= string.lower(unwanted) then
			table.insert(kept, key)
		end
	end
	return kept
end

local function is_on_pad(key: string): boolean
	return string.lower(string.sub(key, 1, 3)) == "pad"
end

local function with(keys: { string }, added: string): { string }
	local kept, alike = { added }, 1
	for _, key in keys do
		local is_alike = is_on_pad(key) == is_on_pad(added)
		alike += if is_alike then 1 else 0
		if not is_alike or alike <= KEYS_AN_ACTION then
			table.insert(kept, key)
		end
	end
	return kept
end

-- A key does one thing, so it leaves the action that had it.
local function bind(action: string, key: string)
	for _, binding in app.bindings() do
		local keys = without(binding.keys, key)
		if binding.action == action then
			app.bind(action, with(keys, key))
		elseif #keys < #binding.keys then
			app.bind(binding.action, keys)
		end
	end
end

local function row(state: menu.State, binding: Binding): menu.Row
	local keys = if #binding.keys > 0 then table.concat(binding.keys, ", ") else "—"
	local waiting = state.capturing == binding.action
	return {
		label = string.upper(string.sub(binding.title, 1, 1)) .. string.sub(binding.title, 2),
		value = if waiting then ui.translate("Press a key…") else keys,
		note = if waiting then "Escape leaves it as it is." else "Enter adds a key. Delete clears them.",
		choose = function()
			state.capturing = binding.action
		end,
		erase = function()
			app.bind(binding.action, {})
		end,
	}
end

local function restore_defaults()
	app.set("bindings", nil)
end

menu.page(screen("keys_menu", { z = 100, modal = true, pauses = true }), "keys_menu", {
	title = "Keys",
	parent = "menu",
	rows = function(state: menu.State): { menu.Row }
		local rows: { menu.Row } = {}
		for _, binding in app.bindings() do
			table.insert(rows, row(state, binding))
		end
		local restore: menu.Row = { label = "Restore the defaults", choose = restore_defaults }
		table.insert(rows, restore)
		return rows
	end,
	capture = function(state: menu.State, action: string, key: string)
		if key ~= "Escape" and key ~= "Paste" then
			bind(action, key)
		end
		state.capturing = nil
	end,
})
