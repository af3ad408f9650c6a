--!strict

local damage = require("../damage")
local sliders = require("./slider")

local Platform = behaviour("Platform", {
	height = prop.number(nil, "How far it rises, or else by its own height less the lip"),
	lip = prop.number(8, "Taken off its own height"),
	starts_raised = prop.boolean(
		false,
		"It waits at the top for a `use`, and then works as if it had no name",
		{ starting = true }
	),
}, {
	doc = "Makes a Slider a lift. It is placed at the top, waits below, and unless it has a name rises when stood on.",
})

Platform:subscribe("survey")

local DOWN = vec(0, 0, -1)

function Platform:reloaded()
	local height: number? = self.props.height
	local drop = if height then DOWN * height else sliders.stroke(self.actor, DOWN, self.props.lip)
	self.actor:send("set_ends", drop, vector.zero)
end

function Platform:spawn()
	self:reloaded()
	if self.props.starts_raised then
		self.actor:send("start_far")
	end
end

function Platform:use()
	self.state.is_released = self.props.starts_raised or nil
end

function Platform:touched(other: Actor)
	local actor = self.actor
	-- One that is on its way down goes on, so that whoever dropped onto it can get off at the bottom.
	if
		other.ground == actor
		and (not actor.name or self.state.is_released)
		and actor:state("Slider").phase ~= "back"
		and damage.is_living(other)
	then
		actor:send("use", other)
	end
end

function Platform:survey(survey: Survey)
	local ends = self.actor:state("Slider")
	table.insert(survey.features, { actor = self.actor, kind = "lift", position = ends.rest, to = ends.far } :: Feature)
end
