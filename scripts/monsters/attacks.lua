--!strict
-- How a Monster attacks. It is told `engage` with the enemy that it sees, or with nil.
local bounds = require("../bounds")
local damage = require("../damage")
local gunner = require("../ai/gunner")

local Melee = behaviour("Melee", {
	damage = prop.number(15, "Of one blow", { min = 0 }),
	knockback = prop.number(nil, "The points of damage that the push is worth, if not `damage`"),
	reach = prop.number(24, "The widest gap between it and its victim", { min = 0 }),
	wind_up = prop.duration(0.3, "From the start of a blow until it lands, in which the victim can get away"),
	recovery = prop.duration(0.4, "After that, until it moves again"),
	animation = prop.string("TORSO_ATTACK", "Played as a blow starts", { names = "clip" }),
	sound = prop.sound("sound/weapons/melee/fstatck.wav", "Played as one lands"),
}, { doc = "Has a Monster strike whatever it can reach.", sent_to = "nobody" })

-- A blow that has started follows through this much farther.
local FOLLOW_THROUGH = 20

function Melee:swing(victim: Actor)
	self.state.ready_at = world.time() + self.props.wind_up + self.props.recovery
	self.actor:animate(self.props.animation)
	self:after(self.props.wind_up, "land", victim)
end

function Melee:engage(enemy: Actor?)
	if enemy and world.time() >= (self.state.ready_at or 0) and bounds.gap(self.actor, enemy) <= self.props.reach then
		self:swing(enemy)
		self.actor:send("stand_still", self.props.wind_up + self.props.recovery)
	end
end

function Melee:attack_obstacle(obstacle: Actor)
	if world.time() >= (self.state.ready_at or 0) then
		self:swing(obstacle)
	end
end

function Melee:land(victim: Actor)
	local actor, props = self.actor, self.props
	if victim.alive and (not victim.movement or bounds.gap(actor, victim) <= props.reach + FOLLOW_THROUGH) then
		world.sound(props.sound, { actor = actor })
		damage.deal(victim, {
			amount = props.damage,
			knockback = props.knockback,
			kind = "melee",
			attacker = actor,
			direction = victim.center - actor.position,
			position = vector.clamp(actor.center, victim.mins, victim.maxs),
		})
	end
end

function Melee:interrupted()
	self:cancel("land")
end

Melee.die = Melee.interrupted

local Ranged = behaviour("Ranged", {
	weapon = prop.actor(nil, "Any weapon. It never runs out", { names = "spawnable", with = "Weapon" }),
	tag = prop.string(nil, "Where on its model it holds that. With none, the weapon is not drawn", { names = "tag" }),
	power = prop.number(0.5, "Multiplies the weapon's damage", { min = 0 }),
	skill = prop.number(0.5, "How well it aims and leads", { min = 0, max = 1 }),
	turn_rate = prop.number(240, "The most degrees that it turns in a second while it aims", { min = 0 }),
	burst = prop.duration(0.5, "How long it fires for"),
	pause = prop.duration(1.5, "Between two bursts, give or take half"),
	standoff = prop.number(350, "It comes no nearer than this to an enemy that it sees", { min = 0 }),
}, { doc = "Has a Monster aim and fire a weapon as a bot does, in bursts.", sent_to = "nobody" })

function Ranged:spawn()
	self.state.taste, self.state.reacts_at = 0, 0
	self:reloaded()
end

function Ranged:reloaded()
	local actor, props, held = self.actor, self.props, self.state.gun
	actor:modify("damage", "ranged", props.power)
	if held and held.alive and held.id == props.weapon and self.state.tag == props.tag or actor.movement == "dead" then
		return
	end
	self:die()
	if props.weapon then
		local gun = world.spawn(props.weapon, { parent = actor, tag = props.tag })
		if not props.tag then
			gun:drop("MeshRenderComponent")
		end
		self.state.gun, self.state.tag = gun, props.tag
		gun:send("equip", actor)
		gun:send("ready")
	end
end

function Ranged:engage(enemy: Actor?)
	local state, now = self.state, world.time()
	if now >= (state.burst_ends or math.huge) then
		state.burst_ends, state.reacts_at = nil, now + self.props.pause * (0.5 + math.random())
	end
	if enemy and state.gun then
		gunner.engage(self, enemy)
		state.burst_ends = state.burst_ends or state.trigger and now + self.props.burst
	elseif not self:time_left("stop_attacking") then
		gunner.pull(self, nil)
	end
end

function Ranged:attack_obstacle(obstacle: Actor)
	if not self.actor:has("base.Melee") then
		self:engage(obstacle)
		self:cancel("stop_attacking")
		self:after(0.3, "stop_attacking")
	end
end

function Ranged:stop_attacking()
	gunner.pull(self, nil)
end

function Ranged:standoff(): number
	return self.props.standoff
end

function Ranged:pressed(action: ActionName)
	if self.state.gun then
		self.state.gun:send("pressed", action)
	end
end

function Ranged:released(action: ActionName)
	if self.state.gun then
		self.state.gun:send("released", action)
	end
end

function Ranged:die()
	local gun = self.state.gun
	self.state.gun = nil
	if gun and gun.alive then
		gun:send("holster", self.actor)
		gun:remove()
	end
end

Ranged.removed = Ranged.die
