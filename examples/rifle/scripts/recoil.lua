--!strict

local Recoil = behaviour("Recoil", {
	Kick = prop.records({
		up = prop.number(0, "Degrees that the aim climbs"),
		left = prop.number(0, "Degrees that it drifts"),
	}, "One for each shot of a burst. After the last, the second half repeats"),
	recovery = prop.duration(0.3, "A pause this long starts the pattern over"),
}, { doc = "Moves the aim by a pattern that a player can learn to hold against.", predicted = true })

function Recoil:fire(shot: Shot)
	local pattern, last = self.props.Kick, self.state.step or 0
	self.state.step = if last < #pattern then last + 1 else #pattern // 2 + 1
	local kick = pattern[self.state.step]
	if kick then
		shot.shooter.angles += vec(-kick.up, kick.left, 0)
	end
	self:cancel("recover")
	self:after(self.props.recovery, "recover")
end

function Recoil:recover()
	self.state.step = nil
end
