--!strict
local damage = require("../damage")
local rules = require("./rules")
local teams = require("../teams")

local Flag = behaviour("Flag", {
	owners = prop.string("red", "The team that defends it", { names = "team" }),
	return_time = prop.duration(30, "How long it lies about after being dropped"),
	offset = prop.vector(vec(-14, 0, 16), "Where it is carried"),
}, { doc = "A flag to take, drop and return. It asks the mode `flag_placed`, and goes away unless that says true." })
Flag:subscribe("killed")
Flag:subscribe("left")
Flag:subscribe("changing_team")
Flag:subscribe("match_restarted")
Flag:subscribe("survey")

local HALF_SIZE = 15
local BOX = vec(HALF_SIZE, HALF_SIZE, HALF_SIZE)
local LONGEST_DROP = vec(0, 0, 4096)

function Flag:make_home()
	local actor = self.actor
	local floor = world.trace {
		from = actor.position,
		to = actor.position - LONGEST_DROP,
		mins = -BOX,
		maxs = BOX,
		mask = "solid",
	}
	if floor.fraction < 1 and not floor.start_solid and (tonumber(actor:key("spawnflags")) or 0) % 2 == 0 then
		actor.position = floor.position
	end
	self.state.home, self.state.status = actor.position, "home"
end

function Flag:spawn()
	self:make_home()
	if not rules.ask("flag_placed", self.actor) then
		self.actor:remove()
	end
end

function Flag:repositioned()
	self:let_go("home")
	self:make_home()
end

function Flag:survey(survey: Survey)
	table.insert(survey.places, self.state.home :: vector)
end

function Flag:tell(what: string, player: Actor?)
	world.emit("flag_moved", { flag = self.actor, team = self.props.owners, what = what, player = player })
end

function Flag:let_go(status: string)
	self.actor:detach()
	self.actor:drop("MotionComponent")
	self:cancel("send_home")
	self.actor.velocity, self.actor.angles, self.state.status = vector.zero, vector.zero, status
end

function Flag:match_restarted()
	self:let_go("home")
	self.actor.position = self.state.home
end

function Flag:send_home(player: Actor?)
	self:match_restarted()
	self:tell("returned", player)
end

function Flag:captured_by(player: Actor)
	self:match_restarted()
	self:tell("captured", player)
end

function Flag:inside(other: Actor)
	if
		self.actor.parent
		or not (other.is_player and other.team and damage.is_living(other))
		or other.movement == "frozen"
	then
		return
	elseif other.team ~= self.props.owners then
		self:let_go("taken")
		self.actor:attach(other, nil, { offset = self.props.offset })
		self:tell("taken", other)
	elseif self.state.status == "dropped" then
		self:send_home(other)
	else
		for _, carried in other:children("base.Flag") do
			carried:send("captured_by", other)
		end
	end
end

function Flag:drop_from(player: Actor)
	if self.actor.parent ~= player then
		return
	end
	self:let_go("dropped")
	self.actor.position = player.position
	self.actor:add("MotionComponent", { gravity = 800, mask = "item", radius = HALF_SIZE })
	self:after(self.props.return_time, "send_home")
	self:tell("dropped", player)
end

function Flag:killed(blow: TakenBlow)
	local is_lost = self.actor.parent == blow.target and (blow.kind == "hazard" or blow.kind == "lava")
	if is_lost then
		self:send_home()
	end
	self:drop_from(blow.target)
end

function Flag:left(event: LeftEvent)
	self:drop_from(event.player)
end

function Flag:changing_team(event: ChangingTeamEvent)
	self:drop_from(event.player)
end

function Flag:hit(hit: Hit)
	if hit.sky or world.contains(hit.position, "no_drop") or world.contains(hit.position, "lava") then
		self:send_home()
	end
end

local CaptureTheFlag = behaviour("CaptureTheFlag", {
	attackers = prop.integer(3, "The bots of a team that attack, for each one that defends", { min = 0 }),
	taken_sound = prop.sound("sound/items/wearoff.wav", "Heard everywhere when a flag is taken"),
	returned_sound = prop.sound("sound/items/respawn1.wav", "The same when one is returned"),
	captured_sound = prop.sound("sound/items/quaddamage.wav", "The same when one is captured"),
}, { doc = "Scores for a team that brings another's flag to its own, and tells the bots what to do about it." })
CaptureTheFlag:subscribe("flag_moved")
CaptureTheFlag:subscribe("match_restarted")
CaptureTheFlag:subscribe("joined")

local GUARD_DISTANCE, ESCORT_DISTANCE = 500, 250

function CaptureTheFlag:spawn()
	-- `status` is by team, for the HUD: a flag that someone far away carries is not sent to a client.
	self.state.flags, self.state.status = {}, {}
end

function CaptureTheFlag:flag_placed(flag: Actor): boolean
	for _, other in self.state.flags do
		if other.alive and other:props("base.Flag").owners == flag:props("base.Flag").owners then
			return false
		end
	end
	table.insert(self.state.flags, flag)
	return true
end

function CaptureTheFlag:joined(event: JoinedEvent)
	event.player:tally("captures", 0)
	if #self.state.flags < 2 then
		world.emit("message", { text = "This map has no flags to capture", player = event.player })
	end
end

function CaptureTheFlag:match_restarted()
	self.state.status = {}
end

function CaptureTheFlag:flag_moved(event: FlagMovedEvent)
	local what, player = event.what, event.player
	self.state.status[event.team] = if what == "taken" or what == "dropped" then what else nil
	if what ~= "dropped" then
		world.sound(self.props[`{what}_sound`])
	end
	if what == "captured" and player and player.team then
		player:tally("captures", 1)
		self.actor:send("add_team_score", player.team, 1)
	end
end

-- Its own team's flag, and the nearest of the others'.
function CaptureTheFlag:flags_of(bot: Actor): (Actor?, Actor?)
	local own, other, least = nil, nil, math.huge
	for _, flag in self.state.flags do
		local distance = if flag.alive then vector.magnitude(flag.position - bot.position) else math.huge
		if flag.alive and flag:props("base.Flag").owners == bot.team then
			own = flag
		elseif distance < least then
			other, least = flag, distance
		end
	end
	return own, other
end

function CaptureTheFlag:objective(bot: Actor): Objective?
	local own: Actor?, other: Actor? = self:flags_of(bot)
	if not (own and other) then
		return nil
	end
	local home, is_away = own:state("base.Flag").home, own:state("base.Flag").status ~= "home"
	local is_defender = (table.find(teams.members(bot.team), bot) or 1) % (self.props.attackers + 1) == 0
	local is_nearer = vector.magnitude(own.position - bot.position) < vector.magnitude(other.position - bot.position)
	if other.parent == bot then
		local can_return = is_away and not own.parent
		return { kind = "carry", target = if can_return or not is_away then own else nil, position = home }
	elseif is_away and (is_defender or is_nearer or other.parent) then
		return { kind = "take", target = own.parent or own }
	elseif is_defender then
		return { kind = "defend", position = home, radius = GUARD_DISTANCE }
	elseif other.parent then
		return { kind = "escort", target = other.parent, radius = ESCORT_DISTANCE }
	end
	return { kind = "take", target = other }
end
