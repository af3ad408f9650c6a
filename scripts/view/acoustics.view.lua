--!strict

local Acoustics = behaviour("Acoustics", {
	reverb = prop.number(0.3, "How loud the echo of a closed room is", { min = 0, max = 1 }),
	damping = prop.number(0.5, "How dull it is", { min = 0, max = 1 }),
	reach = prop.number(1024, "Walls farther than this give none. Those this far give the longest", { min = 1 }),
	under_water = prop.number(700, "The hertz above which sound is muffled there", { min = 20 }),
	interval = prop.duration(0.25, "Between two looks at the room"),
}, {
	doc = "Gives sounds the echo of the room that the camera is in, and muffles them under water.",
	implied = "player",
})

local DIRECTIONS = { vec(0, 0, 1), vec(1, 0, 0.2), vec(-1, 0, 0.2), vec(0, 1, 0.2), vec(0, -1, 0.2) }

local function measure(self: any, ear: vector)
	local walls, distance = 0, 0
	for _, direction in DIRECTIONS do
		local hit = world.trace { from = ear, to = ear + direction * self.props.reach, mask = "solid" }
		if hit.fraction < 1 and not hit.sky then
			walls += 1
			distance += hit.fraction
		end
	end
	self.state.enclosure, self.state.size = walls / #DIRECTIONS, distance / math.max(walls, 1)
end

function Acoustics:late_frame(dt: number)
	if self.actor ~= world.player() then
		return self:set_ticking(false)
	end
	local state, props, ear = self.state, self.props, view.camera()
	state.wait = (state.wait or 0) - dt
	if state.wait <= 0 then
		state.wait = props.interval
		measure(self, ear)
	end
	sound.room {
		reverb = props.reverb * state.enclosure ^ 2,
		size = state.size,
		damping = props.damping,
		low_pass = if world.contains(ear, "liquid") then props.under_water else nil,
	}
end
