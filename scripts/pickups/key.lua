--!strict
local sliders = require("../movers/slider")

local Key = behaviour("Key", {
	opens = prop.string("gold", "It opens the locks whose `key` is this", { defines = "key" }),
}, { doc = "A pickup whose copy is carried to the end of the map, through deaths too." })
Key:subscribe("match_restarted")

local keys = {}

function keys.holds(holder: Actor, name: string): boolean
	for _, key in holder:children("base.Key") do
		if key:props("base.Key").opens == name then
			return true
		end
	end
	return false
end

-- Gives a copy of a key, by the id of its definition. Says whether the taker lacked one.
function keys.give(taker: Actor, id: DefinitionName): boolean
	local is_new = not taker:child(id)
	if is_new then
		world.spawn(id, { parent = taker }).visible = false
	end
	return is_new
end

-- Such a key that is there to be taken, if any.
function keys.lying(name: string): Actor?
	for _, key in world.find { with = "base.Key" } do
		if key:props("base.Key").opens == name and key.collides and not key.parent then
			return key
		end
	end
	return nil
end

local function team_of(actor: Actor): { Actor }
	return if actor:has("Slider") then sliders.team(actor) else { actor }
end

-- The key that it is still locked with, or that a door which moves with it is.
function keys.needed_for(actor: Actor): string?
	for _, member in team_of(actor) do
		local lock: { key: string? }? = member:props("base.Lock")
		if lock and lock.key and not member:state("base.Lock").opened then
			return lock.key
		end
	end
	return nil
end

function Key:give(taker: Actor): boolean?
	return keys.give(taker, self.actor.id) or nil
end

function Key:match_restarted()
	if self.actor.parent then
		self.actor:remove()
	end
end

local Lock = behaviour("Lock", {
	key = prop.string(nil, "What a Key has to open, such as `gold`. With none it is not locked", { names = "key" }),
	message = prop.string("You need the {key}", "Shown to a player who lacks it", { placeholders = { "key" } }),
	sound = prop.sound("sound/weapons/noammo.wav", "Played with that"),
}, {
	doc = "Refuses a `use` until it comes from someone who holds the key. After that it stays open.",
	sent_to = "nobody",
})
Lock:subscribe("match_restarted")

local REMINDER_INTERVAL = 3

local function title_of(name: string): string
	for _, id in world.definitions("base.Key") do
		local pickup: { title: string? }? = world.definition(id, "Pickup")
		if pickup and pickup.title and world.definition(id, "base.Key").opens == name then
			return pickup.title
		end
	end
	return name
end

function Lock:may_use(user: Actor?): boolean?
	local key = keys.needed_for(self.actor)
	if not key then
		return nil
	elseif user and keys.holds(user, key) then
		for _, member in team_of(self.actor) do
			member:send("unlock")
		end
		return nil
	elseif user and user.is_player and world.time() >= (self.state.quiet_until or 0) then
		self.state.quiet_until = world.time() + REMINDER_INTERVAL
		world.sound(self.props.sound, { position = self.actor.center })
		world.emit("message", { text = self.props.message, values = { key = title_of(key) }, player = user })
	end
	return false
end

function Lock:unlock()
	self.state.opened = true
end

function Lock:match_restarted()
	self.state.opened = nil
end

return keys
