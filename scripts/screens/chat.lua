-- The line that a player types to the others. What they all say shows in the HUD's `chat` widget.
local theme = require("./kit/theme")

local LEFT, WIDTH, HEIGHT, LONGEST = 20, 620, 34, 160

local Opener = screen("chat_opener", { visible = true })

function Opener:input(event: InputEvent): boolean
	local opens = event.kind == "press"
		and (event.actions.chat or event.actions.team_chat) == true
		and not event.repeated
	if opens then
		ui.show("chat_line", { to_team = event.actions.team_chat })
	end
	return opens
end

local Line = screen("chat_line", { z = 50, modal = true })

function Line:shown(data: { to_team: boolean? }?)
	local me = world.player()
	self.state.text, self.state.to_team = "", data and data.to_team and me and me.team ~= nil
end

function Line:input(event: InputEvent)
	local text: string = self.state.text
	if event.kind ~= "press" then
		return
	elseif event.key == "Enter" or event.key == "NumpadEnter" then
		world.order(if self.state.to_team then "say_team" else "say", text)
		ui.hide("chat_line")
	elseif event.key == "Escape" then
		ui.hide("chat_line")
	elseif event.key == "Backspace" then
		self.state.text = string.sub(text, 1, (utf8.offset(text, -1) or 1) - 1)
	elseif event.text then
		text ..= event.text
		self.state.text = string.sub(text, 1, (utf8.offset(text, LONGEST + 1) or #text + 1) - 1)
	end
end

function Line:draw()
	local _, height = ui.size()
	local y, text: string = height * 0.4 - HEIGHT - 8, self.state.text
	-- Its end stays in view.
	while ui.measure(text) > WIDTH - 130 do
		text = string.sub(text, utf8.offset(text, 2) or #text + 1)
	end
	theme.plate(LEFT, y, WIDTH, HEIGHT, 1.4)
	local prompt = if self.state.to_team then ui.translate("Team") else ui.translate("Say")
	local indent =
		ui.text(prompt, { x = LEFT + 16, y = y + HEIGHT / 2, anchor = "left", font = "bold", color = theme.accent })
	ui.text(text .. "_", { x = LEFT + 30 + indent, y = y + HEIGHT / 2, anchor = "left", color = theme.text })
end
