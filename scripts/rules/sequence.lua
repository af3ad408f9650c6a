--!strict

local targets = require("../targets")

local Sequence = behaviour("Sequence", {
	Step = prop.records({
		time = prop.duration(0, "How long it is until the next step"),
		camera = prop.string(nil, "Shows the view from the actor with this name, or else of this type"),
		look_at = prop.string(nil, "Aims that view at the actor with this name, or else at the camera's own target"),
		glide = prop.boolean(false, "The view moves there over the step's time, rather than cutting"),
		fov = prop.number(nil, "Of that view", { min = 1, max = 170 }),
		message = prop.string(nil, "Shown in the middle of the screen"),
		sound = prop.sound(nil, "Heard everywhere"),
		use = prop.string(nil, "Sets off the actors with this name"),
		send = prop.string(nil, "Calls this hook on the sequence's own actor", { names = "hook" }),
	}, "What happens, in order"),
	automatic = prop.boolean(false, "It starts when the actor spawns, rather than on `use`"),
	repeats = prop.boolean(false, "It starts again at the end"),
}, { doc = "Runs timed steps, which can drive the camera of whoever used it, or else of every player." })

function Sequence:spawn()
	self:set_ticking(false)
	if self.props.automatic then
		self:after(0, "use")
	end
end

function Sequence:use(user: Actor?)
	self:stop()
	self.state.user = user
	self:run_step(1)
end

function Sequence:stop()
	self:cancel("run_step")
	self:set_ticking(false)
	if self.state.view then
		self:show(nil)
	end
	self.state.from, self.state.to = nil, nil
end

Sequence.removed = Sequence.stop

function Sequence:run_step(index: number)
	local step, user = self.props.Step[index], self.state.user
	if not step then
		self:stop()
		if self.props.repeats and index > 1 then
			self:run_step(1)
		end
		return
	end
	user = if user and user.alive then user else nil
	self:after(step.time, "run_step", index + 1)
	self:aim(step)
	world.sound(step.sound)
	if step.message then
		world.emit("message", { text = step.message, player = user })
	end
	targets.use(step.use, user)
	if step.send then
		self.actor:send(step.send, user)
	end
end

function Sequence:aim(step: any)
	local state = self.state
	if state.to then
		self:show(state.to)
	end
	state.from, state.to = nil, nil
	self:set_ticking(false)
	local camera = step.camera and (targets.pick(step.camera) or world.first { type = step.camera })
	if not camera then
		return
	end
	local subject = targets.pick(step.look_at or camera:key("target"))
	local angles = if subject then angles_of(subject.center - camera.position) else camera.angles
	local view = { position = camera.position, angles = angles, fov = step.fov }
	if step.glide and state.view and step.time > 0 then
		state.from, state.to, state.began, state.duration = table.clone(state.view), view, world.time(), step.time
		self:set_ticking(true)
	else
		self:show(view)
	end
end

function Sequence:tick()
	local from, to = self.state.from, self.state.to
	local progress = math.clamp((world.time() - self.state.began) / self.state.duration, 0, 1)
	local eased = progress * progress * (3 - 2 * progress)
	local turn = to.angles - from.angles
	turn -= vector.floor(turn / 360 + vector.one / 2) * 360
	self:show {
		position = from.position + (to.position - from.position) * eased,
		angles = from.angles + turn * eased,
		fov = to.fov and math.lerp(from.fov or to.fov, to.fov, eased),
	}
end

function Sequence:show(view: any)
	local user = self.state.user
	self.state.view = view and table.clone(view)
	for _, player in world.players() do
		if not user or player == user then
			player:set_camera(view)
		end
	end
end
