--!strict

local answers = require("../answers")
local weapons = require("../weapons/weapon")

local Inventory = behaviour("Inventory", {
	lower_time = prop.duration(0.2, "Putting a weapon away"),
	raise_time = prop.duration(0.25, "Bringing the next one up"),
	most_ammo = prop.integer(200, "Of each kind", { min = 0 }),
	switch_on_pickup = prop.boolean(true, "Takes up a new weapon at once, unless it is firing"),
	switch_sound = prop.sound("sound/weapons/change.wav", "Played as a weapon is lowered"),
}, {
	doc = "Carries weapons and their ammo, and switches between them. The weapons are attached actors.",
	predicted = true,
})

local TOSS_SPEED, TOSS_LIFT = 150, vec(0, 0, 200)

function Inventory:spawn()
	self:revive()
end

-- An edit may have taken the held weapon away, or brought one back that was in hand when it went.
function Inventory:reloaded()
	local held = self.state.held
	for _, weapon in self.actor:children("Weapon") do
		if weapon ~= held and weapon.visible then
			weapon:send("holster", self.actor)
			self:select(weapon)
		end
	end
	if held and not held.alive then
		self:weapon_ready()
	end
end

function Inventory:revive()
	self:disarm()
	for _, id in world.emit("loadout", { player = self.actor, weapons = weapons.loadout() }).weapons do
		local weapon = world.definition(id, "Weapon")
		self:add_weapon(id)
		self:add_ammo(weapons.ammo_kind(id), weapon.loadout_ammo or weapon.ammo_given)
	end
	self.state.wanted = self:best()
	self:raise()
	self:cancel("raised")
	self:raised()
end

function Inventory:disarm()
	self:put_away()
	for _, weapon in self.actor:children("Weapon") do
		weapon:remove()
	end
	self.state.ammo, self.state.wanted = {}, nil
end

function Inventory:die()
	local held = self.state.held
	if held and held.alive and held:props("Weapon").droppable and weapons.has_ammo(held) then
		self:drop_weapon(held)
	end
	self:disarm()
end

-- Takes a definition's id, or a weapon that is lying about. Returns the one carried, which may be an earlier one.
function Inventory:add_weapon(what: any): Actor
	local lying: Actor? = if type(what) == "string" then nil else what
	local known = self.actor:child(if lying then lying.id else what)
	if known then
		return known
	end
	local weapon = lying or world.spawn(what, { parent = self.actor })
	weapon:attach(self.actor, "tag_weapon")
	weapon.visible = false
	if not self.state.wanted or self.props.switch_on_pickup and not self.actor:holding("fire") then
		self.state.wanted = weapon
		self:after(0, "weapon_ready")
	end
	return weapon
end

-- Throws a carried weapon down as a pickup. It keeps its state.
function Inventory:drop_weapon(weapon: Actor)
	if weapon == self.state.held then
		self:put_away()
	end
	weapon:detach()
	weapon:send("toss", axes(vec(0, self.actor.angles.y, 0)) * TOSS_SPEED + TOSS_LIFT, self.actor)
	self:after(0, "weapon_ready")
end

-- Adds ammo, or with a negative amount takes it. Returns whether the count changed.
function Inventory:add_ammo(kind: string, amount: number): boolean
	local before = self.state.ammo[kind] or 0
	self.state.ammo[kind] = math.clamp(before + amount, 0, self.props.most_ammo)
	return self.state.ammo[kind] ~= before
end

-- The carried weapons that can fire, by slot.
function Inventory:usable(): { Actor }
	local usable: { Actor } = {}
	for _, weapon in weapons.carried(self.actor) do
		if weapons.has_ammo(weapon) then
			table.insert(usable, weapon)
		end
	end
	return usable
end

function Inventory:best(): Actor?
	local usable = self:usable()
	return usable[#usable]
end

-- Switches to a carried weapon, as soon as the held one has finished its shot.
function Inventory:select(weapon: Actor?)
	self.state.wanted = weapon or self.state.wanted
	self:weapon_ready()
end

-- The next usable weapon after the wanted one, going by `step`, and only in `slot` if that is given.
function Inventory:neighbour(step: number, slot: number?): Actor?
	local carried = weapons.carried(self.actor)
	local from = table.find(carried, self.state.wanted :: Actor) or 0
	for distance = 1, #carried do
		local weapon = carried[(from + distance * step - 1) % #carried + 1]
		if weapons.has_ammo(weapon) and (slot == nil or weapon:props("Weapon").slot == slot) then
			return weapon
		end
	end
	return nil
end

function Inventory:pressed(action: ActionName)
	local slot = tonumber(string.match(action, "^weapon_(%d)$"))
	if slot or action == "next_weapon" or action == "previous_weapon" then
		self:select(self:neighbour(if action == "previous_weapon" then -1 else 1, slot))
	else
		self:tell_held("pressed", action)
	end
end

function Inventory:released(action: ActionName)
	self:tell_held("released", action)
end

function Inventory:tell_held(hook: string, ...: any): any
	local held = self.state.held
	return held and held.alive and held:send(hook, ...)
end

function Inventory:out_of_ammo()
	self.state.wanted = self:best() or self.state.wanted
end

-- Starts a switch if one is wanted and nothing is under way.
function Inventory:weapon_ready()
	local state = self.state
	if not (state.wanted and state.wanted.alive and state.wanted.parent == self.actor) then
		state.wanted = self:best()
	end
	if state.wanted == state.held or self:time_left("raise") then
		return
	elseif not (state.held and state.held.alive) then
		return self:raise()
	elseif answers.any(state.held, "is_busy") then
		return
	end
	self:cancel("raised")
	self:tell_held("lower")
	self.actor:animate("TORSO_DROP")
	world.sound(self.props.switch_sound, { actor = self.actor })
	self:after(self.props.lower_time, "raise")
end

function Inventory:put_away()
	self:tell_held("holster", self.actor)
	self.state.held = nil
	self:cancel("raise")
	self:cancel("raised")
end

function Inventory:raise()
	self:put_away()
	local wanted = self.state.wanted
	if wanted and wanted.alive and wanted.parent == self.actor then
		self.state.held = wanted
		self:tell_held("equip", self.actor)
		self.actor:animate("TORSO_RAISE")
		self:after(self.props.raise_time, "raised")
	else
		self:after(0, "weapon_ready")
	end
end

function Inventory:raised()
	self:tell_held("ready")
end

function Inventory:leave_map(carried: any)
	carried.ammo, carried.weapons = table.clone(self.state.ammo), {}
	for _, weapon in self.actor:children("Weapon") do
		local own = { id = weapon.id, is_wanted = weapon == self.state.wanted }
		weapon:send("leave_map", own)
		table.insert(carried.weapons, own)
	end
end

function Inventory:enter_map(carried: any)
	if not carried.weapons then
		return
	end
	self:disarm()
	self.state.ammo = table.clone(carried.ammo)
	local known, wanted = world.definitions("Weapon"), nil
	for _, own in carried.weapons do
		-- Its mod may have gone since.
		if table.find(known, own.id :: string) then
			local weapon = self:add_weapon(own.id)
			weapon:send("enter_map", own)
			wanted = if own.is_wanted then weapon else wanted
		end
	end
	self.state.wanted = wanted or self:best()
	self:raise()
end
