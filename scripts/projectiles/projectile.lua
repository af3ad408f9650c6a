--!strict

local answers = require("../answers")
local checks = require("../checks")
local damage = require("../damage")

local Projectile = behaviour("Projectile", {
	speed = prop.number(900, "Units a second", { min = 0 }),
	damage = prop.number(100, "To what it hits directly", { min = 0 }),
	kind = prop.string("impact", "The kind of that damage", { defines = "damage_kind" }),
	fuse = prop.duration(15, "It explodes by itself after this long", { starting = true }),
	bounces = prop.boolean(false, "Only something that can be hurt sets it off; it bounces off the rest"),
	bounce_sound = prop.sound(nil, "Played as it bounces"),
	explosion = prop.actor(nil, "The effect where it ends", { names = "effect" }),
}, {
	doc = "Flies the way that it faces, by its MotionComponent. It asks its other behaviours `may_detonate`, and tells them `explode`.",
	predicted = true,
})

local AUDIBLE_BOUNCE = 80

function Projectile:spawn()
	if self.actor.velocity == vector.zero then
		self.actor.velocity = self.actor.forward * self.props.speed
	end
	self.state.speed, self.state.power = self.props.speed, 1
	self:after(self.props.fuse, "detonate")
end

function Projectile:launched(shot: Shot)
	if type(shot.power) ~= "number" or shot.power - shot.power ~= 0 then
		return world.reject(`a shot's \`power\` should be a finite number, but is {shot.power}`)
	elseif shot.weapon and not checks.is_definition(shot.weapon) then
		return world.reject(`a shot's \`weapon\` should be the full id of a definition, but is {shot.weapon}`)
	end
	self.state.weapon, self.state.power = shot.weapon, shot.power
end

-- Those in flight take on an edited speed too.
function Projectile:keep_pace()
	if self.state.speed ~= self.props.speed and self.state.speed > 0 then
		self.actor.velocity *= self.props.speed / self.state.speed
		self.state.speed = self.props.speed
	end
end

Projectile.reloaded = Projectile.keep_pace

function Projectile:hit(hit: Hit)
	local target = hit.actor
	if hit.no_impact or hit.sky then
		self.actor:remove()
	elseif
		(not self.props.bounces or target and target:has("Health")) and answers.allow(self.actor, "may_detonate", hit)
	then
		self:detonate(hit)
	elseif vector.magnitude(hit.velocity) > AUDIBLE_BOUNCE then
		world.sound(self.props.bounce_sound, { position = hit.position })
	end
end

function Projectile:detonate(hit: Hit?)
	local actor, state = self.actor, self.state
	if state.spent then
		return
	end
	state.spent = true
	-- The weapon's file may have been deleted since the shot.
	local weapon: string? = if checks.is_definition(state.weapon) then state.weapon else nil
	local target = hit and hit.actor
	-- A client sees the others where they were, so only the server can tell whether it hit one.
	if world.is_predicting() and damage.affects(target) then
		return actor:remove()
	elseif hit and target then
		damage.deal(target, {
			amount = self.props.damage * state.power,
			kind = self.props.kind,
			attacker = actor,
			weapon = weapon,
			direction = hit.velocity,
			position = hit.position,
			region = hit.region,
		})
	end
	world.effect(self.props.explosion, { position = actor.position, direction = hit and hit.normal })
	actor:send("explode", { weapon = weapon, power = state.power, spared = target })
	actor:remove()
end
