--!strict
-- The dialect's behaviours are other spellings of base's general ones. Each adds those to its actor when it spawns, and
-- again after a reload.

-- Gives an actor a component as a definition has it, but for `changes`. One that its own XML names is left alone.
return function(actor: Actor, id: string, component: string, changes: { [string]: any }?)
	if world.definition(actor.id, component) then
		return
	end
	local props = table.clone(world.definition(id, component) or {})
	for name, value in changes or {} do
		props[name] = value
	end
	actor:add(component, props)
end
