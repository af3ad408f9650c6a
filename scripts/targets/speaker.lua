--!strict

local map_keys = require("map_keys")

local Speaker = behaviour("Speaker", {
	noise = prop.sound(nil, "What it plays. A name that starts with `*` is in the voice of its user"),
	wait = prop.duration(0, "If given, it plays by itself this often"),
	random = prop.duration(0, "How much shorter or longer that may be"),
	spawnflags = prop.integer(
		0,
		"1 loops from the start, 2 loops once used, 4 is heard everywhere, 8 plays on its user"
	),
}, { doc = "Plays a sound on `use`, or switches a loop off and on." })

local LOOP_ON, LOOP_OFF, EVERYWHERE, ON_USER = 1, 2, 4, 8

function Speaker:has_flag(flag: number): boolean
	return bit32.btest(self.props.spawnflags, flag)
end

function Speaker:spawn()
	self:reloaded()
	if self:has_flag(LOOP_ON + LOOP_OFF) then
		self.actor.visible = self:has_flag(LOOP_ON)
	elseif self.props.wait > 0 then
		self:schedule()
	end
end

function Speaker:reloaded()
	if self.props.noise and self:has_flag(LOOP_ON + LOOP_OFF) then
		-- Maps set "everywhere" on many loops, and Quake III places them all the same.
		self.actor:add("AudioComponent", { Sound = self.props.noise, Looping = true })
	end
end

function Speaker:schedule()
	self:after(map_keys.vary(self.props.wait, self.props.random), "recur")
end

function Speaker:recur()
	self:use()
	self:schedule()
end

function Speaker:use(user: Actor?)
	local noise = self.props.noise
	if self:has_flag(LOOP_ON + LOOP_OFF) then
		self.actor.visible = not self.actor.visible
	elseif self:has_flag(ON_USER) or string.sub(noise or "", 1, 1) == "*" then
		world.sound(user and noise, { actor = user })
	else
		world.sound(noise, { position = if self:has_flag(EVERYWHERE) then nil else self.actor.position })
	end
end
