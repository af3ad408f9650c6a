--!strict

local weapons = require("./weapon")

local Magazine = behaviour("Magazine", {
	size = prop.integer(30, "The rounds that it holds", { min = 1 }),
	reload_time = prop.duration(2, "To fill it from the holder's ammo"),
	reload_sound = prop.sound(nil, "Played as a reload starts"),
	action = prop.action("fire", "The fire mode that it feeds. The others use the holder's ammo"),
}, {
	doc = "Has a weapon fire from a magazine, which the `reload` key fills. A new one comes full.",
	predicted = true,
})

local function is_free(gun: Actor): boolean
	return gun:props("Weapon").cost == 0
end

local function spare(gun: Actor): number
	return if is_free(gun) then math.huge else weapons.ammo(gun)
end

local function finish(self: any, is_full: boolean)
	self.state.full_at = nil
	world.emit("reload_ended", { gun = self.actor, position = self.actor.position, is_full = is_full })
end

function Magazine:spawn()
	self.state.rounds = self.props.size
end

-- The weapon counts as usable while this says so, even when its holder has no spare ammo.
function Magazine:is_loaded(): boolean?
	return self.state.rounds >= math.max(self.actor:props("Weapon").cost, 1) or nil
end

function Magazine:may_fire(shot: Shot): boolean?
	local rounds = math.max(shot.cost, 1)
	if self.state.full_at then
		return false
	elseif shot.action ~= self.props.action then
		return nil
	elseif self.state.rounds >= rounds then
		shot.rounds, shot.cost = rounds, 0
		return nil
	end
	-- With nothing to reload from, the weapon clicks and is put away.
	return if self:start_reload() then false else nil
end

function Magazine:fire(shot: Shot)
	self.state.rounds -= shot.rounds or 0
	if shot.rounds and not self:is_loaded() then
		self:start_reload()
	end
end

function Magazine:pressed(action: ActionName)
	if action == "reload" then
		self:start_reload()
	end
end

function Magazine:start_reload(): boolean
	local gun, state, seconds = self.actor, self.state, self.props.reload_time
	if state.full_at or state.rounds >= self.props.size or not gun.parent or spare(gun) == 0 then
		return false
	end
	state.full_at = world.time() + seconds
	self:after(seconds, "fill")
	world.sound(self.props.reload_sound, { actor = gun.parent })
	world.emit("reload_started", { gun = gun, position = gun.position, seconds = seconds })
	return true
end

function Magazine:fill()
	local gun, holder = self.actor, self.actor.parent
	local rounds = math.clamp(self.props.size - self.state.rounds, 0, spare(gun))
	if holder and not is_free(gun) then
		holder:send("add_ammo", weapons.ammo_kind(gun.id), -rounds)
	end
	self.state.rounds += rounds
	finish(self, true)
end

function Magazine:holster()
	if self.state.full_at then
		self:cancel("fill")
		finish(self, false)
	end
end

function Magazine:bot_profile(profile: BotProfile)
	if profile.action == self.props.action then
		profile.interval += self.props.reload_time / self.props.size
	end
end

function Magazine:leave_map(carried: any)
	carried.rounds = self.state.rounds
end

function Magazine:enter_map(carried: any)
	self.state.rounds = math.min(carried.rounds or math.huge, self.props.size)
end
