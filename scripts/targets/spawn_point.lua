--!strict

local checks = require("../checks")
local damage = require("../damage")
local rules = require("../rules/rules")
local targets = require("../targets")

local SpawnPoint = behaviour("SpawnPoint", {
	lift = prop.number(9, "How far above it a player appears"),
	fallback = prop.boolean(false, "It is used only on a map that has no other kind"),
	target = prop.string(nil, "The name of what it sets off when a player appears"),
}, { doc = "A place where players enter the match." })

SpawnPoint:subscribe("survey")

function SpawnPoint:survey(survey: Survey)
	table.insert(survey.places, self.actor.position + vec(0, 0, self.props.lift))
end

function SpawnPoint:spawned_at(player: Actor)
	targets.use(self.props.target, player)
end

-- With another player this near, a point is taken.
local TAKEN = 64

local spawn_points = {}

local function candidates(): { Actor }
	local all, proper = world.find { with = "SpawnPoint" }, {}
	for _, point in all do
		if not point:props("SpawnPoint").fallback then
			table.insert(proper, point)
		end
	end
	return if #proper > 0 then proper else all
end

-- The mode's choice, or else a safe one.
function spawn_points.choose(player: Actor): Actor?
	checks.actor("the player", player)
	return rules.ask("spawn_point", player) or spawn_points.safest(candidates(), player)
end

-- One of the half of these points that are farthest from the other players, and a free one if there is any.
function spawn_points.safest(points: { Actor }, player: Actor): Actor?
	local rivals, ranked = {}, {}
	if #points == 0 then
		return nil
	end
	for _, other in world.players() do
		if other ~= player and damage.is_living(other) then
			table.insert(rivals, other.position)
		end
	end
	for _, point in points do
		-- The chance part breaks ties, and varies the start when there is nobody to keep away from.
		local room = 1e6
		for _, rival in rivals do
			room = math.min(room, vector.magnitude(rival - point.position))
		end
		table.insert(ranked, { point = point, room = room + math.random() })
	end
	table.sort(ranked, function(a: any, b: any): boolean
		return a.room > b.room
	end)
	local choices = math.ceil(#ranked / 2)
	while choices > 1 and ranked[choices].room < TAKEN do
		choices -= 1
	end
	return ranked[math.random(choices)].point
end

-- Where a player stands and faces at a point. With none, it is the middle of the world.
function spawn_points.pose(point: Actor?): (vector, vector)
	checks.optional_actor("the point", point)
	if not point then
		return vector.zero, vector.zero
	end
	local props = point:props("SpawnPoint")
	return point.position + vec(0, 0, if props then props.lift else 0), vec(0, point.angles.y, 0)
end

return spawn_points
