--!strict

local quake = require("./quake")

local MapEntities = behaviour("MapEntities", {
	gametypes = prop.list(prop.string("ffa", "The names for this mode in an entity's `gametype` list")),
	unless = prop.list(prop.string("notfree", "Keys that leave an entity out when they are not 0")),
	quake_flag = prop.number(2048, "In a Quake map, the spawn flag that leaves an entity out", { min = 0 }),
	without = prop.list(
		prop.string(nil, "Entities whose actors have one of these components are left out", { names = "component" })
	),
	needs = prop.list(
		prop.string(
			nil,
			"If no actor with this component is left, those for other modes are used",
			{ names = "component" }
		)
	),
}, { doc = "Leaves out the map's entities that are for other modes, and gives pickups the spots that they ask for." })

MapEntities:subscribe("map_entity")
MapEntities:subscribe("started", 100)

function MapEntities:spawn()
	local claims = {}
	for _, id in world.definitions("Pickup") do
		local pickup = world.definition(id, "Pickup")
		for classname in string.gmatch(string.lower(table.concat(pickup.spots, " ")), "%S+") do
			claims[classname] = claims[classname] or {}
			table.insert(claims[classname], { id = id, share = pickup.share, owed = 1 - pickup.share })
		end
	end
	self.state.claims = claims
end

function MapEntities:is_listed(list: string): boolean
	for word in string.gmatch(string.lower(list), "[^%s,]+") do
		if table.find(self.props.gametypes, word) then
			return true
		end
	end
	return false
end

function MapEntities:map_entity(entity: MapEntityEvent)
	local keys = entity.keys
	if entity.classname == "worldspawn" then
		self.state.is_quake = keys._dialect == "quake" or nil
	elseif self.state.is_quake then
		quake.translate(entity, self.props.quake_flag)
	end
	for _, key in self.props.unless do
		entity.cancelled = entity.cancelled or (tonumber(keys[key]) or 0) ~= 0
	end
	if keys.gametype and not self:is_listed(keys.gametype) or self:is_listed(keys["!gametype"] or "") then
		entity.cancelled = true
	end
	for _, component in self.props.without do
		entity.cancelled = entity.cancelled or world.definition(entity.definition, component) ~= nil
	end
	if not entity.cancelled then
		entity.definition = self:claimant(entity.classname) or entity.definition
	elseif #self.props.needs > 0 then
		self:keep_spare(entity)
	end
end

function MapEntities:keep_spare(entity: MapEntityEvent)
	local x, y, z = string.match(entity.keys.origin or "", "(%S+)%s+(%S+)%s+(%S+)")
	for _, component in self.props.needs do
		if x and world.definition(entity.definition, component) then
			local position = vec(tonumber(x) or 0, tonumber(y) or 0, tonumber(z) or 0)
			local spare = { id = entity.definition, position = position, yaw = tonumber(entity.keys.angle) or 0 }
			self.state.spares = self.state.spares or {}
			self.state.spares[component] = self.state.spares[component] or {}
			table.insert(self.state.spares[component], spare)
		end
	end
end

function MapEntities:started()
	for component, spares in self.state.spares or {} do
		for _, spare in if world.first { with = component } then {} else spares do
			world.spawn(spare.id, { position = spare.position, angles = vec(0, spare.yaw, 0) })
		end
	end
	self.state.spares = nil
end

-- Spots are dealt out in turn, to whichever pickup is owed most, so even a small share gets the first one.
function MapEntities:claimant(classname: string): string?
	local first
	for _, claim in self.state.claims[classname] or {} do
		claim.owed += claim.share
		if claim.share > 0 and claim.owed >= 1 and (not first or claim.owed > first.owed) then
			first = claim
		end
	end
	if first then
		first.owed -= 1
	end
	return first and first.id
end
