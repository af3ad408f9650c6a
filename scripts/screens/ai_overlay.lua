--!strict
-- Shows what each thinking actor is doing, and then also the navigation around the player.

local Overlay = screen("ai_overlay", { z = -10, visible = true })

local STATES, ROUTES = 1, 2
local NOTE_RANGE, ROUTE_RANGE, MOST_NOTES = 2000, 500, 100
-- Edges join the places where a player's middle would be, and are drawn this far down, on the floor.
local TO_FLOOR = vec(0, 0, -22)
local COLORS: { [string]: string } = {
	walk = "#ffffff50",
	jump = "#50e070",
	drop = "#ff9040",
	swim = "#40a0ff",
	launch = "#ff50ff",
	teleport = "#40ffff",
	ride = "#ffff40",
}

function Overlay:input(event: InputEvent): boolean?
	if event.kind == "press" and event.actions.ai_overlay and not event.repeated then
		local detail: number = self.state.detail or 0
		self.state.detail = (detail + 1) % (ROUTES + 1)
		return true
	end
	return nil
end

local function draw_routes(from: vector)
	for _, edge in ipairs(world.navigation_edges(from, ROUTE_RANGE)) do
		local x, y = ui.project(edge.from + TO_FLOOR)
		local to_x, to_y = ui.project(edge.to + TO_FLOOR)
		if x and to_x then
			ui.line { x = x, y = y, to_x = to_x, to_y = to_y, width = 1, color = COLORS[edge.travel] }
		end
	end
	local y = 240
	for travel, color in COLORS do
		ui.text(travel, { x = 16, y = y, size = 16, color = string.sub(color, 1, 7), shadow = true })
		y += 20
	end
end

local function draw_states(from: vector)
	for index, entry in ipairs(world.notes(from, NOTE_RANGE)) do
		local actor = entry.actor
		local x, y = ui.project(vec(actor.center.x, actor.center.y, actor.maxs.z + 8))
		if x and index <= MOST_NOTES then
			ui.text(entry.note, { x = x, y = y, anchor = "bottom", size = 15, font = "mono", shadow = true })
		end
	end
end

function Overlay:draw()
	local player, detail = world.player(), self.state.detail or 0
	if player and detail >= ROUTES then
		draw_routes(player.position)
	end
	if player and detail >= STATES then
		draw_states(player.position)
	end
end
