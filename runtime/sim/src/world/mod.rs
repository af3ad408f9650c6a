//! The actors, and the indexes that are derived from them. Nothing here calls Lua.

mod actor;
mod additions;
mod controller;
mod dormant;
mod fields;
mod geometry;
mod graphs;
mod hit_regions;
mod joints;
mod mesh_shapes;
mod nav_bodies;
mod nav_source;
mod paths;
mod placing;
mod predicted_spawns;
mod prefetch;
mod pushing;
mod query;
mod replica;
mod riding;
mod scope;
mod seats;
mod slots;
pub mod storage;
mod time_scale;
mod timers;

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use brushfire_luau::memory;
use brushfire_physics::Space;
use brushfire_physics::bodies::Bodies;
use rustc_hash::FxHashMap;
use serde::Serialize;

use self::storage::Storage;
use crate::natives::{Native, Rules, Senses};
use crate::{ActorId, Catalog, MatchSettings, TICK_MICROS};
pub(crate) use actor::Binding;
pub(crate) use actor::Prediction;
pub use actor::{Actor, Animation, Attachment, BehaviourRecord, JointRecord, LiveActor, Seat, SizedData, Timer};
pub(crate) use additions::{entry_bytes, text_bytes};
pub use controller::{Autopilot, Camera, Detour, Gaze, PlayerController, ScriptedMoves};
pub use dormant::{DormantBehaviour, OrphanedTimer};
pub use fields::Field;
pub(crate) use fields::bounded;
pub(crate) use geometry::Geometry;
pub use geometry::Level;
pub(crate) use hit_regions::Posture;
pub use nav_source::{NavFeature, NavSource, PendingNavSource};
pub use query::Query;
pub(crate) use riding::RESTING_SLOPE;
pub(crate) use scope::Scope;
pub(crate) use slots::Slots;

/// The state of a world apart from its actors.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Header {
    pub settings: MatchSettings,
    pub tick: u64,
    /// For code that runs outside any hook.
    pub random: u64,
    /// In the order that they joined.
    pub players: Vec<ActorId>,
    /// The placements that have been made, so that a reload makes only new ones.
    pub placed: BTreeSet<Arc<str>>,
    /// Of each slot.
    pub generations: Vec<u32>,
    /// Oldest first, so that a slot rests before it is used again.
    pub free: VecDeque<u32>,
    /// Surveyed when a script first needs navigation.
    pub nav_source: Option<Arc<NavSource>>,
    pub pending_nav_source: Option<PendingNavSource>,
    pub orphaned_timers: Vec<OrphanedTimer>,
    pub dormant_behaviours: Vec<DormantBehaviour>,
    pub storage: Storage,
}

impl Header {
    pub(crate) fn release(&mut self, slot: u32) {
        let generation = &mut self.generations[slot as usize];
        *generation = generation.checked_add(1).unwrap_or(1);
        self.free.push_back(slot);
    }
}

pub struct World {
    pub(crate) catalog: Rc<Catalog>,
    pub(crate) header: Header,
    pub(crate) space: Space,
    pub(crate) bodies: Bodies,
    pub(crate) geometry: Geometry,
    pub(crate) scope: Scope,
    /// Derived from the header's navigation source.
    navigation: Option<nav_source::Navigation>,
    actors: Vec<Option<LiveActor>>,
    population: usize,
    /// Since the tick began.
    pub(crate) spawns: usize,
    /// Actors that nothing defines or places any more. Each keeps its slot, so handles to it come back to life with it.
    pub(crate) dormant: Vec<(ActorId, Actor)>,
    /// Removed in this tick, and freed at its end.
    removed: Vec<u32>,
    /// When each slot has something due.
    timer_queue: BTreeSet<(u64, u32)>,
    /// For each mod, the bytes of its pending timers.
    timer_bytes: Vec<usize>,
    /// What the modifiers, tallies and overridden properties of all actors take.
    pub(crate) added_bytes: usize,
    named: FxHashMap<Arc<str>, BTreeSet<u32>>,
    /// For each component, the actors that have it.
    pub(crate) holders: Vec<Slots>,
    pub(crate) tickers: Slots,
    pub(crate) walkers: Slots,
    /// Actors with a `MotionComponent` that are not at rest.
    pub(crate) flying: Slots,
    resting: riding::Resting,
    pub(crate) paths: paths::Paths,
    /// Actors that are inside some trigger.
    pub(crate) visitors: Slots,
    /// Triggers that sense more than walkers.
    pub(crate) any_actor_triggers: Slots,
    shown: Slots,
    with_view_behaviours: Slots,
    time_scaled: Slots,
    predicted_spawns: Slots,
    joints: Slots,
    /// Actors that ride another.
    seated: Slots,
    /// Of a replica: how many slots its server has used.
    pub(crate) server_slots: Option<usize>,
    /// Kept only once somebody has asked: see [`Self::take_touched`].
    touched: RefCell<Option<Slots>>,
}

impl World {
    pub(crate) fn new(catalog: Rc<Catalog>, header: Header, geometry: Geometry) -> Self {
        let mut actors = Vec::new();
        memory::lengthen(&mut actors, header.generations.len());
        Self {
            actors,
            holders: vec![Slots::default(); catalog.schemas.len()],
            timer_bytes: vec![0; catalog.library.mods.len()],
            catalog,
            header,
            geometry,
            space: Space::default(),
            bodies: Bodies::default(),
            scope: Scope::Everything,
            navigation: None,
            population: 0,
            spawns: 0,
            dormant: Vec::new(),
            added_bytes: 0,
            removed: Vec::new(),
            timer_queue: BTreeSet::new(),
            named: FxHashMap::default(),
            tickers: Slots::default(),
            walkers: Slots::default(),
            flying: Slots::default(),
            resting: riding::Resting::default(),
            paths: paths::Paths::default(),
            visitors: Slots::default(),
            any_actor_triggers: Slots::default(),
            shown: Slots::default(),
            with_view_behaviours: Slots::default(),
            time_scaled: Slots::default(),
            predicted_spawns: Slots::default(),
            joints: Slots::default(),
            seated: Slots::default(),
            server_slots: None,
            touched: RefCell::default(),
        }
    }

    pub fn catalog(&self) -> &Rc<Catalog> {
        &self.catalog
    }

    pub fn settings(&self) -> &MatchSettings {
        &self.header.settings
    }

    pub fn tick(&self) -> u64 {
        self.header.tick
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.now() as f64 / 1e6
    }

    pub(crate) fn now(&self) -> u64 {
        self.header.tick * TICK_MICROS
    }

    pub fn players(&self) -> &[ActorId] {
        &self.header.players
    }

    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The map that brush models such as `*3` belong to.
    pub fn level(&self) -> Option<&Arc<Level>> {
        self.geometry.level.as_ref()
    }

    pub fn population(&self) -> usize {
        self.population
    }

    /// The actor, if it is alive.
    #[inline]
    pub fn get(&self, id: ActorId) -> Option<&LiveActor> {
        self.lingering(id).filter(|live| !live.removed)
    }

    /// The actor, even if it was removed in this tick.
    #[inline]
    pub fn lingering(&self, id: ActorId) -> Option<&LiveActor> {
        self.actors.get(id.slot as usize)?.as_ref().filter(|live| live.id == id)
    }

    /// The living actor in a slot, which is also its id in the physics.
    pub fn at(&self, slot: u32) -> Option<&LiveActor> {
        self.actors.get(slot as usize)?.as_ref().filter(|live| !live.removed)
    }

    /// The actor, if writes to it count.
    #[inline]
    pub(crate) fn edit(&mut self, id: ActorId) -> Option<&mut LiveActor> {
        if self.is_read_only(id) {
            return None;
        }
        let live = self.actors.get_mut(id.slot as usize)?.as_mut().filter(|live| live.id == id && !live.removed)?;
        if let Some(touched) = self.touched.get_mut() {
            touched.set(id.slot, true);
        }
        Some(live)
    }

    /// One of its behaviours, if writes to the actor count.
    pub(crate) fn edit_behaviour(&mut self, id: ActorId, component: usize) -> Option<&mut BehaviourRecord> {
        self.edit(id)?.record_mut(component)
    }

    /// Call when a script gets hold of the actor's state, which it can change without the world's knowing.
    #[inline]
    pub(crate) fn touch(&self, id: ActorId) {
        if let Some(touched) = &mut *self.touched.borrow_mut() {
            touched.set(id.slot, true);
        }
    }

    /// The slots in which anything may have changed since the last call. None means all, as it does the first time
    /// in each world. There can be only one caller.
    pub fn take_touched(&self) -> Option<Vec<u32>> {
        let mut touched = self.touched.replace(Some(Slots::default()))?;
        touched.add_all(&self.tickers);
        Some(touched.iter().collect())
    }

    /// All living actors, in slot order.
    pub fn actors(&self) -> impl Iterator<Item = &LiveActor> {
        self.actors.iter().flatten().filter(|live| !live.removed)
    }

    /// The actors with anything to see or hear, whether or not they are visible now.
    pub fn shown(&self) -> impl Iterator<Item = &LiveActor> {
        self.shown.iter().filter_map(|slot| self.at(slot))
    }

    pub fn with_view_behaviours(&self) -> impl Iterator<Item = &LiveActor> {
        self.with_view_behaviours.iter().filter_map(|slot| self.at(slot))
    }

    /// Whether the mode and every mutator in play agree.
    pub fn rules_allow(&self, allows: impl Fn(&Rules) -> bool) -> bool {
        let holders = self.catalog.component(Rules::NAME).into_iter().flat_map(|index| self.holders[index].iter());
        holders.filter_map(|slot| self.at(slot)?.archetype.rules()).all(|rules| allows(&rules))
    }

    /// A copy that stays valid while hooks spawn and remove actors.
    pub(crate) fn members(&self, slots: &Slots) -> Vec<ActorId> {
        let mut members = Vec::with_capacity(slots.len());
        slots.for_each(|slot| members.push(ActorId { slot, generation: self.header.generations[slot as usize] }));
        members
    }

    /// The actor that carries this one, however indirectly, or else itself.
    pub fn root(&self, mut id: ActorId) -> ActorId {
        while let Some(parent) = self.lingering(id).and_then(|live| live.actor.parent.as_ref()) {
            id = parent.actor;
        }
        id
    }

    /// The actor and all that it carries, in slot order.
    pub fn family(&self, id: ActorId) -> Vec<ActorId> {
        let mut family = vec![id];
        let mut next = 0;
        while let Some(member) = family.get(next) {
            family.extend(self.get(*member).iter().flat_map(|live| &live.children));
            next += 1;
        }
        family.sort();
        family
    }

    pub(crate) fn allocate(&mut self) -> ActorId {
        if !self.is_authoritative() {
            return self.borrow_slot();
        }
        let slot = self.header.free.pop_front().unwrap_or_else(|| {
            self.header.generations.push(1);
            memory::lengthen(&mut self.actors, self.header.generations.len());
            self.header.generations.len() as u32 - 1
        });
        ActorId { slot, generation: self.header.generations[slot as usize] }
    }

    /// Puts an actor into its slot. The caller then binds its behaviours and calls [`Self::set_indexed`].
    pub(crate) fn insert(&mut self, live: LiveActor) {
        self.touch(live.id);
        if live.removed {
            self.removed.push(live.id.slot);
        }
        let slot = &mut self.actors[live.id.slot as usize];
        self.population += usize::from(slot.is_none());
        *slot = Some(live);
    }

    /// Enters the actor into every index, or takes it out of them.
    pub(crate) fn set_indexed(&mut self, id: ActorId, member: bool) {
        let Some(Some(live)) = self.actors.get(id.slot as usize) else { return };
        let (slot, archetype) = (id.slot, &live.archetype);
        for component in &archetype.components {
            self.holders[component.index].set(slot, member);
        }
        let free = member && live.actor.parent.is_none();
        self.walkers.set(slot, free && archetype.walking.is_some());
        self.visitors.set(slot, member && !live.actor.inside.is_empty());
        self.any_actor_triggers
            .set(slot, free && archetype.physics.as_ref().is_some_and(|it| it.senses == Senses::Everything));
        self.shown.set(slot, member && archetype.look.shows());
        self.with_view_behaviours.set(slot, member && archetype.has_view_behaviours);
        self.predicted_spawns.set(slot, member && live.predictor().is_some());
        self.joints.set(slot, member && live.actor.joint.is_some());
        self.seated.set(slot, free && live.actor.seat.is_some());
        if let Some(name) = &live.actor.name {
            let slots = self.named.entry(name.clone()).or_default();
            if member {
                slots.insert(slot);
            } else if slots.remove(&slot) && slots.is_empty() {
                self.named.remove(name);
            }
        }
        self.count_addition(live.added_bytes(), member);
        self.index_motion(slot, member);
        self.index_timers(slot, member);
        self.index_time_scale(slot, member);
        if member { self.note_ticking(id) } else { self.tickers.set(slot, false) }
    }

    /// Call after changing whether one of an actor's behaviours has started, is ticking or is suspended.
    pub(crate) fn note_ticking(&mut self, id: ActorId) {
        let Some(Some(live)) = self.actors.get_mut(id.slot as usize) else { return };
        let mut any = false;
        for (binding, record) in live.bindings.iter_mut().zip(&live.actor.behaviours) {
            let ticks = record.ticking && !record.suspended;
            binding.ticks = ticks && record.started;
            any |= ticks;
        }
        self.tickers.set(id.slot, any);
    }

    /// Changes what the indexes depend on, and brings them and the actor's shape up to date.
    pub(crate) fn edit_and_reindex(&mut self, id: ActorId, change: impl FnOnce(&mut LiveActor)) {
        if self.edit(id).is_none() {
            return;
        }
        self.set_indexed(id, false);
        if let Some(live) = self.edit(id) {
            change(live);
        }
        self.set_indexed(id, true);
        self.reshape(id);
    }

    /// Takes the actor out of play. It stays readable until [`Self::sweep`].
    pub(crate) fn mark_removed(&mut self, id: ActorId) {
        let Some(live) = self.edit(id) else { return };
        live.removed = true;
        let parent = live.actor.parent.as_ref().map(|parent| parent.actor);
        if let Some(parent) = parent.and_then(|parent| self.edit(parent)) {
            parent.children.retain(|child| *child != id);
        }
        self.set_indexed(id, false);
        self.disturb(id.slot);
        self.space.remove(id.slot);
        self.bodies.remove(id.slot);
        self.header.players.retain(|player| *player != id);
        self.removed.push(id.slot);
    }

    /// Frees the slots of removed actors, and returns them.
    pub(crate) fn sweep(&mut self) -> Vec<u32> {
        let removed = std::mem::take(&mut self.removed);
        for &slot in &removed {
            self.population -= 1;
            if self.actors[slot as usize].take().is_some_and(|live| live.id.generation != replica::BORROWED) {
                self.header.release(slot);
            }
        }
        removed
    }

    /// The header as the next sweep will leave it.
    pub(crate) fn swept_header(&self) -> Header {
        let mut header = self.header.clone();
        self.removed.iter().for_each(|slot| header.release(*slot));
        header
    }
}
