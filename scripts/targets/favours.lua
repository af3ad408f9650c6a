--!strict
-- Targets that do something to their user.

local damage = require("../damage")
local targets = require("../targets")

local Give = behaviour("Give", {
	target = prop.string(nil, "The name of the pickups whose contents it gives"),
}, { doc = "Hands its user some pickups, which are never seen." })

function Give:use(user: Actor?)
	for _, pickup in if user then targets.named(self.props.target) else {} do
		pickup:send("hand_to", user)
	end
end

local RemovePowerups = behaviour("RemovePowerups", {}, { doc = "Ends its user's powerups." })

function RemovePowerups:use(user: Actor?)
	for _, powerup in if user then user:children("Powerup") else {} do
		powerup:remove()
	end
end

local Kill = behaviour("Kill", {}, { doc = "Kills its user." })

function Kill:use(user: Actor?)
	if user then
		damage.kill(user, "hazard")
	end
end

local Score = behaviour("Score", {
	count = prop.integer(1, "What it adds"),
	tally = prop.string("frags", "The count that it adds to", { defines = "tally" }),
}, { doc = "Adds to its user's score." })

function Score:use(user: Actor?)
	if user then
		user:tally(self.props.tally, self.props.count)
	end
end

local Print = behaviour("Print", {
	message = prop.string("", "The words"),
	spawnflags = prop.flags(nil, "Private words are for the user alone", { of = { private = 4 } }),
}, { doc = "Shows words in the middle of the screen." })

function Print:use(user: Actor?)
	world.emit("message", { text = self.props.message, player = if self.props.spawnflags.private then user else nil })
end
