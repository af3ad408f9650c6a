--!strict

local Grapple = behaviour("Grapple", {
	hook = prop.actor(nil, "What it throws"),
	rope = prop.actor(nil, "The effect between the muzzle and the hook"),
	pull = prop.number(800, "How fast it reels its holder in", { min = 0 }),
}, { doc = "Throws a hook when `fire` goes down, and reels its holder in until that is let go.", predicted = true })

-- Nearer than this, the pull eases off, so that the holder hangs still.
local SLACK = 100
local ROPE_INTERVAL = 0.016

function Grapple:spawn()
	self:let_go()
end

function Grapple:pressed(action: ActionName)
	if action == "fire" and self.actor:state("Weapon").raised then
		self.actor:send("shoot")
	end
end

function Grapple:released(action: ActionName)
	if action == "fire" then
		self:let_go()
	end
end

function Grapple:fire(shot: Shot)
	self:let_go()
	self.state.hook = world.spawn(self.props.hook, { position = shot.origin, owner = shot.shooter })
	self.state.hook:send("launched", shot)
	self:set_ticking(true)
	self:every(ROPE_INTERVAL, "show_rope")
end

function Grapple:let_go()
	if self.state.hook then
		self.state.hook:remove()
	end
	self.state.hook = nil
	self:set_ticking(false)
	self:cancel("show_rope")
end

Grapple.lower = Grapple.let_go
Grapple.holster = Grapple.let_go
Grapple.removed = Grapple.let_go

function Grapple:show_rope()
	local hook = self.state.hook
	if hook.alive then
		world.effect(
			self.props.rope,
			{ position = self.actor.eye, to = hook.position, actor = self.actor, tag = "tag_flash" }
		)
	end
end

function Grapple:tick()
	local hook, holder = self.state.hook, self.actor.parent
	if not (hook.alive and holder) then
		self:let_go()
	elseif hook:state("Hook").caught then
		local way = hook.position - holder.eye
		holder.velocity = way * (self.props.pull / math.max(vector.magnitude(way), SLACK))
	end
end

-- Bots have no use for it in a fight.
function Grapple:bot_profile(profile: BotProfile)
	profile.reach = 0
end
