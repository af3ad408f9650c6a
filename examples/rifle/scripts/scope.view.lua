--!strict

local Scope = behaviour("Scope", {
	surface = prop.string("lens", "The part of the model that shows the picture"),
	fov = prop.number(8, "Degrees across it", { min = 1, max = 90 }),
	size = prop.integer(384, "Pixels across it", { min = 16, max = 2048 }),
	dot = prop.color("#ff2010", "The colour of the dot in it"),
}, { doc = "Shows a magnified picture in a weapon's lens while its Sights are up." })

local function raised(gun: Actor): number
	local sights = gun:state("Sights")
	return if sights and view.is_first_person(gun) then sights.raised else 0
end

function Scope:frame()
	local brightness = raised(self.actor)
	if brightness > 0 then
		local params = { picture = "*camera/scope", brightness = brightness, dot = self.props.dot }
		self.actor:set_material(self.props.surface, "effects/scope.wgsl", params)
	end
end

function Scope:late_frame()
	if raised(self.actor) > 0 then
		local position, angles = view.camera()
		draw.camera("scope", { position = position, angles = angles, fov = self.props.fov, width = self.props.size })
	end
end
