--!strict

local Explosive = behaviour("Explosive", {
	fuse = prop.duration(0.1, "From dying to going off, so that a row of them goes up one by one"),
	explosion = prop.actor(nil, "The effect", { names = "effect" }),
}, { doc = "Tells its actor `explode` after it dies, to the credit of its killer. Its Health must keep the body." })

function Explosive:die(blow: TakenBlow)
	self:after(self.props.fuse, "detonate", { attacker = blow.attacker })
end

function Explosive:detonate(cause: { attacker: Actor? })
	local actor = self.actor
	world.effect(self.props.explosion, { position = actor.center })
	actor.collides = false
	actor:send("explode", cause)
	actor:remove()
end
