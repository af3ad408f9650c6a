--!strict

local weapons = require("@base/weapons/weapon")

local Detonator = behaviour("Detonator", {}, { doc = "Makes `alt_fire` set off the holder's mines.", predicted = true })

function Detonator:mines(): { Actor }
	return world.find { with = "Sticky", owner = self.actor.parent }
end

function Detonator:fire(shot: Shot)
	for _, mine in if shot.action == "alt_fire" then self:mines() else {} do
		mine:send("detonate")
	end
end

-- Its second mode is free, but of no use once the last mine has gone.
function Detonator:is_loaded(): boolean
	return weapons.ammo(self.actor) > 0 or #self:mines() > 0
end
