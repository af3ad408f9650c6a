-- The page that the game opens on when it is started with no command.
local game = require("../kit/game")
local links = require("../kit/links")
local menu = require("../kit/menu")

local RANGE = "range"

local function campaign_rows(): { menu.Row }
	local rows: { menu.Row }, newest = { links.new_game("title", app.match()) }, app.saves()[1]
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
		links.start("Play", "title", "A match against bots.", app.match()),
		links.match("title"),
	}
	if table.find(app.maps(), RANGE) and not app.game().exported then
		table.insert(
			rows,
			2,
			links.start("Firing range", "title", "Every weapon, and nobody shooting back.", { map = RANGE })
		)
	end
	return rows
end

menu.page(screen("title", { z = 100, modal = true, pauses = true }), "title", {
	stays = true,
	rows = function(): { menu.Row }
		local rows = if game.campaign() then campaign_rows() else arena_rows()
		if game.campaign() and not app.game().exported then
			table.insert(rows, links.match("title"))
		end
		local more: { menu.Row } = {
			links.mods("title"),
			links.multiplayer("title"),
			links.settings("title"),
			links.keys("title"),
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
