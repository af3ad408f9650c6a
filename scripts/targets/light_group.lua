--!strict

local LightGroup = behaviour("LightGroup", {
	group = prop.string(nil, "What the compiler called its lights"),
	style = prop.number(0, "One of Quake's ways to flicker, from 1 to 11"),
	pattern = prop.string(nil, "A way of your own: ten letters a second, from `a` for dark, by `m`, to `z`"),
	starts_on = prop.boolean(true, "Whether the match starts with them on"),
}, { doc = "Makes baked lights flicker, and switches them off and on at each `use`." })

LightGroup:subscribe("match_restarted")

local STYLES = {
	"mmnmmommommnonmmonqnmmo",
	"abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba",
	"mmmmmaaaaammmmmaaaaaabcdefgabcdefg",
	"mamamamamama",
	"jklmnopqrstuvwxyzyxwvutsrqponmlkj",
	"nmonqnmomnmomomno",
	"mmmaaaabcdefgmmmmaaaammmaamm",
	"mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa",
	"aaaaaaaazzzzzzzz",
	"mmamammmmammamamaaamammma",
	"abcdefghijklmnopqrrqponmlkjihgfedcba",
}

function LightGroup:switch(is_on: boolean)
	local props = self.props
	self.state.is_on = is_on
	self.actor:add("BakedLightComponent", {
		Group = props.group,
		Pattern = props.pattern or STYLES[props.style],
		Brightness = if is_on then 1 else 0,
	})
end

function LightGroup:spawn()
	self:switch(self.props.starts_on)
end

LightGroup.match_restarted = LightGroup.spawn

function LightGroup:reloaded()
	self:switch(self.state.is_on)
end

function LightGroup:use()
	self:switch(not self.state.is_on)
end
