--!strict

local DamageNumbers = behaviour("DamageNumbers", {
	life = prop.duration(0.8, "How long one shows"),
	rise = prop.number(28, "How far it floats up"),
	large = prop.number(40, "From this much damage on, it is large and red"),
}, { doc = "Shows a weapon's holder the damage that each hit did." })
DamageNumbers:subscribe("damaged")

function DamageNumbers:spawn()
	self.state.numbers = {}
end

function DamageNumbers:damaged(blow: TakenBlow)
	local holder = self.actor.parent
	if holder == world.player() and blow.attacker == holder and blow.weapon == self.actor.id and blow.position then
		local drift = vec(math.random() - 0.5, math.random() - 0.5, 1) * self.props.rise
		table.insert(self.state.numbers, { amount = blow.amount, from = blow.position, drift = drift, age = 0 })
	end
end

function DamageNumbers:frame(dt: number)
	local numbers = self.state.numbers
	for index = #numbers, 1, -1 do
		local number = numbers[index]
		number.age += dt
		local done, is_large = number.age / self.props.life, number.amount >= self.props.large
		if done >= 1 then
			table.remove(numbers, index)
			continue
		end
		draw.text {
			text = tostring(math.round(number.amount)),
			position = number.from + number.drift * math.sqrt(done),
			size = if is_large then 30 else 20,
			color = { r = 1, g = if is_large then 0.25 else 0.9, b = 0.2, a = 1 - done ^ 3 },
		}
	end
end
