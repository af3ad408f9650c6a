-- A menu page: a title and a list of rows, worked by keys, the mouse and a gamepad.
-- A page makes its rows afresh whenever they are needed, so they always show what is true.
local theme = require("./theme")

export type Row = {
	label: TranslationName,
	value: string?, -- shown at the right
	note: TranslationName?, -- shown below the list while the row is selected
	picture: string?, -- shown beside the list while the row is selected
	verbatim: boolean?, -- its label and note are not translated
	heading: boolean?, -- cannot be selected
	on: boolean?, -- draws a switch
	share: number?, -- draws a slider, from 0 to 1
	choose: (() -> ())?, -- Enter or a click
	step: ((direction: number) -> ())?, -- Left and Right
	slide: ((share: number) -> ())?, -- dragging the slider
	erase: (() -> ())?, -- Backspace or Delete
	clear: (() -> ())?, -- Delete, in place of `erase`
	write: ((text: string) -> ())?, -- typing
}

export type State = {
	selected: number?,
	scroll: number?, -- rows above the first that shows
	dragging: boolean?,
	-- The page waits for a key of its own, and gets it through `capture`.
	capturing: string?,
}

export type Page = {
	title: TranslationName?, -- the game's own, if none
	parent: string?, -- the screen that Escape goes back to
	stays: boolean?, -- Escape does not leave it
	-- Its state is a `State`, with fields of its own.
	rows: (state: any) -> { Row },
	capture: ((state: State, waiting: string, key: string) -> ())?,
}

local LEFT, TOP, WIDTH, ROW = 72, 140, 520, 36
local SLIDER_X, SLIDER_WIDTH = LEFT + 270, 170
local FOOT = 112

local function rows_that_fit(): number
	local _, height = ui.size()
	return (height - TOP - FOOT) // ROW
end

-- Moves the selection to the nearest row in that direction that is no heading, and scrolls to it.
local function move_to(state: State, rows: { Row }, wanted: number, direction: number)
	local index = math.clamp(wanted, 1, math.max(#rows, 1))
	for _ = 1, #rows do
		if not rows[index].heading then
			break
		end
		index = (index + direction - 1) % #rows + 1
	end
	state.selected = index
	local scroll = math.min(math.max(state.scroll or 0, index - rows_that_fit()), index - 2)
	state.scroll = math.clamp(scroll, 0, math.max(#rows - rows_that_fit(), 0))
end

-- The page's rows, with one of them selected.
local function rows_of(page: Page, state: State): { Row }
	local rows = page.rows(state)
	local selected = rows[state.selected or 0]
	if not selected or selected.heading then
		move_to(state, rows, state.selected or 1, 1)
	end
	return rows
end

local function draw_row(row: Row, y: number, selected: boolean)
	local middle, right = y + ROW / 2, LEFT + WIDTH - 16
	if row.heading then
		local label = theme.capitals(ui.translate(row.label))
		ui.text(
			label,
			{ x = LEFT + 16, y = y + ROW - 3, anchor = "bottom_left", size = 14, font = "bold", color = theme.accent }
		)
		return
	end
	if selected then
		ui.rect { x = LEFT, y = y + 1, w = WIDTH, h = ROW - 2, color = theme.accent, alpha = 0.3, fade = "right" }
		ui.rect { x = LEFT, y = y + 1, w = 4, h = ROW - 2, color = theme.accent }
	end
	local room = WIDTH - 32
	if row.on ~= nil then
		local color = if row.on then theme.accent else "#3a404c"
		ui.rect { x = right, y = middle, anchor = "right", w = 38, h = 18, radius = 9, color = color }
		ui.circle { x = right - (if row.on then 9 else 29), y = middle, radius = 7, color = theme.text }
		right, room = right - 50, room - 50
	end
	if row.share then
		local filled = SLIDER_WIDTH * math.clamp(row.share, 0, 1)
		ui.rect { x = SLIDER_X, y = middle - 2, w = SLIDER_WIDTH, h = 4, radius = 2, color = "#3a404c" }
		ui.rect { x = SLIDER_X, y = middle - 2, w = filled, h = 4, radius = 2, color = theme.accent }
		ui.circle { x = SLIDER_X + filled, y = middle, radius = 7, color = theme.text }
	end
	if row.value then
		local color = if selected then theme.text else theme.faint
		room -= 12 + ui.text(
			row.value,
			{ x = right, y = middle, anchor = "right", color = color, width = 320, lines = 1 }
		)
	end
	ui.text(
		if row.verbatim then row.label else ui.translate(row.label),
		{ x = LEFT + 16, y = middle, anchor = "left", size = 20, color = theme.text, width = room, lines = 1 }
	)
end

local function draw(page: Page, state: State)
	local width, height = ui.size()
	local rows, fit = rows_of(page, state), rows_that_fit()
	local scroll, edge = state.scroll or 0, LEFT + WIDTH + 40
	local backdrop = app.at_title() and app.game().backdrop
	if backdrop then
		local w = math.max(width, height * 16 / 9)
		ui.image(backdrop, { x = width / 2, y = height / 2, anchor = "center", w = w, h = w * 9 / 16 })
	end
	ui.rect { w = edge, h = height, color = theme.panel, alpha = 0.95 }
	ui.rect { x = edge, w = math.min(360, width - edge), h = height, color = theme.panel, alpha = 0.95, fade = "right" }
	ui.rect { x = LEFT + 2, y = 64, w = 10, h = 44, slant = 9, color = theme.accent }
	ui.text(theme.capitals(ui.translate(page.title or app.game().title)), {
		x = LEFT + 26,
		y = 86,
		anchor = "left",
		size = 48,
		width = width - 2 * LEFT,
		lines = 1,
		font = "bold",
		color = theme.text,
	})

	for index = scroll + 1, math.min(scroll + fit, #rows) do
		draw_row(rows[index], TOP + (index - scroll - 1) * ROW, index == state.selected)
	end
	if #rows > fit then
		local unit = fit * ROW / #rows
		ui.rect { x = LEFT + WIDTH + 8, y = TOP, w = 4, h = fit * ROW, radius = 2, alpha = 0.08 }
		ui.rect { x = LEFT + WIDTH + 8, y = TOP + scroll * unit, w = 4, h = fit * unit, radius = 2, color = theme.faint }
	end

	local row = rows[state.selected or 0]
	if row and row.note then
		ui.text(
			if row.verbatim then row.note else ui.translate(row.note),
			{ x = LEFT + 16, y = height - FOOT + 12, size = 16, color = theme.faint, width = WIDTH, lines = 4 }
		)
	end
	if row and row.picture then
		local w = math.min(420, width - edge - 40)
		if ui.image(row.picture, { x = edge + 8, y = TOP, w = w, h = w * 0.75 }) then
			ui.rect { x = edge + 8, y = TOP, w = w, h = w * 0.75, outline = 2, color = theme.accent }
		end
	end
end

local function pointed_at(state: State, rows: { Row }, event: InputEvent): number?
	local line = (event.y - TOP) // ROW
	local index = (state.scroll or 0) + line + 1
	local inside = event.x >= LEFT and event.x <= LEFT + WIDTH and line >= 0 and line < rows_that_fit()
	return if inside and rows[index] and not rows[index].heading then index else nil
end

local function use_pointer(state: State, rows: { Row }, event: InputEvent)
	local pointed = if state.dragging then state.selected else pointed_at(state, rows, event)
	local row = rows[pointed or 0]
	if not row then
		return
	end
	state.selected = pointed
	local clicked = event.kind == "press"
	if row.slide and (state.dragging or clicked and event.x > SLIDER_X - 12) then
		state.dragging = true
		row.slide(math.clamp((event.x - SLIDER_X) / SLIDER_WIDTH, 0, 1))
	elseif clicked and row.choose then
		row.choose()
	end
end

local MOVES: { [string]: number } = { Up = -1, Down = 1, PageUp = -10, PageDown = 10, Home = -1e6, End = 1e6 }
local WHEEL: { [string]: number } = { WheelUp = -3, WheelDown = 3 }
local STEPS: { [string]: number } = { Left = -1, Right = 1 }

local function use_key(state: State, rows: { Row }, event: InputEvent)
	local key, selected = event.key, state.selected or 1
	local row: Row = rows[selected] or { label = "" }
	if MOVES[key] then
		local wanted = selected + MOVES[key]
		if math.abs(MOVES[key]) == 1 then
			move_to(state, rows, (wanted - 1) % math.max(#rows, 1) + 1, MOVES[key])
		else
			move_to(state, rows, wanted, if wanted > #rows then -1 else 1)
		end
	elseif WHEEL[key] then
		state.scroll = math.clamp((state.scroll or 0) + WHEEL[key], 0, math.max(#rows - rows_that_fit(), 0))
		state.selected = pointed_at(state, rows, event) or selected
	elseif STEPS[key] and row.step then
		row.step(STEPS[key])
	elseif key == "Delete" and row.clear then
		row.clear()
	elseif (key == "Backspace" or key == "Delete") and row.erase then
		row.erase()
	elseif event.text and row.write then
		row.write(event.text)
	elseif (key == "Enter" or key == "NumpadEnter" or key == "Space") and row.choose and not event.repeated then
		row.choose()
	end
end

local menu = {}

-- Leaves one page for another, or for the game.
function menu.go(from: string, to: string?)
	ui.hide(from)
	-- With no modal screen showing, the title comes back by itself.
	if to and not (to == "menu" and app.at_title()) then
		ui.show(to)
	end
end

-- Gives a screen the hooks of a page. `name` is the one that the screen was declared with.
function menu.page(class: any, name: string, page: Page)
	function class.draw(self: any)
		draw(page, self.state)
	end

	function class.input(self: any, event: InputEvent)
		local state: State = self.state
		if event.kind == "release" then
			state.dragging = nil
		elseif state.capturing and page.capture then
			if event.kind == "press" and not event.repeated then
				page.capture(state, state.capturing, if event.button == "PadStart" then "Escape" else event.button)
			end
		elseif event.kind == "move" or event.key == "Mouse1" then
			use_pointer(state, rows_of(page, state), event)
		elseif event.key == "Escape" or event.key == "Mouse2" then
			if not event.repeated and not page.stays then
				menu.go(name, page.parent)
			end
		else
			use_key(state, rows_of(page, state), event)
		end
	end
end

-- A row that edits a line of text.
function menu.field(label: TranslationName, text: string, change: (string) -> ()): Row
	local LONGEST_SHOWN = 30
	local start = utf8.offset(text, -LONGEST_SHOWN) or 1
	return {
		label = label,
		value = (if start > 1 then "…" else "") .. string.sub(text, start) .. "_",
		write = function(typed: string)
			change(text .. typed)
		end,
		clear = function()
			change("")
		end,
		erase = function()
			change(string.sub(text, 1, (utf8.offset(text, -1) or 1) - 1))
		end,
	}
end

function menu.heading(label: TranslationName): Row
	return { label = label, heading = true }
end

-- A row that goes round a list with Left, Right and Enter.
function menu.choice(
	label: TranslationName,
	value: string,
	note: TranslationName?,
	step: (direction: number) -> ()
): Row
	local function choose()
		step(1)
	end
	return { label = label, value = `‹  {ui.translate(value)}  ›`, note = note, step = step, choose = choose }
end

-- A row that leads from one page to another.
function menu.link(label: TranslationName, from: string, to: string?, note: TranslationName?): Row
	local function choose()
		menu.go(from, to)
	end
	return { label = label, note = note, choose = choose }
end

-- Adds rows under a heading, if there are any.
function menu.section(rows: { Row }, heading: TranslationName, more: { Row })
	if #more > 0 then
		table.insert(rows, menu.heading(heading))
		table.move(more, 1, #more, #rows + 1, rows)
	end
end

return menu
