//! Where something that the viewer holds is drawn in first person.

use std::f32::consts::TAU;

use brushfire_render::{Camera, Frames, ModelId, Renderer, Transform};
use brushfire_sim::rotation;
use glam::Vec3;

use super::figure::{Stance, starts_with};

/// What hangs from this tag of the viewer's model is also drawn before their eyes.
pub const HAND_TAG: &str = "tag_weapon";
/// From the eye to the grip of a model that has no `_hand`.
const GRIP: Vec3 = Vec3::new(6.2, -5.8, -7.8);
/// The distance walked in one sway there and back.
const SWAY_LENGTH: f32 = 210.0;
const RUNNING_SPEED: f32 = 320.0;

/// A request of the torso, and the stretch of a `_hand.md3` that Quake III's models keep for it.
struct ViewModelClip {
    request: &'static str,
    first: usize,
    count: usize,
    rate: f32,
    /// For a model without a hand: from the share of the clip that is done, to recoil and lowering, each 0 to 1.
    procedural: fn(f32) -> (f32, f32),
}

const CLIPS: [ViewModelClip; 3] = [
    ViewModelClip { request: "TORSO_ATTACK", first: 1, count: 6, rate: 15.0, procedural: kick_back },
    ViewModelClip { request: "TORSO_DROP", first: 6, count: 5, rate: 20.0, procedural: |done| (0.0, done) },
    ViewModelClip { request: "TORSO_RAISE", first: 11, count: 4, rate: 20.0, procedural: |done| (0.0, 1.0 - done) },
];

fn kick_back(done: f32) -> (f32, f32) {
    ((1.0 - done).powi(3), 0.0)
}

#[derive(Default)]
pub struct ViewModel {
    /// In turns.
    phase: f32,
    /// From 0, standing, to 1, running.
    sway_amount: f32,
}

impl ViewModel {
    pub fn walk(&mut self, stance: &Stance, seconds: f32) {
        let speed = if stance.on_ground { stance.velocity.truncate().length().min(RUNNING_SPEED) } else { 0.0 };
        self.phase = (self.phase + speed * seconds / SWAY_LENGTH).fract();
        self.sway_amount += (speed / RUNNING_SPEED - self.sway_amount) * (1.0 - (-8.0 * seconds).exp());
    }

    pub fn grip(&self, renderer: &mut Renderer, camera: &Camera, hand: Option<ModelId>, stance: &Stance) -> Transform {
        let sway = (self.phase * TAU).sin() * self.sway_amount;
        let bounce = (2.0 * self.phase * TAU).cos() * self.sway_amount;
        let offset = Vec3::new(0.0, 0.25 * sway, 0.2 * bounce);
        let swayed = Transform::new(offset, rotation(Vec3::new(0.0, 0.7, 0.8) * sway));
        let eye = Transform::new(camera.position, camera.rotation).then(&swayed);

        let playing = stance.request.and_then(|(name, age)| {
            let clip = CLIPS.iter().find(|clip| starts_with(name, clip.request))?;
            Some((clip, age * clip.rate)).filter(|(_, frame)| *frame < clip.count as f32)
        });
        let frames = playing.map_or(Frames::default(), |(clip, frame)| {
            let from = clip.first + frame as usize;
            Frames { from, to: (from + 1).min(clip.first + clip.count - 1), blend: frame.fract() }
        });
        let (recoil, lowered) = playing.map_or((0.0, 0.0), |(it, frame)| (it.procedural)(frame / it.count as f32));
        let procedural = |grip: Transform| {
            let offset = Vec3::new(-3.4 * recoil, 0.0, 0.8 * recoil - 6.0 * lowered);
            Transform::new(grip.position + offset, rotation(Vec3::X * (35.0 * lowered - 2.0 * recoil)) * grip.rotation)
        };
        let grip = hand.and_then(|hand| {
            let tag = renderer.tag(hand, HAND_TAG, &frames.into())?;
            // A glb has no frames to play.
            Some(if renderer.skeleton(hand).is_some() { procedural(tag) } else { tag })
        });
        eye.then(&grip.unwrap_or_else(|| procedural(Transform::at(GRIP))))
    }
}
