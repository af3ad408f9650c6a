--!strict

local Litter = behaviour("Litter", {
	props = prop.list(prop.actor(nil, "What it puts down, in turn")),
	restock = prop.duration(20, "How often those that are lost are put back"),
}, { doc = "Puts a rigid body beside each box of ammo, so that any map has something to throw." })

Litter:subscribe("started")

local ROOM, LIFT, BESIDE = vec(22, 22, 22), vec(0, 0, 12), 56
-- One this far below its place has fallen out of the map.
local LOST = 4096

function Litter:started()
	self.state.places = {}
	for _, box in world.find { with = "GivesAmmo" } do
		for yaw = 0, 270, 90 do
			local from = box.position + LIFT
			local room = world.trace {
				from = from,
				to = from + axes(vec(0, yaw, 0)) * BESIDE,
				mins = -ROOM,
				maxs = ROOM,
				mask = "player",
			}
			if room.fraction == 1 and not room.start_solid then
				table.insert(self.state.places, { position = room.position })
				break
			end
		end
	end
	self:restock()
	self:every(self.props.restock, "restock")
end

function Litter:restock()
	local ids = self.props.props
	for index, place in if #ids > 0 then self.state.places else {} do
		local body = place.body
		if body and body.alive and body.position.z < place.position.z - LOST then
			body:remove()
		end
		if not (body and body.alive) then
			place.body = world.spawn(ids[(index - 1) % #ids + 1], { position = place.position })
		end
	end
end
