-- Lines that come and go: kills, pickups, and messages in the middle of the screen.
local game = require("../kit/game")
local theme = require("../kit/theme")

type Line = { text: string, icon: string?, color: any, since: number }

local LINE_HEIGHT, LINE_GAP, MOST_LINES, FADE = 28, 3, 5, 0.4

local function add_line(state: any, text: string, icon: string?, color: any)
	state.lines = state.lines or {}
	table.insert(state.lines, { text = text, icon = icon, color = color, since = app.time() })
	if #state.lines > MOST_LINES then
		table.remove(state.lines, 1)
	end
end

-- `side` is 0 to line them up on the left of `width`, and 1 on its right.
local function draw_lines(state: any, life: number, width: number, side: number): (number?, number?)
	local lines: { Line } = state.lines or {}
	while lines[1] and app.time() > lines[1].since + life do
		table.remove(lines, 1)
	end
	for index, line in lines do
		local alpha, y = theme.fading(line.since, life, FADE), (index - 1) * (LINE_HEIGHT + LINE_GAP)
		local indent, middle = if line.icon then 42 else 14, y + LINE_HEIGHT / 2
		local style: TextOptions =
			{ anchor = "left", size = 16, color = line.color, alpha = alpha, width = width - 56, lines = 1 }
		local w = indent + ui.measure(line.text, style) + 14
		local x = (width - w) * side
		theme.plate(x, y, w, LINE_HEIGHT, alpha)
		if line.icon then
			ui.image(line.icon, { x = x + 13, y = middle, w = 22, h = 22, anchor = "left", alpha = alpha })
		end
		style.x, style.y = x + indent, middle
		ui.text(line.text, style)
	end
	if #lines == 0 then
		return nil, nil
	end
	return width, #lines * (LINE_HEIGHT + LINE_GAP) - LINE_GAP
end

-- A text in the player's language, and its values too, but for the names of players.
local function translated(text: string, values: { [string]: any }?): string
	local words = table.clone(values or {})
	for name, value in words do
		local is_a_name = name == "name" or name == "victim" or name == "attacker"
		words[name] = if type(value) == "string" and not is_a_name then ui.translate(value) else value
	end
	return ui.translate(text, words)
end

-- The words of an obituary or of a line of chat. They are translated unless a mod has reworded them.
local function words_of(event: any): string
	local is_as_written = event.template and string.gsub(event.template, "{(%a+)}", event.values or {}) == event.text
	return if is_as_written then translated(event.template, event.values) else tostring(event.text)
end

local Kills = widget("kills", { slot = "top_right", order = 20 })

function Kills:obituary(event: ObituaryEvent)
	local me = world.player()
	local color = if event.victim == me then theme.danger elseif event.attacker == me then theme.accent else theme.text
	add_line(self.state, words_of(event), event.icon, color)
end

function Kills:draw(): (number?, number?)
	return draw_lines(self.state, 6, 360, 1)
end

local Pickups = widget("pickups", { slot = "bottom_left", order = 50 })

function Pickups:picked_up(event: PickedUpEvent)
	if event.taker == world.player() then
		add_line(self.state, ui.translate(event.title), event.icon, theme.text)
	end
end

function Pickups:draw(): (number?, number?)
	return draw_lines(self.state, 2.5, 300, 0)
end

local Chat = widget("chat", { slot = "left" })

-- From `world.emit("chat", { name = …, text = … })`. Without a name it is the game that speaks.
function Chat:chat(event: ChatEvent)
	local text = if event.name then `{event.name}: {event.text}` else words_of(event)
	local team = game.team(event.team)
	add_line(self.state, text, nil, if team then team.color elseif event.name then theme.text else theme.cool)
end

function Chat:draw(): (number?, number?)
	return draw_lines(self.state, 10, 920, 0)
end

local WIDTH, MESSAGE_TIME = 800, 2.5

local function centered(text: string, size: number, alpha: number): (number, number)
	local style: TextOptions =
		{ x = WIDTH / 2, anchor = "top", size = size, font = "bold", alpha = alpha, shadow = true, width = WIDTH }
	local _, height = ui.text(text, style)
	return WIDTH, height
end

local Message = widget("message", { slot = "message" })

-- From `world.emit("message", { text = …, player = … })`. Without a player it is for everyone.
function Message:message(event: MessageEvent)
	if event.player == nil or event.player == world.player() then
		self.state.text, self.state.since = translated(tostring(event.text), event.values), app.time()
	end
end

function Message:obituary(event: ObituaryEvent)
	local victim: Actor, me = event.victim, world.player()
	if event.attacker == me and victim.alive and victim ~= me then
		self:message { text = "You killed {victim}", values = { victim = victim.name } }
	end
end

local FLAG_NEWS: { [string]: TranslationName } = {
	taken = "{name} has taken the {team} flag",
	dropped = "The {team} flag is down",
	returned = "The {team} flag is back",
	captured = "{name} has captured the {team} flag",
}

function Message:flag_moved(event: FlagMovedEvent)
	local team, player = game.team(event.team), event.player
	local values =
		{ team = if team then team.title else event.team, name = player and player.alive and player.name or "" }
	self:message { text = FLAG_NEWS[event.what] or event.what, values = values }
end

function Message:draw(): (number?, number?)
	local alpha = theme.fading(self.state.since or -MESSAGE_TIME, MESSAGE_TIME, FADE)
	if alpha == 0 then
		return nil, nil
	end
	return centered(self.state.text, 30, alpha)
end

local Hint = widget("hint", { slot = "bottom", order = 50 })

function Hint:draw(): (number?, number?)
	local me, life = world.player(), game.own("Player")
	if me and me.movement == "noclip" and not me.visible then
		return centered(ui.translate("Watching until it is your turn"), 22, 1)
	elseif me and me.movement == "dead" and life and life.may_respawn then
		return centered(ui.translate("Press {key} to respawn", { key = game.key("fire") }), 22, 1)
	end
	return nil, nil
end
