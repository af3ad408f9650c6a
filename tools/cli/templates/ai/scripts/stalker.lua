local damage = require("@base/damage")

local Stalker = behaviour("Stalker", {
	sight = prop.number(1000, "How far away it notices a player", { min = 0 }),
	reach = prop.number(56, "How close it gets before it bites", { min = 0 }),
	damage = prop.number(10, "Of one bite", { min = 0 }),
	bite_interval = prop.duration(1, "Between two bites"),
	mercy = prop.number(50, "It leaves alone whoever has no more health than this. With 0 it kills", { min = 0 }),
}, { doc = "Makes a Controller chase the nearest player that it can see, and bite them." })

-- Looking about costs traces, so it happens on a timer; steering is cheap, and happens every tick.
-- Naming the type of `self` lets an editor complete `self.props`; `function Stalker:spawn()` works too.
function Stalker.spawn(self: StalkerSelf)
	self:every(1, "look")
end

function Stalker.look(self: StalkerSelf)
	local actor, nearest = self.actor, self.props.sight
	self.state.prey = nil
	for _, player in world.players() do
		local distance = vector.magnitude(player.position - actor.position)
		local is_in_view = world.trace({ from = actor.eye, to = player.eye, mask = "solid" }).fraction == 1
		if distance < nearest and is_in_view and damage.is_living(player) then
			self.state.prey, nearest = player, distance
		end
	end
end

function Stalker.tick(self: StalkerSelf)
	local actor, prey = self.actor, self.state.prey
	if not damage.is_living(prey) or prey:state("Health").health <= self.props.mercy then
		actor:steer { forward = 0 }
		return
	end
	local way = prey.position - actor.position
	local is_close = vector.magnitude(way) < self.props.reach
	actor:steer { yaw = angles_of(way).y, forward = if is_close then 0 else 1 }
	if is_close and world.time() >= (self.state.next_bite or 0) then
		self.state.next_bite = world.time() + self.props.bite_interval
		damage.deal(prey, { amount = self.props.damage, kind = "bite", attacker = actor, direction = way })
	end
end
