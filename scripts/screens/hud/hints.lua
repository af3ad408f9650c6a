-- Shows a newcomer the three keys that lead to everything else, in their first match.
local game = require("../kit/game")
local theme = require("../kit/theme")

local WIDTH, LINE, LIFE, FADE = 300, 30, 25, 2

local Hints = widget("hints", { slot = "right", order = 10 })

function Hints:draw(): (number?, number?)
	if not app.setting("hints") or ui.is_modal() then
		return nil, nil
	end
	local since: number = self.state.since or app.time()
	self.state.since = since
	local alpha = theme.fading(since, LIFE, FADE)
	if alpha == 0 then
		app.set("hints", false)
		table.clear(self.state)
		return nil, nil
	end
	local hints = {
		{ "Esc", "The menu, and mods" },
		{ game.key("tool_console"), "The console" },
		{ game.key("tool_inspector"), "Inspect what you aim at" },
	}
	if not app.game().tools then
		hints = { hints[1], { game.key("tool_save"), "Quick save" }, { game.key("tool_load"), "Quick load" } }
	end
	local height = #hints * LINE + 12
	ui.rect { w = WIDTH, h = height, radius = 4, color = theme.panel, alpha = 0.7 * alpha }
	for index, hint in hints do
		local y = 6 + (index - 0.5) * LINE
		ui.text(hint[1], { x = 14, y = y, anchor = "left", font = "bold", color = theme.accent, alpha = alpha })
		ui.text(ui.translate(hint[2]), { x = 70, y = y, anchor = "left", color = theme.text, alpha = alpha })
	end
	return WIDTH, height
end
