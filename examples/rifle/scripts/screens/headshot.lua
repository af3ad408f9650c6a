-- A ring around the crosshair for a hit that `Headshots` counts.
local game = require("@base/screens/kit/game")

local SHOWN_FOR = 0.35

local Marker = widget("headshot", { slot = "crosshair" })

function Marker:struck(hit: StruckEvent)
	local weapon = game.held_weapon()
	local headshots = weapon and weapon:props("Headshots")
	if headshots and hit.attacker == world.player() and hit.region == headshots.region then
		self.state.since = app.time()
		app.sound(headshots.sound)
	end
end

function Marker:draw()
	local since: number = self.state.since or -SHOWN_FOR
	local done = (app.time() - since) / SHOWN_FOR
	if done < 1 then
		ui.circle { radius = 20 + 12 * done, outline = 3, color = "#ff3020", alpha = 1 - done }
	end
end
