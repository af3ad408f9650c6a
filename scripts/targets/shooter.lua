--!strict

local map_keys = require("../map_keys")
local flight = require("../projectiles/flight")
local scatter = require("../projectiles/scatter")
local targets = require("../targets")

local Shooter = behaviour("Shooter", {
	projectile = prop.actor(nil, "What it launches", { names = "spawnable", with = flight }),
	target = prop.string(nil, "The name of what it aims at. Without one, it aims along its angle"),
	angle = prop.number(nil, "A yaw, or -1 for up and -2 for down. Without one, the way that it faces"),
	scatter = prop.number(1, "Degrees that a shot may stray", { min = 0, max = 180, key = "random" }),
	sound = prop.sound(nil, "Of a shot"),
}, { doc = "Launches a projectile on `use`." })

function Shooter:use()
	local actor, props = self.actor, self.props
	local mark = targets.pick(props.target)
	local aim = if mark then mark.center - actor.position else map_keys.direction(actor, props.angle)
	if props.projectile then
		world.spawn(props.projectile, { position = actor.position, angles = scatter(aim, props.scatter) })
		world.sound(props.sound, { position = actor.position })
	end
end
