--!strict
-- The parts of every VM's standard library that are written in Lua. It returns them by their global names.

local charge: (number) -> (), actor_order: (any) -> number = ...
local raw_next, raw_sort, raw_find, raw_move, raw_search = next, table.sort, table.find, table.move, string.find

-- Two equal tables iterate in different orders if they were filled differently, and a restore fills them anew.
-- So every loop over a table goes by its sorted keys.

local RANKS: { [string]: number } = { number = 1, string = 2, boolean = 3, vector = 4, userdata = 5 }

local function precedes(a: any, b: any): boolean
	local kind = type(a)
	if kind ~= type(b) then
		return RANKS[kind] < RANKS[type(b)]
	elseif kind == "userdata" then
		return actor_order(a) < actor_order(b)
	elseif kind == "vector" then
		local u: vector, v: vector = a, b
		return if u.x ~= v.x then u.x < v.x elseif u.y ~= v.y then u.y < v.y else u.z < v.z
	elseif kind == "boolean" then
		return b and not a
	end
	return a < b
end

local function check_order(key: any)
	if not RANKS[type(key)] then
		error(`a table with a {type(key)} as a key has no fixed order to loop in; keep a list instead`, 0)
	end
end

local function is_list(t: { [any]: any }): boolean
	local count = 0
	for key in raw_next, t do
		count += 1
		if key ~= count then
			return false
		end
	end
	return true
end

local function ordered_pairs(t: any): (any, any, any)
	if type(t) ~= "table" then
		error(`expected a table to loop over, got {typeof(t)}`, 0)
	elseif is_list(t) then
		return raw_next, t, nil
	end
	local keys, all_strings = {}, true
	for key in raw_next, t do
		if type(key) ~= "string" then
			check_order(key)
			all_strings = false
		end
		table.insert(keys, key)
	end
	raw_sort(keys, if all_strings then nil else precedes)
	local index = 0
	local function step(): (any, any)
		while index < #keys do
			index += 1
			local value = rawget(t, keys[index])
			if value ~= nil then
				return keys[index], value
			end
		end
		return nil, nil
	end
	-- Given a table here, Luau would take a loop over `pairs` for its own, and never call `step`.
	return step, nil, nil
end

local function ordered_next(t: { [any]: any }, after: any): (any, any)
	local best = nil
	for key in raw_next, t do
		check_order(key)
		if (after == nil or precedes(after, key)) and (best == nil or precedes(key, best)) then
			best = key
		end
	end
	return best, if best == nil then nil else rawget(t, best)
end

-- The loader wraps the expressions of each `for ... in` that is not over `pairs` or `ipairs` in a call of this.
local function each(first: any, subject: any, start: any): (any, any, any)
	if type(first) == "table" then
		local meta = getmetatable(first)
		if type(meta) ~= "table" or not (meta.__iter or meta.__call) then
			return ordered_pairs(first)
		end
	elseif first == ordered_next and start == nil then
		return ordered_pairs(subject)
	end
	return first, subject, start
end

-- These do a lot in one step, so they pay by size.

local LARGE = 256

local function pay(size: number)
	if size > LARGE then
		charge(size)
	end
end

local library = { table = table :: any, string = string :: any, coroutine = coroutine :: any }

function library.table.sort(list: { any }, less: any)
	pay(#list * 4)
	raw_sort(list, less)
end

function library.table.find(list: { any }, value: any, from: number?): number?
	pay(#list // 4)
	return raw_find(list, value, from)
end

function library.table.move(from: { any }, first: number, last: number, at: number, to: { any }?): { any }
	pay(last - first)
	return raw_move(from, first, last, at, to)
end

function library.string.find(text: string, pattern: string, from: number?, plain: boolean?): ...any
	pay(string.len(text) // 64 * (string.len(pattern) // 64 + 1))
	return raw_search(text, pattern, from, plain)
end

-- Raising an error takes as long as hundreds of steps.
local ERROR_STEPS = 500

local function settle(succeeded: boolean, ...: any): (boolean, ...any)
	if not succeeded then
		charge(ERROR_STEPS)
	end
	return succeeded, ...
end

local function paying_for_errors(catcher: any): (...any) -> (boolean, ...any)
	return function(...: any): (boolean, ...any)
		return settle(catcher(...))
	end
end

library.coroutine.resume = paying_for_errors(coroutine.resume)

local function axes(angles: vector): (vector, vector, vector)
	local pitch, yaw, roll = math.rad(angles.x), math.rad(angles.y), math.rad(angles.z)
	local level = vector.create(math.cos(yaw), math.sin(yaw), 0)
	local forward = level * math.cos(pitch) - vector.create(0, 0, math.sin(pitch))
	local right = vector.create(level.y, -level.x, 0)
	local up = vector.cross(right, forward)
	return forward, right * math.cos(roll) - up * math.sin(roll), up * math.cos(roll) + right * math.sin(roll)
end

local function angles_of(direction: vector): vector
	local level = math.sqrt(direction.x * direction.x + direction.y * direction.y)
	return vector.create(math.deg(math.atan2(-direction.z, level)), math.deg(math.atan2(direction.y, direction.x)), 0)
end

local function unit(v: vector): vector
	local length = vector.magnitude(v)
	return if length > 0 then v / length else v
end

local function turn_toward(v: vector, goal: vector, degrees: number): vector
	local length, reach = vector.magnitude(v), vector.magnitude(goal)
	if length == 0 or reach == 0 then
		return v
	end
	local heading, wanted, turn = v / length, goal / reach, math.rad(math.clamp(degrees, 0, 180))
	local along = vector.dot(heading, wanted)
	local sideways = wanted - heading * along
	local across = vector.magnitude(sideways)
	if math.atan2(across, along) <= turn then
		return wanted * length
	elseif across < 1e-6 then
		local _, right = axes(angles_of(heading))
		sideways, across = right, 1
	end
	return (heading * math.cos(turn) + sideways * (math.sin(turn) / across)) * length
end

return {
	pairs = ordered_pairs,
	next = ordered_next,
	__brushfire_each = each,
	pcall = paying_for_errors(pcall),
	xpcall = paying_for_errors(xpcall),
	vec = vector.create,
	axes = axes,
	angles_of = angles_of,
	unit = unit,
	turn_toward = turn_toward,
}
