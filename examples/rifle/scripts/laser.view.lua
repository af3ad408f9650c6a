--!strict

local Laser = behaviour("Laser", {
	tag = prop.string("tag_laser", "Where it starts", { names = "tag" }),
	color = prop.color("#ff0000", "Of the beam and its spot"),
	reach = prop.number(4096, "How far it goes"),
}, { doc = "Draws a laser to whatever the weapon's holder aims at." })

local BEAM_OPACITY = 0.5

function Laser:late_frame()
	local gun, holder, color = self.actor, self.actor.parent, self.props.color
	local lens = gun:tag(self.props.tag)
	local magazine = gun:state("Magazine")
	if not (holder and lens) or magazine and magazine.full_at then
		return
	end
	local hit = world.trace { from = gun.eye, to = gun.eye + gun.forward * self.props.reach, ignore = holder }
	local faint = { r = color.r, g = color.g, b = color.b, a = BEAM_OPACITY }
	draw.beam { from = lens, to = hit.position, width = 0.3, color = faint }
	if hit.fraction < 1 and not hit.sky then
		local spot = hit.position + hit.normal
		draw.sprite { position = spot, size = 4, color = color }
		draw.light { position = spot, radius = 12, color = color }
	end
end
