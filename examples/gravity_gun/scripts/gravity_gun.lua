--!strict

local GravityGun = behaviour("GravityGun", {
	reach = prop.number(400, "How far off it takes hold", { min = 0 }),
	heaviest = prop.number(300, "The most kilograms that it lifts", { min = 0 }),
	distance = prop.number(90, "How far ahead it holds a body", { min = 0 }),
	stiffness = prop.number(12, "The share of the way to that point that a held body goes in a second", { min = 0 }),
	throw_speed = prop.number(1200, "Of a thrown body", { min = 0 }),
	beam = prop.actor(nil, "The effect between the muzzle and a held body"),
}, { doc = "`alt_fire` picks a rigid body up or puts it down. A shot throws that one, or the one in the sights." })

local BEAM_INTERVAL = 0.032

function GravityGun:spawn()
	self:let_go()
end

function GravityGun:in_sights(): Actor?
	local gun = self.actor
	local body =
		world.trace({ from = gun.eye, to = gun.eye + gun.forward * self.props.reach, ignore = gun.parent }).actor
	return if body and (body.mass or math.huge) <= self.props.heaviest then body else nil
end

function GravityGun:pressed(action: ActionName)
	if action ~= "alt_fire" then
		return
	end
	local body = not self.state.body and self:in_sights()
	self:let_go()
	if body then
		self.state.body = body
		self:set_ticking(true)
		self:every(BEAM_INTERVAL, "show_beam")
	end
end

function GravityGun:let_go()
	self.state.body = nil
	self:set_ticking(false)
	self:cancel("show_beam")
end

GravityGun.lower = GravityGun.let_go
GravityGun.holster = GravityGun.let_go

-- It steers by velocity, so that a held body still stops at walls.
function GravityGun:tick()
	local gun, body, props = self.actor, self.state.body, self.props
	local way = body.alive and gun.eye + gun.forward * props.distance - body.position
	-- A body that its holder stood on would fly them anywhere.
	if not way or vector.magnitude(way) > props.reach or (gun.parent :: Actor).ground == body then
		return self:let_go()
	end
	body.velocity = unit(way) * math.min(vector.magnitude(way) * props.stiffness, props.throw_speed)
	body.spin *= 0.9
end

function GravityGun:show_beam()
	local body = self.state.body
	if body.alive then
		world.effect(
			self.props.beam,
			{ position = self.actor.eye, to = body.position, actor = self.actor, tag = "tag_flash" }
		)
	end
end

function GravityGun:may_fire(): boolean?
	return if self.state.body or self:in_sights() then nil else false
end

function GravityGun:fire(shot: Shot)
	local body = self.state.body or self:in_sights()
	self:let_go()
	if body and body.alive then
		body.velocity = shot.direction * self.props.throw_speed
		body:add("Thrown")
		body:send("thrown", shot)
	end
end

-- Bots do not know to look for something to throw.
function GravityGun:bot_profile(profile: BotProfile)
	profile.reach = 0
end
