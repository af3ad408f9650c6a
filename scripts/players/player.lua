--!strict

local rules = require("../rules/rules")
local spawn_points = require("../targets/spawn_point")
local teleport = require("../teleport")

local Player = behaviour("Player", {
	respawn_delay = prop.duration(1.7, "After dying, the wait before firing or using brings the player back"),
	forced_respawn = prop.duration(10, "After dying, the wait before they come back by themselves"),
	burst_effect = prop.actor("base:effects/gibs", "Shown when the body bursts", { names = "effect" }),
}, { doc = "Dying and coming back. On each return it tells the player's other behaviours `revive`." })

local DEATHS = { "BOTH_DEATH1", "BOTH_DEATH2", "BOTH_DEATH3" }

function Player:die()
	local actor = self.actor
	actor.movement = "dead"
	actor:set("PhysicsComponent.Blocks", "shots")
	actor:animate(DEATHS[math.random(#DEATHS)])
	self:after(self.props.respawn_delay, "allow_respawn")
	self:after(self.props.forced_respawn, "try_respawn")
end

function Player:burst()
	world.effect(self.props.burst_effect, { position = self.actor.position })
	self.actor.visible, self.actor.collides = false, false
end

function Player:allow_respawn()
	self.state.may_respawn = true
	if self.actor:holding("fire") then
		self:try_respawn()
	end
end

function Player:pressed(action: ActionName)
	if self.state.may_respawn and (action == "fire" or action == "use") then
		self:try_respawn()
	end
end

function Player:try_respawn()
	if rules.allow("may_spawn", self.actor) then
		self:respawn()
	end
end

-- Starts a fresh life at a spawn point.
function Player:respawn()
	local actor = self.actor
	self:cancel("allow_respawn")
	self:cancel("try_respawn")
	self.state.may_respawn = nil
	actor.movement, actor.visible, actor.collides = "walk", true, true
	actor:set("PhysicsComponent.Blocks", nil)
	actor:animate(nil)
	actor:send("revive")
	self:enter_match()
end

-- Returns the point, if there is one.
function Player:go_to_spawn_point(): Actor?
	local actor = self.actor
	local point = spawn_points.choose(actor)
	if actor.vehicle then
		actor:ride(nil)
	end
	actor.position, actor.angles = spawn_points.pose(point)
	actor.velocity = vector.zero
	return point
end

function Player:enter_match()
	local actor = self.actor
	local point = self:go_to_spawn_point()
	teleport.step_aside(actor)
	teleport.make_room(actor)
	world.effect("effects/teleport_in", { position = actor.position })
	if point then
		point:send("spawned_at", actor)
	end
	world.emit("spawned", { player = actor })
end

-- Takes the player out of the fight, to fly about unseen until they `respawn`.
function Player:spectate()
	local actor = self.actor
	self:cancel("allow_respawn")
	self:cancel("try_respawn")
	self.state.may_respawn = nil
	actor:send("disarm")
	actor.movement, actor.visible, actor.collides = "noclip", false, false
end
