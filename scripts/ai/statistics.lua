--!strict

local Statistics = behaviour("Statistics", {
	remembered = prop.integer(4096, "How many of the latest deaths it keeps the place of", { min = 0 }),
}, {
	doc = "Counts what each weapon does, and where players die, for `sim --json` and `sim --heatmap`.",
	sent_to = "nobody",
})

Statistics:subscribe("shot", -1000)
Statistics:subscribe("damaged")
Statistics:subscribe("killed")

function Statistics:spawn()
	self.state.weapons, self.state.deaths, self.state.death_count, self.state.last_hits = {}, {}, 0, {}
end

local function figures(self: any, weapon: string): { [string]: number }
	local weapons = self.state.weapons
	weapons[weapon] = weapons[weapon] or { shots = 0, hits = 0, damage = 0, kills = 0 }
	return weapons[weapon]
end

function Statistics:shot(shot: Shot)
	figures(self, shot.weapon).shots += 1
end

-- The pellets of a shot, or the victims of a blast, are hurt in the same tick and count as one hit.
function Statistics:damaged(blow: TakenBlow)
	if blow.weapon and blow.attacker ~= blow.target then
		local counts, last, now = figures(self, blow.weapon), self.state.last_hits, world.time()
		counts.damage += blow.lost + blow.absorbed
		if last.time ~= now or last.attacker ~= blow.attacker or last.weapon ~= blow.weapon then
			last.time, last.attacker, last.weapon = now, blow.attacker, blow.weapon
			counts.hits += 1
		end
	end
end

function Statistics:killed(blow: TakenBlow)
	local state = self.state
	if blow.weapon and blow.attacker ~= blow.target then
		figures(self, blow.weapon).kills += 1
	end
	if blow.target.is_player and self.props.remembered > 0 then
		state.deaths[state.death_count % self.props.remembered + 1] = blow.target.position
		state.death_count += 1
	end
end
