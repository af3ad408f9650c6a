--!strict
local damage = require("../damage")
local spawn_points = require("../targets/spawn_point")
local teams = require("../teams")

local Teams = behaviour("Teams", {
	Team = prop.records({
		name = prop.string("red", "What `player.team` is", { defines = "team" }),
		title = prop.string("Red", "What players call it", { names = "translation" }),
		color = prop.color("#ff4a3d", "On the HUD, and over a model that has no such skin"),
		skin = prop.string(nil, "Of a Quake III player model"),
		spawn_points = prop.list(prop.string(nil, "The classes of map entity where it appears, if the map has any")),
	}, "The teams"),
	friendly_fire = prop.number(0, "The share of its damage that a blow does to a teammate", { min = 0 }),
	balance = prop.boolean(true, "No team may have two players more than another"),
	kill_points = prop.number(1, "What a kill adds to a team's score, and killing one of its own takes away"),
}, { doc = "Puts each player on a team, and keeps the teams' scores, by which the match is then won." })
Teams:subscribe("joined", 20)
Teams:subscribe("left")
Teams:subscribe("damage", 50)
Teams:subscribe("killed")
Teams:subscribe("match_restarted")

function Teams:spawn()
	self.state.scores = {}
	self:reloaded()
end

function Teams:reloaded()
	for _, player in world.players() do
		self:put_on(player, self:named(player.team) or self:by_size()[1])
	end
end

function Teams:match_restarted()
	self.state.scores = {}
end

function Teams:named(name: string?): any
	for _, team in self.props.Team do
		if team.name == name then
			return team
		end
	end
	return nil
end

-- Smallest first, and of two alike the one that is behind.
function Teams:by_size(): { any }
	local sorted, ranks, scores = table.clone(self.props.Team), {}, self.state.scores
	for index, team in sorted do
		ranks[team.name] = { size = #teams.members(team.name), score = scores[team.name] or 0, index = index }
	end
	table.sort(sorted, function(one: any, other: any): boolean
		local a, b = ranks[one.name], ranks[other.name]
		return if a.size ~= b.size
			then a.size < b.size
			elseif a.score ~= b.score then a.score < b.score
			else a.index < b.index
	end)
	return sorted
end

function Teams:put_on(player: Actor, team: any)
	local look = player:props("MeshRenderComponent")
	player.team = team and team.name
	if look and team and team.skin and string.find(look.Mesh or "", "lower%.md3$") then
		player:set("MeshRenderComponent.Skin", team.skin)
	elseif look and team then
		player:set("MeshRenderComponent.Color", team.color)
	end
end

function Teams:joined(event: JoinedEvent)
	self:put_on(event.player, self:by_size()[1])
end

function Teams:move(player: Actor, team: any)
	world.emit("changing_team", { player = player, team = team.name })
	self:put_on(player, team)
	if damage.is_living(player) and player.movement ~= "frozen" and player.movement ~= "noclip" then
		player:send("respawn")
	end
end

function Teams:join_team(player: Actor, name: string): boolean
	local team = self:named(name)
	if not team or player.team == name then
		return false
	end
	local members = teams.members(name)
	if self.props.balance and #members >= #teams.members(player.team) then
		-- A bot makes room for a person.
		local stand_in
		for _, member in members do
			stand_in = if member.is_bot and not player.is_bot then member else stand_in
		end
		if not stand_in then
			world.emit("message", { text = "That team has enough players", player = player })
			return false
		end
		self:move(stand_in, self:named(player.team) or team)
	end
	self:move(player, team)
	return true
end

function Teams:left()
	self:after(0, "even_out")
end

-- A bot is moved at once. A person is moved only while they are dead.
function Teams:even_out()
	local sorted = self:by_size()
	if not self.props.balance or #sorted < 2 then
		return
	end
	local crowd, mover = teams.members(sorted[#sorted].name), nil
	for _, member in if #crowd > #teams.members(sorted[1].name) + 1 then crowd else {} do
		if member.is_bot or not damage.is_living(member) and not (mover and mover.is_bot) then
			mover = member
		end
	end
	if mover then
		self:move(mover, sorted[1])
		self:even_out()
	end
end

function Teams:spawn_point(player: Actor): Actor?
	local team, own = self:named(player.team), {}
	local classes = if team then ` {string.lower(table.concat(team.spawn_points, " "))} ` else ""
	for _, point in world.find { with = "SpawnPoint" } do
		if string.find(classes, ` {string.lower(point:key("classname") or "?")} `, 1, true) then
			table.insert(own, point)
		end
	end
	return spawn_points.safest(own, player)
end

function Teams:is_enemy(one: Actor, other: Actor): boolean?
	return if teams.are_allies(one, other) then false else nil
end

function Teams:damage(blow: DealtBlow)
	local attacker = blow.attacker
	if attacker and attacker ~= blow.target and not blow.unstoppable and teams.are_allies(attacker, blow.target) then
		blow.amount *= self.props.friendly_fire
		blow.cancelled = self.props.friendly_fire == 0
	end
end

function Teams:killed(blow: TakenBlow)
	local victim, attacker = blow.target, blow.attacker
	if not (victim.is_player and victim.team) then
		return
	elseif attacker and attacker.team and attacker.team ~= victim.team then
		self:add_team_score(attacker.team, self.props.kill_points)
	else
		self:add_team_score(victim.team, -self.props.kill_points)
	end
	self:after(0, "even_out")
end

function Teams:add_team_score(name: string, points: number)
	self.state.scores[name] = (self.state.scores[name] or 0) + points
end

function Teams:leading_team(): TeamStanding
	local standing: TeamStanding = { score = -math.huge }
	for _, team in self.props.Team do
		local score: number = self.state.scores[team.name] or 0
		if score >= standing.score then
			standing.name, standing.score = if score > standing.score then team.name else nil, score
		end
	end
	return standing
end
