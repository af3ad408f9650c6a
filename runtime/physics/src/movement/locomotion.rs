//! How input becomes velocity on the ground, in the air, in liquid and in flight.

use glam::Vec3;

use super::motion::{JUMP_THRESHOLD, PlayerMove};
use super::slide::{Gravity, clip_velocity};
use super::{Mode, MoveInput, heading};
use crate::{Contents, SurfaceFlags};

/// Speed that a dead character loses in a second on the ground, on top of friction.
const DEAD_DRAG: f32 = 2500.0;
/// The longest that a leap out of liquid lasts, in seconds.
const WATER_JUMP_TIME: f32 = 2.0;

impl PlayerMove<'_> {
    pub fn travel(&mut self) {
        if self.walker.ladder.is_some_and(|normal| self.climb(normal)) {
            return;
        }
        let floor = self.walker.ground.and(self.surface);
        if self.walker.mode == Mode::Dead && floor.is_some() {
            self.velocity = self.velocity.move_towards(Vec3::ZERO, DEAD_DRAG * self.dt);
        }
        match floor {
            _ if self.walker.mode == Mode::Fly => self.fly(),
            _ if self.walker.leaving_water => self.leap_from_water(),
            _ if self.walker.water_level > 1 => self.swim(),
            Some(floor) if !self.jump() => self.walk(floor),
            _ => self.fall(),
        }
    }

    /// Forward and right, on the level.
    fn level_axes(&self) -> [Vec3; 2] {
        let forward = heading(self.input.yaw);
        [forward.extend(0.0), -forward.perp().extend(0.0)]
    }

    pub fn view_axes(&self) -> [Vec3; 2] {
        let ([forward, right], pitch) = (self.level_axes(), heading(self.input.pitch));
        [forward * pitch.x - Vec3::Z * pitch.y, right]
    }

    /// The velocity that the input asks for along these axes. Pressing two keys is no faster than one, and `up` takes
    /// its share even where it does nothing.
    fn wish(&self, [forward_axis, right_axis]: [Vec3; 2], up_axis: Vec3) -> Vec3 {
        let MoveInput { forward, right, up, .. } = self.input;
        let keys = Vec3::new(forward, right, up);
        if keys.length_squared() < 1e-12 {
            return Vec3::ZERO;
        }
        let scale = self.tuning.speed * keys.abs().max_element() / keys.length();
        (forward_axis * forward + right_axis * right + up_axis * up) * scale
    }

    /// Only the speed along the wished direction is capped, which is what makes strafe-jumping work.
    fn accelerate(&mut self, wish: Vec3, top_speed: f32, acceleration: f32) {
        let (direction, speed) = wish.normalize_and_length();
        let speed = speed.min(top_speed);
        let shortfall = speed - self.velocity.dot(direction);
        if speed > 0.0 && shortfall > 0.0 {
            self.velocity += direction * shortfall.min(acceleration * self.dt * speed);
        }
    }

    fn is_slipping(&self) -> bool {
        self.walker.frictionless || self.walker.ground_surface.contains(SurfaceFlags::SLICK)
    }

    fn apply_friction(&mut self) {
        let (walker, tuning) = (&*self.walker, self.tuning);
        let speed = if walker.ground.is_some() { self.velocity.truncate().length() } else { self.velocity.length() };
        if speed < 1.0 {
            self.velocity = Vec3::Z * self.velocity.z;
            return;
        }
        let mut loss = speed * tuning.water_friction * f32::from(walker.water_level);
        if walker.ground.is_some() && walker.water_level <= 1 && !self.is_slipping() {
            loss += speed.max(tuning.stop_speed) * tuning.friction;
        }
        match walker.mode {
            Mode::Fly => loss += speed * tuning.fly_friction,
            Mode::Noclip => loss += speed.max(tuning.stop_speed) * tuning.friction,
            _ => {}
        }
        self.velocity *= (speed - loss * self.dt).max(0.0) / speed;
    }

    /// Turns the velocity onto a plane without losing speed.
    fn follow(&mut self, normal: Vec3) {
        self.velocity = clip_velocity(self.velocity, normal).normalize_or_zero() * self.velocity.length();
    }

    fn jump(&mut self) -> bool {
        if self.input.up < JUMP_THRESHOLD {
            return false;
        }
        if self.walker.jump_held {
            self.input.up = 0.0;
            return false;
        }
        (self.walker.jump_held, self.outcome.jumped) = (true, true);
        self.velocity.z = self.tuning.jump_speed;
        self.leave_ground(None);
        true
    }

    fn walk(&mut self, floor: Vec3) {
        let tuning = self.tuning;
        self.apply_friction();
        let wish = self.wish(self.level_axes().map(|axis| clip_velocity(axis, floor).normalize_or_zero()), Vec3::ZERO);
        let wading = 1.0 - (1.0 - tuning.swim_scale) * f32::from(self.walker.water_level) / 3.0;
        let mut top_speed = if self.walker.water_level > 0 { tuning.speed * wading } else { f32::INFINITY };
        if self.walker.crouched {
            top_speed = top_speed.min(tuning.speed * tuning.crouch_scale);
        }
        if self.is_slipping() {
            self.accelerate(wish, top_speed, tuning.air_acceleration);
            self.velocity.z -= tuning.gravity * self.dt;
        } else {
            self.accelerate(wish, top_speed, tuning.acceleration);
        }
        self.follow(floor);
        if self.velocity.x != 0.0 || self.velocity.y != 0.0 {
            self.slide_and_step(Gravity::Off);
        } else {
            // A straight fall that ends just above the floor has been turned upward at full speed, and would hop for ever.
            self.velocity.z = 0.0;
        }
    }

    fn fall(&mut self) {
        self.apply_friction();
        self.accelerate(self.wish(self.level_axes(), Vec3::ZERO), f32::INFINITY, self.tuning.air_acceleration);
        if let Some(steep) = self.surface {
            self.velocity = clip_velocity(self.velocity, steep);
        }
        let (start, velocity) = (self.position, self.velocity);
        self.slide_and_step(Gravity::On);
        if self.surface.is_some() && self.position == start {
            self.velocity = velocity;
            self.slide_carefully();
        }
        if self.input.up >= JUMP_THRESHOLD && self.is_wedged() {
            self.jump();
        }
    }

    /// Whether it hangs between slopes that are all too steep to stand on. Without a jump, that would be a trap.
    fn is_wedged(&mut self) -> bool {
        const JITTER_SPEED: f32 = 40.0;
        const PRESS: f32 = 4.0;
        let (position, velocity) = (self.position, self.velocity);
        if self.surface.is_none() || velocity.z > 0.0 || velocity.length() > JITTER_SPEED {
            return false;
        }
        self.velocity = Vec3::NEG_Z * PRESS / self.dt;
        self.slide(Gravity::Off);
        let sunk = position.z - self.position.z;
        (self.position, self.velocity) = (position, velocity);
        sunk < PRESS / 8.0
    }

    fn swim(&mut self) {
        let tuning = self.tuning;
        if self.faces_bank() {
            self.velocity = (self.view_axes()[0] * tuning.water_jump_forward).with_z(tuning.water_jump_up);
            (self.walker.leaving_water, self.walker.momentum_timer) = (true, WATER_JUMP_TIME);
            return self.leap_from_water();
        }
        self.apply_friction();
        let wish = self.wish(self.view_axes(), Vec3::Z);
        let wish = if wish == Vec3::ZERO { Vec3::NEG_Z * tuning.sink_speed } else { wish };
        self.accelerate(wish, tuning.speed * tuning.swim_scale, tuning.water_acceleration);
        if let Some(bed) = self.surface.filter(|&bed| self.velocity.dot(bed) < 0.0) {
            self.follow(bed);
        }
        self.slide(Gravity::Off);
    }

    /// Whether a swimmer at the surface has a ledge ahead, with room above it.
    fn faces_bank(&self) -> bool {
        let ahead = self.level_axes()[0] * 30.0;
        self.walker.water_level == 2
            && self.walker.momentum_timer == 0.0
            && self.walker.mode == Mode::Walk
            && !self.contents_at(ahead + Vec3::Z * 4.0, Contents::SOLID).is_empty()
            && self.contents_at(ahead + Vec3::Z * 20.0, Contents::MASK_PLAYER).is_empty()
    }

    /// There is no control until the top of the leap, and gravity counts twice.
    fn leap_from_water(&mut self) {
        self.slide_and_step(Gravity::On);
        self.velocity.z -= self.tuning.gravity * self.dt;
        if self.velocity.z < 0.0 {
            self.walker.end_timer();
        }
    }

    fn fly(&mut self) {
        self.apply_friction();
        self.accelerate(self.wish(self.view_axes(), Vec3::Z), f32::INFINITY, self.tuning.fly_acceleration);
        self.slide_and_step(Gravity::Off);
    }

    pub fn drift(&mut self) {
        self.apply_friction();
        self.accelerate(self.wish(self.view_axes(), Vec3::Z), f32::INFINITY, self.tuning.acceleration);
        self.position += self.velocity * self.dt;
    }
}
