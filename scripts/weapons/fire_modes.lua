--!strict
-- For `brushfire check`: whether each of a weapon's fire modes leads to a shot, and each shot has a mode.

-- The stock behaviours that turn the shots of one `action` into something.
local BARRELS = { "Hitscan", "Launcher" }

-- Whether a behaviour that is not base's has one of these hooks.
local function is_scripted(hooks: { [string]: { string } }, ...: string): boolean
	for _, hook in { ... } do
		for _, holder in hooks[hook] or {} do
			if string.sub(holder, 1, 5) ~= "base." then
				return true
			end
		end
	end
	return false
end

return function(id: DefinitionName, hooks: { [string]: { string } }): (string?, string?)
	local weapon = world.definition(id, "Weapon")
	-- For each action, the property that names it, or false if another weapon takes its shots.
	local modes: { [string]: string | false } = {}
	if weapon.action ~= "" then
		modes[weapon.action] = "Weapon.action"
	end
	for _, mode in weapon.Mode do
		if modes[mode.action] ~= nil then
			return `two fire modes have the action \`{mode.action}\`, and only the first fires`, "Weapon.Mode"
		elseif mode.action ~= "" then
			modes[mode.action] = not mode.fires and "Weapon.Mode"
		end
	end

	local sends_shoot = weapon.action == "" or is_scripted(hooks, "pressed", "released", "tick")
	for _, name in BARRELS do
		local barrel = world.definition(id, name)
		if name == "Launcher" and barrel and not barrel.projectile then
			return "this `Launcher` has no `projectile`, so it launches nothing", "Launcher.action"
		elseif barrel and modes[barrel.action] == nil and barrel.action ~= "" and not sends_shoot then
			local advice = `add <Mode action="{barrel.action}"/> to the Weapon`
			return `no fire mode has the action \`{barrel.action}\`, so the {name} never fires; {advice}`,
				`{name}.action`
		end
	end
	for action, property in modes do
		local hitscan, launcher = world.definition(id, "Hitscan"), world.definition(id, "Launcher")
		local is_answered = hitscan and hitscan.action == action or launcher and launcher.action == action
		if property and not is_answered and not is_scripted(hooks, "fire", "may_fire", "shot") then
			local advice = "give a Hitscan or a Launcher that `action`, or write a `fire` hook"
			return `the fire mode \`{action}\` takes ammo, and shoots nothing; {advice}`, property :: string
		end
	end
	return nil, nil
end
