-- The boss's health, and the words at the end.
local theme = require("@base/screens/kit/theme")

local WIDTH, HEIGHT = 460, 40

local BossBar = widget("boss", { slot = "top" })

function BossBar:draw(): (number?, number?)
	local boss = world.first { with = "Boss" }
	local health = boss and boss.visible and boss:state("Health")
	if not (boss and health) or health.dead then
		return nil, nil
	end
	local share = math.clamp(health.health / boss:props("Health").initial, 0, 1)
	ui.text(
		ui.translate(boss:props("Monster").title),
		{ x = WIDTH / 2, anchor = "top", size = 20, font = "bold", shadow = true }
	)
	ui.rect { y = 28, w = WIDTH, h = 10, color = theme.panel, alpha = 0.7 }
	ui.rect { y = 28, w = WIDTH * share, h = 10, color = theme.danger }
	return WIDTH, HEIGHT
end

local Ending = screen("ending", { visible = true, z = 11 })

function Ending:draw()
	local rules = world.first { with = "BestTime" }
	local best = rules and rules:state("BestTime").best
	if best then
		local width, height = ui.size()
		local style: TextOptions =
			{ x = width / 2, y = height * 0.6, anchor = "top", size = 34, font = "bold", shadow = true }
		ui.text(ui.translate("The forge burns again"), style)
		style.y, style.size = height * 0.6 + 48, 20
		ui.text(ui.translate("Best time: {time}", { time = theme.clock(best) }), style)
	end
end
