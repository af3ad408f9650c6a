--!strict
local damage = require("../damage")
local machine = require("../ai/machine")
local targets = require("../targets")

local Monster = behaviour("Monster", {
	title = prop.string(nil, "What it is called when it kills someone", { names = "translation" }),
	sight = prop.number(1500, "How far it sees, times the other's `visibility` modifier", { min = 0 }),
	field_of_view = prop.number(160, "In degrees, until it has an enemy", { min = 0, max = 360 }),
	reaction = prop.duration(0.4, "From noticing an enemy to going for them"),
	memory = prop.duration(20, "It gives up on an enemy that it has not seen for this long"),
	turn_rate = prop.number(360, "The most degrees that it turns in a second", { min = 0 }),
	think_interval = prop.duration(0.15, "Between two decisions"),
	alert_sound = prop.sound(nil, "Played as it notices an enemy"),
	death_sound = prop.sound(nil, "Played as it dies"),
	corpse_time = prop.duration(20, "How long its body stays"),
	target = prop.string(nil, "The name of what it sets off by dying"),
	spawnflags = prop.flags(
		nil,
		"One in ambush takes no notice of sounds. A hidden one is not there until it is used",
		{ of = { ambush = 1, hidden = 2 } }
	),
}, {
	doc = "Waits until it sees a player, is hurt or is used, and then gives chase. Its other behaviours do the attacking.",
	sent_to = "nobody",
})

local UP = vec(0, 0, 1)
-- One that is waiting thinks this many times more seldom.
local DROWSINESS = 2
local SIDESTEP_TIME = 1.2

local function is_prey(actor: Actor, other: Actor): boolean
	return damage.is_living(other) and other.movement ~= "noclip" and damage.is_enemy(actor, other)
end

local function look_for_prey(self: any, fov: number): Actor?
	local actor, best, least = self.actor, nil, math.huge
	for _, player in ipairs(world.players()) do
		local distance = vector.magnitude(player.position - actor.position)
		local is_near = distance < math.min(least, self.props.sight * player:modifier("visibility"))
		if is_near and actor:sees(player, { fov = fov }) and is_prey(actor, player) then
			best, least = player, distance
		end
	end
	return best
end

local function face(self: any, enemy: Actor)
	self.actor:look_at(enemy.center, { velocity = enemy.velocity, turn_rate = self.props.turn_rate })
end

-- Closes in, or at the distance that its weapons like, steps aside. That also keeps a doorway clear.
local function manoeuvre(self: any, enemy: Actor, is_seen: boolean)
	local actor, state, now = self.actor, self.state, world.time()
	local offset = enemy.position - actor.position
	if is_seen and vector.magnitude(offset) < (actor:send("standoff") or 0) then
		if now >= (state.next_step or 0) or actor:progress() ~= "moving" then
			state.next_step, state.is_closing = now + SIDESTEP_TIME * (0.5 + math.random()), nil
			actor:go_along(vector.cross(offset, UP) * (if math.random() < 0.5 then 1 else -1))
		end
	elseif not actor:send("close_in", enemy, is_seen) and not (state.is_closing and actor:progress() == "moving") then
		state.is_closing = actor:go_to(enemy)
	end
end

local function stand_down(self: any)
	self.state.is_closing = nil
	self.actor:send("engage", nil)
	self.actor:halt()
end

local mind = machine.new {
	start = "waiting",
	states = {
		hidden = {},
		waiting = {
			update = function(self: any)
				local prey = look_for_prey(self, self.props.field_of_view)
				if prey then
					self:provoke(prey)
				else
					self.actor:send("idle", self.props.spawnflags.ambush == true)
				end
			end,
		},
		-- It stands for a moment: startled, striking or in pain.
		standing = {
			lasts = function(self: any): number
				return self.state.pause
			end,
			enter = function(self: any)
				stand_down(self)
				if self.state.enemy and self.state.enemy.alive then
					face(self, self.state.enemy)
				end
			end,
			on = { timeout = "chasing" },
		},
		chasing = {
			update = function(self: any): string?
				local actor, state, now = self.actor, self.state, world.time()
				if not damage.is_living(state.enemy) or now > state.seen_at + self.props.memory then
					state.enemy, state.seen_at, state.is_closing = look_for_prey(self, 360), now, nil
				end
				local enemy = state.enemy
				if not enemy then
					stand_down(self)
					return "waiting"
				end
				local is_seen = actor:sees(enemy)
				if is_seen then
					state.seen_at = now
					face(self, enemy)
				elseif state.was_seen then
					actor:look_at(nil)
				end
				state.was_seen = is_seen
				actor:send("engage", if is_seen then enemy else nil)
				if state.current == "chasing" then
					manoeuvre(self, enemy, is_seen)
				end
				return nil
			end,
		},
		dead = { enter = stand_down },
	},
}

function Monster:repositioned()
	self.state.home = self.actor.position
end

function Monster:spawn()
	local actor = self.actor
	self.state.home, self.state.seen_at = actor.position, 0
	self:after(math.random() * self.props.think_interval * DROWSINESS, "think")
	if self.props.spawnflags.hidden then
		actor.visible, actor.collides = false, false
		actor:modify("time", "hidden", 0)
		mind.switch(self, "hidden")
	end
end

Monster:subscribe("survey")

function Monster:survey(survey: Survey)
	table.insert(survey.places, self.state.home :: vector)
end

function Monster:think()
	local current = self.state.current
	if current ~= "dead" then
		local interval = self.props.think_interval * (if current == "waiting" then DROWSINESS else 1)
		self:after(math.max(interval, 0.008), "think")
		mind.update(self)
	end
end

function Monster:provoke(enemy: Actor)
	local state = self.state
	if state.current == "dead" or state.current == "hidden" or enemy == self.actor or not damage.is_living(enemy) then
		return
	end
	local was_calm = not state.enemy
	state.enemy, state.seen_at, state.is_closing = enemy, world.time(), nil
	if was_calm then
		world.sound(self.props.alert_sound, { actor = self.actor })
		self:stand_still(self.props.reaction)
	end
end

function Monster:stand_still(seconds: number)
	if self.state.current ~= "dead" and self.state.current ~= "hidden" then
		self.state.pause = seconds
		mind.switch(self, "standing")
	end
end

function Monster:use(user: Actor?)
	local actor = self.actor
	if self.state.current == "hidden" then
		actor.visible, actor.collides = true, true
		actor:modify("time", "hidden", nil)
		world.effect("effects/teleport_in", { position = actor.position })
		mind.switch(self, "waiting")
	end
	local enemy = if user and user.is_player then user else world.nearest { with = "Player", from = actor.position }
	if enemy and not self.state.enemy and is_prey(actor, enemy) then
		self:provoke(enemy)
	end
end

function Monster:pain(blow: TakenBlow)
	local attacker = blow.attacker
	if attacker and not attacker:has("base.Monster") and is_prey(self.actor, attacker) then
		self:provoke(attacker)
	end
end

function Monster:die(blow: TakenBlow)
	local actor = self.actor
	mind.switch(self, "dead")
	actor.movement = "dead"
	actor:set("PhysicsComponent.Blocks", "shots")
	actor:animate("BOTH_DEATH1")
	world.sound(self.props.death_sound, { position = actor.center })
	self:after(self.props.corpse_time, "burst")
	targets.use(self.props.target, blow.attacker)
end

function Monster:burst()
	self.actor:remove()
end
