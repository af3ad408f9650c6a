-- Lists the saves with their pictures, and makes new ones.
local menu = require("../kit/menu")

local PAGE = "saves_menu"
local MINUTE, HOUR, DAY = 60, 3600, 86400

local function age_of(seconds: number): string
	if seconds < MINUTE then
		return ui.translate("just now")
	elseif seconds < HOUR then
		return ui.translate("{minutes} min ago", { minutes = seconds // MINUTE })
	elseif seconds < 2 * DAY then
		return ui.translate("{hours} h ago", { hours = seconds // HOUR })
	end
	return ui.translate("{days} days ago", { days = seconds // DAY })
end

local function new_save_row(state: any): menu.Row
	local row = menu.field("Save as", state.name, function(text: string)
		-- What no file's name can hold on every system.
		local plain = string.gsub(text, '[%c<>:"|?*/\\.]', "")
		state.name = if (utf8.len(plain) or 0) <= 40 then plain else state.name
	end)
	row.note = "Type a name, and press Enter. No earlier save is replaced."
	row.choose = function()
		local name = string.match(state.name, "^%s*(.-)%s*$") or ""
		if pcall(app.save, name) or pcall(app.save, `Game {name}` .. (if name == "" then "1" else "")) then
			ui.hide(PAGE)
		end
	end
	return row
end

local Page = screen(PAGE, { z = 100, modal = true, pauses = true })

function Page:shown()
	self.state.name, self.state.selected = ui.translate("My game"), nil
end

menu.page(Page, PAGE, {
	title = "Saves",
	parent = "menu",
	rows = function(state: any): { menu.Row }
		local me, saves: { menu.Row } = world.player(), {}
		local can_save = me and me.movement ~= "dead" and not app.at_title()
		local rows: { menu.Row } = if can_save then { new_save_row(state) } else {}
		for _, save in app.saves() do
			local function load()
				app.load(save.id)
				ui.hide(PAGE)
			end
			local row: menu.Row =
				{ label = save.name, verbatim = true, value = age_of(save.age), picture = save.picture, choose = load }
			table.insert(saves, row)
		end
		menu.section(rows, "Load", if #saves > 0 then saves else { { label = "There are no saves yet" } })
		return rows
	end,
})
