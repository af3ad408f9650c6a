--!strict

local answers = require("../answers")
local damage = require("../damage")
local spawn_points = require("../targets/spawn_point")
local teleport = require("../teleport")

local Holdable = behaviour("Holdable", {
	sound = prop.sound(nil, "Played as it is used"),
}, {
	doc = "A pickup whose copy is carried until `use` is pressed. The copy's other behaviours are then told `consume`.",
})

function Holdable:give(taker: Actor): boolean?
	if #taker:children("Holdable") > 0 then
		return nil
	end
	world.spawn(self.actor.id, { parent = taker }).visible = false
	return true
end

local Pocket = behaviour(
	"Pocket",
	{},
	{ doc = "Lets a player use the holdable that they carry, and lose it on dying." }
)

function Pocket:pressed(action: ActionName)
	local item = self.actor:children("Holdable")[1]
	if action == "use" and item and answers.allow(item, "consume", self.actor) then
		world.sound(item:props("Holdable").sound, { actor = self.actor })
		item:remove()
	end
end

function Pocket:die()
	for _, item in self.actor:children("Holdable") do
		item:remove()
	end
end

Pocket.revive = Pocket.die

function Pocket:leave_map(carried: any)
	local item = self.actor:children("Holdable")[1]
	carried.holdable = item and item.id
end

function Pocket:enter_map(carried: any)
	self:die()
	if table.find(world.definitions("Holdable"), carried.holdable :: string) then
		world.spawn(carried.holdable, { parent = self.actor }).visible = false
	end
end

local Medkit = behaviour("Medkit", {
	health = prop.number(125, "It heals up to this", { min = 0 }),
}, { doc = "Makes a holdable heal. It is kept if there is nothing to heal." })

function Medkit:consume(user: Actor): boolean
	return damage.heal(user, self.props.health, self.props.health) > 0
end

local Escape = behaviour("Escape", {
	speed = prop.number(400, "How fast the user comes out", { min = 0 }),
}, { doc = "Makes a holdable take its user to a spawn point." })

function Escape:consume(user: Actor)
	local position, angles = spawn_points.pose(spawn_points.choose(user))
	teleport.send(user, position, angles, self.props.speed)
end
