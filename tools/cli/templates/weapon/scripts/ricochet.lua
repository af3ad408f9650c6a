local damage = require("@base/damage")

-- `predicted` has it run on the shooter's own machine too, so that online the beam shows at once.
local Ricochet = behaviour("Ricochet", {
	damage = prop.number(40, "To whoever it meets", { min = 0 }),
	bounces = prop.integer(3, "How many walls it comes off", { min = 0, max = 32 }),
	reach = prop.number(4096, "How far it goes between two walls", { min = 0 }),
	beam = prop.actor(nil, "The effect along its path"),
}, { doc = "Makes a weapon's shots bounce off walls.", predicted = true })

-- The Weapon behaviour deals with the trigger, the ammo and the rate of fire, and calls this hook for each shot.
-- Naming the type of `self` lets an editor complete `self.props`; `function Ricochet:fire(shot)` works too.
function Ricochet.fire(self: RicochetSelf, shot: Shot)
	local from, direction = shot.origin, shot.direction
	for bounce = 0, self.props.bounces do
		local hit = world.trace { from = from, to = from + direction * self.props.reach, ignore = shot.shooter }
		-- Shots start at the eye, so that they go where the crosshair is, but the first beam is drawn from the muzzle.
		local gun = if bounce == 0 then shot.gun else nil
		world.effect(self.props.beam, { position = from, to = hit.position, actor = gun, tag = gun and "tag_flash" })
		local target = hit.actor
		if target and target:has("Health") then
			damage.deal(target, {
				amount = self.props.damage * shot.power,
				kind = "ricochet",
				attacker = shot.shooter,
				weapon = shot.weapon,
				direction = direction,
				position = hit.position,
			})
			return
		elseif hit.fraction == 1 or hit.sky then
			return
		end
		from, direction = hit.position, direction - hit.normal * (2 * vector.dot(direction, hit.normal))
	end
end
