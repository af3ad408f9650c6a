--!strict

local map_keys = require("../map_keys")
local targets = require("../targets")

local Push = behaviour("Push", {
	target = prop.string(nil, "The name of where the arc peaks"),
	speed = prop.number(1000, "With no target, the speed along its angle"),
	angle = prop.number(nil, "A yaw, or -1 for up and -2 for down. Without one, the way that it faces"),
	sound = prop.sound(nil, "Played on whoever it throws"),
}, { doc = "Throws whoever is in this trigger, or uses this target.", predicted = true })

Push:subscribe("survey")

local USUAL_GRAVITY = 800

local function gravity_on(walker: Actor?): number
	local movement = walker and walker:props("MovementComponent")
	if walker and movement then
		return movement.gravity * walker:modifier("gravity")
	end
	local map = world.first { with = "Worldspawn" }
	return if map then map:props("Worldspawn").gravity else USUAL_GRAVITY
end

-- Nil if it has a target that no arc can peak at.
function Push:launch_velocity(walker: Actor?): vector?
	local actor, props = self.actor, self.props
	local peak = targets.named(props.target)[1]
	if not props.target then
		return map_keys.direction(actor, props.angle) * map_keys.or_usual(actor, "Push", "speed")
	end
	local gravity = gravity_on(walker)
	if not peak or peak.position.z <= actor.center.z or gravity <= 0 then
		return nil
	end
	local way = peak.position - actor.center
	local time = math.sqrt(2 * way.z / gravity)
	return vec(way.x / time, way.y / time, gravity * time)
end

-- Returns whether it did.
function Push:throw(walker: Actor): boolean
	local velocity = if walker.movement == "walk" then self:launch_velocity(walker) else nil
	if velocity then
		walker.velocity = velocity
	end
	return velocity ~= nil
end

function Push:use(user: Actor?)
	if user and self:throw(user) then
		world.sound(self.props.sound, { actor = user })
	end
end

function Push:enter(other: Actor)
	self:use(other)
end

function Push:inside(other: Actor)
	self:throw(other)
end

function Push:survey(survey: Survey, area: Actor?)
	local velocity = self:launch_velocity()
	if velocity then
		table.insert(survey.features, { actor = area or self.actor, kind = "launch", velocity = velocity } :: Feature)
	end
end
