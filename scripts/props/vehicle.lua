--!strict
local damage = require("../damage")
local targets = require("../targets")

local Vehicle = behaviour("Vehicle", {
	speed = prop.number(500, "The fastest that it goes, in units a second", { min = 0 }),
	acceleration = prop.number(500, "In units a second squared", { min = 0 }),
	turn_rate = prop.number(110, "Degrees a second", { min = 0 }),
	seat = prop.vector(vec(0, 0, 40), "Where the driver is, from its origin"),
}, { doc = "Lets a player drive a `Controller`. `use` gets them on, and off again.", predicted = true })

-- Below this share of its speed it turns more slowly, and at rest not at all.
local FULL_STEERING = 0.3

function Vehicle:driver(): Actor?
	local driver = self.state.driver
	return if driver and driver.alive and driver.vehicle == self.actor then driver else nil
end

function Vehicle:use(user: Actor?)
	if user and user == self:driver() then
		user:ride(nil)
	elseif user and user.is_player and not user.vehicle and not self:driver() then
		user:ride(self.actor, { offset = self.props.seat, drives = true })
		self.state.driver = user
	end
end

function Vehicle:tick(dt: number)
	local actor, props, driver: Actor? = self.actor, self.props, self:driver()
	if driver and not damage.is_living(driver) then
		driver:ride(nil)
	end
	local throttle, steering = 0, 0
	if driver then
		local input = driver:input()
		throttle, steering = input.forward, input.right
	end
	if actor.on_ground then
		local speed, most = vector.dot(actor.velocity, actor.forward), props.acceleration * dt
		speed += math.clamp(throttle * props.speed - speed, -most, most)
		local grip = math.clamp(speed / math.max(props.speed * FULL_STEERING, 1), -1, 1)
		local turn = vec(0, -steering * props.turn_rate * grip * dt, 0)
		actor.angles += turn
		actor.velocity = actor.forward * speed + vec(0, 0, actor.velocity.z)
		if driver and turn.y ~= 0 then
			driver.angles += turn
		end
	end
end

behaviour("Usable", {}, { doc = "Lets a player send this actor `use`, by looking at it and pressing the use key." })

local Reach = behaviour("Reach", {
	distance = prop.number(96, "From the eye", { min = 0 }),
}, { doc = "Has the use key activate the Usable actor that a player looks at, or what they ride.", sent_to = "nobody" })

function Reach:pressed(action: ActionName)
	local actor = self.actor
	if action ~= "use" or not damage.is_living(actor) then
		return
	end
	local target = actor.vehicle
		or world.trace({ from = actor.eye, to = actor.eye + actor.forward * self.props.distance, ignore = actor }).actor
	if target and target:has("base.Usable") then
		targets.activate(target, actor)
	end
end
