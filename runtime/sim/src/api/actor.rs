//! The methods of an actor that concern its life, its place among other actors and its body.

use brushfire_luau::{Finite, Name, Vector, charge, options, refuse, take_vector};
use mlua::{Result, Table};

use super::{Functions, edit, readable};
use crate::systems::spawning;
use crate::world::bounded;
use crate::{ActorId, Animation, Attachment, LiveActor};

/// What a push costs, for the pusher and for each thing that it moves.
const PUSH_STEPS: usize = 20;

pub(super) fn add_methods(methods: &Functions) -> Result<()> {
    methods.add("remove", |host, id: ActorId| {
        spawning::remove(host, id);
        Ok(())
    })?;
    methods.add("is", |host, (id, name): (ActorId, Name)| {
        let definition = host.catalog.find(&name, host.running_mod()).or_else(refuse)?;
        Ok(readable(&host.world.borrow(), id)?.archetype.is(&definition.id))
    })?;
    methods.add("key", |host, (id, key): (ActorId, Name)| {
        let world = host.world.borrow();
        let found =
            readable(&world, id)?.actor.entity_keys().iter().rfind(|(known, _)| known.eq_ignore_ascii_case(&key));
        Ok(found.map(|(_, value)| value.clone()))
    })?;
    methods.add("animate", |host, (id, name): (ActorId, Option<Name>)| {
        host.check_text(id, LiveActor::animation_name, name.as_deref())?;
        let mut world = host.world.borrow_mut();
        readable(&world, id)?;
        let animation = name.map(|name| Animation { name: name.0, since: world.tick() });
        world.edit_texts(id, |live| live.actor.animation = animation);
        Ok(())
    })?;
    add_relations(methods)?;
    add_physics(methods)
}

fn add_relations(methods: &Functions) -> Result<()> {
    methods.add("attach", |host, (id, parent, tag, place): (ActorId, ActorId, Option<Name>, Option<Table>)| {
        let [offset, angles] = options(place.as_ref(), ["offset", "angles"])?.map(|it| take_vector(host.lua(), it));
        let (offset, angles) = (offset?.unwrap_or_default(), angles?.unwrap_or_default());
        host.check_text(id, LiveActor::tag, tag.as_deref())?;
        let mut world = host.world.borrow_mut();
        readable(&world, id)?;
        world.attach(id, Some(Attachment { actor: parent, tag: tag.map(|tag| tag.0), offset, angles })).or_else(refuse)
    })?;
    methods.add("detach", |host, id: ActorId| {
        let mut world = host.world.borrow_mut();
        readable(&world, id)?;
        world.attach(id, None).or_else(refuse)
    })?;
    methods.add("children", |host, (id, with): (ActorId, Option<Name>)| {
        let with = with.map(|name| host.catalog.components(&name)).transpose().or_else(refuse)?;
        let world = host.world.borrow();
        let children = readable(&world, id)?.children.iter().filter_map(|child| world.get(*child));
        let chosen = children.filter(|child| with.is_none_or(|with| child.archetype.component(with).is_some()));
        Ok(chosen.map(|child| child.id).collect::<Vec<_>>())
    })?;
    methods.add("child", |host, (id, name): (ActorId, Name)| {
        let wanted = &host.catalog.find(&name, host.running_mod()).or_else(refuse)?.id;
        let world = host.world.borrow();
        let mut children = readable(&world, id)?.children.iter().filter_map(|child| world.get(*child));
        Ok(children.find(|child| child.archetype.id() == *wanted).map(|child| child.id))
    })?;
    methods.add("occupants", |host, id: ActorId| {
        let world = host.world.borrow();
        readable(&world, id)?;
        let mut visitors = world.members(&world.visitors);
        charge(visitors.len());
        visitors.retain(|visitor| world.get(*visitor).is_some_and(|live| live.actor.inside.contains(&id)));
        Ok(visitors)
    })
}

fn add_physics(methods: &Functions) -> Result<()> {
    methods.add("impulse", |host, (id, impulse, at): (ActorId, Vector, Option<Vector>)| {
        let mut world = host.world.borrow_mut();
        let live = readable(&world, id)?;
        if !live.archetype.is_rigid_body() {
            return refuse(format!("{} is not a rigid body; change its `velocity` instead", live.describe()));
        }
        if world.edit(id).is_some() {
            world.bodies.impulse(id.slot, impulse.0, at.map(|at| at.0));
            if let Some((pose, live)) = world.bodies.pose(id.slot).zip(world.edit(id)) {
                (live.actor.velocity, live.actor.spin) = (bounded(pose.velocity), bounded(pose.spin));
            }
        }
        Ok(())
    })?;
    methods.add("lose_friction", |host, (id, seconds): (ActorId, Finite)| {
        edit(host, id, |live| {
            live.actor.walker.iter_mut().for_each(|walker| walker.lose_friction(seconds.0.max(0.0) as f32));
            Ok(())
        })
    })?;
    methods.add("push_to", |host, (id, position, angles): (ActorId, Vector, Option<Vector>)| {
        let mut world = host.world.borrow_mut();
        let angles = angles.map_or(readable(&world, id)?.actor.angles, |angles| angles.0);
        let pushed = world.push(id, position.0, angles);
        charge(PUSH_STEPS * (1 + pushed.tried));
        Ok(pushed.blocker)
    })
}
