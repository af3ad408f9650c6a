--!strict

local Hunt = behaviour("Hunt", {
	Flock = prop.records({
		creature = prop.actor(nil, "What it is made of"),
		count = prop.integer(30, "How many", { min = 0, max = 10000 }),
		home = prop.vector(vec(0, 0, 0), "Where on the ground plan it begins"),
	}, "The quarry"),
	camp = prop.vector(vec(0, 0, 0), "Players start on the nearest dry ground to this"),
	Supply = prop.records({ pickup = prop.actor(nil, "What lies there") }, "Laid out in a ring around the camp"),
	pause = prop.duration(8, "Between the last kill and the next hunt"),
}, { doc = "Makes a camp on the terrain, releases the flocks, and counts what is left of them." })

Hunt:subscribe("killed")

local UP = vec(0, 0, 1)
local CAMP_SIZE = 180
-- A flock begins with about this much room around each creature.
local ELBOW_ROOM = 60

-- The surface of the ground or the water at this place on the plan, and whether it is dry.
local function surface(place: vector): (vector, boolean)
	local high = vec(place.x, place.y, 10000)
	local ground = world.trace({ from = high, to = high - UP * 20000, mask = "solid" }).position
	local water = world.trace { from = high, to = ground, mask = "liquid" }
	return water.position, water.fraction == 1
end

-- Evenly fills a disc, as the seeds of a sunflower do.
local function spiral(index: number, spacing: number): vector
	return axes(vec(0, index * 137.5, 0)) * spacing * math.sqrt(index)
end

local function dry_ground(near: vector): vector
	for index = 0, 400 do
		local place, is_dry = surface(near + spiral(index, CAMP_SIZE))
		if is_dry then
			return place
		end
	end
	return (surface(near))
end

function Hunt:spawn()
	local camp, supplies = dry_ground(self.props.camp), self.props.Supply
	local first = self.props.Flock[1]
	local facing = if first then angles_of((first.home - camp) * vec(1, 1, 0)) else vector.zero
	world.spawn("base:targets/spawn_point", { position = camp + UP * 40, angles = facing })
	for index, supply in supplies do
		local place = surface(camp + axes(vec(0, index * 360 / #supplies, 0)) * CAMP_SIZE)
		world.spawn(supply.pickup, { position = place + UP * 40 })
	end
	self:release()
end

function Hunt:release()
	self.state.left = 0
	for _, flock in self.props.Flock do
		for index = 1, flock.count do
			local place = surface(flock.home + spiral(index, ELBOW_ROOM))
			world.spawn(flock.creature, { position = place + UP * 100, angles = vec(0, math.random() * 360, 0) })
		end
		self.state.left += flock.count
	end
end

function Hunt:killed(blow: TakenBlow)
	if blow.target:has("Creature") and self.state.left > 0 then
		self.state.left -= 1
		if self.state.left == 0 then
			world.emit("message", { text = "The hills are clear" })
			self:after(self.props.pause, "release")
		end
	end
end
