--!strict

local damage = require("@base/damage")

local KingOfTheHill = behaviour("KingOfTheHill", {
	hill = prop.actor(nil, "The trigger to stand in", { starting = true }),
	point_time = prop.duration(1, "How long a player holds the hill alone for each point"),
	move_every = prop.duration(40, "How long the hill stays in one place"),
}, { doc = "Gives `points` to whoever is alone on the hill, and moves the hill from spawn point to spawn point." })

KingOfTheHill:subscribe("started")
KingOfTheHill:subscribe("match_restarted")

local WATCH_INTERVAL = 0.1

function KingOfTheHill:started()
	self.state.hill = world.spawn(self.props.hill)
	self:move()
	self:every(WATCH_INTERVAL, "watch")
end

function KingOfTheHill:match_restarted()
	self:crown(nil)
	self:move()
end

function KingOfTheHill:move()
	local state, places = self.state, {}
	for _, point in world.find { with = "SpawnPoint" } do
		if point.position ~= state.hill.position then
			table.insert(places, point.position)
		end
	end
	if #places > 0 then
		state.hill.position = places[math.random(#places)]
		world.emit("message", { text = "The hill has moved" })
	end
	state.moves_at = world.time() + self.props.move_every
	self:cancel("move")
	self:after(self.props.move_every, "move")
end

function KingOfTheHill:watch()
	local climbers = {}
	for _, other in self.state.hill:occupants() do
		if other.is_player and damage.is_living(other) and other.movement ~= "frozen" then
			table.insert(climbers, other)
		end
	end
	self.state.contested = #climbers > 1
	self:crown(if #climbers == 1 then climbers[1] else nil)
end

function KingOfTheHill:crown(king: Actor?)
	if king ~= self.state.king then
		self.state.king = king
		self:cancel("score")
		if king then
			self:every(self.props.point_time, "score", king)
		end
	end
end

function KingOfTheHill:score(king: Actor)
	if king.alive then
		king:tally("points", 1)
	end
end
