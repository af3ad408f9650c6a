--!strict

local through = require("./through")

local PortalPicture = behaviour("PortalPicture", {
	color = prop.color("#ffffff", "Of its rim"),
}, { doc = "Draws a Portal, with what is beyond its exit." })

-- The engine draws no more cameras than this in a frame.
local CAMERAS = 4

local function is_in_view(portal: Actor, eye: vector): boolean
	local _, forward = view.ray(0.5, 0.5)
	local offset = portal.position - eye
	return vector.dot(offset, portal.forward) < 0 and vector.dot(offset, forward) > -64
end

function PortalPicture:late_frame()
	local portal, exit = self.actor, through.exit(self.actor)
	local eye, angles = view.camera()
	local number = table.find(world.find { with = "Portal" }, portal) or 0
	local picture = "*white"
	if exit and number <= CAMERAS and is_in_view(portal, eye) then
		picture = draw.camera(`portal_{number}`, {
			position = through.point(portal, exit, eye),
			angles = through.angles(portal, exit, angles),
			clip_position = exit.position + exit.forward,
			clip_normal = exit.forward,
		})
	end
	local size = world.definition(portal.id, "Portal")
	draw.mesh {
		mesh = "models/portal.obj",
		position = portal.position,
		angles = portal.angles,
		scale = size.height / 2,
		material = "effects/portal.wgsl",
		params = {
			picture = picture,
			is_open = picture ~= "*white",
			color = self.props.color,
			aspect = size.width / size.height,
		},
	}
end
