//! Copies what surrounds the loose bodies into rapier, piece by piece as they come near it.
//!
//! A level is thousands of pieces, of which a body meets a handful. Copying only those keeps the first body cheap, and
//! snapshots and saves small.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec3};
use rapier3d::prelude as rapier;
use serde::{Deserialize, Serialize};

use super::Body;
use super::world::{self, RapierWorld};
use crate::{Aabb, Collider, Contents, Id, Shape, Space, Sweep};

/// Leaves out other bodies, of which a pile has many in one place.
const SOLID: Contents = Contents::SOLID.union(Contents::BODY);
/// How far beyond a body's next move obstacles are copied.
const COPY_MARGIN: f32 = 12.0;
/// A longer move in one step is a jump to another place, which pushes nothing.
const LONGEST_MOVE: f32 = 48.0;
/// Steps between clearing out the pieces that no body is near.
const CLEARING_PERIOD: u32 = 256;
/// With which a character shoves, in kilogram units a second squared: enough to slide about a tonne and a half.
const SHOVE_FORCE: f32 = 600_000.0;
const SHOVE_REACH: f32 = 0.5;
const SLOWEST_SHOVE: f32 = 60.0;

#[derive(Clone, Serialize, Deserialize)]
struct Obstacle {
    handle: rapier::RigidBodyHandle,
    fingerprint: u64,
    place: (Vec3, Quat),
    moving: bool,
    /// Its level velocity when it last moved. A character that a body has stopped still leans this way.
    lean: Vec3,
    pieces: BTreeMap<usize, Option<rapier::ColliderHandle>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Obstacles {
    copies: BTreeMap<Id, Obstacle>,
    steps: u32,
}

impl Obstacles {
    pub fn mirror(&mut self, world: &mut RapierWorld, bodies: &BTreeMap<Id, Body>, space: &Space, dt: f32) {
        let lost_any = self.follow(world, bodies, space, dt);
        self.steps = (self.steps + 1) % CLEARING_PERIOD;
        let clearing = self.steps == 0;
        let (mut nearby, mut needed) = (Vec::new(), BTreeSet::new());
        for (&own_id, body) in bodies {
            let state = &world.bodies[body.handle];
            if !state.is_enabled() {
                continue;
            }
            let shape = &world.colliders[body.collider];
            let offset = shape.position_wrt_parent().copied().unwrap_or_default();
            let extent = shape.shape().compute_aabb(&(*state.position() * offset));
            let bounds = Aabb::new(extent.mins, extent.maxs);
            let speed = state.linvel().length().min(world.integration_parameters.max_linear_velocity());
            let reach = bounds.grown(COPY_MARGIN + speed * dt);
            let resting = state.is_sleeping() && !lost_any && !clearing;
            space.nearby(reach, SOLID, &mut nearby);
            for &id in nearby.iter().filter(|id| !bodies.contains_key(id)) {
                let Some(collider) = space.get(id) else { continue };
                if resting && self.copies.get(&id).is_some_and(|copy| !copy.moving) {
                    continue;
                }
                let copy = self.copies.entry(id).or_insert_with(|| Obstacle::new(world, collider));
                collider.pieces_near(reach, |piece| {
                    copy.add_piece(world, id, collider, piece);
                    if clearing {
                        needed.insert((id, piece));
                    }
                });
                if copy.moving && collider.overlaps(bounds.grown(2.0), SOLID) {
                    world.bodies[body.handle].wake_up(true);
                }
                if collider.contents.contains(Contents::BODY)
                    && let (Shape::Box(_), Some(target)) = (&collider.shape, space.get(own_id))
                {
                    shove(collider, copy.lean, target, &mut world.bodies[body.handle], dt);
                }
            }
        }
        if clearing {
            self.keep_only(world, &needed);
        }
    }

    /// Moves a copy at once, so that it has no speed to pass on.
    pub fn shift(&mut self, world: &mut RapierWorld, id: Id, before: (Vec3, Quat), after: (Vec3, Quat)) {
        let Some(copy) = self.copies.get_mut(&id).filter(|_| before != after) else { return };
        // What it moved by itself since the last step is still to be followed.
        copy.place = (after.0 + (copy.place.0 - before.0), after.1);
        world.bodies[copy.handle].set_position(world::placement(copy.place.0, copy.place.1), true);
        // A contact that rapier reuses is anchored in the world, where the obstacle no longer is.
        world.integration_parameters.contact_recycling = false;
    }

    /// Moves each copy after its original, and drops it if that is gone or changed. Returns whether any was dropped.
    fn follow(&mut self, world: &mut RapierWorld, bodies: &BTreeMap<Id, Body>, space: &Space, dt: f32) -> bool {
        let count = self.copies.len();
        self.copies.retain(|id, copy| {
            let original = space.get(*id).filter(|collider| {
                collider.all_contents().intersects(SOLID)
                    && !bodies.contains_key(id)
                    && collider.shape.fingerprint() == copy.fingerprint
                    && collider.position.distance(copy.place.0) < LONGEST_MOVE
            });
            match original {
                Some(collider) => copy.move_to(world, (collider.position, collider.orientation()), dt),
                None => drop(world.remove_body(copy.handle)),
            }
            original.is_some()
        });
        self.copies.len() < count
    }

    fn keep_only(&mut self, world: &mut RapierWorld, needed: &BTreeSet<(Id, usize)>) {
        self.copies.retain(|&id, copy| {
            for (_, handle) in copy.pieces.extract_if(.., |&piece, _| !needed.contains(&(id, piece))) {
                handle.map(|handle| world.remove_collider(handle));
            }
            if copy.pieces.is_empty() {
                world.remove_body(copy.handle);
            }
            !copy.pieces.is_empty()
        });
    }
}

impl Obstacle {
    fn new(world: &mut RapierWorld, collider: &Collider) -> Self {
        let place = (collider.position, collider.orientation());
        let handle = world.insert_body(rapier::RigidBodyBuilder::fixed().pose(world::placement(place.0, place.1)));
        let fingerprint = collider.shape.fingerprint();
        Self { handle, fingerprint, place, moving: false, lean: Vec3::ZERO, pieces: BTreeMap::new() }
    }

    /// An obstacle is fixed until it first moves.
    fn move_to(&mut self, world: &mut RapierWorld, place: (Vec3, Quat), dt: f32) {
        self.moving = place != self.place;
        if !self.moving {
            return;
        }
        let level_move = (place.0 - self.place.0).with_z(0.0);
        if level_move != Vec3::ZERO {
            self.lean = level_move / dt;
        }
        self.place = place;
        let body = &mut world.bodies[self.handle];
        body.set_body_type(rapier::RigidBodyType::KinematicPositionBased, true);
        body.set_next_kinematic_position(world::placement(place.0, place.1));
    }

    fn add_piece(&mut self, world: &mut RapierWorld, id: Id, collider: &Collider, piece: usize) {
        self.pieces.entry(piece).or_insert_with(|| {
            // Multiplying by one leaves the loose body's material to decide.
            let rule = rapier::CoefficientCombineRule::Multiply;
            let builder = world::piece_collider(&collider.shape, piece)?.user_data(id.into());
            let builder =
                builder.friction(1.0).friction_combine_rule(rule).restitution(1.0).restitution_combine_rule(rule);
            let is_character = matches!(collider.shape, Shape::Box(_));
            let builder =
                if is_character { builder.active_hooks(rapier::ActiveHooks::FILTER_CONTACT_PAIRS) } else { builder };
            Some(world.insert_collider(builder, Some(self.handle)))
        });
    }
}

/// Characters, each with the body that it stands on. A character is immovable, so it would otherwise pin that down.
pub(super) struct Riders<'a>(pub &'a [(Id, Id)]);

impl rapier::PhysicsHooks for Riders<'_> {
    fn filter_contact_pair(&self, pair: &rapier::PairFilterContext) -> Option<rapier::SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|handle| pair.colliders[handle].user_data as Id);
        let rides = [(a, b), (b, a)].iter().any(|pair| self.0.binary_search(pair).is_ok());
        (!rides).then(rapier::SolverFlags::default)
    }
}

/// A character stops just short of a body that it walks into, so rapier alone would never see it push.
fn shove(character: &Collider, lean: Vec3, target: &Collider, body: &mut rapier::RigidBody, dt: f32) {
    let (from, bounds) = (character.position, character.shape.bounds());
    let to = from + lean.normalize_or_zero() * SHOVE_REACH;
    let hit = target.trace(&Sweep { from, to, bounds, mask: Contents::MASK_OBSTACLE });
    // Standing on a body is not pushing it.
    if hit.normal.z < 0.7
        && let Some(direction) = (-hit.normal).with_z(0.0).try_normalize()
    {
        let shortfall = lean.dot(direction).max(SLOWEST_SHOVE) - body.linvel().dot(direction);
        if shortfall > 0.0 {
            body.apply_impulse(direction * (shortfall * body.mass()).min(SHOVE_FORCE * dt), true);
        }
    }
}
