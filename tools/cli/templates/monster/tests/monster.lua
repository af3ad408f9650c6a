local damage = require("@base/damage")

test("it attacks a player that it sees, and drops ammo when it dies", function(t)
	t:load_map("test_range", { mutators = {} })
	local player = t:add_player { position = vec(0, 0, 25) }
	local monster = world.spawn("{actor}", { position = vec(400, 0, 25), angles = vec(0, 180, 0) })
	t:wait_until(function()
		return #t:emitted("damaged") > 0
	end)

	damage.kill(monster, "bullet", player)
	t:equal(#world.find { is = "base:pickups/ammo/cells" }, 1)
end)
