--!strict

local PortalGun = behaviour("PortalGun", {
	first = prop.actor(nil, "The portal that `fire` opens"),
	second = prop.actor(nil, "The one that any other fire mode opens"),
	reach = prop.number(8192, "How far it goes", { min = 0 }),
}, { doc = "Opens a portal where it hits the level, in place of the last of that colour." })

-- A portal stands this far off its wall.
local GAP = 1

function PortalGun:spawn()
	self.state.portals = {}
end

function PortalGun:fire(shot: Shot)
	local hit = world.trace { from = shot.eye, to = shot.eye + shot.direction * self.props.reach, mask = "solid" }
	if hit.fraction == 1 or hit.sky or hit.no_impact then
		return
	end
	local portals, which = self.state.portals, if shot.action == "fire" then "first" else "second"
	if portals[which] then
		portals[which]:remove()
	end
	local angles = angles_of(hit.normal)
	if math.abs(hit.normal.z) > 0.99 then
		angles = vec(angles.x, angles_of(-shot.direction).y, 0)
	end
	local position = hit.position + hit.normal * GAP
	portals[which] = world.spawn(self.props[which], { position = position, angles = angles, owner = shot.shooter })
	local first: Actor?, second: Actor? = portals.first, portals.second
	if first and second then
		first:send("link", second)
		second:send("link", first)
	end
end

function PortalGun:removed()
	for _, portal in self.state.portals do
		portal:remove()
	end
end

-- Bots have no use for it in a fight.
function PortalGun:bot_profile(profile: BotProfile)
	profile.reach = 0
end
