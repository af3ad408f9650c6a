--!strict
local targets = require("../targets")

local Joint = behaviour("Joint", {
	kind = prop.choice("ball", "A hinge turns about the way that this actor faces, and a slider moves along it", {
		of = { "ball", "hinge", "slider", "rope", "spring", "fixed" },
	}),
	one = prop.string(nil, "The name of a rigid body to connect at the start", { key = "target" }),
	other = prop.string(nil, "The name of the body to connect that to. With none it is the world", { key = "target2" }),
	min = prop.number(nil, "The least that the first body may turn, in degrees, or slide"),
	max = prop.number(nil, "The most"),
	speed = prop.number(nil, "Gives a hinge or a slider a motor, of so many degrees or units a second"),
	force = prop.number(nil, "The most force that the motor has. A body of 10 kg weighs 8000", { min = 0 }),
	length = prop.number(nil, "Of a rope, or of a spring at rest, if not its length when connected", { min = 0 }),
	stiffness = prop.number(4000, "A spring's force for each unit that it is stretched", { min = 0 }),
	damping = prop.number(200, "A spring's force against each unit a second of motion", { min = 0 }),
	break_force = prop.number(nil, "A harder pull breaks it", { min = 0 }),
	break_sound = prop.sound("sound/impacts/metal.wav", "Played as it breaks"),
}, {
	doc = "Holds two rigid bodies together, or one and the world. `use` turns its motor round, or with none lets go.",
})

function Joint:spawn()
	if self.props.one then
		-- By then all that the map places is there.
		self:after(0, "connect_named")
	end
end

local function body_named(name: string): Actor
	return targets.named(name)[1] or error(`there is no actor named "{name}" to connect`, 0)
end

function Joint:connect_named()
	self:connect(body_named(self.props.one), self.props.other and body_named(self.props.other))
end

function Joint:connect(one: Actor, other: Actor?)
	self.state.one, self.state.other = one, other
	local is_set, problem = pcall(self.reloaded, self)
	if not is_set then
		self.state.one, self.state.other = nil, nil
		world.reject(tostring(problem))
	end
end

function Joint:reloaded()
	local props, state = self.props, self.state
	local one: Actor?, other: Actor? = state.one, state.other
	if one and one.alive and (not other or other.alive) then
		self.actor:set_joint {
			one = one,
			other = other,
			kind = props.kind,
			min = props.min,
			max = props.max,
			speed = props.speed and (if state.is_reversed then -props.speed else props.speed),
			force = props.force,
			length = props.length,
			stiffness = props.stiffness,
			damping = props.damping,
			break_force = props.break_force,
		}
	end
end

function Joint:disconnect()
	self.state.one, self.state.other = nil, nil
	self.actor:set_joint(nil)
end

Joint.removed = Joint.disconnect

function Joint:use()
	if self.props.speed then
		self.state.is_reversed = not self.state.is_reversed
		self:reloaded()
	else
		self:disconnect()
	end
end

function Joint:joint_broke()
	world.sound(self.props.break_sound, { position = self.state.one.position })
	self:disconnect()
end
