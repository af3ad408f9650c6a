//! Just enough of a game to walk routes on real maps: launch pads, teleporters, harmful volumes and lifts.

use std::sync::Arc;

use brushfire_formats::bsp::Bsp;
use brushfire_formats::entities::Entity;
use glam::{Quat, Vec3};

use crate::movement::{MoveInput, heading};
use crate::navigation::*;
use crate::testing::*;
use crate::{Aabb, Collider, CollisionMap, Contents, Shape, Space, Sweep};

pub fn geometry(parts: Vec<(Collider, NavRole)>, seeds: Vec<Vec3>) -> NavGeometry {
    NavGeometry { parts, seeds, tuning: crate::testing::QUAKE, tick: DT }
}

/// The seeds are the spawn points and then the items.
pub fn layout_of(bsp: &Bsp) -> NavGeometry {
    let map = Arc::new(CollisionMap::new(bsp));
    let model = |index| Collider::new(Shape::Model(map.clone(), index), Vec3::ZERO, Contents::empty());
    let mut parts = vec![(model(0), NavRole::Solid)];
    for entity in &bsp.entities {
        let Some(index) = entity.get("model").and_then(|name| name.strip_prefix('*')?.parse().ok()) else { continue };
        let mut collider = Collider { position: entity.vector("origin").unwrap_or_default(), ..model(index) };
        if let Some(role) = role(bsp, entity, &mut collider) {
            parts.push((collider, role));
        }
    }
    let is_item = |it: &&Entity| {
        it.classname().is_some_and(|name| ["weapon_", "item_", "ammo_"].iter().any(|it| name.starts_with(it)))
    };
    let items =
        bsp.entities.iter().filter(is_item).filter(|item| item.number("spawnflags").unwrap_or(0.0) as u32 & 1 == 0);
    let dropped = |from: Vec3| {
        let bounds = Aabb::around(Vec3::ZERO, Vec3::splat(15.0));
        map.trace(&Sweep { from, to: from - Vec3::Z * 4096.0, bounds, mask: Contents::SOLID }).position
    };
    geometry(
        parts,
        spawn_points(bsp).into_iter().chain(items.filter_map(|item| item.vector("origin").map(dropped))).collect(),
    )
}

fn role(bsp: &Bsp, entity: &Entity, collider: &mut Collider) -> Option<NavRole> {
    let target = |of: &Entity| {
        bsp.entities.iter().find(|it| of.get("target").is_some_and(|name| it.get("targetname") == Some(name)))
    };
    let arc = |from: Vec3, apex: &Entity| {
        let offset = apex.vector("origin")? - from;
        let time = (offset.z / 400.0).sqrt();
        (time > 0.0).then(|| NavRole::Launch { velocity: (offset / time).with_z(time * 800.0) })
    };
    let teleport = |exit: &Entity| {
        let velocity = heading(exit.number("angle").unwrap_or(0.0)).extend(0.0) * 400.0;
        Some(NavRole::Teleport { to: exit.vector("origin")? + Vec3::Z, velocity })
    };
    match entity.classname()? {
        "func_static" | "func_bobbing" => return Some(NavRole::Solid),
        "func_plat" => {
            let height = entity.number("height").unwrap_or(collider.bounds().size().z - 8.0);
            collider.position.z -= height;
            return Some(NavRole::Lift { travel: Vec3::Z * height });
        }
        _ => collider.contents = Contents::TRIGGER,
    }
    match (entity.classname()?, target(entity).and_then(Entity::classname)) {
        ("trigger_hurt", _) => Some(NavRole::Hazard),
        ("trigger_push", _) => arc(collider.bounds().center(), target(entity)?),
        ("trigger_teleport", _) => teleport(target(entity)?),
        ("trigger_multiple", Some("target_teleporter")) => teleport(target(target(entity)?)?),
        ("trigger_multiple", Some("target_push")) => arc(target(entity)?.vector("origin")?, target(target(entity)?)?),
        _ => None,
    }
}

#[derive(Debug, PartialEq)]
pub enum Ending {
    Arrived,
    Harmed,
    GaveUp,
    TooSlow,
}

pub struct Trip {
    pub ending: Ending,
    pub position: Vec3,
    /// Each way of travelling that it used, with repeats merged.
    pub travels: Vec<TravelType>,
}

/// Really walks from one point to another, with nothing but movement input.
pub fn travel(geometry: &NavGeometry, graph: &NavGraph, from: Vec3, to: Vec3) -> Trip {
    let mut space = Space::new();
    (0..).zip(&geometry.parts).for_each(|(id, part)| space.set(id, part.0.clone()));
    let (mut character, mut follower, mut travels) = (Character::at(from), PathFollower::default(), Vec::new());
    let goal = graph.nearest(to).unwrap();
    let allowed = 5.0 + 2.0 * graph.travel_time(graph.nearest(from).unwrap(), goal).unwrap();
    follower.set_course(graph, PathGoal::To { node: goal, point: to });
    let (mut touched, mut ending, mut lift) = (Vec::new(), Ending::TooSlow, None);
    for tick in 0..(allowed / DT) as usize {
        let Character { position, velocity, walker } = &character;
        let agent = NavAgent { position: *position, velocity: *velocity, walker, tuning: &geometry.tuning };
        let steering = follower.steer(graph, &space, &agent, DT);
        // It looks all around as it goes, as a character in a fight would.
        let yaw = if steering.must_face { steering.push.truncate().to_angle().to_degrees() } else { tick as f32 };
        let input: MoveInput = steering.input(walker, yaw, 10.0);
        character.step(&space, input);
        travels.extend(follower.edge(graph).map(|edge| edge.travel).filter(|travel| travels.last() != Some(travel)));
        carry(geometry, &mut space, &mut character, &mut lift);
        space.overlapping(character.bounds(), Contents::TRIGGER, &mut touched);
        let mut harmed = character.walker.liquid.contains(Contents::LAVA);
        for &id in &touched {
            match geometry.parts[id as usize].1 {
                NavRole::Launch { velocity } => character.velocity = velocity,
                NavRole::Teleport { to, velocity } => {
                    (character.position, character.velocity) = (to, velocity);
                    character.walker.lose_friction(0.16);
                }
                role => harmed |= role == NavRole::Hazard,
            }
        }
        ending = match follower.progress {
            _ if harmed => Ending::Harmed,
            PathStatus::Moving => continue,
            PathStatus::Arrived if character.position.distance(graph.position(goal)) < 80.0 => Ending::Arrived,
            _ => Ending::GaveUp,
        };
        break;
    }
    Trip { ending, position: character.position, travels }
}

/// A lift rises while it is stood on, and is back at the bottom once its rider has stood elsewhere.
fn carry(geometry: &NavGeometry, space: &mut Space, character: &mut Character, raised: &mut Option<u32>) {
    let Some(ground) = character.walker.ground else { return };
    if let Some(lift) = raised.take_if(|lift| *lift != ground) {
        space.set(lift, geometry.parts[lift as usize].0.clone());
    }
    if let (rest, NavRole::Lift { travel }) = &geometry.parts[ground as usize] {
        let now = space.get(ground).unwrap().position;
        let next = now.move_towards(rest.position + *travel, 200.0 * DT);
        space.place(ground, next, Quat::IDENTITY);
        character.position += next - now;
        *raised = Some(ground);
    }
}
