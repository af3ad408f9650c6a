--!strict
-- The habits of Quake III's entity keys.

local checks = require("./checks")

local map_keys = {}

local UP, DOWN = -1, -2

-- The way that an `angle` points: a yaw, or -1 for up and -2 for down. Without one, the way that the actor faces.
function map_keys.direction(actor: Actor, angle: number?): vector
	checks.actor("the actor", actor)
	checks.number("the angle", angle or 0)
	local pitch, yaw = string.match(actor:key("angles") or "", "(%S+)%s+(%S+)")
	local angles = if yaw then vec(tonumber(pitch) or 0, tonumber(yaw) or 0, 0) else angle and vec(0, angle, 0)
	if not angles then
		return actor.forward
	elseif angles.x == 0 and (angles.y == UP or angles.y == DOWN) then
		return vec(0, 0, if angles.y == UP then 1 else -1)
	end
	return (axes(angles))
end

-- A property for which maps write 0 to mean "as usual".
function map_keys.or_usual(actor: Actor, component: ComponentName, property: string): number
	checks.actor("the actor", actor)
	checks.text("the component", component)
	checks.text("the property", property)
	local value = actor:props(component)[property]
	local usual = value == 0 and world.definition(actor.id, component)
	return if usual then usual[property] else value
end

-- A `wait`, give or take its `random`.
function map_keys.vary(wait: number, random: number): number
	checks.number("the wait", wait)
	checks.number("the random part", random)
	return math.max(0, wait + (math.random() * 2 - 1) * random)
end

return map_keys
