--!strict

local damage = require("@base/damage")

local Greeter = behaviour("Greeter", {
	holds = prop.actor(nil, "What it has in its hand", { starting = true }),
	range = prop.number(200, "How near a player comes before it waves", { min = 0 }),
	greeting = prop.string("wave", "The clip that it plays for them"),
}, { doc = "Waves once at each player who walks up to it." })

local LOOK_INTERVAL = 0.25

declare.event("greeted", {
	robot = field.actor("Who waved"),
	guest = field.actor("Who came near"),
}, { doc = "A robot has greeted a player." })

function Greeter:spawn()
	-- Any bone or object of the model will do as a tag.
	world.spawn(self.props.holds, { parent = self.actor, tag = "tag_weapon" })
	self:every(LOOK_INTERVAL, "look")
end

function Greeter:look()
	local robot = self.actor
	local guest = robot:in_sight({ with = "Player", range = self.props.range, most = 1 })[1]
	if guest and guest ~= self.state.guest and damage.is_living(robot) then
		robot.angles = vec(0, angles_of(guest.position - robot.position).y, 0)
		-- It plays once, and then the model goes back to its Clip.
		robot:animate(self.props.greeting)
		world.emit("greeted", { robot = robot, guest = guest })
	end
	self.state.guest = guest
end
