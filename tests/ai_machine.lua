local machine = require("@base/ai/machine")

local function subject()
	return { actor = world.spawn("targets/position"), state = { log = {} } }
end

local function logs(word)
	return function(self, data)
		table.insert(self.state.log, data or word)
	end
end

local mind = machine.new {
	start = "calm",
	on = { poked = "angry" },
	states = {
		calm = { enter = logs("calmed"), update = logs("dozed") },
		angry = { lasts = 1, leave = logs("cooled"), on = { poked = false, soothed = logs(), timeout = "calm" } },
	},
}

test("a machine enters, updates and leaves states as events and timeouts say", function(t)
	local self = subject()
	mind.update(self)
	mind.send(self, "poked")
	t:wait(0.6)
	mind.send(self, "poked")
	mind.send(self, "soothed", "hush")
	mind.update(self)
	t:equal(self.state.current, "angry")
	t:wait(0.6)
	mind.update(self)
	t:equal(self.state.log, { "calmed", "dozed", "hush", "cooled", "calmed", "dozed" })
end)

test("a state that a reload took away falls back to the start", function(t)
	local self = subject()
	self.state.current = "gone"
	mind.update(self)
	t:equal(self.state.current, "calm")
end)

test("a misspelt state is refused when the machine is made", function(t)
	t:fails(function()
		machine.new { start = "calm", states = { calm = { on = { poked = "angy" } } } }
	end, 'the event "poked" of "calm" leads to the state "angy"')
end)
