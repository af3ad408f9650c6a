--!strict

local Report = behaviour("Report", {
	sound = prop.sound(nil, "Of a shot"),
	variation = prop.number(0.05, "How far its pitch may be off, as a share", { min = 0, max = 0.5 }),
	range = prop.number(2000, "How far it carries", { min = 1 }),
}, { doc = "Gives each shot a pitch of its own.", predicted = true })

function Report:fire(shot: Shot)
	local pitch = 1 + self.props.variation * (2 * math.random() - 1)
	world.sound(self.props.sound, { actor = shot.shooter, pitch = pitch, range = self.props.range })
end
