--!strict

local ease = require("./ease")

local SpinningBarrel = behaviour("SpinningBarrel", {
	speed = prop.number(900, "Degrees a second while its holder attacks"),
	coast = prop.duration(0.4, "In which it mostly runs down"),
	attack_time = prop.duration(0.15, "An attack that was asked for this recently is still going on"),
}, { doc = "Spins a model's `_barrel` part.", implied = "model" })

function SpinningBarrel:spawn()
	self.state.speed, self.state.angle, self.state.driven = 0, 0, 0
end

function SpinningBarrel:model_changed(model: ModelInfo?)
	self.state.has_barrel = model ~= nil and model.has_barrel
end

function SpinningBarrel:animated()
	local holder = self.state.has_barrel and self.actor.visible and self.actor.parent
	self:set_ticking(holder and true or false)
	if holder then
		local name, age = holder:animation()
		local is_attack = name and string.find(string.upper(name), "^TORSO_ATTACK")
		self.state.driven = if is_attack then self.props.attack_time - age else 0
	end
end

function SpinningBarrel:frame(dt: number)
	local state = self.state
	state.speed = if state.driven > 0 then self.props.speed else ease.decay(state.speed, self.props.coast, dt)
	state.angle, state.driven = (state.angle + state.speed * dt) % 360, state.driven - dt
	self.actor:turn_bone("tag_barrel", vec(0, 0, state.angle))
end
