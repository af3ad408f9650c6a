local Springs = behaviour("Springs", {
	factor = prop.number(2, "On the speed of a jump", { min = 0 }),
	duration = prop.duration(8, "How long it lasts"),
}, { doc = "Makes a pickup give higher jumps for a while." })

-- The Pickup behaviour calls this hook when a player touches it. Returning true says that it was taken.
-- Naming the type of `self` lets an editor complete `self.props`; `function Springs:give(taker)` works too.
function Springs.give(self: SpringsSelf, taker: Actor): boolean
	taker:modify("jump", "{id}", self.props.factor)
	self:after(self.props.duration, "wear_off", taker)
	return true
end

function Springs.wear_off(_: SpringsSelf, taker: Actor)
	if taker.alive then
		taker:modify("jump", "{id}", nil)
	end
end
