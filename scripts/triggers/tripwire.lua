--!strict

local damage = require("../damage")
local map_keys = require("../map_keys")
local targets = require("../targets")

local Tripwire = behaviour("Tripwire", {
	target = prop.string(nil, "The name of what it sets off"),
	wait = prop.duration(0.5, "The least time between two goes. With none, or a map's -1, it goes once in a match"),
	random = prop.duration(0, "How much shorter or longer that may be"),
}, { doc = "Sets off its targets while a living player is in this trigger." })

Tripwire:subscribe("match_restarted")
Tripwire:subscribe("survey")

function Tripwire:inside(other: Actor)
	if not self.state.sprung and other.is_player and damage.is_living(other) then
		targets.activate(self.actor, other)
	end
end

function Tripwire:use(user: Actor?)
	if self.state.sprung then
		return
	end
	self.state.sprung = true
	if self.props.wait > 0 then
		self:after(map_keys.vary(self.props.wait, self.props.random), "rearm")
	end
	targets.fire(self.actor, self.props.target, user)
end

function Tripwire:operate(walker: Actor)
	self:inside(walker)
end

function Tripwire:rearm()
	self:cancel("rearm")
	self.state.sprung = nil
end

Tripwire.match_restarted = Tripwire.rearm

-- To navigation, a trigger that sets off a push or a teleporter is one.
function Tripwire:survey(survey: Survey, area: Actor?)
	for _, target in if area then {} else targets.named(self.props.target) do
		if target:has("Push") or target:has("Teleporter") then
			target:send("survey", survey, self.actor)
		end
	end
end
