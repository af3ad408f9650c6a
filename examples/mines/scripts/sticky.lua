--!strict

local Sticky = behaviour("Sticky", {}, { doc = "Makes a Projectile stay on whatever it hits, rather than go off." })

function Sticky:may_detonate(): boolean
	return false
end

function Sticky:spawn()
	self:set_ticking(false)
end

function Sticky:hit(hit: Hit)
	self.actor:drop("MotionComponent")
	self.actor:drop("ParticleEffectRenderComponent")
	self.actor.velocity = vector.zero
	if hit.actor then
		self.state.host, self.state.offset = hit.actor, hit.position - hit.actor.position
		self:set_ticking(true)
	end
end

-- It rides on a player, a crate or a door, and goes off when that is gone.
function Sticky:tick()
	local host: Actor = self.state.host
	if host.alive and host.collides and host.movement ~= "dead" then
		self.actor.position = host.position + self.state.offset
	else
		self.actor:send("detonate")
	end
end
