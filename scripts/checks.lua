--!strict
-- Checks the arguments of a module's function. A wrong one is an error at the line that called that function.

-- Counted from `refuse`: the check, the module's function, and then its caller.
local CALLER = 4
-- The engine takes no larger coordinate.
local LARGEST = 1e7

local checks = {}

local function refuse(name: string, wanted: string, value: any)
	local kind = type(value)
	local found = if kind == "userdata"
		then "an actor"
		elseif kind == "string" then `"{string.sub(value, 1, 40)}"`
		elseif kind == "table" or kind == "function" or kind == "thread" then `a {kind}`
		elseif kind == "vector" then `vec({value})`
		else tostring(value)
	local hint = if wanted == "an actor"
			and kind == "table"
			and (value.actor or value.fraction)
		then "; pass its `actor`"
		else ""
	error(`{name} should be {wanted}, but is {found}{hint}`, CALLER)
end

-- For what a record's own check has found.
function checks.no_problem(problem: string?)
	if problem then
		error(problem, CALLER - 1)
	end
end

function checks.number(name: string, value: any)
	if type(value) ~= "number" or value - value ~= 0 then
		refuse(name, "a finite number", value)
	end
end

function checks.vector(name: string, value: any)
	local is_sound = type(value) == "vector"
		and math.abs(value.x) <= LARGEST
		and math.abs(value.y) <= LARGEST
		and math.abs(value.z) <= LARGEST
	if not is_sound then
		refuse(name, "a finite vector", value)
	end
end

function checks.text(name: string, value: any)
	if type(value) ~= "string" then
		refuse(name, "a string", value)
	end
end

function checks.actor(name: string, value: any)
	if type(value) ~= "userdata" then
		refuse(name, "an actor", value)
	end
end

-- False counts as left out, since `hit and hit.actor` can give it.
function checks.optional_actor(name: string, value: any)
	if value and type(value) ~= "userdata" then
		refuse(name, "an actor", value)
	end
end

function checks.optional_text(name: string, value: any)
	if value and type(value) ~= "string" then
		refuse(name, "a string", value)
	end
end

function checks.weapon(name: string, value: any)
	if type(value) ~= "userdata" or not (value :: any):has("Weapon") then
		refuse(name, "an actor with a Weapon", value)
	end
end

-- Whether it is the id of a definition, with this component if one is named.
function checks.is_definition(id: any, component: ComponentName?): boolean
	local exists, found = pcall(world.definition, id, component or "TransformComponent")
	return exists and (found ~= nil or not component)
end

function checks.weapon_id(name: string, value: any)
	if not checks.is_definition(value, "Weapon") then
		refuse(name, 'the full id of a weapon, such as `gun.id` or "mymod:gun"', value)
	end
end

-- For the `t` that comes first in the functions of `stage`.
function checks.test(value: any)
	if type(value) ~= "table" or not value.tick then
		refuse("the first argument", "the test's `t`", value)
	end
end

return checks
