--!strict

local surfaces = require("../surfaces")

local Voice = behaviour("Voice", {
	steps = prop.list(prop.sound(nil, "Footsteps, of which one is picked each time")),
	metal_steps = prop.list(prop.sound(nil, "Footsteps on metal")),
	wet_steps = prop.list(prop.sound(nil, "Footsteps in liquid")),
	land = prop.sound(nil, "Landing from a jump or drop"),
	splash_in = prop.sound(nil, "Stepping into liquid"),
	splash_out = prop.sound(nil, "Leaving liquid"),
	dive = prop.sound(nil, "The head going under"),
	gurgle = prop.sound(nil, "Drowning"),
	pain_interval = prop.duration(0.7, "The least time between two cries"),
}, { doc = "The sounds of a body. Cries come from the folder of its model's voice.", predicted = true })

local LOUD_LANDING = 265
local UNDER_WATER = 3

function Voice:say(sound: string?)
	world.sound(sound, { actor = self.actor })
end

function Voice:jumped()
	self:say("*jump1.wav")
end

function Voice:footstep(surface: Hit)
	local actor, props = self.actor, self.props
	local ground = surfaces.of(surface)
	local steps = if actor.water_level > 0
		then props.wet_steps
		elseif ground and #ground.steps > 0 and #props.steps > 0 then ground.steps
		elseif ground and ground.kind == "metal" then props.metal_steps
		else props.steps
	if #steps > 0 and not (surface.no_steps or actor.crouched or actor.movement == "dead") then
		self:say(steps[math.random(#steps)])
	end
end

function Voice:landed(speed: number, surface: Hit)
	if speed > LOUD_LANDING then
		self:say(self.props.land)
	else
		self:footstep(surface)
	end
end

function Voice:immersed(level: number, before: number)
	if before == 0 or level == 0 then
		self:say(if level > 0 then self.props.splash_in else self.props.splash_out)
	elseif level == UNDER_WATER then
		self:say(self.props.dive)
	end
end

function Voice:pain(blow: TakenBlow)
	if world.time() < (self.state.quiet_until or 0) then
		return
	end
	self.state.quiet_until = world.time() + self.props.pain_interval
	local quarter = math.clamp(self.actor:state("Health").health // 25 + 1, 1, 4)
	self:say(
		if blow.kind == "drown"
			then self.props.gurgle
			elseif blow.kind == "fall" then "*fall1.wav"
			else `*pain{quarter * 25}_1.wav`
	)
end

function Voice:die(blow: TakenBlow)
	self:say(if blow.kind == "drown" then "*drown.wav" else `*death{math.random(3)}.wav`)
end
