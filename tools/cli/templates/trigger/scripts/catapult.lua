local Catapult = behaviour("Catapult", {
	speed = prop.number(600, "Upward, in units a second", { min = 0 }),
	cooldown = prop.duration(0.5, "Between two throws"),
}, { doc = "Makes a trigger throw whoever steps into it." })

-- The engine calls this hook when someone comes into the trigger.
-- Naming the type of `self` lets an editor complete `self.props`; `function Catapult:enter(other)` works too.
function Catapult.enter(self: CatapultSelf, other: Actor)
	if self.state.resting then
		return
	end
	other.velocity = vec(other.velocity.x, other.velocity.y, self.props.speed)
	-- Whatever is in `self.state` survives reloads and saves, and so do timers.
	self.state.resting = true
	self:after(self.props.cooldown, "recover")
end

function Catapult.recover(self: CatapultSelf)
	self.state.resting = false
end
