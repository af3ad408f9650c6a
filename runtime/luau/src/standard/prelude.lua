--!strict
-- The parts of every VM's standard library that are written in Lua. It returns them by their global names.

type Natives = {
	charge: (steps: number, ...any) -> (),
	-- Luau's own, whose order depends on a table's history.
	raw_next: any,
	next: (t: any, after: any) -> (any, any),
	-- Whether `raw_next` gives 1, 2, 3 and so on.
	is_list: (t: any) -> boolean,
	has_keys: (t: any) -> boolean,
	sorted_keys: (t: any) -> { any },
	-- The metatable of a table for which `next` has an index.
	watcher: any,
}

local natives: Natives = ...
local charge, raw_next, ordered_next, is_list = natives.charge, natives.raw_next, natives.next, natives.is_list

-- Two equal tables iterate in different orders if they were filled differently, and a restore fills them anew.
-- So every loop over a table goes by its sorted keys.

local function sorted_keys(t: any): { any }
	local keys, kind = {}, nil
	for key in raw_next, t do
		if type(key) ~= kind then
			if kind ~= nil or (type(key) ~= "string" and type(key) ~= "number") then
				return natives.sorted_keys(t)
			end
			kind = type(key)
		end
		table.insert(keys, key)
	end
	table.sort(keys)
	return keys
end

local function sorted_pairs(t: any): () -> (any, any)
	local keys, index = sorted_keys(t), 0
	return function(): (any, any)
		while index < #keys do
			index += 1
			local value = rawget(t, keys[index])
			if value ~= nil then
				return keys[index], value
			end
		end
		return nil, nil
	end
end

local function raw_pairs(t: any): (any, any, any)
	if is_list(t) then
		return raw_next, t, nil
	elseif type(t) ~= "table" then
		error(`expected a table to loop over, got {typeof(t)}`, 0)
	end
	return sorted_pairs(t), nil, nil
end

-- Given a table as the second value, Luau would take a loop over `pairs` for its own, and never call the first.
local function ordered_pairs(t: any): (any, any, any)
	local meta = getmetatable(t)
	local custom = type(meta) == "table" and rawget(meta, "__pairs")
	if not custom then
		return raw_pairs(t)
	end
	local step, subject, start = (custom :: any)(t)
	return function(_: any, key: any): ...any
		return step(subject, key)
	end, nil, start
end

-- The loader wraps the expressions of each `for ... in` that is not over `pairs` or `ipairs` in a call of this.
local function each(first: any, subject: any, start: any): (any, any, any)
	if type(first) == "table" then
		local meta = getmetatable(first)
		if meta == nil then
			return if is_list(first) then first else sorted_pairs(first), nil, nil
		elseif type(meta) ~= "table" or not (meta.__iter or meta.__call) then
			return raw_pairs(first)
		end
	elseif first == ordered_next and start == nil then
		return raw_pairs(subject)
	end
	return first, subject, start
end

local function any_key(t: any, after: any): any
	if after ~= nil or type(t) ~= "table" or getmetatable(t) == natives.watcher then
		return (ordered_next(t, after))
	end
	return natives.has_keys(t) or nil
end

-- The loader wraps the `next` of `if next(t)` and the like in a call of this.
local function any(given: any): any
	return if given == ordered_next then any_key else given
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

local coroutines: any = coroutine
coroutines.resume = paying_for_errors(coroutine.resume)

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
	__brushfire_any = any,
	__brushfire_charge = charge,
	pcall = paying_for_errors(pcall),
	xpcall = paying_for_errors(xpcall),
	vec = vector.create,
	axes = axes,
	angles_of = angles_of,
	unit = unit,
	turn_toward = turn_toward,
}
