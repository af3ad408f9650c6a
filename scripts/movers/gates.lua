--!strict
-- What navigation is told of the things that bar a way.
local bounds = require("../bounds")

local gates = {}

-- Relays between a button and its door.
local LONGEST_CHAIN = 3
-- A trigger this near to its door is on the way to it.
local DOORSTEP = 200

-- Whether it stands in the way like a wall. A flat one is a floor, and has to stay solid.
function gates.is_upright(actor: Actor): boolean
	local size = actor.maxs - actor.mins
	return size.z > math.min(size.x, size.y)
end

-- Whether it answers `attack_obstacle`.
function gates.can_attack(walker: Actor): boolean
	return walker:has("base.Bot") or walker:has("base.Melee") or walker:has("base.Ranged")
end

local function add_switches(found: { Actor }, name: string, depth: number)
	for _, component in { "base.Slider", "base.Tripwire", "base.Relay", "base.Delay", "base.Counter" } do
		for _, actor in world.find { with = component } do
			if actor:props(component).target ~= name then
				continue
			elseif actor:has("base.Button") or actor:has("base.Tripwire") then
				table.insert(found, actor)
			elseif actor.name and depth < LONGEST_CHAIN then
				add_switches(found, actor.name, depth + 1)
			end
		end
	end
end

-- The buttons and triggers that set off the actors of this name.
function gates.switches(name: string): { Actor }
	local found = {}
	add_switches(found, name, 0)
	return found
end

-- The answer to `passage`, for a gate that these switches open.
function gates.passage(gate: Actor, switches: { Actor }, walker: Actor): boolean | Actor
	local best: Actor?, least = nil, math.huge
	for _, switch in switches do
		local tripwire, slider = switch.alive and switch:state("base.Tripwire"), switch.alive and switch:state("Slider")
		local is_ready = if tripwire
			then walker.is_player and (not tripwire.sprung or switch:props("base.Tripwire").wait > 0)
			else slider and (slider.phase ~= "far" or switch:props("Slider").wait >= 0)
		if not is_ready or switch:has("Shootable") and not gates.can_attack(walker) then
			continue
		end
		local distance = vector.magnitude(switch.center - walker.position)
		if tripwire and bounds.gap(gate, switch) < DOORSTEP then
			return true
		elseif distance < least then
			best, least = switch, distance
		end
	end
	return best or false
end

return gates
