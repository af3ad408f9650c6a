--!strict

local ease = require("./ease")

local DamageKick = behaviour("DamageKick", {
	degrees = prop.number(0.08, "For each point of damage"),
	most = prop.number(5, "The most degrees", { min = 0 }),
	rise = prop.duration(0.03, "In which the head mostly gets there"),
	recovery = prop.duration(0.15, "In which it mostly comes back"),
}, { doc = "Knocks the camera the way that a blow pushes.", implied = "player" })
DamageKick:subscribe("damaged")

function DamageKick:spawn()
	self.state.kick, self.state.shown = vector.zero, vector.zero
end

function DamageKick:damaged(blow: TakenBlow)
	if blow.target ~= self.actor then
		return
	end
	local forward, right = axes(vec(0, self.actor.angles.y, 0))
	local push = unit(blow.direction or -forward)
	local kick = self.state.kick
		+ vec(vector.dot(push, forward), 0, vector.dot(push, right)) * blow.amount * self.props.degrees
	self.state.kick = unit(kick) * math.min(vector.magnitude(kick), self.props.most)
end

function DamageKick:camera(camera: Camera, dt: number)
	local state = self.state
	state.shown = ease.toward(state.shown, state.kick, self.props.rise, dt)
	state.kick = ease.decay(state.kick, self.props.recovery, dt)
	camera.shake += state.shown
end
