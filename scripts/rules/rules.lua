--!strict
-- Asks the mode and the mutators for their say.

local checks = require("../checks")
local answers = require("../answers")

local rules = {}

-- The first answer that a mutator, or failing that the mode, gives to a hook. Nil leaves the matter to the caller.
function rules.ask(hook: HookName, ...: any): any
	checks.text("the hook", hook)
	local all = world.find { with = "RulesComponent" }
	for index = #all, 1, -1 do
		local answer = all[index]:send(hook, ...)
		if answer ~= nil then
			return answer
		end
	end
	return nil
end

-- Whether no behaviour of the mode or of a mutator answers false.
function rules.allow(hook: HookName, ...: any): boolean
	checks.text("the hook", hook)
	for _, actor in world.find { with = "RulesComponent" } do
		if not answers.allow(actor, hook, ...) then
			return false
		end
	end
	return true
end

return rules
