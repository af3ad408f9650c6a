--!strict
-- How the eye follows the body over the ground.

local ease = require("./ease")

local StepSmoothing = behaviour("StepSmoothing", {
	time = prop.duration(0.06, "In which the eye makes up most of a step"),
	largest = prop.number(24, "The farthest that it may lag. A higher step is a teleport", { min = 0 }),
}, { doc = "Has the camera glide up stairs and into a crouch.", implied = "player" })

function StepSmoothing:spawn()
	self.state.lag = 0
end

function StepSmoothing:camera(camera: Camera, dt: number)
	local actor, state, largest = self.actor, self.state, self.props.largest
	local height, grounded = actor.position.z, actor.on_ground
	local eye_height = actor.eye.z - height
	local rise = height - (state.height or height)
	if math.abs(rise) > largest and grounded then
		state.lag = 0
	else
		state.lag -= eye_height - (state.eye_height or eye_height) + (if grounded and state.grounded then rise else 0)
	end
	state.height, state.eye_height, state.grounded = height, eye_height, grounded
	state.lag = math.clamp(ease.decay(state.lag, self.props.time, dt), -largest, largest)
	camera.position += vec(0, 0, state.lag)
end

local LandingDip = behaviour("LandingDip", {
	strength = prop.number(0.35, "The share of the speed of a fall that the eye keeps on landing", { min = 0 }),
	time = prop.duration(0.06, "In which most of that is made up"),
}, { doc = "Dips the camera as the player lands.", implied = "player" })

function LandingDip:spawn()
	self.state.dip, self.state.sinking, self.state.falling = 0, 0, 0
end

function LandingDip:camera(camera: Camera, dt: number)
	local state, time, grounded = self.state, self.props.time, self.actor.on_ground
	if grounded and state.falling < 0 then
		state.sinking = state.falling * self.props.strength
	end
	state.falling = if grounded then 0 else self.actor.velocity.z
	state.dip, state.sinking = ease.decay(state.dip + state.sinking * dt, time, dt), ease.decay(state.sinking, time, dt)
	camera.shake_offset += vec(0, 0, state.dip)
end

local Bob = behaviour("Bob", {
	stride = prop.number(210, "The distance of two steps", { min = 1 }),
	speed = prop.number(320, "At which it is strongest", { min = 1 }),
	time = prop.duration(0.125, "In which it mostly starts and stops"),
	height = prop.number(0.5, "How far the camera rises and falls"),
	roll = prop.number(0.15, "Degrees that the camera rocks"),
	weapon_offset = prop.vector(vec(0, 0.25, 0.2), "How far a held weapon swings: forward, left and up"),
	weapon_angles = prop.vector(vec(0, 0.7, 0.8), "How far it turns with that: pitch, yaw and roll"),
}, { doc = "Moves the camera and the held weapon with the player's steps.", implied = "player" })

function Bob:spawn()
	self.state.phase, self.state.strength, self.state.swing, self.state.bounce = 0, 0, 0, 0
end

function Bob:camera(camera: Camera, dt: number)
	local state, props = self.state, self.props
	local speed = if self.actor.on_ground and not self.actor.vehicle
		then vector.magnitude(self.actor.velocity * vec(1, 1, 0))
		else 0
	speed = math.min(speed, props.speed)
	state.phase = (state.phase + 2 * math.pi * speed * dt / props.stride) % (2 * math.pi)
	state.strength = ease.toward(state.strength, speed / props.speed, props.time, dt)
	state.swing, state.bounce = math.sin(state.phase) * state.strength, math.cos(2 * state.phase) * state.strength
	camera.shake_offset += vec(0, 0, props.height * state.bounce)
	camera.shake += vec(0, 0, props.roll * state.swing)
end

function Bob:view_model(model: ViewModel)
	local state = self.state
	model.position += self.props.weapon_offset * vec(state.swing, state.swing, state.bounce)
	model.angles += self.props.weapon_angles * state.swing
end
