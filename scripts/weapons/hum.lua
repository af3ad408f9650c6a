--!strict

local Hum = behaviour("Hum", {
	idle = prop.sound(nil, "Loops while the weapon is held"),
	firing = prop.sound(nil, "Loops instead while `fire` is held too"),
}, { doc = "Gives a held weapon a looping sound.", predicted = true })

function Hum:equip(holder: Actor)
	self:play(holder:holding("fire"))
end

function Hum:holster()
	self.actor:drop("AudioComponent")
end

function Hum:reloaded()
	local holder = self.actor.parent
	if holder and self.actor.visible then
		self:equip(holder)
	end
end

function Hum:pressed(action: ActionName)
	if action == "fire" then
		self:play(true)
	end
end

function Hum:released(action: ActionName)
	if action == "fire" then
		self:play(false)
	end
end

function Hum:play(firing: boolean)
	local sound = firing and self.props.firing or self.props.idle
	if sound then
		self.actor:add("AudioComponent", { Sound = sound, Looping = true })
	else
		self.actor:drop("AudioComponent")
	end
end
