//! The player's 25 animations, in the order of `animation.cfg`.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec3, vec3};

/// The height of an ankle on the ground, which is 24 below the model's origin.
const ANKLE: f32 = -21.0;
const STANDING: f32 = 3.6;
const CROUCHING: f32 = -11.0;

#[derive(Clone, Copy)]
pub struct Legs {
    pub hips: Vec3,
    pub turn: Quat,
    /// The left and the right ankle, each with the radians that its toe points down.
    pub feet: [(Vec3, f32); 2],
}

/// From the waist. Angles are in radians.
#[derive(Clone, Copy)]
pub struct Torso {
    pub lean: f32,
    pub twist: f32,
    pub weapon: Vec3,
    pub dip: f32,
    /// The left hand, when it is not under the weapon.
    pub free_hand: Option<Vec3>,
}

pub struct Clip {
    pub name: String,
    pub rate: u32,
    pub loops: bool,
    pub legs: Vec<Legs>,
    pub torso: Vec<Torso>,
}

const AIMING: Torso = Torso { lean: 0.06, twist: -0.45, weapon: vec3(15.0, -5.0, 12.0), dip: 0.0, free_hand: None };

pub fn clips() -> Vec<Clip> {
    let falls = [(Vec3::NEG_Y, -1.0, 0.0), (Vec3::Y, 1.0, 0.0), (Vec3::NEG_Y, -1.0, 1.3)];
    let deaths = falls.into_iter().zip(1..).flat_map(|((axis, way, spin), number)| {
        let clip = |name: &str, moments: Vec<f32>| {
            let (legs, torso) = moments.into_iter().map(|done| dying(done, axis, way, spin)).unzip();
            Clip { name: format!("BOTH_{name}{number}"), rate: 12, loops: false, legs, torso }
        };
        [clip("DEATH", moments(8, false)), clip("DEAD", vec![1.0])]
    });
    let lowered = |share: f32| Torso { weapon: AIMING.weapon - vec3(5.0, 0.0, 8.0) * share, dip: share, ..AIMING };
    let breathing = |turn: f32| Torso { weapon: AIMING.weapon + Vec3::Z * 0.3 * (TAU * turn).sin(), ..AIMING };
    let thrust = |by: f32| Torso { weapon: AIMING.weapon + Vec3::X * by, twist: AIMING.twist + 0.06 * by, ..AIMING };
    let rest = [
        torso("GESTURE", 7, 6, false, |done| {
            let raised = (1.6 * (PI * done).sin()).min(1.0);
            Torso { free_hand: Some(vec3(14.0, -2.0, 9.0).lerp(vec3(3.0, 13.0, 34.0), raised)), ..AIMING }
        }),
        torso("ATTACK", 6, 15, false, |done| thrust(-3.0 * (1.0 - done).powi(2))),
        torso("ATTACK2", 6, 15, false, |done| thrust(8.0 * (PI * done.sqrt()).sin())),
        torso("DROP", 5, 20, false, lowered),
        torso("RAISE", 4, 20, false, |done| lowered(1.0 - done)),
        torso("STAND", 4, 2, true, breathing),
        torso("STAND2", 1, 15, true, breathing),
        legs("WALKCR", 8, 12, true, |turn| stride(turn, CROUCHING, 7.0, 3.0)),
        legs("WALK", 8, 12, true, |turn| stride(turn, STANDING - 1.0, 10.0, 4.0)),
        legs("RUN", 10, 19, true, |turn| stride(turn, STANDING - 2.0, 16.0, 12.0)),
        legs("BACK", 8, 16, true, |turn| stride(-turn, STANDING - 2.0, 12.0, 8.0)),
        legs("SWIM", 6, 8, true, |turn| {
            let kick = |side: f32| (vec3(-11.0 + 6.0 * side * (TAU * turn).sin(), 5.0 * side, -17.0), 1.2);
            Legs { feet: [1.0, -1.0].map(kick), ..standing(STANDING) }
        }),
        legs("JUMP", 4, 12, false, |done| leap(done, 1.0)),
        legs("LAND", 4, 16, false, |done| standing(STANDING - 7.0 * (1.0 - done))),
        legs("JUMPB", 4, 12, false, |done| leap(done, -1.0)),
        legs("LANDB", 3, 12, false, |done| standing(STANDING - 7.0 * (1.0 - done))),
        legs("IDLE", 4, 2, true, |turn| standing(STANDING + 0.3 * (TAU * turn).sin())),
        legs("IDLECR", 1, 2, true, |_| standing(CROUCHING)),
        legs("TURN", 4, 10, true, |turn| stride(turn, STANDING, 2.0, 3.0)),
    ];
    deaths.chain(rest).collect()
}

/// From 0 to 1, which a loop leaves out because it is its start again.
fn moments(count: usize, loops: bool) -> Vec<f32> {
    (0..count).map(|frame| frame as f32 / (count - usize::from(!loops)) as f32).collect()
}

fn torso(name: &str, count: usize, rate: u32, loops: bool, pose: impl Fn(f32) -> Torso) -> Clip {
    let torso = moments(count, loops).into_iter().map(pose).collect();
    Clip { name: format!("TORSO_{name}"), rate, loops, legs: Vec::new(), torso }
}

fn legs(name: &str, count: usize, rate: u32, loops: bool, pose: impl Fn(f32) -> Legs) -> Clip {
    let legs = moments(count, loops).into_iter().map(pose).collect();
    Clip { name: format!("LEGS_{name}"), rate, loops, legs, torso: Vec::new() }
}

fn standing(height: f32) -> Legs {
    let feet = [(vec3(4.0, 6.5, ANKLE), 0.0), (vec3(-5.0, -6.5, ANKLE), 0.0)];
    Legs { hips: Vec3::Z * height, turn: Quat::IDENTITY, feet }
}

/// Two steps in a turn. A foot is lifted while it swings forward.
fn stride(turn: f32, height: f32, length: f32, lift: f32) -> Legs {
    let (sine, cosine) = (TAU * turn).sin_cos();
    let foot = |side: f32| {
        let (ahead, swing) = (sine * side, cosine * side);
        let raised = (swing - 0.4 * ahead + 0.25).max(0.0) / 1.3;
        (vec3(length * ahead - 1.0, 5.0 * side, ANKLE + lift * raised), 0.07 * lift * raised * (0.6 - ahead))
    };
    Legs { feet: [1.0, -1.0].map(foot), ..standing(height + 0.1 * lift * (sine * sine - 0.5)) }
}

fn leap(done: f32, way: f32) -> Legs {
    let mut legs = standing(STANDING);
    for (foot, tucked) in legs.feet.iter_mut().zip([vec3(7.0 * way, 5.5, -10.0), vec3(-11.0 * way, -5.5, -16.0)]) {
        *foot = (foot.0.lerp(tucked, done.sqrt()), 0.7 * done);
    }
    legs
}

/// The knees give, and the body topples about `axis`, `way` along x, while it turns by `spin`.
fn dying(done: f32, axis: Vec3, way: f32, spin: f32) -> (Legs, Torso) {
    let (fallen, heading) = (done * done, Quat::from_rotation_z(spin * done));
    let mut legs = standing(STANDING + (-18.5 - STANDING) * fallen);
    legs.hips.x = 5.0 * way * done;
    legs.turn = heading * Quat::from_axis_angle(axis, 0.97 * FRAC_PI_2 * done.powf(1.5));
    for (foot, sprawled) in legs.feet.iter_mut().zip([vec3(-25.5 * way, 9.0, 0.0), vec3(-25.0 * way, -8.0, 0.0)]) {
        let lying = (heading * sprawled + Vec3::X * 5.0 * way).with_z(ANKLE + 1.0);
        *foot = (foot.0.lerp(lying, fallen), 1.2 * way * fallen);
    }
    let flung = done.sqrt();
    let torso = Torso {
        lean: 0.5 * way * (PI * done).sin(),
        twist: AIMING.twist * (1.0 - done),
        weapon: AIMING.weapon.lerp(vec3(6.0 + 2.0 * way, -26.0, 14.0), flung),
        dip: 1.5 * flung,
        free_hand: Some(vec3(14.0, -2.0, 9.0).lerp(vec3(2.0 * way, 22.0, 27.0), flung)),
    };
    (legs, torso)
}
