--!strict

local answers = require("../answers")
local check_shot = require("../declarations/weapons")
local checks = require("../checks")
local check_modes = require("./fire_modes")

local KILL_MESSAGE: PropOptions = { placeholders = { "attacker", "victim" } }

local Weapon = behaviour("Weapon", {
	slot = prop.integer(0, "The number key that selects it. Weapons may share one", { min = 0, max = 9 }),
	interval = prop.duration(0.5, "Between two shots. The holder's `fire_rate` modifier shortens it"),
	action = prop.action(
		"fire",
		"It fires while this is held. Leave it empty for a script to send `shoot` itself",
		{ defines = "fire_mode" }
	),
	ammo = prop.string(nil, "The kind of ammo. Without one, it has a kind of its own", { defines = "ammo" }),
	cost = prop.integer(1, "Ammo for one shot", { min = 0 }),
	ammo_given = prop.integer(10, "Picking it up tops the ammo up to this, or adds one", { min = 0, key = "count" }),
	Mode = prop.records({
		action = prop.action("alt_fire", "It fires while this is held", { defines = "fire_mode" }),
		interval = prop.duration(0.5, "Until the next shot"),
		cost = prop.integer(1, "Ammo for one shot", { min = 0 }),
		fires = prop.actor(
			nil,
			"Shoots as that weapon does. Without it, this weapon's own behaviours get the shot",
			{ names = "spawnable", with = { "Weapon", "fire" } }
		),
		quiet = prop.boolean(false, "It has no flash, sound or animation"),
	}, "Further fire modes"),
	loadout = prop.boolean(false, "Every player starts with it"),
	loadout_ammo = prop.integer(nil, "The ammo that they start with, if not `ammo_given`", { min = 0 }),
	droppable = prop.boolean(true, "Its holder drops it on dying"),
	muzzle = prop.number(14, "How far ahead of the eye shots start, unless something is in the way"),
	zoom = prop.number(0.4, "The factor on the field of view while it zooms", { min = 0.02, max = 1 }),
	zoom_action = prop.action("zoom", "It zooms while this is held"),
	crosshair = prop.string(
		nil,
		"The HUD's crosshair while it is held: a style's name, or an image",
		{ names = "crosshair" }
	),
	widget = prop.string(nil, "A HUD widget to show while it is held", { names = "widget", defines = "slot" }),
	sounds = prop.list(prop.sound(nil, "Of a shot; one is picked each time")),
	empty_sound = prop.sound("sound/weapons/noammo.wav", "When there is too little ammo"),
	flash = prop.actor(nil, "The effect at the muzzle", { names = "effect" }),
	animation = prop.string("TORSO_ATTACK", "The holder's animation for a shot", { names = "clip" }),
	kill_message = prop.string("{attacker} killed {victim}", "Shown for a kill", KILL_MESSAGE),
	suicide_message = prop.string(
		"{victim} should have aimed better",
		"Shown when the holder kills themselves",
		KILL_MESSAGE
	),
}, {
	doc = "Decides when a weapon fires. It tells the weapon's other behaviours `equip`, `holster`, `may_fire` and `fire`.",
	predicted = true,
	check = check_modes,
})

local EMPTY_PAUSE = 0.5
-- How often it tries again while the trigger is held and `may_fire` says no.
local RETRY = 0.024

local weapons = {}

function weapons.ammo_kind(id: DefinitionName): AmmoName
	checks.weapon_id("the id", id)
	return world.definition(id, "Weapon").ammo or id
end

-- The ammo that a carried weapon can draw on. A holder with no Inventory, such as a turret, never runs out.
function weapons.ammo(weapon: Actor): number
	checks.weapon("the weapon", weapon)
	local holder = weapon.parent
	local inventory = holder and holder:state("Inventory")
	return if inventory then inventory.ammo[weapon:props("Weapon").ammo or weapon.id] or 0 else math.huge
end

-- Whether any of its fire modes can be used, unless one of its behaviours knows better.
function weapons.has_ammo(weapon: Actor): boolean
	checks.weapon("the weapon", weapon)
	local opinions, props = weapon:collect("is_loaded"), weapon:props("Weapon")
	if #opinions > 0 then
		return not table.find(opinions, false)
	end
	local cheapest = props.cost
	for _, mode in props.Mode do
		cheapest = math.min(cheapest, mode.cost)
	end
	return weapons.ammo(weapon) >= cheapest
end

-- An actor's weapons, by slot. Slot 0 comes last, as on the keyboard.
function weapons.carried(holder: Actor): { Actor }
	checks.actor("the holder", holder)
	local carried, order: { [Actor]: string } = holder:children("Weapon"), {}
	for _, weapon in carried do
		order[weapon] = `{(weapon:props("Weapon").slot + 9) % 10} {weapon.id}`
	end
	table.sort(carried, function(a: Actor, b: Actor): boolean
		return order[a] < order[b]
	end)
	return carried
end

-- The ids of the weapons that players start with.
function weapons.loadout(): { string }
	local ids = {}
	for _, id in world.definitions("Weapon") do
		if world.definition(id, "Weapon").loadout then
			table.insert(ids, id)
		end
	end
	return ids
end

-- Hands over a weapon, or a new one of a definition, and tops its ammo up to `amount` or else adds one.
function weapons.give(taker: Actor, what: any, amount: number?): Actor?
	checks.actor("the taker", taker)
	if type(what) == "userdata" then
		checks.weapon("the weapon", what)
	else
		checks.weapon_id("the weapon", what)
	end
	if amount and amount ~= math.huge then
		checks.number("the ammo", amount)
	end
	local weapon = taker:send("add_weapon", what)
	if weapon then
		local props = weapon:props("Weapon")
		local wanted = amount or props.ammo_given
		taker:send("add_ammo", props.ammo or weapon.id, math.max(wanted - weapons.ammo(weapon), math.min(wanted, 1)))
	end
	return weapon
end

local function is_zooming(props: any, holder: Actor): boolean
	return props.zoom_action ~= "" and holder:holding(props.zoom_action)
end

function Weapon:give(taker: Actor, dropped: boolean): boolean
	return weapons.give(taker, if dropped then self.actor else self.actor.id, self.props.ammo_given) ~= nil
end

function Weapon:equip(holder: Actor)
	self.actor.visible = true
	self:update_zoom(holder, is_zooming(self.props, holder))
end

function Weapon:ready()
	self.state.raised = true
	self:try_fire()
end

function Weapon:lower()
	self.state.raised = false
end

function Weapon:holster(holder: Actor)
	self.actor.visible, self.state.raised = false, false
	self:update_zoom(holder, false)
end

-- Its holder, if it is in their hands.
function Weapon:wielder(): Actor?
	return if self.actor.visible then self.actor.parent else nil
end

-- A behaviour that joins or leaves a held weapon hears what it would have, had the weapon been drawn afresh.
function Weapon:behaviour_added(behaviour: string)
	local holder, raised = self:wielder(), self.state.raised
	if holder then
		self.actor:send_to(behaviour, "equip", holder)
		if raised then
			self.actor:send_to(behaviour, "ready")
		end
	end
end

function Weapon:behaviour_dropping(behaviour: string)
	local holder = self:wielder()
	if holder then
		if self.state.raised then
			self.actor:send_to(behaviour, "lower")
		end
		self.actor:send_to(behaviour, "holster", holder)
	end
end

function Weapon:reloaded()
	local holder = self:wielder()
	if holder then
		self:update_zoom(holder, is_zooming(self.props, holder))
	end
end

function Weapon:update_zoom(holder: Actor, zoomed: boolean)
	holder:modify("fov", "zoom", if zoomed then self.props.zoom else nil)
end

function Weapon:pressed(action: ActionName)
	if action == self.props.zoom_action then
		self:update_zoom(self.actor.parent, true)
	end
	self:try_fire()
end

function Weapon:released(action: ActionName)
	if action == self.props.zoom_action then
		self:update_zoom(self.actor.parent, false)
	end
end

function Weapon:is_busy(): boolean?
	return self:time_left("cooled") ~= nil or nil
end

function Weapon:cooled()
	local holder = self.actor.parent
	if holder then
		holder:send("weapon_ready")
		self:try_fire()
	end
end

function Weapon:try_fire()
	local holder = self.actor.parent
	if not (holder and self.state.raised) or self:is_busy() then
		return
	end
	for _, mode in { self.props, table.unpack(self.props.Mode) } :: { any } do
		if mode.action ~= "" and holder:holding(mode.action) then
			self:cancel("try_fire")
			local changes = { action = mode.action, cost = mode.cost, interval = mode.interval, quiet = mode.quiet }
			if not self:shoot(changes, mode.fires) then
				self:after(RETRY, "try_fire")
			end
			return
		end
	end
end

-- Where a holder looks from. A walker's eye can be set above its box, and so beyond a low ceiling.
local function eye_of(holder: Actor): vector
	if holder.movement and holder.eye.z > holder.maxs.z then
		return world.trace({ from = holder.center, to = holder.eye, ignore = holder }).position
	end
	return holder.eye
end

-- A muzzle reaches outside its holder's box, so it can be in or beyond whatever the holder is pressed against.
local function keep_clear(shot: Shot, holder: Actor)
	shot.origin = world.trace({ from = shot.eye, to = shot.origin, ignore = holder }).position
end

-- Fires one shot if it can, and says whether it did. `changes` overrides fields of the shot.
function Weapon:shoot(changes: { [string]: any }?, like: string?): boolean
	local actor, props = self.actor, self.props
	local holder = actor.parent
	if not holder or holder.movement == "frozen" or self:is_busy() then
		return false
	end
	local eye = eye_of(holder)
	local shot: any = {
		shooter = holder,
		gun = actor,
		weapon = actor.id,
		action = "fire",
		eye = eye,
		origin = eye + holder.forward * props.muzzle,
		direction = holder.forward,
		power = 1,
		cost = props.cost,
		interval = props.interval,
	}
	for field, value in changes or {} do
		shot[field] = value
	end
	local problem = check_shot(shot)
	if problem then
		world.reject(problem)
		return false
	end
	shot.power *= holder:modifier("damage")
	world.guard(shot, check_shot)
	keep_clear(shot, holder)
	if not answers.allow(actor, "may_fire", shot) then
		return false
	elseif weapons.ammo(actor) < shot.cost then
		world.sound(props.empty_sound, { actor = holder })
		holder:send("out_of_ammo")
		self:after(EMPTY_PAUSE, "cooled")
		return false
	elseif world.emit("shot", shot).cancelled then
		return false
	end
	-- Those who were asked may have moved it.
	keep_clear(shot, holder)
	holder:send("add_ammo", props.ammo or actor.id, -shot.cost)
	self:after(shot.interval / math.max(holder:modifier("fire_rate"), 0.01), "cooled")
	if not shot.quiet then
		self:show_shot(holder, if like then world.definition(like, "Weapon") or props else props)
	end
	if like then
		shot.action = "fire"
	end
	self:barrel(like):send("fire", shot)
	return true
end

function Weapon:show_shot(holder: Actor, look: any)
	if holder.movement ~= "dead" then
		holder:animate(look.animation)
	end
	world.effect(look.flash, { actor = self.actor, tag = "tag_flash" })
	if #look.sounds > 0 then
		world.sound(look.sounds[math.random(#look.sounds)], { actor = holder })
	end
end

-- What gets the shot: this weapon, or an unseen one of another definition that hangs from it.
function Weapon:barrel(like: string?): Actor
	if not like then
		return self.actor
	end
	local barrel = self.actor:child(like) or world.spawn(like, { parent = self.actor })
	barrel.visible = false
	return barrel
end

return weapons
