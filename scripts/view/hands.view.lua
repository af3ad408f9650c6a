--!strict
-- Where a held weapon is drawn in first person.

local ease = require("./ease")

local Hands = behaviour("Hands", {
	grip = prop.vector(
		vec(6.2, -5.8, -7.8),
		"From the eye to a weapon that has no `_hand` model: forward, left and up"
	),
	recoil_offset = prop.vector(vec(-3.4, 0, 0.8), "How far a shot throws a weapon whose hand is not animated"),
	recoil_angles = prop.vector(vec(-2, 0, 0), "How far it turns it"),
	lowered_offset = prop.vector(vec(0, 0, -6), "Where such a weapon is when it is put away"),
	lowered_angles = prop.vector(vec(35, 0, 0), "How it is turned there"),
	recoil_time = prop.duration(0.4, "From a shot until the weapon is back"),
	lower_time = prop.duration(0.25, "Putting one away"),
	raise_time = prop.duration(0.2, "Bringing one up"),
}, { doc = "Holds a weapon, kicks it back at a shot, and lowers and raises it.", implied = "player" })

type Move = { name: string, time: string, first: number, count: number }

-- What the holder is asked to play, and the frames that a Quake III `_hand.md3` keeps for it.
local MOVES: { Move } = {
	{ name = "TORSO_ATTACK", time = "recoil_time", first = 1, count = 6 },
	{ name = "TORSO_DROP", time = "lower_time", first = 6, count = 5 },
	{ name = "TORSO_RAISE", time = "raise_time", first = 11, count = 4 },
}

-- The move that is under way, and the share of it that is done.
local function current_move(self: any): (Move?, number)
	local name, age = self.actor:animation()
	for _, move in MOVES do
		if name and string.upper(string.sub(name, 1, #move.name)) == move.name and age < self.props[move.time] then
			return move, age / self.props[move.time]
		end
	end
	return nil, 0
end

function Hands:view_model(model: ViewModel)
	local props, move, done = self.props, current_move(self)
	local position, angles, frames =
		model.actor:hand(if move then move.first + math.min(done * move.count, move.count - 1) else 0)
	model.position += position or props.grip
	model.angles += angles or vector.zero
	if not move or frames > 1 then
		return
	elseif move.name == "TORSO_ATTACK" then
		model.position += props.recoil_offset * (1 - done) ^ 3
		model.angles += props.recoil_angles * (1 - done) ^ 3
	else
		local lowered = if move.name == "TORSO_DROP" then done else 1 - done
		model.position += props.lowered_offset * lowered
		model.angles += props.lowered_angles * lowered
	end
end

local Sway = behaviour("Sway", {
	lag = prop.number(0.1, "The share of a turn that the weapon is left behind by", { min = 0 }),
	most = prop.number(2.5, "The most degrees", { min = 0 }),
	time = prop.duration(0.08, "In which it mostly catches up"),
}, { doc = "Has a held weapon trail behind a turn.", implied = "player" })

function Sway:camera(_: Camera, dt: number)
	local state, props, aim = self.state, self.props, self.actor.angles
	local turn = aim - (state.aim or aim)
	local behind = (state.behind or vector.zero) - vec(turn.x, (turn.y + 180) % 360 - 180, 0) * props.lag
	state.aim = aim
	state.behind = ease.decay(unit(behind) * math.min(vector.magnitude(behind), props.most), props.time, dt)
end

function Sway:view_model(model: ViewModel)
	model.angles += self.state.behind or vector.zero
end
