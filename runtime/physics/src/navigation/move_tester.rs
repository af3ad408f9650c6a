//! Trial moves of an imaginary character.

use glam::{Vec2, Vec3};

use super::nodes::NodeFlags;
use super::steering::Steering;
use super::{NavGeometry, NavRole};
use crate::movement::{Tuning, Walker};
use crate::{Collider, Contents, Hit, Id, Space, Sweep};

pub(super) const OBSTACLES: Contents = Contents::SOLID.union(Contents::PLAYER_CLIP);
const NOBODY: &dyn Fn(Id) -> bool = &|_| false;
const LONGEST_FALL: f32 = 2048.0;
/// A swimmer's position is this far under the surface.
pub(super) const SWIM_DEPTH: f32 = 12.0;
/// Flights are tried in steps of this many seconds.
const FLIGHT_STEP: f32 = 0.04;
const LONGEST_FLIGHT: f32 = 8.0;

/// Where a move ends.
#[derive(Debug, Clone, Copy)]
pub(super) struct NavPoint {
    pub position: Vec3,
    pub flags: NodeFlags,
    /// The volume that it touches, or else what it stands on.
    pub part: Option<Id>,
}

pub(super) struct Flight {
    pub place: NavPoint,
    pub seconds: f32,
    pub landing_speed: f32,
}

/// The ids in both spaces are indices into the geometry's parts.
#[derive(Clone)]
pub(super) struct MoveTester<'a> {
    pub geometry: &'a NavGeometry,
    /// With the gravity that rounding gives, so that longer steps follow the same arcs.
    pub tuning: Tuning,
    solids: Space,
    volumes: Space,
    lowest: f32,
}

impl<'a> MoveTester<'a> {
    pub fn new(geometry: &'a NavGeometry) -> Self {
        let (mut solids, mut volumes, mut lowest) = (Space::new(), Space::new(), f32::MAX);
        for (id, (collider, role)) in (0..).zip(&geometry.parts) {
            lowest = lowest.min(collider.bounds().mins.z);
            match role {
                NavRole::Solid | NavRole::Lift { .. } => solids.set(id, collider.clone()),
                NavRole::Ladder => solids.set(id, Collider { contents: Contents::OPEN_LADDER, ..collider.clone() }),
                NavRole::Gate => {}
                _ => volumes.set(id, Collider { contents: Contents::TRIGGER, ..collider.clone() }),
            }
        }
        let mut tuning = Tuning { round_velocity: false, ..geometry.tuning };
        if geometry.tuning.round_velocity {
            tuning.gravity = (tuning.gravity * geometry.tick).round() / geometry.tick;
        }
        tuning.gravity = tuning.gravity.max(1.0);
        Self { geometry, tuning, solids, volumes, lowest }
    }

    /// The same character, crouching. None if that gains it nothing.
    pub fn crouched(&self) -> Option<Self> {
        let bounds = Walker { crouched: true, ..Walker::default() }.bounds(&self.tuning);
        let tuning = Tuning { bounds, ..self.tuning };
        (bounds.maxs.z < self.tuning.bounds.maxs.z && tuning.crouch_scale > 0.0)
            .then(|| Self { tuning, ..self.clone() })
    }

    pub fn role(&self, part: Id) -> NavRole {
        self.geometry.parts[part as usize].1
    }

    pub fn sweep(&self, from: Vec3, to: Vec3) -> Hit {
        self.solids.trace(&Sweep { from, to, bounds: self.tuning.bounds, mask: OBSTACLES }, NOBODY)
    }

    pub fn is_free(&self, position: Vec3) -> bool {
        !self.sweep(position, position).start_solid
    }

    /// A cheap test that rules most walls out as having a gap: whether even a ray gets past the next node.
    pub fn has_opening(&self, position: Vec3, ahead: Vec2) -> bool {
        let ray = Sweep::ray(position, position + (ahead * 1.5 * super::nodes::SPACING).extend(0.0), OBSTACLES);
        !self.solids.trace(&ray, NOBODY).is_blocked()
    }

    fn is_floor(&self, hit: &Hit) -> bool {
        hit.normal.z >= self.tuning.min_floor_normal
    }

    fn liquid_at(&self, point: Vec3) -> Contents {
        self.solids.masked_contents_at(point, Contents::LIQUID, NOBODY)
    }

    /// The first volume on a line, and where it is touched.
    pub fn volume_on(&self, from: Vec3, to: Vec3) -> Option<(Id, Vec3)> {
        let sweep = Sweep { from, to, bounds: self.tuning.bounds, mask: Contents::TRIGGER };
        let mut hit = self.volumes.trace(&sweep, NOBODY);
        if hit.start_solid {
            hit = self.volumes.trace(&Sweep { to: from, ..sweep }, NOBODY);
        }
        Some((hit.id?, hit.position.move_towards(to, 2.0)))
    }

    /// `None` for a hazard.
    pub fn place_in(&self, (volume, position): (Id, Vec3)) -> Option<NavPoint> {
        let point = NavPoint { position, flags: NodeFlags::TRIGGER, part: Some(volume) };
        (self.role(volume) != NavRole::Hazard).then_some(point)
    }

    /// Moves toward a point of the ground plan, climbing steps and slopes but not falling. Returns how far it got, and
    /// the normal of the wall that stopped it.
    pub fn stride(&self, from: Vec3, to: Vec2) -> (Vec3, Option<Vec3>) {
        const MOST_STEPS: usize = 6;
        let (mut position, mut wall) = (from, Vec3::ZERO);
        for _ in 0..MOST_STEPS {
            let level = self.sweep(position, to.extend(position.z));
            if !level.is_blocked() {
                return (level.position, None);
            }
            (position, wall) = (level.position, level.normal);
            let raised = self.sweep(position, position + Vec3::Z * self.tuning.step_height).position;
            let ahead = self.sweep(raised, to.extend(raised.z));
            let lowered = self.sweep(ahead.position, ahead.position.with_z(position.z));
            if ahead.position.distance_squared(raised) < 0.25 || (lowered.is_blocked() && !self.is_floor(&lowered)) {
                break;
            }
            position = lowered.position;
            if !ahead.is_blocked() {
                return (position, None);
            }
        }
        (position, Some(wall))
    }

    /// Where a character comes to rest if it is let go here. A submerged one sinks; any other floats.
    pub fn settle(&self, from: Vec3) -> Option<NavPoint> {
        let mut position = from;
        // A short sweep is much cheaper, and usually enough. Further ones slide down steep slopes.
        for depth in [64.0, LONGEST_FALL, LONGEST_FALL, LONGEST_FALL, LONGEST_FALL] {
            let below = self.sweep(position, position - Vec3::Z * depth);
            if below.all_solid {
                return None;
            }
            if let Some(afloat) = self.surface_between(position, below.position) {
                return self.volume_on(position, afloat.position).map_or(Some(afloat), |touch| self.place_in(touch));
            }
            if let Some(touch) = self.volume_on(position, below.position) {
                return self.place_in(touch);
            }
            if self.is_floor(&below) {
                return Some(self.standing(below.position, below.id));
            }
            let downhill = Vec3::NEG_Z.reject_from_normalized(below.normal).normalize_or_zero();
            position =
                if below.is_blocked() { self.sweep(below.position, below.position + downhill * 48.0) } else { below }
                    .position;
        }
        None
    }

    fn standing(&self, position: Vec3, ground: Option<Id>) -> NavPoint {
        let liquid = self.liquid_at(position + Vec3::Z * (self.tuning.bounds.mins.z + 1.0));
        let mut flags = NodeFlags::empty();
        flags.set(NodeFlags::HARMFUL, liquid.intersects(Contents::LAVA | Contents::SLIME));
        flags.set(NodeFlags::WET, !liquid.is_empty() && !self.liquid_at(position + Vec3::Z).is_empty());
        flags.set(NodeFlags::ON_LIFT, ground.is_some_and(|part| matches!(self.role(part), NavRole::Lift { .. })));
        NavPoint { position, flags, part: ground }
    }

    /// Where a swimmer floats, if the clear way from `top` down to `bottom` goes well under a liquid's surface.
    pub fn surface_between(&self, top: Vec3, bottom: Vec3) -> Option<NavPoint> {
        let eye = Vec3::Z * self.tuning.eye_height;
        let surface = self.solids.trace(&Sweep::ray(top + eye, bottom + eye, Contents::LIQUID), NOBODY);
        let mut flags = NodeFlags::WET | NodeFlags::AFLOAT;
        flags.set(NodeFlags::HARMFUL, surface.contents.intersects(Contents::LAVA | Contents::SLIME));
        let position = top.with_z((surface.position.z - SWIM_DEPTH).min(top.z));
        (surface.is_blocked() && !surface.start_solid).then_some(NavPoint { position, flags, part: None })
    }

    /// Follows a character through the air until it lands, swims or touches a volume. `within` is the launch volume
    /// that it starts in, which keeps setting its velocity. It is lost if it sinks below `floor`.
    pub fn fly(
        &self,
        (mut position, mut velocity): (Vec3, Vec3),
        within: Option<Id>,
        floor: f32,
        steer: impl Fn(Vec3, Vec3) -> Vec2,
    ) -> Option<Flight> {
        let (mut walker, mut seconds, launch) = (Walker::default(), 0.0, velocity);
        let mut within = within.map(|part| (part, &self.geometry.parts[part as usize].0));
        while seconds < LONGEST_FLIGHT && position.z > floor.max(self.lowest) {
            let (before, falling) = (position, -velocity.z);
            let input = Steering::level(steer(position, velocity)).input(&walker, 0.0, 0.0);
            let dt = if within.is_some() { self.geometry.tick } else { FLIGHT_STEP };
            walker.step(&mut position, &mut velocity, &input, &self.tuning, &self.solids, NOBODY, dt);
            seconds += dt;
            if let Some((_, volume)) = within {
                let reach = self.tuning.bounds.translated(position).grown(0.25);
                if volume.overlaps(reach, Contents::all()) {
                    velocity = launch;
                } else {
                    within = None;
                }
            } else if let Some(touch) = self.volume_on(before, position) {
                return Some(Flight { place: self.place_in(touch)?, seconds, landing_speed: 0.0 });
            } else if walker.ground.is_some() || (walker.water_level > 1 && velocity.z <= 0.0) {
                let place = self.settle(if walker.ground.is_some() { position } else { before })?;
                let landing_speed = if walker.water_level > 1 { 0.0 } else { falling };
                return Some(Flight { place, seconds, landing_speed });
            }
        }
        None
    }
}
