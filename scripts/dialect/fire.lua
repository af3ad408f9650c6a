--!strict

local borrow = require("./borrow")

local function declare(name: string, code: string)
	local Fire = behaviour(name, {
		Projectile = prop.group {
			type = prop.integer(0, "A category; unused"),
			code = prop.choice(
				code,
				"The projectile that it flies and hurts as",
				{ of = { plasma = 1, rocket = 2, grenade = 3 } }
			),
			explosion = prop.duration(nil, "The fuse, if not that projectile's"),
		},
	}, { doc = "Makes its actor one of base's projectiles, with a look of its own." })

	function Fire:spawn()
		local actor, given = self.actor, self.props.Projectile
		local like = `base:projectiles/{given.code}`
		-- It flies by traces, and a shape would only get in the way of whoever fired it.
		actor:drop("PhysicsComponent")
		borrow(actor, like, "MotionComponent")
		borrow(actor, like, "Splash")
		borrow(actor, like, "Projectile", { fuse = given.explosion })
		actor:send("keep_pace")
	end

	Fire.reloaded = Fire.spawn
end

declare("RocketFire", "rocket")
declare("GrenadeFire", "grenade")
declare("PlasmaFire", "plasma")
