--!strict

local records = require("../declarations/damage")

local Armor = behaviour("Armor", {
	initial = prop.number(0, "Armour at the start, and after a respawn", { min = 0, starting = true }),
	protection = prop.number(0.66, "The share of damage that it takes, rounded up", { min = 0, max = 1 }),
	maximum = prop.number(100, "Armour above this wears off"),
	decay = prop.number(1, "Armour above the maximum that is lost each second", { min = 0 }),
}, { doc = "Takes a share of the damage in place of health.", predicted = true })

function Armor:spawn()
	self:revive()
end

function Armor:revive()
	self.state.armor = 0
	self:add_armor(self.props.initial, math.huge)
end

-- Returns whether there was room for any.
function Armor:add_armor(amount: number, limit: number): boolean
	local state = self.state
	if state.armor >= limit then
		return false
	end
	state.armor = math.min(state.armor + amount, limit)
	if state.armor > self.props.maximum and not self:time_left("lose_excess") then
		self:every(1, "lose_excess")
	end
	return true
end

function Armor:lose_excess()
	local state = self.state
	if state.armor > self.props.maximum then
		state.armor = math.max(state.armor - self.props.decay, self.props.maximum)
	else
		self:cancel("lose_excess")
	end
end

function Armor:absorb(blow: DealtBlow)
	local problem = records.blow(blow)
	if problem then
		world.reject(problem)
	elseif not blow.piercing and blow.amount > 0 then
		local taken = math.min(math.ceil(blow.amount * self.props.protection), self.state.armor)
		self.state.armor -= taken
		blow.amount -= taken
		blow.absorbed = (blow.absorbed or 0) + taken
	end
end

function Armor:leave_map(carried: any)
	carried.armor = self.state.armor
end

function Armor:enter_map(carried: any)
	self.state.armor = 0
	self:add_armor(carried.armor or 0, math.huge)
end
