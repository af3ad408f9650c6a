--!strict
-- What a bot makes of a weapon. It reads the definition, so a mod's weapon needs no code of its own; an unusual one
-- corrects the profile in a `bot_profile` hook.

local weapons = require("../weapons/weapon")

local arsenal = {}

local SPREAD_DISTANCE = 8192
-- Half the width of a target, how far a bot's aim strays for each unit of distance, and how fast a target dodges.
local TARGET_SIZE, HAND_SPREAD, DODGE_SPEED = 22, 0.035, 220

-- Bots would rather use what they have found, so that a mod's weapon gets tried even if it is weak on paper.
local LOADOUT_LIKING = 0.3

local function add_projectile(profile: BotProfile, launcher: any)
	local projectile = world.definition(launcher.projectile, "Projectile")
	local motion = world.definition(launcher.projectile, "MotionComponent")
	local splash = world.definition(launcher.projectile, "Splash")
	profile.lift, profile.spread = launcher.lift, math.rad(launcher.scatter)
	profile.gravity, profile.splash = if motion then motion.gravity else 0, if splash then splash.radius else 0
	if projectile and projectile.speed > 0 then
		profile.damage = math.max(projectile.damage, if splash then splash.damage else 0) * launcher.count
		profile.speed, profile.reach = projectile.speed, projectile.speed * projectile.fuse
		if profile.gravity > 0 then
			profile.reach = math.min(profile.reach, projectile.speed ^ 2 / profile.gravity)
		end
	end
end

-- What shoots in a fire mode: the weapon's own component for that action, or that of the weapon that the mode `fires`.
local function barrel(weapon: Actor, mode: any, component: string): any
	local fires: string? = mode.fires
	local found = if fires then world.definition(fires, component) else weapon:props(component)
	local action = if fires or mode.action == "" then "fire" else mode.action
	return if found and found.action == action then found else nil
end

-- Of one of its `Mode`s, or else of its main one.
function arsenal.profile(weapon: Actor, of_mode: any): BotProfile
	local props = of_mode or weapon:props("Weapon")
	local hitscan, launcher = barrel(weapon, props, "Hitscan"), barrel(weapon, props, "Launcher")
	-- A weapon that fires by a script of its own is taken for a middling gun.
	local profile: BotProfile = {
		damage = 100 * props.interval,
		interval = props.interval,
		reach = 1000,
		spread = 0,
		gravity = 0,
		lift = 0,
		splash = 0,
		action = if props.action == "" then "fire" else tostring(props.action),
	}
	if launcher and launcher.projectile then
		add_projectile(profile, launcher)
	elseif hitscan then
		profile.damage, profile.reach = hitscan.damage * hitscan.pellets, hitscan.reach + weapon:props("Weapon").muzzle
		profile.spread = hitscan.spread / SPREAD_DISTANCE
	end
	-- A bot thinks too slowly to tap, so it holds a weapon that a script fires for a moment and lets go.
	profile.hold = if props.action == "" then props.interval else nil
	weapon:send("bot_profile", profile)
	return profile
end

-- The damage in a second to expect at a distance.
function arsenal.rate(profile: BotProfile, distance: number): number
	if distance > profile.reach then
		return 0
	end
	local dodge = if profile.speed and not profile.guided then DODGE_SPEED * distance / profile.speed else 0
	local stray = (profile.spread + HAND_SPREAD) * distance + dodge
	local chance = math.min((TARGET_SIZE + profile.splash / 2) / stray, 1)
	local caution = if distance < profile.splash * 1.2 then 0.05 else 1
	return profile.damage / math.max(profile.interval + (profile.hold or 0), 0.02) * chance * caution
end

-- The distance to fight at.
function arsenal.best_range(profile: BotProfile): number
	local tight = TARGET_SIZE / (profile.spread + HAND_SPREAD / 2)
	return math.min(profile.reach * 0.6, math.max(math.min(tight, 500), profile.splash * 2.5))
end

-- A fire mode that has ammo, by lot. Each has a chance as large as its rate, so that all are used and the best the most.
local function choose_mode(weapon: Actor, distance: number): BotProfile
	local chosen = arsenal.profile(weapon)
	local total = arsenal.rate(chosen, distance)
	for _, mode in weapon:props("Weapon").Mode do
		if mode.action ~= "" and weapons.ammo(weapon) >= mode.cost then
			local profile = arsenal.profile(weapon, mode)
			local rate = arsenal.rate(profile, distance)
			total += rate
			chosen = if math.random() * total < rate then profile else chosen
		end
	end
	return chosen
end

-- The best weapon with ammo for this distance, its profile, and its rate. `taste` makes each bot favour its own.
function arsenal.choose(holder: Actor, distance: number, taste: number): (Actor?, BotProfile?, number)
	local inventory = holder:state("Inventory")
	local best: Actor?, best_profile: BotProfile?, best_rate = nil, nil, -1
	for _, weapon in holder:children("Weapon") do
		if weapons.has_ammo(weapon) then
			local profile = choose_mode(weapon, distance)
			local liking = 1 + 0.2 * math.sin(taste * #weapon.id * (1 + profile.interval))
			liking *= if weapon:props("Weapon").loadout then LOADOUT_LIKING else 1
			-- Switching takes time. With everything out of reach, the longest reach is the least useless.
			local loyalty = if inventory and inventory.wanted == weapon then 1.15 else 1
			local rate = arsenal.rate(profile, distance) * liking * loyalty + profile.reach * 1e-6
			if rate > best_rate then
				best, best_profile, best_rate = weapon, profile, rate
			end
		end
	end
	return best, best_profile, best_rate
end

return arsenal
