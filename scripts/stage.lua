--!strict
-- Sets scenes for the tests of any mod: `local stage = require("./stage")`. `t` is the test's own.

local checks = require("./checks")
local weapons = require("./weapons/weapon")

local stage = {}

-- From a standing player's feet to their origin, and the gap that traces keep.
local STANDING = 24.125
local DUMMY_HEALTH = 1000

-- Spawns an actor whose shape is a box, in place of the brushes that a map would give it.
function stage.box(id: string, center: vector, size: vector, props: { [string]: any }?, name: string?): Actor
	checks.text("the id", id)
	checks.vector("the center", center)
	checks.vector("the size", size)
	local all: { [string]: any } = table.clone(props or {})
	local shape = world.definition(id, "PhysicsComponent").Shape
	all.PhysicsComponent = { Shape = if shape == "BSP" then "Box" else shape, RigidBodyTransform = { Scale = size } }
	return world.spawn(id, { position = center, name = name, props = all })
end

function stage.wall(center: vector, size: vector): Actor
	checks.vector("the center", center)
	checks.vector("the size", size)
	return stage.box("base:props/block", center, size, { BoxRenderComponent = { Size = size } })
end

-- A wide floor whose top is at z = 0.
function stage.floor(): Actor
	return stage.wall(vec(0, 0, -32), vec(8192, 8192, 64))
end

-- A player who stands on that floor, facing along x unless a yaw is given.
function stage.player(t: any, x: number?, y: number?, yaw: number?): Actor
	checks.test(t)
	return t:add_player { position = vec(x or 0, y or 0, STANDING), yaw = yaw }
end

-- A player to shoot at, with 1,000 health that does not wear off.
function stage.dummy(t: any, x: number?, y: number?): Actor
	checks.test(t)
	local dummy = stage.player(t, x, y)
	dummy:add("Health", { initial = DUMMY_HEALTH, maximum = DUMMY_HEALTH })
	dummy:send("revive")
	return dummy
end

function stage.health(actor: Actor): number
	checks.actor("the actor", actor)
	return actor:state("Health").health
end

-- The health that a dummy has lost.
function stage.wounds(dummy: Actor): number
	checks.actor("the dummy", dummy)
	return DUMMY_HEALTH - stage.health(dummy)
end

-- Gives a player a weapon, and waits until it is ready to fire. It has exactly `ammo`, or what a pickup would give.
function stage.arm(t: any, player: Actor, id: string, ammo: number?): Actor
	checks.test(t)
	checks.actor("the player", player)
	checks.weapon_id("the id", id)
	local weapon = assert(weapons.give(player, id), "this actor cannot carry weapons")
	if ammo then
		player:send("add_ammo", weapons.ammo_kind(weapon.id), ammo - weapons.ammo(weapon))
	end
	player:send("select", weapon)
	t:wait_until(function()
		return weapon:state("Weapon").raised
	end)
	return weapon
end

-- Holds an action for one tick, and lets go for another.
function stage.tap(t: any, player: Actor, action: string)
	checks.test(t)
	checks.actor("the player", player)
	checks.text("the action", action)
	t:input(player, { [action] = true })
	t:tick()
	t:input(player, { [action] = false })
	t:tick()
end

-- Turns a player to look at a point.
function stage.aim(t: any, player: Actor, point: vector)
	checks.test(t)
	checks.actor("the player", player)
	checks.vector("the point", point)
	local angles = angles_of(point - player.eye)
	t:input(player, { pitch = angles.x, yaw = angles.y })
	t:tick()
end

return stage
