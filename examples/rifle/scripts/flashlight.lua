--!strict

local Flashlight = behaviour("Flashlight", {
	action = prop.action("flashlight", "Switches it"),
}, {
	doc = "Remembers whether a weapon's lamp is on, so that every player's FlashlightBeam shows it.",
	predicted = true,
})

function Flashlight:pressed(action: ActionName)
	if action == self.props.action then
		self.state.on = not self.state.on
	end
end
