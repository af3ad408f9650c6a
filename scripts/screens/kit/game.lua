-- What the HUD needs to know of the game. Each answer is nil or empty where a mod has taken that part away.
local game = {}

-- The state of one of the player's behaviours.
function game.own(behaviour: string): any
	local me = world.player()
	return me and me:state(behaviour)
end

-- The player, while they are in the fight: not dead, watching, or looking at the final scores.
function game.fighter(): Actor?
	local me = world.player()
	return if me and (me.movement == "walk" or me.movement == "fly") then me else nil
end

function game.held_weapon(): Actor?
	local inventory = game.own("Inventory")
	local held: Actor? = inventory and inventory.held
	return if held and held.alive then held else nil
end

-- The ammo that a carried weapon can draw on, or nil if it needs none.
function game.ammo(weapon: Actor): number?
	local props, inventory = weapon:props("Weapon"), game.own("Inventory")
	return if inventory and props.cost > 0 then inventory.ammo[props.ammo or weapon.id] or 0 else nil
end

-- Draws a pickup's icon about a point. One without a picture gets the first letter of its name.
function game.icon(item: Actor, x: number, y: number, size: number, alpha: number?)
	local pickup = item:props("Pickup") or {}
	local icon: string? = pickup.icon
	if not (icon and ui.image(icon, { x = x, y = y, w = size, h = size, anchor = "center", alpha = alpha })) then
		local letter = string.match(pickup.title or string.match(item.id, "[^:/]*$") or "", utf8.charpattern) or "?"
		ui.circle { x = x, y = y, radius = size / 2 - 1, outline = 2, alpha = alpha }
		ui.text(
			string.upper(letter),
			{ x = x, y = y, anchor = "center", size = size * 0.6, font = "bold", alpha = alpha }
		)
	end
end

-- The actor that runs the match.
function game.match(): Actor?
	return world.first { with = "Match" }
end

-- The state of the mode's Campaign, if it has one.
function game.campaign(): any
	local match = game.match()
	return match and match:state("base.Campaign")
end

export type Team = { name: string, title: string, color: any, score: number }

-- The mode's teams, if it has any.
function game.teams(): { Team }
	local match, teams: { Team } = game.match(), {}
	local props, state = match and match:props("base.Teams"), match and match:state("base.Teams")
	for _, team in (if props and state then props.Team else {}) :: { any } do
		local title, score = ui.translate(team.title), (state.scores or {})[team.name] or 0
		table.insert(teams, { name = team.name, title = title, color = team.color, score = score } :: Team)
	end
	return teams
end

function game.team(name: string?): Team?
	for _, team in if name then game.teams() else {} do
		if team.name == name then
			return team
		end
	end
	return nil
end

export type Standing = { player: Actor, team: string, score: number, joined: number }

-- The players, team by team, and best first.
function game.standings(): { Standing }
	local match, standings: { Standing } = game.match(), {}
	local tally = if match then match:props("Match").score else "frags"
	for joined, player in world.players() do
		standings[joined] = { player = player, team = player.team or "", score = player:tally(tally), joined = joined }
	end
	table.sort(standings, function(a: Standing, b: Standing): boolean
		if a.team ~= b.team then
			return a.team > b.team
		end
		return if a.score ~= b.score then a.score > b.score else a.joined < b.joined
	end)
	return standings
end

-- The first key of an action, for hints.
function game.key(action: string): string
	for _, binding in app.bindings() do
		if binding.action == action and binding.keys[1] then
			return binding.keys[1]
		end
	end
	return action
end

return game
