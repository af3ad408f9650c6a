--!strict

local rules = require("./rules")

local Match = behaviour("Match", {
	score = prop.string("frags", "The tally that ranks the players", { names = "tally" }),
	score_limit = prop.integer(30, "The first to this wins; 0 for no limit", { min = 0 }),
	time_limit = prop.duration(900, "When this is up, the leader wins, or with a tie the next to lead; 0 for no limit"),
	maps = prop.list(
		prop.string(nil, "Played in turn, one for each match. With none, the map stays", { names = "map" })
	),
	tallies = prop.list(prop.string(nil, "The other tallies that a restart sets to zero", { names = "tally" })),
}, { doc = "Lets players in, ends the match at its limits, and starts it again. At the end it tells its actor `use`." })

Match:subscribe("joined")
Match:subscribe("killed", -100)
Match:subscribe("damage", 100)

local CHECK_INTERVAL = 0.25

function Match:spawn()
	self.state.began = world.time()
	self:every(CHECK_INTERVAL, "check_limits")
end

function Match:joined(event: JoinedEvent)
	local player = event.player
	if not rules.allow("may_spawn", player) then
		player:send("go_to_spawn_point")
		player:send("spectate")
	elseif event.placed then
		world.emit("spawned", { player = player })
	else
		player:send("enter_match")
	end
end

function Match:may_spawn(): boolean?
	return if self.state.over then false else nil
end

function Match:damage(blow: DealtBlow)
	blow.cancelled = self.state.over
end

function Match:killed()
	self:after(0, "check_limits")
end

-- The one player with the best score, if there is one.
function Match:leader(): Actor?
	local leader: Actor?, best = nil, -math.huge
	for _, player in world.players() do
		local score = player:tally(self.props.score)
		if score >= best then
			leader, best = if score > best then player else nil, score
		end
	end
	return leader
end

function Match:check_limits()
	local props = self.props
	local team: TeamStanding? = self.actor:send("leading_team")
	local leader = if team then nil else self:leader()
	local score = if team then team.name and team.score else leader and leader:tally(props.score)
	local is_late = props.time_limit > 0 and world.time() - self.state.began >= props.time_limit
	if score and (is_late or props.score_limit > 0 and score >= props.score_limit) then
		self:finish(leader, team and team.name)
	end
end

function Match:finish(winner: Actor?, team: string?)
	if self.state.over then
		return
	end
	self.state.over, self.state.winner, self.state.team = true, winner, team
	for _, player in world.players() do
		player.movement, player.velocity = "frozen", vector.zero
	end
	world.emit("match_ended", { winner = winner, team = team })
	self.actor:send("use")
end

function Match:restart()
	local maps = self.props.maps
	local next_map = maps[(table.find(maps, world.map()) or 0) + 1] or maps[1]
	if next_map and next_map ~= world.map() then
		world.request_map(next_map)
	end
	self.state.over, self.state.winner, self.state.team, self.state.began = nil, nil, nil, world.time()
	for _, projectile in world.find { with = "Projectile" } do
		projectile:remove()
	end
	world.emit("match_restarted", {})
	-- Nobody is to be killed for standing where the last match left them.
	for _, player in world.players() do
		player.collides = false
	end
	for _, player in world.players() do
		for _, name in { self.props.score, table.unpack(self.props.tallies) } do
			player:tally(name, -player:tally(name))
		end
		player:send(if rules.allow("may_spawn", player) then "respawn" else "spectate")
	end
end
