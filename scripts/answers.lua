--!strict
-- Yes-or-no questions to all of an actor's behaviours, where their order must not decide.

local answers = {}

-- Whether none of them answers false.
function answers.allow(actor: Actor, hook: HookName, ...: any): boolean
	return not table.find(actor:collect(hook, ...), false)
end

-- Whether one of them answers with something other than false.
function answers.any(actor: Actor, hook: HookName, ...: any): boolean
	for _, answer in ipairs(actor:collect(hook, ...)) do
		if answer then
			return true
		end
	end
	return false
end

return answers
