--!strict

local damage = require("@base/damage")

local Homing = behaviour("Homing", {
	turn_rate = prop.number(90, "Degrees turned in a second", { min = 0 }),
	lock_delay = prop.duration(0.2, "Time in flight before it looks for a target, and between looks"),
	cone = prop.number(100, "The width of its view, in degrees", { min = 0, max = 360 }),
}, { doc = "Steers a projectile toward the nearest enemy that it can see." })

function Homing:spawn()
	self:after(self.props.lock_delay, "lock")
end

function Homing:lock()
	for _, other in self.actor:in_sight { with = "Health", fov = self.props.cone } do
		if damage.is_living(other) and damage.is_enemy(self.actor, other) then
			self.state.target = other
			return
		end
	end
	self:after(self.props.lock_delay, "lock")
end

function Homing:tick(dt: number)
	local target, missile = self.state.target, self.actor
	if target and target.alive then
		missile.velocity = turn_toward(missile.velocity, target.center - missile.position, self.props.turn_rate * dt)
	end
end
