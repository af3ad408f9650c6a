--!strict
-- Quake's entities have the names of the stock ones, but other flags, usual values and origins. This rewrites their keys.

type Keys = { [string]: any }

local quake = {}

-- A box of health or ammunition has its origin at a corner, and every other item at its foot.
local TO_CENTER, TO_WAIST = vec(16, 16, 16), vec(0, 0, 16)
local BOXES = { "item_health", "item_shells", "item_spikes", "item_rockets", "item_cells" }
local TO_FEET = vec(0, 0, 26)
local FASTEST_PUSH = 2000

local function has(flags: number, flag: number): boolean
	return bit32.btest(flags, flag)
end

local function move(keys: Keys, offset: vector)
	local x, y, z = string.match(keys.origin or "", "(%S+)%s+(%S+)%s+(%S+)")
	keys.origin = `{(tonumber(x) or 0) + offset.x} {(tonumber(y) or 0) + offset.y} {(tonumber(z) or 0) + offset.z}`
end

-- Quake reads 0 as "not given".
local function usually(keys: Keys, key: string, value: number)
	if (tonumber(keys[key]) or 0) == 0 then
		keys[key] = value
	end
end

local RULES: { [string]: (keys: Keys, flags: number, entity: MapEntityEvent) -> () } = {}

function RULES.func_door(keys, flags)
	usually(keys, "speed", 100)
	usually(keys, "wait", 3)
	usually(keys, "lip", 8)
	keys.key = if has(flags, 8) then "gold" elseif has(flags, 16) then "silver" else nil
	keys.spawnflags, keys.reach = bit32.band(flags, 1), 60
	keys.links, keys.toggles = if has(flags, 4) then 0 else 1, if has(flags, 32) then 1 else 0
	if keys.key or has(flags, 32) then
		keys.wait = -1
	end
end

function RULES.func_door_secret(keys, flags)
	keys.spawnflags = flags
end

function RULES.func_plat(keys)
	usually(keys, "speed", 150)
	keys.wait, keys.starts_raised = 3, if keys.targetname then 1 else 0
	if tonumber(keys.height) == 0 then
		keys.height = nil
	end
end

function RULES.func_train(keys)
	keys.by_corner, keys.starts_still = 1, if keys.targetname then 1 else 0
end

function RULES.trigger_teleport(keys)
	keys.exit_speed, keys.when_used = 300, if keys.targetname then 1 else 0
end

function RULES.info_teleport_destination(keys)
	move(keys, TO_FEET)
end

function RULES.trigger_push(keys)
	usually(keys, "speed", 1000)
	keys.speed = math.min(FASTEST_PUSH, 10 * (tonumber(keys.speed) or 0))
end

function RULES.trigger_hurt(keys)
	local SLOW = 16
	keys.spawnflags = SLOW
end

function RULES.trigger_multiple(keys)
	usually(keys, "wait", 0.2)
end

function RULES.trigger_counter(keys, flags)
	keys.spawnflags = flags
end

function RULES.item_health(_, flags, entity)
	if has(flags, 2) then
		entity.definition = "base:pickups/health/mega"
	end
end

-- `without` has the flag that leaves an entity out in this mode.
function quake.translate(entity: MapEntityEvent, without: number)
	local keys, class = entity.keys, entity.classname
	local flags = math.max(0, tonumber(keys.spawnflags) or 0)
	entity.cancelled = entity.cancelled or has(flags, without)
	-- A mod's own actor is made for Quake's keys.
	if string.sub(entity.definition, 1, 5) ~= "base:" then
		return
	end
	keys.spawnflags = nil
	if world.definition(entity.definition, "Pickup") then
		move(keys, if table.find(BOXES, class) then TO_CENTER else TO_WAIST)
		-- A stock item that has a name waits to be handed out.
		keys.targetname = nil
	end
	if RULES[class] then
		RULES[class](keys, flags, entity)
	end
end

return quake
