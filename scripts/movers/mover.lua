--!strict

local damage = require("../damage")
local map_keys = require("../map_keys")

local Mover = behaviour("Mover", {
	damage = prop.number(2, "To whoever it squeezes, 20 times a second", { min = 0, key = "dmg" }),
	noise = prop.sound(nil, "Loops all the time"),
	model = prop.model(nil, "Drawn as well as its brushes", { key = "model2" }),
}, { doc = "A solid that carries and shoves things as it is told `shift`. If one is stuck, it says `blocked`." })

local CRUSH_INTERVAL = 0.05
-- Enough to burst a body, which must not hold a door open.
local CLEARING = 1000

function Mover:spawn()
	if self.props.noise then
		self.actor:add("AudioComponent", { Sound = self.props.noise, Looping = true })
	end
	if self.props.model then
		self.actor:add("MeshRenderComponent", { Extra = { self.props.model } })
	end
end

-- Returns whether it got there.
function Mover:shift(position: vector, angles: vector?): boolean
	local victim = self.actor:push_to(position, angles)
	if victim and world.time() >= (self.state.next_crush or 0) then
		self.state.next_crush = world.time() + CRUSH_INTERVAL
		local amount = if damage.is_living(victim) then self.props.damage else CLEARING
		damage.deal(victim, { amount = amount, kind = "crush" })
		self.actor:send("blocked", victim)
	end
	return victim == nil
end

local Travel = behaviour("Travel", {
	speed = prop.number(100, "Units a second, or degrees", { min = 0 }),
	turns = prop.boolean(false, "It turns about its origin: what it travels to is angles", { starting = true }),
	start_sound = prop.sound(nil, "Played as it sets off"),
	stop_sound = prop.sound(nil, "Played as it arrives"),
}, {
	doc = "Takes a Mover in a straight line when told `travel_to`, and then says `arrived`. At rest it costs nothing.",
})

function Travel:spawn()
	self:stop()
end

function Travel:travel_to(goal: vector, speed: number?)
	self.state.goal, self.state.speed = goal, speed
	self:set_ticking(true)
	world.sound(self.props.start_sound, { position = self.actor.center })
end

function Travel:stop()
	self.state.goal = nil
	self:set_ticking(false)
end

function Travel:tick(dt: number)
	local actor, goal = self.actor, self.state.goal
	local step = (self.state.speed or map_keys.or_usual(actor, "Travel", "speed")) * dt
	local now = if self.props.turns then actor.angles else actor.position
	local is_last = vector.magnitude(goal - now) <= step
	local onward = if is_last then goal else now + unit(goal - now) * step
	local has_moved = if self.props.turns
		then actor:send("shift", actor.position, onward)
		else actor:send("shift", onward)
	if has_moved and is_last then
		self:stop()
		world.sound(self.props.stop_sound, { position = actor.center })
		actor:send("arrived")
	end
end
