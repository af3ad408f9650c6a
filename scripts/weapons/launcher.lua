--!strict

local flight = require("../projectiles/flight")
local scatter = require("../projectiles/scatter")

local Launcher = behaviour("Launcher", {
	projectile = prop.actor(nil, "What it launches", { names = "spawnable", with = flight }),
	lift = prop.number(0, "Added to the upward part of the aim, for a lob"),
	count = prop.integer(1, "Projectiles in one shot", { min = 1, max = 256, key = "projectiles" }),
	scatter = prop.number(0, "Degrees that each may stray", { min = 0, max = 180 }),
	action = prop.action("fire", "The fire mode that it answers to"),
}, { doc = "Makes a weapon's shots spawn an actor, which is then told `launched`.", predicted = true })

function Launcher:fire(shot: Shot)
	local props, id: string? = self.props, self.props.projectile
	if shot.action ~= props.action or not id then
		return
	end
	for _ = 1, props.count do
		local angles = scatter(shot.direction + vec(0, 0, props.lift), props.scatter)
		world.spawn(id, { position = shot.origin, angles = angles, owner = shot.shooter }):send("launched", shot)
	end
end
