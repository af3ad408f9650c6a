--!strict
-- Says what is wrong with the data that mods hand each other, or gives nil. Fields that it does not know are a mod's own.

type Check = (name: string, value: any) -> string?

-- The engine takes no larger coordinate.
local LARGEST = 1e7

local checks = {}

local function mismatch(name: string, wanted: string, value: any): string
	local kind = type(value)
	local found = if kind == "userdata"
		then "an actor"
		elseif kind == "string" then `"{string.sub(value, 1, 40)}"`
		elseif kind == "table" or kind == "function" or kind == "thread" then `a {kind}`
		elseif kind == "vector" then `vec({value})`
		else tostring(value)
	return `{name} should be {wanted}, but is {found}`
end

function checks.number(name: string, value: any): string?
	return if type(value) == "number" and value - value == 0 then nil else mismatch(name, "a finite number", value)
end

function checks.vector(name: string, value: any): string?
	local is_sound = type(value) == "vector"
		and math.abs(value.x) <= LARGEST
		and math.abs(value.y) <= LARGEST
		and math.abs(value.z) <= LARGEST
	return if is_sound then nil else mismatch(name, "a finite vector", value)
end

function checks.text(name: string, value: any): string?
	return if type(value) == "string" then nil else mismatch(name, "a string", value)
end

function checks.boolean(name: string, value: any): string?
	return if type(value) == "boolean" then nil else mismatch(name, "true or false", value)
end

function checks.actor(name: string, value: any): string?
	return if type(value) == "userdata" then nil else mismatch(name, "an actor", value)
end

function checks.definition(name: string, value: any): string?
	if type(value) == "string" and pcall(world.definition, value, "Weapon") then
		return nil
	end
	return mismatch(name, 'the full id of a definition, such as `gun.id` or "mymod:gun"', value)
end

-- False counts as left out, since `hit and hit.position` can give it.
local function optional(check: Check, name: string, value: any): string?
	return if value then check(name, value) else nil
end

checks.optional = optional

function checks.blow(blow: any): string?
	if type(blow) ~= "table" then
		return mismatch("a blow", "a table", blow)
	end
	return checks.number("a blow's `amount`", blow.amount)
		or optional(checks.text, "a blow's `kind`", blow.kind)
		or optional(checks.actor, "a blow's `attacker`", blow.attacker)
		or optional(checks.definition, "a blow's `weapon`", blow.weapon)
		or optional(checks.vector, "a blow's `direction`", blow.direction)
		or optional(checks.vector, "a blow's `position`", blow.position)
		or optional(checks.number, "a blow's `knockback`", blow.knockback)
		or optional(checks.boolean, "a blow's `piercing`", blow.piercing)
		or optional(checks.boolean, "a blow's `unstoppable`", blow.unstoppable)
		or optional(checks.number, "a blow's `absorbed`", blow.absorbed)
end

-- One that `damage.deal` has filled in.
function checks.dealt_blow(blow: any): string?
	return checks.blow(blow)
		or checks.actor("a blow's `target`", blow.target)
		or checks.number("a blow's `absorbed`", blow.absorbed)
end

-- One that Health has taken.
function checks.taken_blow(blow: any): string?
	return checks.dealt_blow(blow) or checks.number("a blow's `lost`", blow.lost)
end

function checks.healing(healing: any): string?
	if type(healing) ~= "table" then
		return mismatch("a healing", "a table", healing)
	end
	-- Infinity is a fair way to say "all" or "no limit".
	local amount, limit = healing.amount, healing.limit
	return checks.number("a healing's `amount`", if amount == math.huge then 0 else amount)
		or checks.number("a healing's `limit`", if limit == math.huge then 0 else limit)
end

function checks.shot(shot: any): string?
	return checks.actor("a shot's `shooter`", shot.shooter)
		or checks.actor("a shot's `gun`", shot.gun)
		or checks.definition("a shot's `weapon`", shot.weapon)
		or checks.text("a shot's `action`", shot.action)
		or checks.vector("a shot's `eye`", shot.eye)
		or checks.vector("a shot's `origin`", shot.origin)
		or checks.vector("a shot's `direction`", shot.direction)
		or checks.number("a shot's `power`", shot.power)
		or checks.number("a shot's `cost`", shot.cost)
		or checks.number("a shot's `interval`", shot.interval)
end

return checks
