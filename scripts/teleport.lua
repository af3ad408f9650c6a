--!strict
-- Puts a walker somewhere else at once.

local checks = require("./checks")
local damage = require("./damage")

local SLIDE = 0.16
-- How far aside an actor may be put, and how far below that the floor may be.
local ASIDE, DROP = 48, vec(0, 0, 32)

local teleport = {}

local function overlapped(actor: Actor): { Actor }
	local mins, maxs, found = actor.mins, actor.maxs, {}
	for _, other in world.find { with = "Health", from = actor.center, radius = 64, except = actor } do
		local overlap = vector.min(maxs, other.maxs) - vector.max(mins, other.mins)
		if other.movement and other.collides and math.min(overlap.x, overlap.y, overlap.z) > 0 then
			table.insert(found, other)
		end
	end
	return found
end

-- If someone is standing where the actor now is, moves it to free floor beside them, where there is any.
function teleport.step_aside(actor: Actor)
	checks.actor("the actor", actor)
	local here, ignored = actor.position, overlapped(actor)
	if #ignored == 0 then
		return
	end
	for _, player in world.players() do
		table.insert(ignored, player)
	end
	table.insert(ignored, actor)
	local mins, maxs = actor.mins - here, actor.maxs - here
	for yaw = 45, 360, 45 do
		local there = here + axes(vec(0, actor.angles.y + yaw, 0)) * ASIDE
		local way = world.trace { from = here, to = there, mins = mins, maxs = maxs, mask = "player", ignore = ignored }
		local floor = world.trace { from = there, to = there + vec(0, 0, mins.z) - DROP, mask = "solid" }
		if way.fraction == 1 and floor.fraction < 1 and not world.contains(floor.position, "liquid") then
			actor.position = there
			if #overlapped(actor) == 0 then
				return
			end
		end
	end
	actor.position = here
end

-- Kills whoever is standing where the actor now is.
function teleport.make_room(actor: Actor)
	checks.actor("the actor", actor)
	for _, other in overlapped(actor) do
		damage.kill(other, "telefrag", actor)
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
