--!strict

local FlashlightBeam = behaviour("FlashlightBeam", {
	tag = prop.string("tag_light", "Where it starts", { names = "tag" }),
	color = prop.color("#fff0d8", "Of the light"),
	cone = prop.number(50, "Degrees across it", { min = 1, max = 179 }),
	reach = prop.number(1400, "How far it goes", { min = 0 }),
}, { doc = "Lights what a weapon points at, with shadows, while its Flashlight is on." })

-- Keeps the light out of a wall that the weapon pokes through.
local CLEARANCE = 6

function FlashlightBeam:late_frame()
	local gun, props = self.actor, self.props
	local lamp, switch = gun:tag(props.tag), gun:state("Flashlight")
	if lamp and switch and switch.on then
		local way = world.trace { from = gun.eye, to = lamp + gun.forward * CLEARANCE, mask = "solid" }
		draw.light {
			position = way.position - gun.forward * CLEARANCE,
			direction = gun.forward,
			cone = props.cone,
			radius = props.reach,
			color = props.color,
			shadows = true,
		}
	end
end
