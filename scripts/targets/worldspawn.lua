--!strict

local Worldspawn = behaviour("Worldspawn", {
	message = prop.string(nil, "The map's title"),
	gravity = prop.number(800, "The map's gravity. It scales that of players by its ratio to 800", { min = 0 }),
	music = prop.string(nil, "A piece to loop. Where a map names an introduction first, that is skipped"),
	fade_in = prop.duration(2, "Of the music"),
}, { doc = "The settings that a map gives for itself as a whole." })

Worldspawn:subscribe("joined")

local USUAL_GRAVITY = 800

function Worldspawn:spawn()
	local music = string.match(self.props.music or "", "(%S+)%s*$")
	if music then
		self.actor:add("AudioComponent", { Sound = music, Looping = true, Music = true, FadeIn = self.props.fade_in })
	end
	self:reloaded()
end

function Worldspawn:reloaded()
	for _, player in world.players() do
		self:joined { player = player }
	end
end

function Worldspawn:joined(event: JoinedEvent)
	local factor = self.props.gravity / USUAL_GRAVITY
	event.player:modify("gravity", "map", if factor == 1 then nil else factor)
end
