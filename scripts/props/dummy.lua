--!strict

local Dummy = behaviour("Dummy", {
	down_for = prop.duration(2, "The time that it lies before it gets up, healed"),
}, { doc = "A target that falls when it is killed, and gets up again." })

function Dummy:die()
	self.actor.collides = false
	self.actor:animate("BOTH_DEATH1")
	self:after(self.props.down_for, "get_up")
end

function Dummy:get_up()
	self.actor.collides = true
	self.actor:animate(nil)
	self.actor:send("revive")
	world.effect("base:effects/teleport_in", { position = self.actor.position })
end
