--!strict
-- What else may happen when a trigger, a relay or a counter goes off.
local targets = require("../targets")

local Announcement = behaviour("Announcement", {
	message = prop.string(nil, "Shown to every player", { names = "translation" }),
	sound = prop.sound(nil, "Heard everywhere", { key = "noise" }),
}, { doc = "Shows a message when its actor is `triggered`." })

function Announcement:triggered()
	world.sound(self.props.sound)
	if self.props.message then
		world.emit("message", { text = self.props.message })
	end
end

local Removal = behaviour("Removal", {
	killtarget = prop.string(nil, "The name of what it removes"),
}, { doc = "Removes other actors when its own is `triggered`." })

function Removal:triggered()
	for _, target in targets.named(self.props.killtarget) do
		target:remove()
	end
end

local Secret = behaviour(
	"Secret",
	{},
	{ doc = "Counts as a secret, which is found when its actor is first `triggered`." }
)

function Secret:triggered(user: Actor?)
	if user and not self.state.found then
		user:tally("secrets", 1)
	end
	self.state.found = true
end
