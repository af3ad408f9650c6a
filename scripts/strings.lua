--!strict
-- What Lua's `string` lacks for UTF-8.
local strings = {}

-- The first so many characters of valid UTF-8.
function strings.cut(text: string, characters: number): string
	return string.sub(text, 1, (utf8.offset(text, characters + 1) or #text + 1) - 1)
end

return strings
