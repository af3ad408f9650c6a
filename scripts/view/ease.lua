--!strict
-- Smooth changes that take the same time at any frame rate.

local ease = {}

-- What is left of a number or a vector after `dt`, if about two thirds of it go in `seconds`.
function ease.decay(value: any, seconds: number, dt: number): any
	return if seconds > 0 then value * math.exp(-dt / seconds) else value * 0
end

-- The same for the way from `value` to `goal`.
function ease.toward(value: any, goal: any, seconds: number, dt: number): any
	return goal + ease.decay(value - goal, seconds, dt)
end

-- From 0 to 1 as `share` is, with a slow start and a slow end.
function ease.in_out(share: number): number
	return share * share * (3 - 2 * share)
end

return ease
