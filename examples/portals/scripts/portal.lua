--!strict

local through = require("./through")

local Portal = behaviour("Portal", {
	width = prop.number(72, "Of the oval", { min = 1 }),
	height = prop.number(112, "Of the oval", { min = 1 }),
	exit_speed = prop.number(160, "The least that anything comes out at", { min = 0 }),
}, { doc = "Sends whatever moves or is shot into it out of the portal that it is linked to." })
Portal:subscribe("shot", -100)

-- What comes nearer than this goes through, and it comes out three times as far off.
local TOUCH = 1

function Portal:link(exit: Actor)
	self.state.exit = exit
end

function Portal:covers(point: vector): boolean
	local _, right, up = axes(self.actor.angles)
	local offset = 2 * (point - self.actor.position)
	return (vector.dot(offset, right) / self.props.width) ^ 2 + (vector.dot(offset, up) / self.props.height) ^ 2 < 1
end

-- How far an actor's box reaches from its middle along a direction.
local function reach(actor: Actor, direction: vector): number
	return vector.dot((actor.maxs - actor.mins) / 2, vector.abs(direction))
end

function Portal:tick(dt: number)
	local portal, exit = self.actor, through.exit(self.actor)
	if not exit then
		return
	end
	for _, actor in world.find { from = portal.position, radius = self.props.height } do
		if not actor.parent and (actor.movement or actor.velocity ~= vector.zero) and self:covers(actor.center) then
			local distance = vector.dot(actor.center - portal.position, portal.forward)
			-- It must go before the wall stops it, or sets it off.
			local soon = distance + math.min(vector.dot(actor.velocity, portal.forward), 0) * dt
			if distance > 0 and soon - reach(actor, portal.forward) < TOUCH then
				self:pass(actor, exit)
			end
		end
	end
end

function Portal:pass(actor: Actor, exit: Actor)
	local portal, out = self.actor, exit.forward
	local half = (actor.maxs - actor.mins) / 2
	-- The exit may be low on its wall, so the actor is moved from its middle only as far as there is room.
	local middle = exit.position + out * (reach(actor, out) + 3 * TOUCH)
	local floor = world.trace { from = middle, to = middle - vec(0, 0, half.z + 1), mask = "solid" }
	middle = floor.position + vec(0, 0, half.z + 1)
	local aside = through.point(portal, exit, actor.center) - middle
	aside -= out * vector.dot(aside, out)
	local room = world.trace { from = middle, to = middle + aside, mins = -half, maxs = half, mask = "solid" }
	if room.start_solid then
		return
	end
	local velocity = through.direction(portal, exit, actor.velocity)
	actor.position += room.position - actor.center
	actor.angles = through.angles(portal, exit, actor.angles) * vec(1, 1, 0)
	actor.velocity = velocity + out * math.max(self.props.exit_speed - vector.dot(velocity, out), 0)
end

-- A shot that hits at once is fired from the exit instead.
function Portal:shot(shot: Shot)
	local portal, exit = self.actor, through.exit(self.actor)
	local approach = -vector.dot(shot.direction, portal.forward)
	local distance = vector.dot(shot.origin - portal.position, portal.forward)
	if not exit or approach <= 0 or distance <= 0 or not shot.gun:has("Hitscan") then
		return
	end
	local point = shot.origin + shot.direction * distance / approach
	if self:covers(point) and world.trace({ from = shot.origin, to = point, ignore = shot.shooter }).fraction == 1 then
		shot.eye = through.point(portal, exit, point)
		shot.origin = shot.eye
		shot.direction = through.direction(portal, exit, shot.direction)
	end
end
