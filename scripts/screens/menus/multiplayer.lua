-- Joins a server, or hosts one. The application itself asks the player before it does either.
local menu = require("../kit/menu")

type State = { [string]: any }

local PAGE = "multiplayer_menu"

local function field(state: State, label: string, key: string, note: string): menu.Row
	local row = menu.field(label, state[key], function(text: string)
		state[key] = text
	end)
	row.note = note
	return row
end

local function join_rows(state: State): { menu.Row }
	local function join()
		app.set("last_server", state.address)
		app.join(state.address, state.password)
		ui.hide(PAGE)
	end
	local address: any = field(state, "Address", "address", "Such as 192.168.1.20, or a name. Enter joins.")
	address.choose = join
	return {
		{ label = "Join", heading = true },
		address,
		{ label = "Join this server", note = "Its mods come by themselves.", choose = join },
	}
end

local function host_rows(state: State): { menu.Row }
	local function host()
		app.host(app.match(), { address = state.listen, password = state.password })
		ui.hide(PAGE)
	end
	return {
		{ label = "Host", heading = true },
		field(state, "Listen on", "listen", "Leave it empty for every network, on the usual UDP port."),
		{
			label = "Host this match",
			value = world.map(),
			note = "Starts it again as a server, with your mods. New match then changes the map for everyone.",
			choose = host,
		},
	}
end

local function leave_rows(connection: Connection): { menu.Row }
	local function leave()
		ui.hide(PAGE)
		app.leave()
	end
	local ping = `{math.round(connection.round_trip * 1000)} ms`
	return {
		{ label = `{if connection.hosting then "Hosting on" else "Playing on"} {connection.address}`, heading = true },
		{ label = if connection.hosting then "Stop the server" else "Leave", value = ping, choose = leave },
	}
end

local Page = screen(PAGE, { z = 100, modal = true, pauses = true })

function Page:shown()
	local state = self.state
	state.address = state.address or tostring(app.setting("last_server") or "")
	state.password, state.listen, state.selected = state.password or "", state.listen or "", nil
end

menu.page(Page, PAGE, {
	title = "Multiplayer",
	parent = "menu",
	rows = function(state: any): { menu.Row }
		local connection = app.connection()
		if connection then
			return leave_rows(connection)
		end
		local rows = join_rows(state)
		for _, row in host_rows(state) do
			table.insert(rows, row)
		end
		table.insert(rows, menu.heading("Either"))
		table.insert(rows, field(state, "Password", "password", "Leave it empty for none."))
		return rows
	end,
})
