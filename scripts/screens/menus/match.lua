-- Sets up a new match. Picking a map starts it.
local menu = require("../kit/menu")

type State = { match: Match, filter: string?, selected: number?, scroll: number? }

local MOST_BOTS = 15

local function mode_row(match: Match): menu.Row
	local modes, current = app.modes(), 1
	for index, mode in modes do
		if mode.id == match.mode then
			current = index
		end
	end
	local function step(direction: number)
		match.mode = modes[(current + direction - 1) % #modes + 1].id
	end
	if #modes == 0 then
		return { label = "Mode", value = ui.translate("none") }
	end
	return menu.choice("Mode", modes[current].title, modes[current].description, step)
end

local function bots_row(match: Match): menu.Row
	local function set(count: number)
		match.bots = math.clamp(math.round(count), 0, MOST_BOTS)
	end
	local bots = match.bots or 0
	return {
		label = "Bots",
		value = tostring(bots),
		share = bots / MOST_BOTS,
		step = function(direction: number)
			set(bots + direction)
		end,
		slide = function(share: number)
			set(share * MOST_BOTS)
		end,
	}
end

type Level = { id: string?, title: string, description: string?, skill: number }

local function difficulty_of(mutator: Rules): any
	return world.definition(mutator.id, "Difficulty")
end

-- The levels are the mutators with a `Difficulty`, and none of them.
local function difficulty_row(match: Match): menu.Row
	local levels: { Level } = { { title = "Normal bots", skill = 1 } }
	for _, mutator in app.mutators() do
		local props = difficulty_of(mutator)
		if props then
			local level: Level =
				{ id = mutator.id, title = mutator.title, description = mutator.description, skill = props.skill }
			table.insert(levels, level)
		end
	end
	table.sort(levels, function(a: Level, b: Level): boolean
		return if a.skill ~= b.skill then a.skill < b.skill else a.title < b.title
	end)
	local chosen: { string }, current = match.mutators or {}, 0
	for index, level in levels do
		if if level.id then table.find(chosen, level.id) ~= nil else current == 0 then
			current = index
		end
	end
	local function step(direction: number)
		local old, new = levels[current].id, levels[(current + direction - 1) % #levels + 1].id
		if old then
			table.remove(chosen, table.find(chosen, old))
		end
		if new then
			table.insert(chosen, new)
		end
		match.mutators = chosen
	end
	return menu.choice("Difficulty", levels[current].title, levels[current].description, step)
end

local function mutator_row(match: Match, mutator: Rules): menu.Row
	local chosen: { string } = match.mutators or {}
	local place = table.find(chosen, mutator.id)
	local function flip()
		if place then
			table.remove(chosen, place)
		else
			table.insert(chosen, mutator.id)
		end
		match.mutators = chosen
	end
	return { label = mutator.title, note = mutator.description, on = place ~= nil, choose = flip, step = flip }
end

local function map_row(match: Match, map: string): menu.Row
	return {
		label = map,
		value = if map == match.map then ui.translate("playing") else nil,
		note = "Starts the match on this map.",
		picture = `levelshots/{map}`,
		choose = function()
			app.start { map = map, mode = match.mode, mutators = match.mutators, bots = match.bots }
			ui.hide("match_menu")
		end,
	}
end

local MatchMenu = screen("match_menu", { z = 100, modal = true, pauses = true })

function MatchMenu:shown()
	self.state.match = app.match()
end

menu.page(MatchMenu, "match_menu", {
	title = "New match",
	parent = "menu",
	rows = function(state: State): { menu.Row }
		local rows: { menu.Row } = { mode_row(state.match), bots_row(state.match), difficulty_row(state.match) }
		local mutators: { menu.Row } = {}
		for _, mutator in app.mutators() do
			if not difficulty_of(mutator) then
				table.insert(mutators, mutator_row(state.match, mutator))
			end
		end
		menu.section(rows, "Mutators", mutators)
		table.insert(rows, menu.heading("Maps"))
		local filter = state.filter or ""
		local find = menu.field("Find", filter, function(text: string)
			state.filter = text
		end)
		find.note = "Type part of a map's name."
		table.insert(rows, find)
		for _, map in app.maps() do
			if string.find(string.lower(map), string.lower(filter), 1, true) then
				table.insert(rows, map_row(state.match, map))
			end
		end
		return rows
	end,
})
