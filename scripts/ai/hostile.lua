--!strict

local damage = require("../damage")

behaviour(
	"Hostile",
	{},
	{ doc = "Makes bots fight this actor. Players, and whatever a player owns, need no such mark." }
)

local hostile = {}

-- Whether `other` is something to fight, rather than a friend, a corpse or a crate.
function hostile.is_foe(actor: Actor, other: Actor): boolean
	if not damage.is_living(other) then
		return false
	end
	local master = if other.is_player then other else damage.responsible(other)
	return (master ~= nil and master.is_player or other:has("Hostile")) and damage.is_enemy(actor, other)
end

return hostile
