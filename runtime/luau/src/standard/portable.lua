--!strict
-- What Lua 5.1 to 5.4 and LuaJIT have in their libraries, and Luau lacks or does otherwise. It returns the new globals.

local tables: any, strings: any, maths: any = table :: any, string :: any, math :: any
local raw_rep, raw_gmatch, raw_atan = string.rep, string.gmatch, maths.atan

function tables.foreach(t: { [any]: any }, visit: (any, any) -> any): any
	for key, value in pairs(t) do
		local result = visit(key, value)
		if result ~= nil then
			return result
		end
	end
	return nil
end

function strings.rep(text: string, count: number, separator: string?): string
	if separator == nil or count < 2 then
		return raw_rep(text, count)
	end
	return raw_rep(text .. separator, count - 1) .. text
end

-- Luau's own has no `from`, and nothing can weigh its steps as `find` does for a costly pattern.
function strings.gmatch(text: string, pattern: string, from: number?): () -> ...any
	if
		from == nil
		and string.len(pattern) < 64
		and (string.len(text) < 256 or not string.find(pattern, "%b", 1, true))
	then
		return raw_gmatch(text, pattern)
	end
	local unanchored, at = string.gsub(pattern, "^%^", "%%^"), from or 1
	local function settle(first: number?, last: number?, ...: any): ...any
		if first == nil or last == nil then
			return nil
		end
		at = math.max(first, last) + 1
		if ... == nil then
			return string.sub(text, first, last)
		end
		return ...
	end
	return function(): ...any
		return settle(string.find(text, unanchored, at))
	end
end

strings.gfind = strings.gmatch

function maths.atan(y: number, x: number?): number
	return if x == nil then raw_atan(y) else math.atan2(y, x)
end

maths.mod = math.fmod

-- There is one kind of number, and every whole one in this range is exact.
local LARGEST = 2 ^ 53 - 1
maths.maxinteger, maths.mininteger = LARGEST, -LARGEST

local function to_integer(value: any): number?
	local number = tonumber(value)
	return if number and number % 1 == 0 and math.abs(number) <= LARGEST then number else nil
end

maths.tointeger = to_integer

function maths.type(value: any): string?
	return if type(value) ~= "number" then nil elseif to_integer(value) then "integer" else "float"
end

function maths.ult(a: number, b: number): boolean
	return if (a < 0) == (b < 0) then a < b else b < 0
end

-- LuaJIT's `bit` is `bit32` with signed results, and with shifts that wrap around.

local function signed(bits: number): number
	return (math.round(bits) + 2 ^ 31) % 2 ^ 32 - 2 ^ 31
end

local bit: { [string]: any } = { tobit = signed }

for name, operation in { band = bit32.band, bor = bit32.bor, bxor = bit32.bxor } :: { [string]: any } do
	bit[name] = function(...: number): number
		return signed(operation(...))
	end
end

for name, operation in { bnot = bit32.bnot, bswap = bit32.byteswap } :: { [string]: any } do
	bit[name] = function(bits: number): number
		return signed(operation(bits))
	end
end

local SHIFTS: { [string]: any } =
	{ lshift = bit32.lshift, rshift = bit32.rshift, arshift = bit32.arshift, rol = bit32.lrotate, ror = bit32.rrotate }

for name, operation in SHIFTS do
	bit[name] = function(bits: number, by: number): number
		return signed(operation(bits, by % 32))
	end
end

function bit.tohex(bits: number, digits: number?): string
	local count = digits or 8
	local all = if count < 0 then string.format("%08X", bit32.bor(bits)) else string.format("%08x", bit32.bor(bits))
	return string.sub(all, math.max(9 - math.abs(count), 1))
end

return { bit = bit }
