--!strict

local Teams = behaviour("Teams", {
	skins = prop.list(prop.string(nil, "One for each team")),
	friendly_fire = prop.number(0, "What damage to a teammate is multiplied by", { min = 0 }),
}, { doc = "Puts each player in the smallest team. A team is known by its skin." })

Teams:subscribe("joined")
Teams:subscribe("damage")

local function team_of(actor: Actor?): string?
	local look = actor and actor.is_player and actor:props("MeshRenderComponent")
	return if look then look.Skin else nil
end

function Teams:joined(event: JoinedEvent)
	local smallest: string?, least = nil, math.huge
	for _, skin in self.props.skins do
		local size = 0
		for _, player in world.players() do
			size += if team_of(player) == skin then 1 else 0
		end
		if size < least then
			smallest, least = skin, size
		end
	end
	event.player:set("MeshRenderComponent.Skin", smallest)
end

-- Bots, sentries, missiles and the score all ask this.
function Teams:is_enemy(one: Actor, other: Actor): boolean
	return team_of(one) == nil or team_of(one) ~= team_of(other)
end

function Teams:damage(blow: DealtBlow)
	if
		blow.attacker
		and blow.attacker ~= blow.target
		and not blow.unstoppable
		and not self:is_enemy(blow.attacker, blow.target)
	then
		blow.amount *= self.props.friendly_fire
		blow.cancelled = blow.amount == 0
	end
end
