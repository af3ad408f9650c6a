--!strict
-- Targets that pass a `use` on.

local map_keys = require("../map_keys")
local targets = require("../targets")

local Relay = behaviour("Relay", {
	target = prop.string(nil, "The name of what it sets off"),
	spawnflags = prop.flags(nil, "A random one sets off only one of them", { of = { random = 4 } }),
}, { doc = "Passes a `use` on at once." })

function Relay:use(user: Actor?)
	if not self.props.spawnflags.random then
		return targets.use(self.props.target, user)
	end
	local chosen = targets.pick(self.props.target)
	if chosen then
		targets.activate(chosen, user)
	end
end

local Delay = behaviour("Delay", {
	target = prop.string(nil, "The name of what it sets off"),
	wait = prop.duration(1, "How long it waits"),
	delay = prop.duration(nil, "Another spelling of `wait`, which wins"),
	random = prop.duration(0, "How much shorter or longer that may be"),
	automatic = prop.boolean(false, "It starts by itself when it spawns", { starting = true }),
}, { doc = "Passes a `use` on later. Another `use` starts the wait again." })

function Delay:spawn()
	if self.props.automatic then
		self:use()
	end
end

function Delay:use(user: Actor?)
	self:cancel("pass_on")
	local wait = self.props.delay or map_keys.or_usual(self.actor, "Delay", "wait")
	self:after(map_keys.vary(wait, self.props.random), "pass_on", user)
end

function Delay:pass_on(user: Actor?)
	targets.fire(self.actor, self.props.target, user)
end

local Clock = behaviour("Clock", {
	target = prop.string(nil, "The name of what it sets off"),
	wait = prop.duration(1, "Between two goes"),
	random = prop.duration(0, "How much shorter or longer that may be"),
	spawnflags = prop.flags(nil, "Whether it runs from the start", { of = { starts_on = 1 }, starting = true }),
}, { doc = "Sets off its targets again and again. `use` switches it on and off." })

function Clock:spawn()
	if self.props.spawnflags.starts_on then
		self:use()
	end
end

function Clock:use(user: Actor?)
	if self:time_left("strike") then
		self:cancel("strike")
	else
		self:after(0, "strike", user)
	end
end

function Clock:strike(user: Actor?)
	self:after(map_keys.vary(self.props.wait, self.props.random), "strike", user)
	targets.use(self.props.target, user)
end

local Counter = behaviour("Counter", {
	target = prop.string(nil, "The name of what it sets off"),
	count = prop.integer(2, "The uses that it waits for", { min = 1 }),
	spawnflags = prop.flags(nil, "A silent one does not say how many are left", { of = { silent = 1 } }),
}, { doc = "Passes a `use` on once, when it has had so many." })
Counter:subscribe("match_restarted")

function Counter:use(user: Actor?)
	self.state.uses = (self.state.uses or 0) + 1
	local left = self.props.count - self.state.uses
	if left == 0 then
		targets.fire(self.actor, self.props.target, user)
	elseif left > 0 and not self.props.spawnflags.silent then
		world.emit("message", { text = "{count} more to go", values = { count = left } })
	end
end

function Counter:match_restarted()
	self.state.uses = nil
end
