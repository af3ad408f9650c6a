--!strict
local targets = require("@base/targets")

local RopeBridge = behaviour("RopeBridge", {
	target = prop.string(nil, "The name of what marks its far end"),
	plank = prop.actor(nil, "A rigid body", { names = "spawnable" }),
	planks = prop.integer(10, "How many", { min = 1, max = 64 }),
	sag = prop.number(14, "How far its middle hangs below its ends", { min = 0 }),
}, { doc = "Hangs a row of hinged planks between two points." })
RopeBridge:subscribe("survey")

function RopeBridge:spawn()
	self.state.planks = {}
	self:after(0, "hang")
end

function RopeBridge:hang()
	local props, from = self.props, self.actor.position
	local span = assert(targets.pick(props.target), "a rope bridge needs a `target`").position - from
	local function point(index: number): vector
		local share = index / props.planks
		return from + span * share - vec(0, 0, 4 * props.sag * share * (1 - share))
	end
	local across, last = vec(0, angles_of(span).y + 90, 0), nil
	for index = 0, props.planks do
		local start, finish = point(index), point(index + 1)
		local plank = if index < props.planks
			then world.spawn(props.plank, { position = (start + finish) / 2, angles = angles_of(finish - start) })
			else nil
		local hinge = world.spawn(
			"base:props/joint",
			{ position = start, angles = across, props = { Joint = { kind = "hinge" } } }
		)
		hinge:send("connect", plank or last, if plank then last else nil)
		self.state.planks[index + 1], last = plank, plank
	end
end

-- Navigation leaves loose things out, unless it is told of them.
function RopeBridge:survey(survey: Survey)
	for _, plank in self.state.planks do
		table.insert(survey.features, { actor = plank, kind = "solid" } :: Feature)
	end
end
