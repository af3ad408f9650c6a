--!strict

local damage = require("../damage")
local footwork = require("./footwork")
local gunner = require("./gunner")
local hostile = require("./hostile")
local machine = require("./machine")
local needs = require("./needs")
local objectives = require("./objectives")

local Bot = behaviour("Bot", {
	skill = prop.number(0.6, "How well it aims, leads and dodges", { min = 0, max = 1 }),
	reaction = prop.duration(0.3, "From seeing an enemy to firing at it"),
	turn_rate = prop.number(540, "The most degrees that it turns in a second", { min = 0 }),
	field_of_view = prop.number(150, "In degrees", { min = 0, max = 360 }),
	sight = prop.number(3000, "How far it sees, times the other's `visibility` modifier", { min = 0 }),
	hearing = prop.number(800, "How far it hears", { min = 0 }),
	caution = prop.number(0.35, "It retreats below this share of its health", { min = 0, max = 1 }),
	intuition = prop.number(
		0.85,
		"The chance that it guesses where an enemy is, when it has nothing to do",
		{ min = 0, max = 1 }
	),
	think_interval = prop.duration(0.15, "Between two decisions"),
}, {
	doc = "Plays as a person would: collects what it needs, hunts, fights and retreats, with any weapon on any map.",
	sent_to = "nobody",
})

-- An enemy that has been out of sight for this long is lost.
local GLIMPSE = 0.3
-- Seconds between looking around, with no enemy and with one.
local IDLE_SCAN, BUSY_SCAN = 0.25, 1
-- Of those in sight, it considers the nearest few.
local MOST_SEEN, MOST_AMONG_ALLIES = 4, 8
local IN_THE_WAY = 400
-- A pickup has to be worth this many points a second to come before hunting, or before fighting.
local WORTH_A_TRIP, WORTH_A_DETOUR = 9, 28
-- With less than this damage a second at the usual range, it goes farther for a pickup.
local WELL_ARMED, USUAL_RANGE = 30, 450

-- Heads for the best pickup within so many seconds, if it is worth enough.
local function run_errand(self: any, seconds: number, least_worth: number): boolean
	local pickup, worth = needs.best(self.actor, seconds, self.state.shunned)
	self.state.errand = if pickup and worth >= least_worth and self.actor:go_to(pickup.position) then pickup else nil
	self.state.heading_for = if self.state.errand then nil else self.state.heading_for
	return self.state.errand ~= nil
end

-- Whether it is still on its way to a pickup that is still there. One that it reached in vain is left alone for a while.
local function is_on_errand(self: any): boolean
	local state = self.state
	local pickup = state.errand
	local is_there = pickup and pickup.alive and pickup.collides and not pickup.parent
	if is_there and self.actor:progress() == "moving" then
		return true
	elseif is_there then
		state.shunned[pickup] = world.time() + 20
	end
	state.errand, state.next_choice = nil, if pickup then nil else state.next_choice
	return false
end

local function nearest_foe(actor: Actor): Actor?
	local best: Actor?, least = nil, math.huge
	for _, other in ipairs(world.players()) do
		local distance = vector.magnitude(other.position - actor.position) * (1 + math.random())
		if distance < least and other ~= actor and hostile.is_foe(actor, other) then
			best, least = other, distance
		end
	end
	return best or world.nearest { with = "Hostile", from = actor.position, except = actor }
end

local function is_weak(self: any): boolean
	return self.actor:state("Health").health < self.props.caution * self.actor:props("Health").maximum
end

local function cease_fire(self: any)
	gunner.pull(self, nil)
	self.actor:look_at(nil)
end

local function keep_shooting(self: any)
	if self.state.in_view then
		gunner.engage(self, self.state.enemy)
	else
		gunner.pull(self, nil)
	end
end

local function investigate(self: any, point: vector): string
	self.state.clue = point
	return if objectives.is_urgent(self) then "deciding" else "searching"
end

local mind = machine.new {
	start = "deciding",
	on = { seen = "fighting", shot = investigate, stuck = "struggling", died = "dead" },
	states = {
		deciding = {
			enter = cease_fire,
			update = function(self: any): string
				gunner.arm(self, USUAL_RANGE)
				local is_needy = (self.state.firepower or 0) < WELL_ARMED or is_weak(self)
				local objective = objectives.refresh(self)
				if objective then
					local spare = if objective.kind == "carry" then 0.6 elseif is_needy then 2.5 else 1
					self.state.heading_for = nil
					return if run_errand(self, spare, WORTH_A_TRIP) then "collecting" else "pursuing"
				end
				return if run_errand(self, if is_needy then 6 else 3, WORTH_A_TRIP) then "collecting" else "hunting"
			end,
		},
		collecting = {
			lasts = 8,
			on = { timeout = "deciding" },
			update = function(self: any): string?
				return if is_on_errand(self) then nil else "deciding"
			end,
		},
		pursuing = {
			lasts = 1.5,
			on = { timeout = "deciding" },
			update = function(self: any): string?
				return if objectives.pursue(self) then nil else "deciding"
			end,
		},
		hunting = {
			lasts = 3,
			on = { timeout = "deciding", heard = investigate },
			enter = function(self: any)
				local actor = self.actor
				local foe = math.random() < self.props.intuition and nearest_foe(actor)
				-- It guesses only the part of the map, and does not follow a foe that it cannot see.
				local guess = foe and actor:progress() ~= "blocked" and navigation.landmark(foe.position)
				if not (guess and actor:go_to(guess)) then
					actor:go_to(navigation.random_place(actor.position) or actor.position)
				end
			end,
			update = function(self: any): string?
				return if self.actor:progress() == "moving" then nil else "deciding"
			end,
		},
		searching = {
			lasts = 3,
			on = { timeout = "deciding" },
			enter = function(self: any)
				gunner.pull(self, nil)
				self.actor:go_to(self.state.clue)
				self.actor:look_at(self.state.clue)
			end,
			update = function(self: any): string?
				if world.time() > self.state.entered + 1 then
					self.actor:look_at(nil)
				end
				return if self.actor:progress() == "moving" or world.time() < self.state.entered + 0.5
					then nil
					else "deciding"
			end,
		},
		fighting = {
			lasts = 2,
			on = {
				timeout = "fighting",
				seen = false,
				shot = false,
				lost = investigate,
				beaten = "deciding",
			},
			enter = function(self: any): string?
				self.state.heading_for = nil
				if objectives.is_urgent(self) then
					self.state.errand = nil
					return nil
				elseif is_weak(self) and run_errand(self, 4, WORTH_A_TRIP) then
					return "retreating"
				end
				run_errand(self, 1.2, WORTH_A_DETOUR)
				return nil
			end,
			update = function(self: any)
				if objectives.is_urgent(self) and objectives.pursue(self) then
					-- It has somewhere to be, and picks no fight with those who are far from its way.
					local is_far = vector.magnitude(self.state.enemy.position - self.actor.position) > IN_THE_WAY
					if is_far then
						cease_fire(self)
					else
						keep_shooting(self)
					end
					return
				end
				keep_shooting(self)
				if not footwork.dodge(self) and not is_on_errand(self) then
					footwork.circle(self, self.state.enemy)
				end
			end,
		},
		retreating = {
			lasts = 5,
			on = {
				timeout = "deciding",
				seen = false,
				shot = false,
				lost = cease_fire,
				beaten = cease_fire,
			},
			update = function(self: any): string?
				keep_shooting(self)
				return if is_on_errand(self) then nil else "deciding"
			end,
		},
		struggling = {
			lasts = 0.6,
			on = { timeout = "deciding", seen = false, shot = false },
			enter = function(self: any)
				local state = self.state
				if state.errand then
					state.shunned[state.errand] = world.time() + 20
				end
				footwork.lunge(self.actor)
			end,
			leave = function(self: any)
				self.actor:halt()
			end,
		},
		dead = {
			on = { seen = false, shot = false, stuck = false },
			enter = function(self: any)
				self.actor:halt()
			end,
			-- Tapping the trigger asks to come back.
			update = function(self: any)
				gunner.pull(self, if self.state.trigger then nil else "fire")
			end,
		},
	},
}

function Bot:spawn()
	self.state.taste, self.state.shunned = math.random() * 100, {}
	self:after(math.random() * self.props.think_interval, "think")
end

function Bot:revive()
	local state = self.state
	state.shunned, state.enemy, state.in_view, state.errand, state.rut = {}, nil, nil, nil, nil
	mind.switch(self, "deciding")
end

function Bot:die()
	mind.send(self, "died")
end

function Bot:pain(blow: TakenBlow)
	local attacker = blow.attacker
	if attacker and attacker ~= self.actor and not self.state.in_view then
		mind.send(self, "shot", attacker.position)
	end
end

function Bot:attack_obstacle(obstacle: Actor)
	if not self.state.in_view then
		self.state.reacts_at, self.state.rut = 0, nil
		gunner.engage(self, obstacle)
		self:cancel("stop_attacking")
		self:after(GLIMPSE, "stop_attacking")
	end
end

function Bot:stop_attacking()
	if not self.state.in_view then
		cease_fire(self)
	end
end

function Bot:removed()
	if self.actor.is_bot then
		self.actor:halt()
	end
end

local function can_make_out(self: any, other: Actor): boolean
	return vector.magnitude(other.position - self.actor.position) <= self.props.sight * other:modifier("visibility")
end

local function scan(self: any)
	local actor, state, props = self.actor, self.state, self.props
	local most = if state.has_objectives then MOST_AMONG_ALLIES else MOST_SEEN
	for _, other in
		ipairs(actor:in_sight { with = "Health", range = props.sight, fov = props.field_of_view, most = most })
	do
		if other == state.enemy or can_make_out(self, other) and hostile.is_foe(actor, other) then
			if other ~= state.enemy then
				state.enemy, state.reacts_at = other, world.time() + props.reaction
			end
			state.in_view = true
			return
		end
	end
	local noisy = state.current == "hunting"
		and actor:in_earshot({ with = "Health", range = props.hearing, most = 1 })[1]
	if noisy and hostile.is_foe(actor, noisy) then
		mind.send(self, "heard", noisy.position)
	end
end

-- Keeps track of the enemy, and tells the machine what has changed.
local function perceive(self: any, now: number)
	local state = self.state
	if state.enemy and not damage.is_living(state.enemy) then
		state.enemy, state.in_view = nil, nil
		mind.send(self, "beaten")
	end
	state.in_view = state.enemy and self.actor:sees(state.enemy)
	if now >= (state.scanned_at or -BUSY_SCAN) + (if state.in_view then BUSY_SCAN else IDLE_SCAN) then
		state.scanned_at = now
		scan(self)
	end
	if state.in_view then
		state.seen_at, state.last_seen = now, state.enemy.position
		mind.send(self, "seen")
	elseif state.enemy and now > state.seen_at + GLIMPSE then
		state.enemy = nil
		mind.send(self, "lost", state.last_seen)
	end
end

function Bot:think()
	self:after(math.max(self.props.think_interval, 0.008), "think")
	local movement = self.actor.movement
	if movement == "frozen" or movement == "noclip" then
		self.state.rut = nil
		return
	elseif (movement == "dead") ~= (self.state.current == "dead") then
		-- On a server's client, nobody tells it of dying or coming back.
		if movement == "dead" then
			self:die()
		else
			self:revive()
		end
	elseif movement ~= "dead" then
		perceive(self, world.time())
		if self.state.has_objectives then
			objectives.refresh(self)
		end
		gunner.top_up(self)
		if footwork.is_stuck(self) then
			mind.send(self, "stuck")
		end
	end
	mind.update(self)
end
