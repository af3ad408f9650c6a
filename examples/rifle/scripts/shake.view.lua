--!strict

local ease = require("@base/view/ease")

local BlastShake = behaviour("BlastShake", {
	degrees = prop.number(0.03, "For each point of damage of a blast that is right here"),
	reach = prop.number(5, "How many of its radii away a blast is felt", { min = 0 }),
	time = prop.duration(0.2, "In which most of it is over"),
	rate = prop.number(25, "How quickly it trembles"),
}, { doc = "Shakes the camera of whoever carries it when something explodes nearby." })
BlastShake:subscribe("blast")

function BlastShake:spawn()
	self.state.strength, self.state.phase = 0, 0
end

function BlastShake:blast(blast: BlastEvent)
	local reach = math.max(blast.radius * self.props.reach, 1)
	local nearness = 1 - vector.magnitude(blast.position - self.actor.eye) / reach
	self.state.strength = math.max(self.state.strength, blast.amount * self.props.degrees * nearness)
end

function BlastShake:frame(dt: number)
	self.state.strength = ease.decay(self.state.strength, self.props.time, dt)
	self.state.phase += self.props.rate * dt
end

function BlastShake:camera(camera: Camera)
	local phase = self.state.phase
	local tremor = vec(math.noise(phase, 0.5), math.noise(phase, 10.5), math.noise(phase, 20.5))
	camera.shake += 2 * tremor * self.state.strength
end
