--!strict
-- Puts a walker somewhere else at once.

local checks = require("./checks")
local damage = require("./damage")

local SLIDE = 0.16

local teleport = {}

-- Kills whoever is standing where the actor now is.
function teleport.make_room(actor: Actor)
	checks.actor("the actor", actor)
	local mins, maxs = actor.mins, actor.maxs
	for _, other in world.find { with = "Health", from = actor.center, radius = 64, except = actor } do
		local overlap = vector.min(maxs, other.maxs) - vector.max(mins, other.mins)
		if other.movement and other.collides and math.min(overlap.x, overlap.y, overlap.z) > 0 then
			damage.kill(other, "telefrag", actor)
		end
	end
end

-- It comes out facing along `angles`, and moving that way at `speed`.
function teleport.send(actor: Actor, position: vector, angles: vector, speed: number)
	checks.actor("the actor", actor)
	checks.vector("the position", position)
	checks.vector("the angles", angles)
	checks.number("the speed", speed)
	world.effect("effects/teleport_out", { position = actor.position })
	actor.position, actor.angles = position, vec(angles.x, angles.y, 0)
	actor.velocity = actor.forward * speed
	actor:lose_friction(SLIDE)
	teleport.make_room(actor)
	world.effect("effects/teleport_in", { position = position })
end

return teleport
