--!strict
-- Parts of a map that stand still: walls that come and go or break, and ladders.
local damage = require("../damage")
local gates = require("./gates")
local targets = require("../targets")

local Wall = behaviour("Wall", {
	spawnflags = prop.flags(nil, "Whether it is away at first", { of = { starts_off = 1 }, starting = true }),
}, { doc = "A solid that each `use` takes away or brings back." })

function Wall:spawn()
	if self.props.spawnflags.starts_off then
		self.actor.visible, self.actor.collides = false, false
	end
end

function Wall:use()
	local is_there = not self.actor.collides
	self.actor.visible, self.actor.collides = is_there, is_there
	navigation.resurvey()
end

local Breakable = behaviour("Breakable", {
	target = prop.string(nil, "The name of what it sets off as it breaks"),
	spawnflags = prop.flags(nil, "Whether shots leave it whole", { of = { only_by_use = 1 } }),
}, { doc = "A solid with Health that also breaks on `use`. Bots and monsters attack it when it is in their way." })
Breakable:subscribe("survey")

function Breakable:survey(survey: Survey)
	local feature: Feature = { actor = self.actor, kind = if gates.is_upright(self.actor) then "gate" else "solid" }
	table.insert(survey.features, feature)
end

function Breakable:passage(walker: Actor): boolean | Actor
	return gates.can_attack(walker) and not self.props.spawnflags.only_by_use and self.actor
end

function Breakable:operate(walker: Actor)
	walker:send("attack_obstacle", self.actor)
end

function Breakable:absorb(blow: DealtBlow)
	if self.props.spawnflags.only_by_use then
		blow.amount = 0
	end
end

function Breakable:use(user: Actor?)
	damage.kill(self.actor, "crush", user)
end

function Breakable:die(blow: TakenBlow)
	if not gates.is_upright(self.actor) then
		navigation.resurvey()
	end
	targets.fire(self.actor, self.props.target, blow.attacker)
end

local Ladder = behaviour("Ladder", {}, { doc = "Tells navigation that this actor can be climbed." })
Ladder:subscribe("survey")

function Ladder:survey(survey: Survey)
	table.insert(survey.features, { actor = self.actor, kind = "ladder" } :: Feature)
end
