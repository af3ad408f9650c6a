--!strict

local Casings = behaviour("Casings", {
	tag = prop.string("tag_eject", "They fly the way that it points", { names = "tag" }),
	mesh = prop.model("models/rifle/casing.glb", "Of one"),
	sound = prop.sound("sound/rifle/casing.wav", "As one bounces"),
	speed = prop.number(45, "In units a second"),
	ahead = prop.number(70, "Their speed the way that the weapon is aimed, besides"),
	life = prop.duration(4, "How long one lies about"),
}, { doc = "Throws a casing out at each shot." })
Casings:subscribe("shot")

local LIFT = vec(0, 0, 70)

function Casings:shot(shot: Shot)
	if shot.gun == self.actor then
		self.state.due = (self.state.due or 0) + 1
	end
end

-- Only by now is the weapon where this frame shows it.
function Casings:late_frame()
	local props, due = self.props, self.state.due
	if not due then
		return
	end
	self.state.due = nil
	local position, angles = self.actor:tag(props.tag)
	if position then
		draw.particles {
			mesh = props.mesh,
			count = due,
			position = position,
			direction = axes(angles),
			velocity = self.actor.velocity + self.actor.forward * props.ahead + LIFT,
			speed = props.speed,
			spread = 12,
			gravity = 500,
			spin = 1200,
			bounce = 0.35,
			bounce_sound = props.sound,
			life = props.life,
		}
	end
end
