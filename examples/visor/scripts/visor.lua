--!strict

local Visor = behaviour("Visor", {
	cloak_time = prop.duration(12, "How long the cloak lasts, unless its wearer fires"),
}, { doc = "Switches a player's heat vision and cloak. HeatVision and Cloak draw them.", predicted = true })
Visor:subscribe("shot")

function Visor:pressed(action: ActionName)
	if action == "heat_vision" then
		self.state.sees_heat = not self.state.sees_heat
	elseif action == "cloak" and self.state.is_cloaked then
		self:uncloak()
	elseif action == "cloak" then
		self.state.is_cloaked = true
		self:after(self.props.cloak_time, "uncloak")
	end
end

function Visor:shot(shot: Shot)
	if shot.shooter == self.actor then
		self:uncloak()
	end
end

function Visor:uncloak()
	self.state.is_cloaked = false
	self:cancel("uncloak")
end
