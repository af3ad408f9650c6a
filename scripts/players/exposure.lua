--!strict

local damage = require("../damage")

local Exposure = behaviour("Exposure", {
	Fall = prop.group {
		hard = prop.number(40, "A landing hurts when its speed squared, over 10,000, is more than this"),
		hard_damage = prop.number(5, "For a hard landing", { min = 0 }),
		heavy = prop.number(60, "The same measure for a heavy landing"),
		heavy_damage = prop.number(10, "For a heavy landing", { min = 0 }),
	},
	Liquid = prop.group {
		lava = prop.number(30, "Damage for each water level", { min = 0 }),
		slime = prop.number(10, "Damage for each water level", { min = 0 }),
		interval = prop.duration(0.7, "Between two burns"),
	},
	Air = prop.group {
		lasts = prop.duration(12, "How long a breath lasts"),
		first_damage = prop.number(4, "For the first second without air", { min = 0 }),
		growth = prop.number(2, "More for each further second", { min = 0 }),
		most_damage = prop.number(15, "The most in a second", { min = 0 }),
	},
}, { doc = "The harm that a walker takes from falls, lava, slime and drowning.", predicted = true })

local UNDER_WATER = 3
-- Liquid breaks a fall, by water level.
local SOFTENING = { [0] = 1, 0.5, 0.25, 0 }

function Exposure:landed(speed: number, surface: Hit)
	local fall = self.props.Fall
	local force = speed * speed / 10000 * SOFTENING[self.actor.water_level]
	if force > fall.hard and not surface.no_damage then
		damage.deal(
			self.actor,
			{ amount = if force > fall.heavy then fall.heavy_damage else fall.hard_damage, kind = "fall" }
		)
	end
end

function Exposure:immersed(level: number, before: number)
	if level == UNDER_WATER then
		self:after(self.props.Air.lasts, "drown", self.props.Air.first_damage)
	elseif before == UNDER_WATER then
		self:cancel("drown")
	end
	if not self:time_left("burn") then
		self:burn()
	end
end

-- It goes on in water too, which may lead into lava with no change of level.
function Exposure:burn()
	local actor = self.actor
	local liquid = actor.liquid
	if liquid then
		self:after(self.props.Liquid.interval, "burn")
		local amount = self.props.Liquid[liquid]
		if amount and damage.is_living(actor) then
			damage.deal(actor, { amount = amount * actor.water_level, kind = liquid })
		end
	end
end

function Exposure:drown(amount: number)
	local air = self.props.Air
	if damage.is_living(self.actor) then
		self:after(1, "drown", math.min(amount + air.growth, air.most_damage))
		damage.deal(self.actor, { amount = amount, kind = "drown", piercing = true })
	end
end

function Exposure:revive()
	self:cancel("drown")
	self:immersed(self.actor.water_level, 0)
end
