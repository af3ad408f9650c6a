local menu = require("../kit/menu")

local function switch(label: TranslationName, setting: string, note: TranslationName?): menu.Row
	local on = app.setting(setting) == true
	local function flip()
		app.set(setting, not on)
	end
	return { label = label, on = on, note = note, choose = flip, step = flip }
end

type Range = { least: number, most: number, step: number, format: string, shown_times: number? }

local function slider(label: TranslationName, setting: string, range: Range, note: TranslationName?): menu.Row
	local value: number = app.setting(setting)
	local function set(wanted: number)
		-- Dividing last gives 0.3 rather than 0.30000000000000004.
		local per_unit = 1 / range.step
		app.set(setting, math.clamp(math.round(wanted * per_unit) / per_unit, range.least, range.most))
	end
	return {
		label = label,
		note = note,
		value = string.format(range.format :: any, value * (range.shown_times or 1)),
		share = (value - range.least) / (range.most - range.least),
		step = function(direction: number)
			set(value + direction * range.step)
		end,
		slide = function(share: number)
			set(math.lerp(range.least, range.most, share))
		end,
	}
end

-- Steps a setting through `values`, round and round. A value that is not among them counts as the one at `otherwise`.
local function cycle(setting: string, values: { any }, otherwise: number): (direction: number) -> ()
	local current = table.find(values, app.setting(setting)) or otherwise
	return function(direction: number)
		app.set(setting, values[(current + direction - 1) % #values + 1])
	end
end

local CAPS = { 30, 60, 90, 125, 144, 165, 250, 500, 0 }

local function frame_cap(): menu.Row
	local cap: number = app.setting("max_fps")
	local step = cycle("max_fps", CAPS, #CAPS)
	return menu.choice("Most frames a second", if cap > 0 then tostring(cap) else "no limit", nil, step)
end

local QUALITIES = { "auto", "low", "medium", "high" }

local function quality(): menu.Row
	local chosen: string = app.setting("quality")
	local step = cycle("quality", QUALITIES, 1)
	return menu.choice("Quality", chosen, "Of shadows, materials and effects. Auto is low with no graphics card.", step)
end

local function language(): menu.Row
	local chosen: string = app.setting("language")
	local step = cycle("language", { "", table.unpack(app.languages()) }, 1)
	local row = menu.choice("Language", "the system's", "Mods bring the translations.", step)
	if chosen ~= "" then
		row.value = `‹  {ui.translate("language-name")}  ›`
	end
	return row
end

local VOLUME: Range = { least = 0, most = 1, step = 0.05, format = "%.0f%%", shown_times = 100 }

menu.page(screen("settings_menu", { z = 100, modal = true, pauses = true }), "settings_menu", {
	title = "Settings",
	parent = "menu",
	rows = function(): { menu.Row }
		local name = menu.field("Name", app.setting("name"), function(text: string)
			app.set("name", text)
		end)
		name.note = "Type to change it. It applies from the next match."
		return {
			{ label = "Player", heading = true },
			name,
			slider(
				"Mouse speed",
				"mouse_speed",
				{ least = 0.1, most = 12, step = 0.1, format = "%.1f" },
				"On Quake's scale."
			),
			slider(
				"Stick speed",
				"stick_speed",
				{ least = 60, most = 600, step = 20, format = "%.0f°" },
				"In a second."
			),
			switch("Invert mouse and stick", "invert_mouse"),
			{ label = "Picture", heading = true },
			slider(
				"Field of view",
				"fov",
				{ least = 60, most = 130, step = 1, format = "%.0f°" },
				"Across a 4:3 picture. A wider window sees more to the sides."
			),
			slider("Camera shake", "shake", VOLUME, "How much steps, wounds and blasts move the picture."),
			slider("Brightness", "brightness", { least = 0.5, most = 3, step = 0.05, format = "%.2f" }),
			quality(),
			slider(
				"Render scale",
				"render_scale",
				{ least = 0.25, most = 2, step = 0.05, format = "%.0f%%", shown_times = 100 },
				"The size that the world is drawn at. Smaller is quicker."
			),
			switch("Full screen", "fullscreen"),
			switch("Multisampling", "multisampling", "Smooths the edges, at some cost in speed."),
			switch("Wait for the display", "vsync", "Off is quicker to respond, and may tear."),
			frame_cap(),
			{ label = "Sound", heading = true },
			slider("Volume", "volume", VOLUME),
			slider("Music", "music_volume", VOLUME),
			{ label = "Text", heading = true },
			language(),
		}
	end,
})
