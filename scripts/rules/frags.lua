--!strict

local damage = require("../damage")

local Frags = behaviour("Frags", {
	Message = prop.records({
		kind = prop.string("", "A kind of damage", { names = "damage_kind" }),
		text = prop.string("{victim} died", "Shown for a death by it", { placeholders = { "attacker", "victim" } }),
	}, "For deaths that no weapon caused"),
}, { doc = "Counts kills and deaths, and emits `obituary` with the words for each." })

Frags:subscribe("killed")

function Frags:killed(blow: TakenBlow)
	local victim, attacker = blow.target, blow.attacker
	if not victim.is_player then
		return
	end
	-- A map's own rocket belongs to nobody.
	if attacker and not attacker:has("Health") then
		attacker = nil
	end
	local is_murder = attacker ~= nil and attacker ~= victim
	victim:tally("deaths", 1)
	if not is_murder then
		victim:tally("frags", -1)
	elseif attacker and attacker.is_player then
		attacker:tally("frags", if damage.is_enemy(attacker, victim) then 1 else -1)
	end
	local monster = attacker and attacker:props("base.Monster")
	local names = {
		victim = victim.name,
		attacker = attacker and (monster and monster.title or attacker.name or attacker.type) or "the world",
	}
	local template = self:wording(blow, is_murder)
	local text = string.gsub(template, "{(%a+)}", names)
	local pickup = blow.weapon and world.definition(blow.weapon, "Pickup")
	world.emit("obituary", {
		victim = victim,
		attacker = attacker,
		text = text,
		template = template,
		values = names,
		icon = pickup and pickup.icon,
	})
end

function Frags:wording(blow: TakenBlow, is_murder: boolean): string
	local weapon = blow.weapon and world.definition(blow.weapon, "Weapon")
	if weapon then
		return if is_murder then weapon.kill_message else weapon.suicide_message
	end
	for _, message in self.props.Message do
		if message.kind == blow.kind then
			return message.text
		end
	end
	return if is_murder then "{attacker} killed {victim}" else "{victim} died"
end
