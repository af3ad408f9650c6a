-- The crosshair, which the held weapon picks, and the marks around it for hits given and taken.
local game = require("../kit/game")
local theme = require("../kit/theme")

local HIT_TIME, WOUND_TIME = 0.25, 1
local SHADE = "#00000090"

-- A stroke outward from the middle, on a dark one so that it shows against anything.
local function spoke(degrees: number, from: number, to: number, color: string, alpha: number?)
	local x, y = math.sin(math.rad(degrees)), -math.cos(math.rad(degrees))
	for _, pass in { { 4, SHADE, 1 }, { 2, color, 0 } } :: { { any } } do
		local inner, outer = from - pass[3], to + pass[3]
		ui.line {
			x = x * inner,
			y = y * inner,
			to_x = x * outer,
			to_y = y * outer,
			width = pass[1],
			color = pass[2],
			alpha = alpha,
		}
	end
end

local function dot()
	ui.circle { radius = 2.5, color = SHADE }
	ui.circle { radius = 1.5, color = theme.text }
end

local function cross()
	for degrees = 0, 270, 90 do
		spoke(degrees, 5, 11, theme.text)
	end
end

local function circle()
	ui.circle { radius = 11, outline = 3.5, color = SHADE }
	ui.circle { radius = 12, outline = 1.5, color = theme.text }
	dot()
end

local STYLES: { [string]: () -> () } = { cross = cross, dot = dot, circle = circle, none = function() end }

-- It has no size, so (0, 0) is the middle of the screen.
local Crosshair = widget("crosshair", { slot = "crosshair" })

function Crosshair:draw()
	local weapon = game.held_weapon()
	local style = weapon and weapon:props("Weapon").crosshair or "cross"
	if not (game.fighter() and ui.crosshair()) then
		return
	elseif STYLES[style] then
		STYLES[style]()
	elseif not ui.image(style, { w = 40, h = 40, anchor = "center" }) then
		cross()
	end
end

local Hits = widget("hit_marks", { slot = "crosshair" })

function Hits:struck(blow: StruckEvent)
	if blow.attacker == world.player() and app.time() ~= self.state.hit then
		self.state.hit = app.time()
		app.sound("sound/feedback/hit.wav")
	end
end

function Hits:damaged(blow: TakenBlow)
	local me, direction: vector? = world.player(), blow.direction
	if blow.target == me and blow.attacker ~= me and direction then
		self.state.wounded, self.state.from = app.time(), angles_of(-direction).y
	end
end

function Hits:draw()
	local me, state = game.fighter(), self.state
	local hit, wound =
		theme.fading(state.hit or -1, HIT_TIME, HIT_TIME), theme.fading(state.wounded or -1, WOUND_TIME, 0.5)
	if me and hit > 0 then
		for degrees = 45, 315, 90 do
			spoke(degrees, 10, 17, theme.accent, hit)
		end
	end
	if me and wound > 0 then
		local from: number = state.from
		for degrees = -15, 15, 5 do
			spoke(me.angles.y - from + degrees, 90, 112 - math.abs(degrees), theme.danger, wound)
		end
	end
end
