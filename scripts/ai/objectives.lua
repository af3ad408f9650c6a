--!strict
-- A bot's part in what the mode wants done.
local rules = require("../rules/rules")

local objectives = {}

-- Seconds for which it leaves a goal alone that it could not reach.
local REST = 1.5
-- A goal that has moved this far gets a new course.
local DRIFT = 48

local function place_of(objective: Objective): vector?
	local target = objective.target
	return if target and target.alive then target.center else objective.position
end

-- Asks the mode afresh. It is nil while the bot is near enough to what it guards or escorts.
function objectives.refresh(self: any): Objective?
	local objective: Objective? = rules.ask("objective", self.actor)
	local place = objective and place_of(objective)
	local is_near = objective and place and vector.magnitude(place - self.actor.position) < (objective.radius or 0)
	self.state.has_objectives = objective ~= nil
	self.state.objective = if place
			and not is_near
			and world.time() >= (self.state.resting_until or 0)
		then objective
		else nil
	return self.state.objective
end

-- Whether it goes on with that in a fight, and lets a lost enemy go.
function objectives.is_urgent(self: any): boolean
	local objective: Objective? = self.state.objective
	if not objective or objective.target and objective.target == self.state.enemy then
		return false
	end
	-- A monster does not stay behind, so it is better fought than passed.
	local is_hounded = self.state.enemy and self.state.enemy.alive and not self.state.enemy.is_player
	return objective.kind == "carry" or objective.kind == "take" and not is_hounded
end

-- Keeps the bot on its way there. Says whether it is.
function objectives.pursue(self: any): boolean
	local actor, state = self.actor, self.state
	local place = state.objective and place_of(state.objective)
	if not place then
		return false
	elseif state.heading_for and actor:progress() == "blocked" then
		state.heading_for, state.objective, state.resting_until = nil, nil, world.time() + REST
		return false
	end
	local slack = math.max(DRIFT, vector.magnitude(place - actor.position) / 4)
	if actor:progress() ~= "moving" or not state.heading_for or vector.magnitude(place - state.heading_for) > slack then
		state.heading_for = if actor:go_to(place) then place else nil
	end
	return state.heading_for ~= nil
end

return objectives
