--!strict

local map_keys = require("../map_keys")

local Speaker = behaviour("Speaker", {
	noise = prop.sound(nil, "What it plays. A name that starts with `*` is in the voice of its user"),
	wait = prop.duration(0, "If given, it plays by itself this often"),
	random = prop.duration(0, "How much shorter or longer that may be"),
	spawnflags = prop.flags(
		nil,
		"A loop that is off starts when it is used",
		{ of = { loop_on = 1, loop_off = 2, everywhere = 4, on_user = 8 } }
	),
}, { doc = "Plays a sound on `use`, or switches a loop off and on." })

function Speaker:loops(): boolean?
	return self.props.spawnflags.loop_on or self.props.spawnflags.loop_off
end

function Speaker:spawn()
	self:reloaded()
	if self:loops() then
		self.actor.visible = self.props.spawnflags.loop_on == true
	elseif self.props.wait > 0 then
		self:schedule()
	end
end

function Speaker:reloaded()
	if self.props.noise and self:loops() then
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
	if self:loops() then
		self.actor.visible = not self.actor.visible
	elseif self.props.spawnflags.on_user or string.sub(noise or "", 1, 1) == "*" then
		world.sound(user and noise, { actor = user })
	else
		world.sound(noise, { position = if self.props.spawnflags.everywhere then nil else self.actor.position })
	end
end
