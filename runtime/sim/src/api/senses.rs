//! What an actor can see, hear and feel near it.

use brushfire_luau::{Name, charge, options, refuse, take_name, take_number};
use brushfire_physics::{Aabb, Contents, Sweep};
use glam::Vec3;
use mlua::{Result, Table};

use super::{Functions, readable};
use crate::host::Host;
use crate::{ActorId, LiveActor, Query, World, rotation};

const LOOK_STEPS: usize = 50;
/// A sound can be heard for this many ticks.
const ECHO_TICKS: u64 = 50;

/// The options that all the senses take.
struct SenseFilter<'a> {
    with: Option<&'a [usize]>,
    range: f32,
    /// The cosine of half the field of view.
    cone: f32,
    most: usize,
}

impl<'a> SenseFilter<'a> {
    fn read(host: &'a Host, settings: Option<Table>) -> Result<Self> {
        let [with, range, fov, most] = options(settings.as_ref(), ["with", "range", "fov", "most"])?;
        let number = |option, unset| take_number(host.lua(), option).map(|it| it.map_or(unset, |it| it as f32));
        let with = take_name(host.lua(), with)?.map(|name| host.catalog.components(&name));
        Ok(Self {
            with: with.transpose().or_else(refuse)?,
            range: number(range, 8192.0)?.max(0.0),
            cone: glam::Vec2::from_angle((number(fov, 360.0)?.clamp(0.0, 360.0) / 2.0).to_radians()).x,
            most: number(most, f32::MAX)? as usize,
        })
    }
}

/// An actor as it looks out at the world.
struct Observer<'a> {
    world: &'a World,
    id: ActorId,
    eye: Vec3,
    forward: Vec3,
}

impl<'a> Observer<'a> {
    fn new(world: &'a World, id: ActorId) -> Result<Self> {
        let live = world.carrier(readable(world, id)?);
        let eye = live.actor.position + Vec3::Z * live.eye_height();
        Ok(Self { world, id: live.id, eye, forward: rotation(live.actor.angles) * Vec3::X })
    }

    /// The distance to another actor, if it is within range and in the field of view.
    fn distance(&self, other: &LiveActor, filter: &SenseFilter) -> Option<f32> {
        let offset = self.world.bounds(other).center() - self.eye;
        let distance = offset.length();
        let in_cone = filter.cone < -0.9999 || offset.dot(self.forward) >= filter.cone * distance;
        (other.id != self.id && distance <= filter.range && in_cone).then_some(distance)
    }

    /// Whether the middle or the top of the other is in plain sight. Only what is solid hides things.
    fn has_line_to(&self, other: &LiveActor) -> bool {
        let bounds = self.world.bounds(other);
        let is_clear = |point: Vec3| {
            charge(LOOK_STEPS);
            let ignore = |slot| slot == other.id.slot || slot == self.id.slot;
            !self.world.space.trace(&Sweep::ray(self.eye, point, Contents::SOLID), &ignore).is_blocked()
        };
        other.actor.visible && (is_clear(bounds.center()) || is_clear(bounds.center().with_z(bounds.maxs.z)))
    }

    /// The actors that pass the filter and that are `wanted`, given their distance. The nearest come first.
    fn search(&self, filter: &SenseFilter, wanted: impl Fn(&LiveActor, f32) -> bool) -> Vec<ActorId> {
        let mut found = Vec::new();
        let query = Query { with: filter.with, ..Query::default() };
        charge(self.world.search(&query, |live| found.extend(self.distance(live, filter).map(|it| (it, live.id)))));
        self.nearest_first(found, filter, wanted)
    }

    fn nearest_first(
        &self,
        mut found: Vec<(f32, ActorId)>,
        filter: &SenseFilter,
        wanted: impl Fn(&LiveActor, f32) -> bool,
    ) -> Vec<ActorId> {
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let kept =
            found.into_iter().filter(|&(distance, id)| self.world.get(id).is_some_and(|it| wanted(it, distance)));
        kept.take(filter.most).map(|(_, id)| id).collect()
    }
}

pub(super) fn add_methods(methods: &Functions) -> Result<()> {
    methods.add("sees", |host, (id, other, settings): (ActorId, ActorId, Option<Table>)| {
        let (filter, world) = (SenseFilter::read(host, settings)?, host.world.borrow());
        let observer = Observer::new(&world, id)?;
        let in_range = world.get(other).filter(|other| observer.distance(other, &filter).is_some());
        Ok(in_range.is_some_and(|other| observer.has_line_to(other)))
    })?;
    methods.add("in_sight", |host, (id, settings): (ActorId, Option<Table>)| {
        let (filter, world) = (SenseFilter::read(host, settings)?, host.world.borrow());
        let observer = Observer::new(&world, id)?;
        Ok(observer.search(&filter, |other, _| observer.has_line_to(other)))
    })?;
    methods.add("in_earshot", |host, (id, settings): (ActorId, Option<Table>)| {
        let (filter, world) = (SenseFilter::read(host, settings)?, host.world.borrow());
        Ok(Observer::new(&world, id)?.search(&filter, |other, distance| {
            let is_heard =
                |(tick, volume): (u64, f32)| world.tick() < tick + ECHO_TICKS && distance <= filter.range * volume;
            other.actor.noise.is_some_and(is_heard)
        }))
    })?;
    methods.add("neighbours", |host, (id, settings): (ActorId, Option<Table>)| {
        let (filter, world) = (SenseFilter::read(host, settings)?, host.world.borrow());
        let (observer, mut slots) = (Observer::new(&world, id)?, Vec::new());
        world.space.nearby(Aabb::around(observer.eye, Vec3::splat(filter.range)), Contents::MASK_SHOT, &mut slots);
        charge(LOOK_STEPS + slots.len());
        let others = slots.into_iter().filter_map(|slot| world.at(slot));
        let others = others.filter(|other| filter.with.is_none_or(|with| other.archetype.component(with).is_some()));
        let found = others.filter_map(|other| Some((observer.distance(other, &filter)?, other.id)));
        Ok(observer.nearest_first(found.collect(), &filter, |_, _| true))
    })?;
    methods.add("annotate", |host, (id, note): (ActorId, Option<Name>)| {
        host.check_text(id, |live| live.actor.note.as_deref(), note.as_deref())?;
        let mut world = host.world.borrow_mut();
        readable(&world, id)?;
        world.edit_texts(id, |live| live.actor.note = note.map(|note| note.0));
        Ok(())
    })
}
