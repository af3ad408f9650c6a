--!strict

local borrow = require("./borrow")

local function codes(): { [string]: any }
	return { type = prop.integer(0, "A category; unused"), code = prop.integer(0, "A kind; unused") }
end

local function declare(component: string, like: string)
	local group = codes()
	group.target = prop.string(nil, "Another place to give the `target`")
	-- brushfire-ignore
	local Trigger = behaviour(`{component}Trigger`, {
		Trigger = prop.group(group),
		target = prop.string(nil, "The name of the actor that it sends players to"),
	}, { doc = `A trigger that is spelt {component} in base.` })

	function Trigger:spawn()
		borrow(self.actor, like, component, { target = self.props.target or self.props.Trigger.target })
	end

	Trigger.reloaded = Trigger.spawn
end

declare("Push", "base:triggers/push")
declare("Teleporter", "base:triggers/teleport")

-- brushfire-ignore: LocationTarget
local LocationTarget = behaviour("LocationTarget", {
	Target = prop.group(codes()),
}, { doc = "A Location that goes by its actor's name, and that triggers can aim at." })

function LocationTarget:spawn()
	borrow(self.actor, "base:targets/location", "Location", { message = self.actor:key("message") or self.actor.name })
end

-- brushfire-ignore: SpeakerTarget
local SpeakerTarget = behaviour("SpeakerTarget", {
	Target = prop.group(codes()),
}, { doc = "A Speaker that plays the sound of its actor's AudioComponent." })

function SpeakerTarget:spawn()
	local audio = world.definition(self.actor.id, "AudioComponent")
	local changes = audio and { noise = audio.Sound, spawnflags = { loop_on = audio.Looping } }
	borrow(self.actor, "base:targets/speaker", "Speaker", changes)
end

SpeakerTarget.reloaded = SpeakerTarget.spawn
