--!strict

local OldScreen = behaviour("OldScreen", {
	bulge = prop.number(0.4, "How much the picture curves"),
	lines = prop.number(180, "Across the picture"),
	tint = prop.color("#c0ffd0", "Multiplies every colour"),
}, { doc = "Shows the game as an old monitor would.", implied = "player" })

function OldScreen:frame()
	local props = self.props
	draw.post_effect("effects/old_screen.wgsl", { bulge = props.bulge, lines = props.lines, tint = props.tint })
end
