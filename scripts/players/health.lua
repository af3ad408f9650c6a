--!strict

local records = require("../declarations/damage")
local damage = require("../damage")

local Health = behaviour("Health", {
	initial = prop.number(
		100,
		"Health at the start, and after a respawn",
		{ min = 1, starting = true, key = "health" }
	),
	maximum = prop.number(100, "The most that ordinary healing gives", { min = 1 }),
	decay = prop.number(0, "Health above the maximum lost each second, times the `health_decay` modifier", { min = 0 }),
	burst_at = prop.number(-40, "A body bursts when its health falls this low"),
	keep_body = prop.boolean(false, "The actor stays after it dies, rather than being removed"),
	wound_effect = prop.actor(nil, "Shown where it is hit", { names = "effect" }),
	death_effect = prop.actor(nil, "Shown when it dies", { names = "effect" }),
}, {
	doc = "Lets an actor be hurt, healed and killed. It tells the actor's other behaviours `pain`, `die` and `burst`.",
	predicted = true,
})

function Health:spawn()
	self:revive()
end

function Health:revive()
	self.state.health, self.state.dead, self.state.burst = self.props.initial, false, false
	self:watch_excess()
end

function Health:watch_excess()
	if self.props.decay > 0 and self.state.health > self.props.maximum and not self:time_left("lose_excess") then
		self:after(1, "lose_excess")
	end
end

function Health:lose_excess()
	local state, decay = self.state, self.props.decay * self.actor:modifier("health_decay")
	state.health = math.min(state.health, math.max(state.health - decay, self.props.maximum))
	self:watch_excess()
end

function Health:mend(healing: Healing): number
	local problem = records.healing(healing)
	if problem then
		world.reject(problem)
		return 0
	end
	local gained = math.max(0, math.min(healing.amount, healing.limit - self.state.health))
	self.state.health += gained
	self:watch_excess()
	return gained
end

-- For an event whose changes are not to reach what comes after it.
local function copy_of(blow: any): any
	local copy = table.clone(blow)
	world.guard(copy, records.taken_blow)
	return copy
end

function Health:hurt(given: any): number
	local problem = records.blow(given)
	if problem then
		world.reject(problem)
		return 0
	end
	local state, actor = self.state, self.actor
	-- One that is sent by hand lacks what `damage.deal` fills in.
	local blow = if table.isfrozen(given) then table.clone(given) else given
	blow.target, blow.attacker, blow.absorbed = actor, damage.responsible(blow.attacker), blow.absorbed or 0
	blow.amount = math.max(0, math.ceil(blow.amount))
	local was_dead, lost = state.dead, math.clamp(state.health, 0, blow.amount)
	state.health -= blow.amount
	if blow.position and blow.amount > 0 then
		world.effect(self.props.wound_effect, { position = blow.position })
	end
	blow.lost = lost
	world.guard(blow, records.taken_blow)
	if not was_dead then
		world.emit("damaged", blow)
	end
	if state.health <= 0 and not state.dead then
		self:succumb(blow)
	elseif lost > 0 then
		actor:send("pain", blow)
	end
	if state.dead and state.health <= self.props.burst_at and not state.burst then
		state.burst = true
		actor:send("burst")
	end
	return lost
end

function Health:succumb(blow: any)
	local state, actor = self.state, self.actor
	if world.emit("death", copy_of(blow)).cancelled then
		state.health = math.max(state.health, 1)
	elseif not state.dead then
		state.dead = true
		world.effect(self.props.death_effect, { position = actor.center })
		world.emit("killed", copy_of(blow))
		actor:send("die", blow)
		if not self.props.keep_body then
			actor:remove()
		end
	end
end

function Health:leave_map(carried: any)
	carried.health = self.state.health
end

function Health:enter_map(carried: any)
	self.state.health = math.max(carried.health or self.state.health, 1)
	self:watch_excess()
end
