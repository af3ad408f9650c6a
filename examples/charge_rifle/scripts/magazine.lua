--!strict

local weapons = require("@base/weapons/weapon")

local Magazine = behaviour("Magazine", {
	size = prop.integer(4, "The rounds that it holds", { min = 1 }),
	reload_time = prop.duration(1.5, "To fill it from the holder's ammo"),
	reload_sound = prop.sound("sound/weapons/change.wav", "Played as a reload starts and ends"),
}, { doc = "Has a weapon fire from a magazine, which `reload` fills. A new one comes full.", predicted = true })

function Magazine:spawn()
	self.state.rounds = self.props.size
end

-- The weapon counts as usable while this says so, even when its holder has no spare ammo.
function Magazine:is_loaded(): boolean?
	return self.state.rounds > 0 or nil
end

function Magazine:may_fire(shot: Shot): boolean?
	if self.state.full_at or self.state.rounds == 0 and self:reload() then
		return false
	elseif self.state.rounds > 0 then
		shot.cost = 0
	end
	return nil
end

function Magazine:fire()
	self.state.rounds -= 1
	if self.state.rounds == 0 then
		self:reload()
	end
end

function Magazine:pressed(action: ActionName)
	if action == "reload" then
		self:reload()
	end
end

-- Returns whether it started.
function Magazine:reload(): boolean
	local state = self.state
	if state.full_at or state.rounds >= self.props.size or weapons.ammo(self.actor) == 0 then
		return false
	end
	state.full_at = world.time() + self.props.reload_time
	self:after(self.props.reload_time, "fill")
	world.sound(self.props.reload_sound, { actor = self.actor.parent })
	return true
end

function Magazine:fill()
	local state, holder = self.state, self.actor.parent :: Actor
	local rounds = math.clamp(self.props.size - state.rounds, 0, weapons.ammo(self.actor))
	holder:send("add_ammo", weapons.ammo_kind(self.actor.id), -rounds)
	state.rounds, state.full_at = state.rounds + rounds, nil
	world.sound(self.props.reload_sound, { actor = holder })
end

function Magazine:holster()
	self:cancel("fill")
	self.state.full_at = nil
end
