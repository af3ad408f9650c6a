//! One step of one character: the order of its stages, and how it senses its surroundings.

use glam::Vec3;

use super::{Mode, MoveInput, MoveResult, Tuning, Walker};
use crate::{Aabb, Contents, Hit, Id, SURFACE_GAP, Space, SurfaceFlags, Sweep, offsets_around};

const GROUND_REACH: f32 = 0.25;
const PINCH: Vec3 = Vec3::new(4.0, 4.0, 0.0);
/// Rising away from the ground faster than this is leaving it.
const TAKE_OFF_SPEED: f32 = 10.0;
/// A landing faster than this keeps the character's momentum for `LANDING_TIME` seconds.
const HARD_LANDING: f32 = 200.0;
const LANDING_TIME: f32 = 0.25;
/// The least `up` that counts as pressing jump.
pub(super) const JUMP_THRESHOLD: f32 = 0.075;

pub(super) struct PlayerMove<'a> {
    pub walker: &'a mut Walker,
    pub position: Vec3,
    pub velocity: Vec3,
    pub input: MoveInput,
    pub tuning: &'a Tuning,
    pub space: &'a Space,
    pub ignore: &'a dyn Fn(Id) -> bool,
    pub dt: f32,
    pub bounds: Aabb,
    /// The normal of what is underfoot, even if that is too steep to be ground.
    pub surface: Option<Vec3>,
    pub outcome: MoveResult,
}

impl PlayerMove<'_> {
    pub fn advance(&mut self) {
        let limit = if self.walker.mode == Mode::Dead { 0.0 } else { 1.0 };
        let MoveInput { forward, right, up, .. } = &mut self.input;
        for axis in [forward, right, up] {
            *axis = axis.clamp(-limit, limit);
        }
        self.walker.jump_held &= self.input.up >= JUMP_THRESHOLD;
        if self.walker.mode == Mode::Noclip {
            *self.walker = Walker { mode: Mode::Noclip, ..Walker::default() };
            return self.drift();
        }
        self.sense_liquid();
        self.choose_stance();
        let falling = self.velocity.z;
        self.sense_ground(falling, self.position.z);
        let start = self.position;
        // The slack keeps a timer of a whole number of steps from lasting one more through rounding.
        self.walker.momentum_timer -= self.dt;
        if self.walker.momentum_timer < 1e-4 {
            self.walker.end_timer();
        }
        self.walker.ladder.into_iter().for_each(|normal| self.reach_for_ladder(-normal));
        let was_grounded = self.walker.ground.is_some();
        self.travel();
        if self.position != start {
            self.sense_ground(falling, start.z);
            self.sense_liquid();
        }
        if was_grounded && self.walker.ground.is_none() && self.walker.ladder.is_none() && !self.outcome.jumped {
            self.reach_for_ladder((start - self.position).with_z(0.0).normalize_or_zero());
        }
        if self.tuning.round_velocity {
            // Adding zero turns -0 into 0, so that equal states have equal bits.
            self.velocity = self.velocity.map(f32::round_ties_even) + 0.0;
        }
    }

    pub fn sweep(&self, from: Vec3, to: Vec3) -> Hit {
        self.space.trace(&Sweep { from, to, bounds: self.bounds, mask: self.walker.mask() }, self.ignore)
    }

    pub fn contents_at(&self, offset: Vec3, mask: Contents) -> Contents {
        self.space.masked_contents_at(self.position + offset, mask, self.ignore)
    }

    pub fn touch(&mut self, hit: &Hit) {
        self.grab(hit);
        if let Some(id) = hit.id.filter(|id| !self.outcome.touched.contains(id)) {
            self.outcome.touched.push(id);
        }
    }

    fn sense_liquid(&mut self) {
        let (feet, eyes) = (self.bounds.mins.z, self.walker.eye_height(self.tuning));
        let liquid_at = |height: f32| self.contents_at(Vec3::Z * height, Contents::LIQUID);
        let liquid = liquid_at(feet + 1.0);
        let deeper = [(feet + eyes) / 2.0, eyes].into_iter().take_while(|&height| !liquid_at(height).is_empty());
        let level = if liquid.is_empty() { 0 } else { 1 + deeper.count() as u8 };
        (self.walker.liquid, self.walker.water_level) = (liquid, level);
    }

    fn choose_stance(&mut self) {
        if self.input.up < 0.0 {
            self.walker.crouched = true;
        } else if self.walker.crouched {
            self.bounds = self.tuning.bounds;
            self.walker.crouched = self.sweep(self.position, self.position).all_solid;
        }
        self.bounds = self.walker.bounds(self.tuning);
    }

    /// `rise` is the upward speed that the character had at the height `from`, which tells how hard it lands.
    fn sense_ground(&mut self, rise: f32, from: f32) {
        let probe = |motion: &Self| motion.sweep(motion.position, motion.position - Vec3::Z * GROUND_REACH);
        let mut below = probe(self);
        if below.all_solid
            && let Some(free) = self.nearest_free_place(&below)
        {
            self.position = free;
            below = probe(self);
        }
        let taking_off = self.velocity.z > 0.0 && self.velocity.dot(below.normal) > TAKE_OFF_SPEED;
        self.surface = (below.is_blocked() && !below.all_solid && !taking_off).then_some(below.normal);
        if self.surface.is_none_or(|normal| normal.z < self.tuning.min_floor_normal) {
            return self.leave_ground(self.surface);
        }
        if self.walker.leaving_water {
            self.walker.end_timer();
        }
        if self.walker.ground.is_none() {
            let gained = 2.0 * self.tuning.gravity * (from - self.position.z);
            self.outcome.landed = Some((rise.min(0.0).powi(2) + gained).max(0.0).sqrt());
            if rise < -HARD_LANDING {
                self.walker.momentum_timer = LANDING_TIME;
            }
        }
        (self.walker.ground, self.walker.ground_surface) = (below.id, below.surface);
        self.touch(&below);
    }

    pub fn leave_ground(&mut self, steep_surface: Option<Vec3>) {
        (self.surface, self.walker.ground, self.walker.ground_surface) = (steep_surface, None, SurfaceFlags::empty());
    }

    /// Frees a character that was put, or pushed, into something. It prefers up, and never crosses a wall.
    fn nearest_free_place(&self, stuck: &Hit) -> Option<Vec3> {
        let (space, at, mask) = (self.space, self.position, self.walker.mask());
        let is_body = stuck.id.and_then(|id| space.get(id)).is_some_and(|it| it.contents.contains(Contents::RIGID));
        let core = Sweep { from: at, to: at, bounds: self.bounds.expanded(-PINCH), mask };
        // A body that only pinches it is eased out by its own contacts, which is better than a leap on top of it.
        let is_pinched = is_body && !space.trace(&core, self.ignore).start_solid;
        let offsets = offsets_around([SURFACE_GAP, 1.0, 4.0, 12.0, 32.0]).take_while(|it| !is_pinched || it.z < 12.0);
        space.free_place(at, self.bounds, mask, offsets, self.ignore)
    }
}
