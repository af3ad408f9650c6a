--!strict
-- How much a bot wants each pickup, and which is worth the trip. A pickup can speak for itself in a `bot_value` hook.

local weapons = require("../weapons/weapon")

type Option = { pickup: Actor, value: number, guess: number }

local needs = {}

-- Values are in points of health.
local NEW_WEAPON, POWERUP, NOVELTY, FULL_AMMO = 110, 150, 25, 30
-- Routes are looked up for only this many of the likeliest pickups.
local SHORTLIST = 4
local RUNNING_SPEED = 320

local function ammo_value(bot: Actor, kind: string, amount: number): number
	for _, weapon in bot:children("Weapon") do
		if weapons.ammo_kind(weapon.id) == kind then
			return FULL_AMMO * math.max(1 - weapons.ammo(weapon) / (2 * math.max(amount, 1)), 0)
		end
	end
	return 0
end

function needs.value(bot: Actor, pickup: Actor): number
	local said = pickup:send("bot_value", bot)
	if said then
		return said
	end
	local weapon = pickup:props("Weapon")
	if weapon then
		local owned = bot:child(pickup.id)
		local armed = math.max(#bot:children("Weapon") - 1, 1)
		return if owned
			then ammo_value(bot, weapon.ammo or pickup.id, weapon.ammo_given)
			else NEW_WEAPON / math.sqrt(armed)
	end
	local healing = pickup:props("GivesHealth")
	if healing then
		local health, maximum = bot:state("Health").health, bot:props("Health").maximum
		local urgency = math.max(3 - 2.5 * health / maximum, 0.5)
		return math.clamp((healing.limit or maximum) - health, 0, healing.amount) * urgency
	end
	local armor, worn = pickup:props("GivesArmor"), bot:state("Armor")
	if armor then
		return if worn then math.clamp(armor.limit - worn.armor, 0, armor.amount) * 0.8 else 0
	end
	local ammo = pickup:props("GivesAmmo")
	if ammo then
		return ammo_value(bot, ammo.ammo, ammo.amount)
	elseif pickup:has("Holdable") and #bot:children("Holdable") > 0 then
		return 0
	end
	return if pickup:has("Powerup") then POWERUP else NOVELTY
end

-- The pickup within `seconds` of travel that gives the most for its time, and that value a second.
function needs.best(bot: Actor, seconds: number, shunned: { [Actor]: number }): (Actor?, number)
	local here, now = bot.position, world.time()
	local values: { [string]: number }, likely: { Option } = {}, {}
	for _, pickup in ipairs(world.find { with = "Pickup", from = here, radius = seconds * RUNNING_SPEED }) do
		if pickup.collides and (shunned[pickup] or 0) <= now and not pickup.parent then
			local id = pickup.id
			local value = values[id] or needs.value(bot, pickup)
			values[id] = value
			if value > 0 then
				local guess = value / (1 + vector.magnitude(pickup.position - here) / RUNNING_SPEED)
				local place = #likely + 1
				while place > 1 and likely[place - 1].guess < guess do
					place -= 1
				end
				if place <= SHORTLIST then
					table.insert(likely, place, { pickup = pickup, value = value, guess = guess })
					likely[SHORTLIST + 1] = nil
				end
			end
		end
	end
	local best: Actor?, best_worth = nil, 0
	for _, option in ipairs(likely) do
		local time = option.guess > best_worth and navigation.travel_time(here, option.pickup.position)
		if time and time <= seconds * 1.5 and option.value / (1 + time) > best_worth then
			best, best_worth = option.pickup, option.value / (1 + time)
		elseif time == nil then
			shunned[option.pickup] = now + 20
		end
	end
	return best, best_worth
end

return needs
