--!strict

local damage = require("../damage")
local map_keys = require("../map_keys")
local sliders = require("./slider")
local targets = require("../targets")

local Button = behaviour("Button", {
	angle = prop.number(nil, "The way that it goes in: a yaw, or -1 for up and -2 for down"),
	lip = prop.number(4, "How much of it still shows when it is pressed"),
}, { doc = "Makes a Slider a button, which a touch presses unless it is there to be shot." })

function Button:spawn()
	local direction = map_keys.direction(self.actor, self.props.angle)
	self.actor:send("set_ends", vector.zero, sliders.stroke(self.actor, direction, self.props.lip))
end

Button.reloaded = Button.spawn

function Button:touched(other: Actor)
	local actor = self.actor
	if actor:state("Slider").phase == "rest" and not actor:has("Shootable") and damage.is_living(other) then
		targets.activate(actor, other)
	end
end

function Button:operate(walker: Actor)
	self:touched(walker)
end
