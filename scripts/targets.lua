--!strict
-- Map entities point at each other by name: one's `target` is another's `targetname`.

local checks = require("./checks")

local targets = {}

-- The actors of this name. A player's name is their own choice, so it makes nobody a target.
function targets.named(name: string?): { Actor }
	checks.optional_text("the name", name)
	local found = {}
	for _, actor in if name then world.find { name = name } else {} do
		if not actor.is_player then
			table.insert(found, actor)
		end
	end
	return found
end

-- Calls `use` on every actor of this name. A user who has gone since is left out.
function targets.use(name: string?, user: Actor?)
	checks.optional_text("the name", name)
	checks.optional_actor("the user", user)
	for _, target in targets.named(name) do
		target:send("use", if user and user.alive then user else nil)
	end
end

-- One of the actors of this name, at random.
function targets.pick(name: string?): Actor?
	checks.optional_text("the name", name)
	local found = targets.named(name)
	return if #found > 1 then found[math.random(#found)] else found[1]
end

return targets
