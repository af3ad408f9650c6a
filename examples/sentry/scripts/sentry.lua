--!strict

local damage = require("@base/damage")

local Sentry = behaviour("Sentry", {
	gun = prop.actor(nil, "The weapon that it fires", { starting = true }),
	range = prop.number(900, "How far it sees", { min = 0 }),
	turn_rate = prop.number(180, "Degrees turned in a second", { min = 0 }),
	arming_time = prop.duration(1, "From being thrown to its first look round"),
	life = prop.duration(60, "It breaks down after this long"),
	throw_speed = prop.number(250, "How fast it leaves its owner's hands", { min = 0 }),
}, { doc = "Turns a weapon on the nearest enemy in sight. Each owner has one at a time." })

Sentry:subscribe("match_restarted")

local LOOK_INTERVAL = 0.2
-- It fires when it is within three degrees of its target.
local ON_TARGET = math.cos(math.rad(3))

function Sentry:spawn()
	self.state.gun = world.spawn(self.props.gun, { parent = self.actor })
	self:set_ticking(false)
	self:after(self.props.arming_time, "look")
	self:after(self.props.life, "break_down")
end

function Sentry:launched(shot: Shot)
	local turret = self.actor
	turret.velocity = turret.forward * self.props.throw_speed
	turret.angles = vec(0, turret.angles.y, 0)
	for _, other in world.find { with = "Sentry", except = turret } do
		if other.owner == shot.shooter then
			other:send("break_down")
		end
	end
end

function Sentry:break_down()
	world.effect(self.actor:props("Health").death_effect, { position = self.actor.position })
	self.actor:remove()
end

Sentry.match_restarted = Sentry.break_down

function Sentry:look()
	local turret = self.actor
	self.state.target = nil
	for _, other in turret:in_sight { with = "Health", range = self.props.range } do
		if damage.is_living(other) and damage.is_enemy(turret, other) then
			self.state.target = other
			break
		end
	end
	self:set_ticking(self.state.target ~= nil)
	self:after(LOOK_INTERVAL, "look")
end

function Sentry:tick(dt: number)
	local turret, target = self.actor, self.state.target
	if target.alive then
		local way = unit(target.center - turret.eye)
		turret.angles = angles_of(turn_toward(turret.forward, way, self.props.turn_rate * dt))
		if vector.dot(turret.forward, way) > ON_TARGET then
			self.state.gun:send("shoot")
		end
	end
end
