--!strict
-- Asks the mode and the mutators for their say.

local rules = {}

-- The first answer that a mutator, or failing that the mode, gives to a hook. Nil leaves the matter to the caller.
function rules.ask(hook: string, ...: any): any
	local all = world.find { with = "RulesComponent" }
	for index = #all, 1, -1 do
		local answer = all[index]:send(hook, ...)
		if answer ~= nil then
			return answer
		end
	end
	return nil
end

return rules
