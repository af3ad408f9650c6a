--!strict

local Powerup = behaviour("Powerup", {
	duration = prop.duration(30, "How long it lasts. Another one adds its time", { key = "count" }),
	Modifier = prop.records({
		figure = prop.string(
			"speed",
			"Such as `damage`, `speed`, `fire_rate`, `gravity`, `jump` or `visibility`",
			{ names = "figure" }
		),
		factor = prop.number(1, "What it is multiplied by", { min = 0 }),
	}, "The holder's figures that it changes"),
	droppable = prop.boolean(true, "Its holder drops what is left of it on dying"),
	flight = prop.boolean(false, "The holder flies"),
	shell = prop.texture(nil, "A glow drawn over the holder"),
	shader = prop.texture(nil, "Drawn in place of the holder's own skin"),
	glow = prop.color(nil, "The colour of a light around the holder"),
	wearing_off = prop.sound("sound/items/wearoff.wav", "Played in each of the last seconds"),
}, { doc = "A pickup whose copy is carried for a while. The copy's other behaviours are told `activate`." })

Powerup:subscribe("killed")
Powerup:subscribe("spawned")

local WARNING_SECONDS = 3
local TOSS = vec(0, 0, 200)

local function new_copy(holder: Actor, id: string): Actor
	local powerup = world.spawn(id, { parent = holder })
	powerup:drop("MeshRenderComponent")
	powerup:send("activate", holder)
	return powerup
end

function Powerup:give(taker: Actor): boolean
	local carried = taker:child(self.actor.id) or new_copy(taker, self.actor.id)
	carried:send("prolong", self.props.duration)
	return true
end

function Powerup:activate(holder: Actor)
	self.state.holder = holder
	self:apply(true)
end

function Powerup:behaviour_added(behaviour: string)
	if self.state.holder then
		self.actor:send_to(behaviour, "activate", self.state.holder)
	end
end

function Powerup:prolong(seconds: number)
	local left = (self:time_left("expire") or 0) + seconds
	self.state.ends = world.time() + left
	self:cancel("expire")
	self:cancel("warn")
	self:after(left, "expire")
	for second = 1, math.min(WARNING_SECONDS, left) do
		self:after(left - second, "warn")
	end
end

function Powerup:warn()
	world.sound(self.props.wearing_off, { actor = self.state.holder })
end

function Powerup:expire()
	self.actor:remove()
end

function Powerup:killed(blow: TakenBlow)
	local holder, left = self.state.holder, self:time_left("expire")
	if blow.target == holder then
		if self.props.droppable and left then
			local dropped = world.spawn(self.actor.id, { props = { Powerup = { duration = left } } })
			dropped.position = holder.position
			dropped:send("toss", TOSS)
		end
		self:expire()
	end
end

function Powerup:spawned(event: SpawnedEvent)
	if event.player == self.state.holder and self.actor.age > 0 then
		self:expire()
	end
end

function Powerup:reloaded()
	self:apply(false)
	self:apply(true)
end

function Powerup:removed()
	local holder = self.state.holder
	self:apply(false)
	self.state.holder = nil
	-- Another powerup may have a look that this one covered.
	for _, other in if holder and holder.alive then holder:children("Powerup") else {} do
		other:send("apply", true)
	end
end

function Powerup:apply(on: boolean)
	local holder, props, state = self.state.holder, self.props, self.state
	if not (holder and holder.alive) then
		return
	end
	for _, figure in state.figures or {} do
		holder:modify(figure, self.actor.id, nil)
	end
	state.figures = {}
	for _, modifier in if on then props.Modifier else {} do
		holder:modify(modifier.figure, self.actor.id, modifier.factor)
		table.insert(state.figures, modifier.figure)
	end
	if props.flight and (holder.movement == "walk" or holder.movement == "fly") then
		holder.movement = if on then "fly" else "walk"
	end
	local look: { [string]: string } = { Shell = props.shell, Shader = props.shader }
	for property, value in look do
		if holder:has("MeshRenderComponent") then
			holder:set(`MeshRenderComponent.{property}`, if on then value else nil)
		end
	end
	if on and props.glow then
		self.actor:add("LightRenderComponent", { Color = props.glow })
	end
end
