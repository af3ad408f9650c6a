--!strict

local damage = require("../damage")

local Regeneration = behaviour("Regeneration", {
	fast = prop.number(15, "Health each second while the holder is below their maximum", { min = 0 }),
	fast_limit = prop.number(110, "That gives up to this"),
	slow = prop.number(5, "Health each second after that", { min = 0 }),
	slow_limit = prop.number(200, "That gives up to this"),
	sound = prop.sound("sound/items/regen.wav", "Played with each gain"),
}, { doc = "Makes a powerup heal its holder." })

function Regeneration:activate(holder: Actor)
	self:every(1, "pulse", holder)
end

function Regeneration:pulse(holder: Actor)
	local props = self.props
	local is_low = holder:state("Health").health < holder:props("Health").maximum
	if
		damage.heal(
			holder,
			if is_low then props.fast else props.slow,
			if is_low then props.fast_limit else props.slow_limit
		) > 0
	then
		world.sound(props.sound, { actor = holder })
	end
end
