--!strict

local Statistics = behaviour("Statistics", {
	remembered = prop.integer(4096, "How many of the latest deaths it keeps the place of", { min = 0 }),
}, {
	doc = "Counts what each weapon does, and where players die, for `sim` and `compare`.",
	sent_to = "nobody",
})

-- After so many seconds with no hit, the next one starts another fight.
local LULL = 5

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

-- The run of hits with one weapon that a blow belongs to. Only those between players are remembered.
local function fight_of(self: any, blow: TakenBlow): { weapon: string?, first: number, last: number }
	local attacker, now = blow.attacker, world.time()
	local fight = { weapon = blow.weapon, first = now, last = now }
	if attacker and attacker.alive and attacker.is_player and blow.target.is_player then
		self.state.fights = self.state.fights or {}
		local fights = self.state.fights[blow.target] or {}
		local known: { weapon: string?, first: number, last: number }? = fights[attacker]
		fight.first = if known and known.weapon == blow.weapon and now - known.last < LULL then known.first else now
		self.state.fights[blow.target], fights[attacker] = fights, fight
	end
	return fight
end

-- The pellets of a shot, or the victims of a blast, are hurt in the same tick and count as one hit.
function Statistics:damaged(blow: TakenBlow)
	if blow.weapon and blow.attacker ~= blow.target then
		local counts, last, now = figures(self, blow.weapon), self.state.last_hits, world.time()
		counts.damage += blow.lost + blow.absorbed
		fight_of(self, blow)
		if last.time ~= now or last.attacker ~= blow.attacker or last.weapon ~= blow.weapon then
			last.time, last.attacker, last.weapon = now, blow.attacker, blow.weapon
			counts.hits += 1
		end
	end
end

function Statistics:killed(blow: TakenBlow)
	local state = self.state
	if blow.weapon and blow.attacker ~= blow.target then
		local counts = figures(self, blow.weapon)
		local attacker = if blow.attacker and blow.attacker.alive then blow.attacker else blow.target
		counts.kills += 1
		counts.kill_seconds = (counts.kill_seconds or 0) + world.time() - fight_of(self, blow).first
		counts.kill_distance = (counts.kill_distance or 0) + vector.magnitude(attacker.position - blow.target.position)
	end
	for victim in state.fights or {} do
		if victim == blow.target or not victim.alive then
			state.fights[victim] = nil
		end
	end
	if blow.target.is_player and self.props.remembered > 0 then
		state.deaths[state.death_count % self.props.remembered + 1] = blow.target.position
		state.death_count += 1
	end
end
