-- The colours and small pieces that the HUD and the menus share.
local theme = {
	text = "#ebeef4",
	faint = "#969eac",
	accent = "#ff8a2a",
	danger = "#ff4a3d",
	good = "#7fe08a",
	cool = "#6cc4ff",
	panel = "#0b0d12",
}

-- The dark plate that HUD widgets stand on.
function theme.plate(x: number, y: number, w: number, h: number, alpha: number?)
	ui.rect { x = x, y = y, w = w, h = h, slant = h / 5, color = theme.panel, alpha = 0.6 * (alpha or 1) }
end

-- 1 until the last `fade` seconds of a thing's life, then down to 0.
function theme.fading(since: number, life: number, fade: number): number
	return math.clamp((since + life - app.time()) / fade, 0, 1)
end

-- `string.upper` knows only ASCII, and would leave any other text in mixed case.
function theme.capitals(text: string): string
	return if string.find(text, "[\128-\255]") then text else string.upper(text)
end

function theme.clock(seconds: number): string
	local whole = math.max(0, math.floor(seconds))
	return string.format("%d:%02d", whole // 60, whole % 60)
end

return theme
