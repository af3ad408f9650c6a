--!strict
-- Map entities point at each other by name: one's `target` is another's `targetname`.

local targets = {}

-- Calls `use` on every actor of this name.
function targets.use(name: string?, user: Actor?)
	if name then
		for _, target in world.find { name = name } do
			target:send("use", user)
		end
	end
end

-- One of the actors of this name, at random.
function targets.pick(name: string?): Actor?
	local found = if name then world.find { name = name } else {}
	return if #found > 1 then found[math.random(#found)] else found[1]
end

return targets
