--!strict
local damage = require("../damage")
local keys = require("../pickups/key")
local rules = require("./rules")
local strings = require("../strings")

local Campaign = behaviour("Campaign", {
	loads = prop.boolean(true, "Someone who plays alone goes back to the last save on dying, and does not respawn"),
	friendly_fire = prop.boolean(false, "Players can hurt each other"),
}, { doc = "Takes players from map to map with what they carry, saves at checkpoints, and counts kills and secrets." })
Campaign:subscribe("started")
Campaign:subscribe("joined", -10)
Campaign:subscribe("spawned")
Campaign:subscribe("left")
Campaign:subscribe("damage", 50)
Campaign:subscribe("killed")
Campaign:subscribe("picked_up")

-- By then the player stands, with their weapon up.
local FIRST_SAVE = 0.5
local LONGEST_TITLE = 40
local ESCORT_DISTANCE = 300
local BODY = vec(16, 16, 24)

-- What a player is known by from map to map.
local function key_of(player: Actor): string
	return player.identity or player.name or ""
end

local function is_alone(): boolean
	local players = world.players()
	return #players == 1 and not players[1].identity and not players[1].is_bot
end

-- The map's title, as part of a file's name.
local function title(): string
	local worldspawn = world.first { with = "Worldspawn" }
	local text = worldspawn and worldspawn:props("Worldspawn").message or world.map() or ""
	local plain = string.match(string.gsub(text, "[%c%p]+", " "), "^%s*(.-)%s*$") or ""
	local length = utf8.len(plain)
	return if length and length > 0 then strings.cut(plain, LONGEST_TITLE) else "Level"
end

function Campaign:spawn()
	-- `players` has what each one carried at the last checkpoint.
	self.state.players, self.state.keys, self.state.time_before = {}, {}, 0
end

function Campaign:started(event: StartedEvent)
	local earlier = type(event.carried) == "table" and event.carried.campaign
	if earlier then
		self.state.players, self.state.time_before = earlier.players, earlier.time
	end
	self:after(FIRST_SAVE, "save", "start")
end

function Campaign:save(place: string)
	if self.props.loads and is_alone() and damage.is_living(world.players()[1]) then
		world.save(`{title()} - {place}`)
	end
end

function Campaign:remember(player: Actor)
	local carried, match = self.state.players[key_of(player)] or {}, self.actor:props("Match")
	if damage.is_living(player) then
		carried = {}
		player:send("leave_map", carried)
	end
	carried.tallies = {}
	for _, name in if match then { match.score, table.unpack(match.tallies) } else {} do
		carried.tallies[name] = player:tally(name)
	end
	self.state.players[key_of(player)] = carried
end

function Campaign:joined(event: JoinedEvent)
	local player = event.player
	local carried = self.state.players[key_of(player)]
	for name, count in carried and carried.tallies or {} do
		player:tally(name, count - player:tally(name))
	end
	for _, id in self.state.keys do
		keys.give(player, id)
	end
end

function Campaign:spawned(event: SpawnedEvent)
	local carried = self.state.players[key_of(event.player)]
	if carried then
		event.player:send("enter_map", carried)
	end
end

function Campaign:left(event: LeftEvent)
	self:remember(event.player)
end

-- The place of the last checkpoint, or else the first start that nobody stands on.
function Campaign:spawn_point(player: Actor): Actor?
	local first
	for _, class in if self.state.point then {} else { "info_player_start", "info_player_coop" } do
		for _, point in world.find { with = "SpawnPoint" } do
			if point:key("classname") == class then
				local at = point.position + vec(0, 0, point:props("SpawnPoint").lift)
				local room =
					world.trace { from = at, to = at, mins = -BODY, maxs = BODY, mask = "player", ignore = player }
				if not room.actor then
					return point
				end
				first = first or point
			end
		end
	end
	return self.state.point or first
end

function Campaign:checkpoint(user: Actor)
	if self.state.point then
		self.state.point:remove()
	end
	self.state.point = world.spawn("targets/spawn_point", { position = user.position, angles = user.angles })
	for _, player in world.players() do
		self:remember(player)
	end
	self:save("checkpoint")
end

function Campaign:may_spawn(player: Actor): boolean?
	if self.props.loads and is_alone() and player.movement == "dead" then
		world.load()
		return false
	end
	return nil
end

-- Alone, what is taken is gone. With others it comes back, so that everyone gets their share.
function Campaign:may_return(): boolean?
	return if #world.players() == 1 then false else nil
end

-- A key opens its doors for everyone, so that none is lost with a player who leaves.
function Campaign:picked_up(event: PickedUpEvent)
	local id = event.pickup.id
	if event.pickup:has("base.Key") and not table.find(self.state.keys, id) then
		table.insert(self.state.keys, id)
		for _, player in world.players() do
			keys.give(player, id)
		end
	end
end

function Campaign:is_enemy(one: Actor, other: Actor): boolean?
	return if one.is_player and other.is_player then false else nil
end

function Campaign:damage(blow: DealtBlow)
	local attacker = blow.attacker
	if attacker and attacker.is_player and blow.target.is_player and attacker ~= blow.target then
		blow.cancelled = blow.kind == "telefrag" or not self.props.friendly_fire
	end
end

function Campaign:killed(blow: TakenBlow)
	if blow.attacker and blow.attacker.is_player and blow.target:has("base.Monster") then
		blow.attacker:tally("kills", 1)
	end
end

-- Bots stay with a person. With none to follow they make for the exit.
function Campaign:objective(bot: Actor): Objective?
	for _, player in world.players() do
		if not player.is_bot and damage.is_living(player) then
			return { kind = "escort", target = player, radius = ESCORT_DISTANCE }
		end
	end
	local exit = world.nearest { with = "base.LevelExit", from = bot.position }
	return exit and { kind = "take", target = exit } :: Objective?
end

function Campaign:change_level(map: string?): boolean
	local time = self.state.time_before + world.time()
	for _, player in world.players() do
		self:remember(player)
	end
	if map then
		local carried = { campaign = { players = self.state.players, time = time } }
		world.request_map(map, world.emit("leaving_map", { map = map, carried = carried }).carried)
	elseif not self.state.time_taken then
		self.state.time_taken = time
		world.emit("campaign_ended", { time = time })
		self.actor:send("finish")
	end
	return true
end

local LevelExit = behaviour("LevelExit", {
	map = prop.string(nil, "The next map. With none, the campaign ends here", { names = "map" }),
}, { doc = "Ends the level when its actor is `triggered`, in a mode that answers `change_level`." })

function LevelExit:triggered()
	rules.ask("change_level", self.props.map)
end

local Checkpoint = behaviour("Checkpoint", {}, { doc = "Tells the mode `checkpoint` when its actor is `triggered`." })

function Checkpoint:triggered(user: Actor?)
	if user and user.is_player then
		rules.ask("checkpoint", user)
	end
end
