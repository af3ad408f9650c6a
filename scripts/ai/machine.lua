--!strict
-- State machines for behaviours. All that one remembers is `self.state.current`, `entered` and `deadline`, so it carries
-- on across reloads and saves, and the AI overlay shows its state above the actor.

-- The name of the state to go to, or a function of `self` and the data that acts and may return one.
-- A union would refuse a function that says what its data is.
export type Reaction = any

export type State = {
	enter: Reaction?,
	update: Reaction?,
	leave: ((self: any) -> ())?,
	-- Seconds until it gets the event `timeout`.
	lasts: (number | (self: any) -> number)?,
	-- What it does about each event. It overrides the machine's own `on`; `false` ignores the event.
	on: { [string]: any }?,
}

export type Definition = {
	start: string,
	states: { [string]: State },
	-- For events that the current state does not mention.
	on: { [string]: any }?,
}

export type Machine = {
	-- Leaves the current state and enters this one, even if they are the same.
	switch: (self: any, name: string) -> (),
	-- Has the current state react to an event.
	send: (self: any, event: string, data: any) -> (),
	-- Enters the first state if need be, sends `timeout` if it is due, and then runs the state's `update` with `data`.
	update: (self: any, data: any) -> (),
}

local machine = {}

local function check_names(definition: Definition)
	local function check(name: any, where: string)
		if type(name) == "string" and not definition.states[name] then
			error(`{where} leads to the state "{name}", which is not defined`, 4)
		end
	end
	check(definition.start, "`start`")
	for event, reaction in definition.on or {} do
		check(reaction, `the event "{event}"`)
	end
	for name, state in definition.states do
		for event, reaction in state.on or {} do
			check(reaction, `the event "{event}" of "{name}"`)
		end
	end
end

function machine.new(definition: Definition): Machine
	check_names(definition)
	local states, fallbacks = definition.states, definition.on or {}
	local made = {} :: any

	local function react(self: any, reaction: any, data: any)
		local name = if type(reaction) == "function" then (reaction :: any)(self, data) else reaction
		if name then
			made.switch(self, name)
		end
	end

	-- A reload may have taken the state away.
	local function current(self: any): State
		if not states[self.state.current] then
			made.switch(self, definition.start)
		end
		return states[self.state.current]
	end

	function made.switch(self: any, name: string)
		local memory, state = self.state, states[name]
		if not state then
			error(`there is no state "{name}"`, 2)
		end
		local old = states[memory.current]
		if old and old.leave then
			old.leave(self)
		end
		local lasts: any = state.lasts
		memory.current, memory.entered = name, world.time()
		memory.deadline = lasts and memory.entered + (if type(lasts) == "function" then (lasts :: any)(self) else lasts)
		self.actor:annotate(name)
		react(self, state.enter)
	end

	function made.send(self: any, event: string, data: any)
		local reactions = current(self).on
		local reaction = reactions and reactions[event]
		react(self, if reaction == nil then fallbacks[event] else reaction, data)
	end

	function made.update(self: any, data: any)
		local deadline = self.state.deadline
		if deadline and world.time() >= deadline then
			self.state.deadline = nil
			made.send(self, "timeout")
		end
		react(self, current(self).update, data)
	end

	return made
end

return machine
