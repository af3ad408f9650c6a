--!strict

local targets = require("../targets")

behaviour("PathCorner", {
	target = prop.string(nil, "The name of the next corner. Anything else of that name is set off as a train arrives"),
	wait = prop.duration(0, "How long a train stays here. With a map's -1, it stays until it is used"),
	speed = prop.number(0, "Of the stretch that starts here, if not the train's own", { min = 0 }),
}, { doc = "A point on a train's route." })

local Train = behaviour("Train", {
	target = prop.string(nil, "The name of the corner that it starts at", { starting = true }),
	starts_still = prop.boolean(false, "It waits there for a `use`", { starting = true }),
	by_corner = prop.boolean(false, "The lowest corner of its box follows the route, rather than its origin"),
}, { doc = "Has a Mover travel from corner to corner." })

function Train:place_at(corner: Actor): vector
	return corner.position + (if self.props.by_corner then self.actor.position - self.actor.mins else vector.zero)
end

function Train:spawn()
	local first = targets.corner(self.props.target)
	if first then
		self.actor.position, self.state.corner = self:place_at(first), first
		if self.props.starts_still then
			self.state.waiting = true
		else
			self:after(0, "arrived")
		end
	end
end

function Train:arrived()
	local corner = self.state.corner
	if not corner.alive then
		return
	end
	local stop = corner:props("PathCorner")
	self.state.waiting = true
	targets.use(stop.target)
	if stop.wait > 0 then
		self:after(stop.wait, "use")
	elseif stop.wait == 0 then
		self:use()
	end
end

function Train:use()
	local state, corner: Actor = self.state, self.state.corner
	local stop: any = state.waiting and corner.alive and corner:props("PathCorner")
	local following = stop and targets.corner(stop.target)
	if following then
		self:cancel("use")
		state.corner, state.waiting = following, nil
		self.actor:send("travel_to", self:place_at(following), if stop.speed > 0 then stop.speed else nil)
	end
end
