--!strict
-- Who is on which team. A player's own is `player.team`.
local checks = require("./checks")

local teams = {}

-- The players on a team, in the order that they joined.
function teams.members(name: string?): { Actor }
	checks.optional_text("the team", name)
	local members = {}
	for _, player in world.players() do
		if name and player.team == name then
			table.insert(members, player)
		end
	end
	return members
end

-- Whether both are on one team.
function teams.are_allies(one: Actor, other: Actor): boolean
	checks.actor("the first actor", one)
	checks.actor("the second actor", other)
	return one.team ~= nil and one.team == other.team
end

return teams
