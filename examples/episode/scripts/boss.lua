--!strict
local targets = require("@base/targets")

local Boss = behaviour("Boss", {
	guards = prop.string(nil, "The name of the hidden monsters that it calls"),
	share = prop.number(0.5, "Of its health, at which it calls them", { min = 0, max = 1 }),
}, { doc = "Shows a monster's health on the HUD, and has it call for help.", sent_to = "everyone" })

function Boss:pain(blow: TakenBlow)
	local actor = self.actor
	if
		not self.state.has_called
		and actor:state("Health").health < actor:props("Health").initial * self.props.share
	then
		self.state.has_called = true
		world.emit("message", { text = "The Warden calls its guards" })
		targets.use(self.props.guards, blow.attacker)
	end
end

-- Rockets would throw it about as they do a player.
Boss:subscribe("damage")

function Boss:damage(blow: DealtBlow)
	if blow.target == self.actor then
		blow.knockback = 0
	end
end
