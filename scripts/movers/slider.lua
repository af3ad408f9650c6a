--!strict

local records = require("../declarations/damage")
local map_keys = require("../map_keys")
local targets = require("../targets")

local Slider = behaviour("Slider", {
	wait = prop.duration(2, "At the far end, before it goes back. A map's -1 means for good"),
	team = prop.string(nil, "Sliders with the same team move together"),
	target = prop.string(nil, "The name of what it sets off on reaching the far end"),
	health = prop.number(0, "With any, a shot sets it off", { starting = true }),
	toggles = prop.boolean(false, "It waits at the far end until another `use` sends it back"),
	crusher = prop.boolean(false, "It presses on when something is in the way, rather than turning back"),
}, { doc = "Travels from its rest to a far end on `use`, and back. Another behaviour tells it `set_ends`." })

Slider:subscribe("match_restarted")

local sliders = {}

-- The move along a direction that leaves only a lip of the actor where it was.
function sliders.stroke(actor: Actor, direction: vector, lip: number): vector
	return direction * (vector.dot(vector.abs(direction), actor.maxs - actor.mins) - lip)
end

-- All that move with this one, itself included.
function sliders.team(actor: Actor): { Actor }
	local team, found = actor:props("Slider").team, {}
	for _, other in if team then world.find { with = "Slider" } else { actor } do
		if other:props("Slider").team == team then
			table.insert(found, other)
		end
	end
	return found
end

-- Whether its ends are angles.
function sliders.turns(actor: Actor): boolean
	local travel = actor:props("Travel")
	return travel ~= nil and travel.turns
end

function Slider:spawn()
	self.state.origin = if sliders.turns(self.actor) then self.actor.angles else self.actor.position
	self.state.phase = "rest"
	if self.props.health > 0 then
		self.actor:add("Shootable")
	end
end

function Slider:repositioned(offset: vector)
	local state, actor = self.state, self.actor
	if sliders.turns(actor) then
		state.origin = actor.angles
	else
		state.origin, state.rest, state.far = state.origin + offset, state.rest + offset, state.far + offset
		actor.position = if state.phase == "far" then state.far else state.rest
	end
end

-- Both are offsets from where it was placed.
function Slider:set_ends(rest: vector, far: vector)
	local state = self.state
	state.rest, state.far = state.origin + rest, state.origin + far
	if state.phase == "rest" and sliders.turns(self.actor) then
		self.actor.angles = state.rest
	elseif state.phase == "rest" then
		self.actor.position = state.rest
	end
end

function Slider:tell_team(hook: string, user: Actor?)
	for _, member in sliders.team(self.actor) :: { Actor } do
		member:send(hook, user)
	end
end

function Slider:use(user: Actor?)
	local goes_back = self.props.toggles and (self.state.phase == "far" or self.state.phase == "out")
	self:tell_team(if goes_back then "go_back" else "go_out", user)
end

-- Puts it at the far end at once, where it stays until it is used.
function Slider:start_far()
	self.state.phase, self.actor.position = "far", self.state.far
end

function Slider:go_out(user: Actor?)
	local state = self.state
	state.user = user
	if state.phase == "far" then
		self:linger()
	elseif state.phase ~= "out" and state.far then
		state.phase = "out"
		self.actor:send("travel_to", state.far)
	end
end

function Slider:go_back()
	local state = self.state
	self:cancel("go_back")
	if state.phase == "out" or state.phase == "far" then
		state.phase = "back"
		self.actor:send("travel_to", state.rest)
	end
end

Slider.match_restarted = Slider.go_back

function Slider:linger()
	local wait = map_keys.or_usual(self.actor, "Slider", "wait")
	self:cancel("go_back")
	if wait >= 0 and not self.props.toggles then
		self:after(wait, "go_back")
	end
end

function Slider:arrived()
	local state = self.state
	state.phase = if state.phase == "out" then "far" else "rest"
	if state.phase == "far" then
		self:linger()
		targets.use(self.props.target, state.user)
	end
end

function Slider:blocked()
	if not self.props.crusher then
		self:tell_team(if self.state.phase == "out" then "go_back" else "go_out", self.state.user)
	end
end

local Shootable = behaviour("Shootable", {}, { doc = "Tells its actor `use` when anything would damage it." })

function Shootable:hurt(blow: any)
	local problem = records.blow(blow)
	if problem then
		return world.reject(problem)
	end
	targets.activate(self.actor, blow.attacker)
end

function Shootable:operate(walker: Actor)
	walker:send("attack_obstacle", self.actor)
end

return sliders
