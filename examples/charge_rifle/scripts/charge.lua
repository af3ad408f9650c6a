--!strict

local Charge = behaviour("Charge", {
	time = prop.duration(1, "To a full charge"),
	power = prop.number(3, "What a full charge multiplies the damage by", { min = 1 }),
}, { doc = "Charges while `fire` is held, and shoots when that is let go.", predicted = true })

function Charge:pressed(action: ActionName)
	if action == "fire" and self.actor:state("Weapon").raised then
		self.state.since = world.time()
	end
end

-- For a holder whose finger was on the trigger as the weapon came up.
function Charge:ready()
	if (self.actor.parent :: Actor):holding("fire") then
		self.state.since = world.time()
	end
end

function Charge:released(action: ActionName)
	local since = self.state.since
	if action == "fire" and since then
		self.state.since = nil
		local charge = math.min((world.time() - since) / math.max(self.props.time, 0.001), 1)
		self.actor:send("shoot", { power = math.lerp(1, self.props.power, charge) })
	end
end

function Charge:lower()
	self.state.since = nil
end

Charge.holster = Charge.lower

function Charge:bot_profile(profile: BotProfile)
	profile.damage, profile.hold = profile.damage * self.props.power, self.props.time
end
