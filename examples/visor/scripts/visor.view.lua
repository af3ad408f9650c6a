--!strict

local HeatVision = behaviour("HeatVision", {
	range = prop.number(1500, "The distance at which walls fade to black", { min = 1 }),
}, { doc = "Shows whoever is alive as a warm shape, while the Visor says so." })

function HeatVision:frame()
	if self.actor ~= world.player() then
		return self:set_ticking(false)
	end
	local visor = self.actor:state("Visor")
	if not (visor and visor.sees_heat) then
		return
	end
	for _, body in world.find { with = "Health" } do
		if body ~= self.actor and body:model() then
			body:mark(1)
		end
	end
	draw.post_effect("effects/heat.wgsl", { range = self.props.range })
end

local Cloak = behaviour("Cloak", {
	bend = prop.number(0.03, "How far it shifts what is behind it, as a share of the picture"),
	rim = prop.color("#306080", "Of its edges"),
}, { doc = "Draws a player and what they carry as rippling glass, while the Visor says so." })

function Cloak:frame()
	local visor = self.actor:state("Visor")
	if visor and visor.is_cloaked then
		for _, part in { self.actor, table.unpack(self.actor:children()) } do
			if part:model() then
				part:set_material(nil, "effects/cloak.wgsl", { bend = self.props.bend, rim = self.props.rim })
			end
		end
	end
end
