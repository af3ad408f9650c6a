--!strict

local damage = require("@base/damage")

local Thrown = behaviour("Thrown", {
	damage = prop.number(70, "At a speed of 1,000, to what it hits and to itself", { min = 0 }),
	harmless = prop.number(300, "Slower than this, a knock does nothing", { min = 0 }),
	lasts = prop.duration(2, "How long a throw is dangerous"),
}, { doc = "Makes a rigid body's next hard knock hurt, to the credit of whoever threw it." })

function Thrown:thrown(shot: Shot)
	self.state.thrower, self.state.weapon, self.state.power = shot.shooter, shot.weapon, shot.power
	self:cancel("settle")
	self:after(self.props.lasts, "settle")
end

function Thrown:settle()
	self.actor:drop("Thrown")
end

function Thrown:hit(hit: Hit)
	local state, speed = self.state, vector.magnitude(hit.velocity)
	if speed < self.props.harmless or hit.actor == state.thrower then
		return
	end
	local blow: Blow = {
		amount = self.props.damage * state.power * speed / 1000,
		kind = "impact",
		attacker = state.thrower :: Actor,
		weapon = state.weapon,
	}
	local body, target = self.actor, hit.actor
	self:settle()
	-- This is what sets a barrel off.
	damage.deal(body, blow)
	if target then
		damage.deal(target, blow)
	end
end
