--!strict

local Sticky = behaviour("Sticky", {}, { doc = "Makes a Projectile stay on whatever it hits, rather than go off." })

-- A walker's box stays upright wherever it looks.
local function frame(host: Actor): (vector, vector, vector)
	return axes(if host.movement then vector.zero else host.angles)
end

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
		local offset, forward, right, up = hit.position - hit.actor.position, frame(hit.actor)
		self.state.host = hit.actor
		self.state.offset = vec(vector.dot(offset, forward), -vector.dot(offset, right), vector.dot(offset, up))
		self:set_ticking(true)
	end
end

-- It rides on a player, a crate or a door, and goes off when that is gone.
function Sticky:tick()
	local host: Actor = self.state.host
	if host.alive and host.collides and host.movement ~= "dead" then
		local offset, forward, right, up = self.state.offset, frame(host)
		self.actor.position = host.position + forward * offset.x - right * offset.y + up * offset.z
	else
		self.actor:send("detonate")
	end
end
