--!strict

local GunClips = behaviour("GunClips", {
	fire = prop.string(nil, "Played at each shot", { names = "clip" }),
	reload = prop.string(nil, "Stretched over each reload", { names = "clip" }),
}, { doc = "Animates a weapon's own model." })
GunClips:subscribe("shot")
GunClips:subscribe("reload_started")
GunClips:subscribe("reload_ended")

local RELOAD_LAYER = 5

function GunClips:shot(shot: Shot)
	local clip: string? = self.props.fire
	if shot.gun == self.actor and clip then
		self.actor:play_clip(clip, { fade = 0 })
	end
end

function GunClips:reload_started(reload: ReloadStartedEvent)
	local clip = self.props.reload
	if reload.gun == self.actor and clip then
		local speed = (self.actor:clip_length(clip) or 0) / math.max(reload.seconds, 0.001)
		self.actor:play_clip(clip, { layer = RELOAD_LAYER, speed = speed })
	end
end

function GunClips:reload_ended(reload: ReloadEndedEvent)
	if reload.gun == self.actor then
		self.actor:stop_clip { layer = RELOAD_LAYER }
	end
end

local MarkerSounds = behaviour("MarkerSounds", {
	Sound = prop.records({
		marker = prop.string(nil, "When", { names = "marker" }),
		sound = prop.sound(nil, "What"),
	}, "The sounds"),
}, { doc = "Plays sounds at the markers of a model's clips, so that they stay in time at any speed." })

function MarkerSounds:marker(name: MarkerName)
	for _, cue in self.props.Sound do
		if cue.marker == name then
			world.sound(cue.sound, { actor = self.actor })
		end
	end
end
