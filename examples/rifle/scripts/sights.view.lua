--!strict

local ease = require("@base/view/ease")

local Sights = behaviour("Sights", {
	tag = prop.string("tag_sight", "The middle of the sight", { names = "tag" }),
	hip = prop.vector(vector.zero, "Moves the weapon from where the hands hold any other: forward, left and up"),
	distance = prop.number(8, "From the eye to the sight, when aiming"),
	time = prop.duration(0.15, "To bring it up"),
	fov = prop.number(80, "The field of view that the weapon is drawn with, whatever the zoom", { min = 1 }),
	aimed_fov = prop.number(40, "The same when aiming", { min = 1 }),
}, { doc = "Brings a weapon's sight to the eye while it zooms." })

function Sights:spawn()
	self.state.raised = 0
end

function Sights:frame(dt: number)
	local gun, holder = self.actor, self.actor.parent
	local magazine = gun:state("Magazine")
	local is_aiming = holder and gun.visible and holder:modifier("fov") < 1 and not (magazine and magazine.full_at)
	local step = dt / math.max(self.props.time, 0.001)
	self.state.raised = math.clamp(self.state.raised + (if is_aiming then step else -step), 0, 1)
end

function Sights:camera(camera: Camera)
	camera.crosshair = camera.crosshair and (camera.detached or self.state.raised < 0.5)
end

function Sights:view_model(model: ViewModel)
	local props, share = self.props, ease.in_out(self.state.raised)
	local aimed = vec(props.distance, 0, 0) - (self.actor:resting_tag(props.tag) or vector.zero)
	model.position = vector.lerp(model.position + props.hip, aimed, share)
	model.angles *= 1 - share
	model.fov = math.lerp(props.fov, props.aimed_fov, share)
end
