--!strict
-- Map entities point at each other by name: one's `target` is another's `targetname`.

local answers = require("./answers")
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

-- Sends an actor `use`, unless a mod cancels the event `using` or one of its behaviours answers false to `may_use`.
-- Says whether it did. A user who has gone since is left out.
function targets.activate(target: Actor, user: Actor?): boolean
	checks.actor("the target", target)
	checks.optional_actor("the user", user)
	user = if user and user.alive then user else nil
	if
		world.emit("using", { target = target, user = user }).cancelled or not answers.allow(target, "may_use", user)
	then
		return false
	end
	target:send("use", user)
	return true
end

-- Activates every actor of this name.
function targets.use(name: string?, user: Actor?)
	checks.optional_text("the name", name)
	checks.optional_actor("the user", user)
	for _, target in targets.named(name) do
		targets.activate(target, user)
	end
end

-- What a trigger does when it goes off: it tells its own behaviours `triggered`, and activates the actors of this name.
function targets.fire(trigger: Actor, name: string?, user: Actor?)
	trigger:send("triggered", if user and user.alive then user else nil)
	targets.use(name, user)
end

-- The next stop of a train or a patrol.
function targets.corner(name: string?): Actor?
	checks.optional_text("the name", name)
	return if name then world.first { name = name, with = "PathCorner" } else nil
end

-- One of the actors of this name, at random.
function targets.pick(name: string?): Actor?
	checks.optional_text("the name", name)
	local found = targets.named(name)
	return if #found > 1 then found[math.random(#found)] else found[1]
end

return targets
