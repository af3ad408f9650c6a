--!strict

local damage = require("@base/damage")

local Hook = behaviour("Hook", {
	speed = prop.number(1800, "Units a second", { min = 0 }),
	flight_time = prop.duration(1, "It is lost if it has caught nothing by then"),
	damage = prop.number(10, "To whoever it strikes", { min = 0 }),
	catch_sound = prop.sound("sound/weapons/grenade/hgrenb1a.wav", "Played as it bites"),
}, { doc = "Flies until it catches in something solid, and then stays with that." })

function Hook:launched(shot: Shot)
	self.state.weapon, self.state.power = shot.weapon, shot.power
	self.actor.velocity = shot.direction * self.props.speed
	self:set_ticking(false)
	self:after(self.props.flight_time, "lose")
end

function Hook:lose()
	self.actor:remove()
end

function Hook:hit(hit: Hit)
	local hook, state, target = self.actor, self.state, hit.actor
	if target and damage.affects(target) then
		damage.deal(
			target,
			{ amount = self.props.damage * state.power, kind = "hook", attacker = hook, weapon = state.weapon }
		)
		return self:lose()
	elseif hit.sky or hit.no_impact then
		return self:lose()
	end
	self:cancel("lose")
	state.caught = true
	world.sound(self.props.catch_sound, { position = hit.position })
	if target then
		state.anchor, state.offset = target, hook.position - target.position
		self:set_ticking(true)
	end
end

-- Rides along with a door or a lift.
function Hook:tick()
	local anchor = self.state.anchor
	if anchor and anchor.alive then
		self.actor.position = anchor.position + self.state.offset
	else
		self:lose()
	end
end
