--!strict

local ease = require("@base/view/ease")

local Punch = behaviour("Punch", {
	degrees = prop.number(1, "How far a shot lifts the view"),
	push = prop.number(1, "How far it drives the weapon back"),
	time = prop.duration(0.07, "In which most of that is over"),
}, { doc = "Jolts the view and the weapon at each shot, and leaves the aim alone." })
Punch:subscribe("shot")

function Punch:spawn()
	self.state.jolt, self.state.twist = 0, 0
end

function Punch:shot(shot: Shot)
	if shot.gun == self.actor then
		self.state.jolt += 1
		self.state.twist = math.random() - 0.5
	end
end

function Punch:frame(dt: number)
	self.state.jolt = ease.decay(self.state.jolt, self.props.time, dt)
end

function Punch:camera(camera: Camera)
	camera.shake += vec(-1, 0, self.state.twist) * self.props.degrees * self.state.jolt
end

function Punch:view_model(model: ViewModel)
	model.position -= vec(self.props.push * self.state.jolt, 0, 0)
end
