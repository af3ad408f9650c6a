-- Joins a server, or hosts one. The application itself asks the player before it does either.
local menu = require("../kit/menu")

type State = { [string]: any }

local PAGE = "multiplayer_menu"

local function field(state: State, label: TranslationName, key: string, note: TranslationName): menu.Row
	local row = menu.field(label, state[key], function(text: string)
		state[key] = text
	end)
	row.note = note
	return row
end

local function join(state: State, invite: string)
	app.join(invite, state.password)
	ui.hide(PAGE)
end

local function join_rows(state: State): { menu.Row }
	local invite =
		field(state, "Invite", "invite", "Paste an invite, or type an address such as 192.168.1.20. Enter joins.")
	invite.choose = function()
		local text: string = state.invite
		if #text > 0 then
			join(state, text)
		end
	end
	local look: menu.Row = {
		label = "Look on this network",
		value = if app.finding_servers() then ui.translate("looking…") else nil,
		note = "Lists the games at home, or in the same building.",
		choose = app.find_servers,
	}
	local rows: { menu.Row } = { invite, look }
	for _, server in app.servers() do
		local where = if server.password
			then "A game on this network. It needs the password, below."
			else "A game on this network."
		local row: menu.Row = {
			label = server.address,
			value = if server.nearby
				then ui.translate("{map}, {count} playing", { map = server.map, count = server.players })
				else server.map,
			note = if server.nearby then where else "You were here lately.",
			picture = `levelshots/{server.map}`,
			choose = function()
				join(state, server.invite)
			end,
		}
		table.insert(rows, row)
	end
	return rows
end

local function host_rows(state: State): { menu.Row }
	local function host()
		app.host(app.match(), { address = state.listen, password = state.password, open_port = state.open_port })
		ui.hide(PAGE)
	end
	local function flip()
		state.open_port = not state.open_port
	end
	return {
		{
			label = "Host this match",
			value = world.map(),
			note = "Starts it again as a server, with your mods. This page then has the invite.",
			choose = host,
		},
		{
			label = "Let the internet in",
			on = state.open_port == true,
			note = "Asks your router to open the port while you host, so that friends elsewhere can join.",
			choose = flip,
			step = flip,
		},
		field(state, "Listen on", "listen", "Leave it empty for every network, on the usual UDP port."),
	}
end

local function invite_row(label: TranslationName, invite: string, for_internet: boolean): menu.Row
	local function copy()
		app.copy_invite(for_internet)
	end
	return {
		label = label,
		value = string.match(invite, "[^@]*$"),
		note = `{ui.translate("Send it to a friend:")}\n{invite}`,
		choose = copy,
	}
end

local function connection_rows(connection: Connection): { menu.Row }
	local function leave()
		ui.hide(PAGE)
		app.leave()
	end
	local place = { address = connection.address }
	local rows: { menu.Row } = {
		menu.heading(
			if connection.hosting
				then ui.translate("Hosting on {address}", place)
				else ui.translate("Playing on {address}", place)
		),
		{
			label = if connection.hosting then "Stop the server" else "Leave",
			value = `{math.round(connection.round_trip * 1000)} ms`,
			choose = leave,
		},
		invite_row("Copy the invite", connection.invite, false),
	}
	if connection.internet_invite then
		table.insert(rows, invite_row("Copy the internet invite", connection.internet_invite, true))
	elseif connection.port == "opening" or connection.port == "failed" then
		local why = connection.port_problem
		local advice = why
			and ui.translate(
				"It is not open: {why}. You can forward the UDP port in the router's settings.",
				{ why = why }
			)
		local row: menu.Row = {
			label = "The router's port",
			value = if why then ui.translate("not open") else ui.translate("asking…"),
			note = advice,
		}
		table.insert(rows, row)
	end
	return rows
end

local Page = screen(PAGE, { z = 100, modal = true, pauses = true })

function Page:shown()
	local state = self.state
	state.invite, state.password, state.listen = state.invite or "", state.password or "", state.listen or ""
	state.selected = nil
end

menu.page(Page, PAGE, {
	title = "Multiplayer",
	parent = "menu",
	rows = function(state: any): { menu.Row }
		local connection = app.connection()
		if connection then
			return connection_rows(connection)
		end
		local rows: { menu.Row } = {}
		menu.section(rows, "Join", join_rows(state))
		menu.section(rows, "Host", host_rows(state))
		menu.section(rows, "Either", { field(state, "Password", "password", "Leave it empty for none.") })
		return rows
	end,
})
