--!strict
local Cord = behaviour("Cord", {
	width = prop.number(1.5, "In units", { min = 0 }),
	color = prop.color("#8a7048", "Its colour"),
}, { doc = "Draws a Joint that is a rope or a spring." })

function Cord:frame()
	local joint, props = self.actor:state("base.Joint"), self.actor:props("base.Joint")
	local one: Actor?, other: Actor? = joint and joint.one, joint and (joint.other or self.actor)
	if one and one.alive and other and other.alive and (props.kind == "rope" or props.kind == "spring") then
		draw.beam { from = one.position, to = other.position, width = self.props.width, color = self.props.color }
	end
end
