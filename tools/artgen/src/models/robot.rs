//! The skinned robot of `examples/robots`: hard shells, on limbs of hose that bend.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};

use super::glb::{Clip, Joint, Skinned};
use super::mesh::{Mesh, ball, bar, lathe, rod};
use super::paint::Hue::*;
use super::paint::{glow, palettes};
use crate::output::Output;

pub const HIPS: usize = 0;
pub const TORSO: usize = 1;
pub const HEAD: usize = 2;
/// The upper joints of the left and the right limb. Each is followed by its lower one.
pub const ARMS: [usize; 2] = [3, 5];
pub const LEGS: [usize; 2] = [7, 9];
const GRIP: usize = 11;

const fn joint(name: &'static str, parent: usize, y: f32, z: f32) -> Joint {
    Joint { name, parent: Some(parent), at: vec3(0.0, y, z) }
}

/// Like any player's model, it has its feet 24 units below its origin.
pub const JOINTS: [Joint; 12] = [
    Joint { name: "hips", parent: None, at: vec3(0.0, 0.0, 1.0) },
    joint("tag_torso", HIPS, 0.0, 4.0),
    joint("head", TORSO, 0.0, 21.0),
    joint("arm.L", TORSO, 10.0, 17.0),
    joint("forearm.L", ARMS[0], 10.0, 8.0),
    joint("arm.R", TORSO, -10.0, 17.0),
    joint("forearm.R", ARMS[1], -10.0, 8.0),
    joint("thigh.L", HIPS, 4.5, 0.0),
    joint("shin.L", LEGS[0], 4.5, -10.0),
    joint("thigh.R", HIPS, -4.5, 0.0),
    joint("shin.R", LEGS[1], -4.5, -10.0),
    joint("tag_weapon", ARMS[1] + 1, -10.0, -1.0),
];

const CLIPS: [Clip; 7] = [
    Clip { name: "LEGS_IDLE", seconds: 2.0, pose: idle },
    Clip { name: "LEGS_RUN", seconds: 0.6, pose: run },
    Clip { name: "LEGS_JUMP", seconds: 0.3, pose: jump },
    Clip { name: "TORSO_ATTACK", seconds: 0.3, pose: attack },
    Clip { name: "BOTH_DEATH1", seconds: 0.7, pose: fall },
    Clip { name: "dance", seconds: 1.0, pose: dance },
    Clip { name: "wave", seconds: 1.5, pose: wave },
];

/// Adds a part that moves with a joint. One that `bends` is shared with the next joint, which takes over across the
/// elbow or knee.
pub fn add_part(robot: &mut Skinned, joint: usize, bends: bool, part: Mesh) {
    let next = joint + usize::from(bends);
    let share = |height: f32| if bends { (0.5 + (JOINTS[next].at.z - height) / 8.0).clamp(0.0, 1.0) } else { 0.0 };
    robot.pulls.extend(part.vertices.iter().map(|vertex| (joint, next, share(vertex.position.z))));
    robot.mesh = std::mem::take(&mut robot.mesh) + part;
}

pub fn make(output: &mut Output) {
    let images = palettes(Cyan);
    let mut robot = Skinned { mesh: Mesh::default(), pulls: Vec::new(), joints: &JOINTS, clips: &CLIPS, images };
    let mut add = |joint, bends, part| add_part(&mut robot, joint, bends, part);
    add(HIPS, false, bar((-3.5, 3.5), (-2.0, 4.0), 13.0, Slate));
    let lamp = rod((5.0, 5.8), 2.5, glow(Orange)).at(0.0, 0.0, 14.0);
    add(TORSO, false, bar((-5.0, 5.0), (5.0, 20.0), 15.0, Ivory) + lamp);
    let eyes = bar((4.0, 5.0), (24.5, 27.0), 2.5, glow(Yellow)).pair(2.3);
    add(HEAD, false, bar((-4.0, 4.5), (21.5, 29.0), 10.0, Team) + eyes);
    add(HEAD, false, rod((19.0, 31.0), 0.6, Steel).upright() + ball(1.0, glow(Red)).at(0.0, 0.0, 31.0));
    for side in 0..2 {
        let (shoulder, hip) = (JOINTS[ARMS[side]].at, JOINTS[LEGS[side]].at);
        add(ARMS[side], false, ball(3.0, Team).at(0.0, shoulder.y, shoulder.z));
        add(ARMS[side], true, hose(17.0, 1.6).at(0.0, shoulder.y, 0.0));
        add(ARMS[side] + 1, false, ball(2.4, Ivory).at(0.0, shoulder.y, -1.0));
        add(LEGS[side], true, hose(21.0, 2.1).at(0.0, hip.y, -21.0));
        add(LEGS[side] + 1, false, bar((-3.0, 6.0), (-24.0, -20.0), 5.5, Team).at(0.0, hip.y, 0.0));
    }
    output.files.insert("examples/robots/models/robot.glb".into(), robot.encode());
}

/// Ribbed, and standing on the origin.
pub fn hose(length: f32, radius: f32) -> Mesh {
    let profile: [_; 9] = std::array::from_fn(|ring| (length * ring as f32 / 8.0, radius + 0.4 * (ring % 2) as f32));
    lathe(&profile, 6, Steel).upright()
}

pub type Pose = (Vec3, Vec<Quat>);

/// A hanging limb swings forward by this many degrees.
pub fn swing(degrees: f32) -> Quat {
    Quat::from_rotation_y(-degrees.to_radians())
}

/// A hanging limb rises to the left.
fn raise(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

pub fn idle(done: f32) -> Pose {
    let (mut turns, breath) = (vec![Quat::IDENTITY; JOINTS.len()], (done * TAU).sin());
    turns[HEAD] = Quat::from_rotation_z(0.2 * breath);
    turns[ARMS[0] + 1] = swing(20.0 + 5.0 * breath);
    (turns[ARMS[1]], turns[ARMS[1] + 1], turns[GRIP]) = (swing(25.0), swing(65.0), swing(-90.0));
    (Vec3::ZERO, turns)
}

pub fn run(done: f32) -> Pose {
    let (_, mut turns) = idle(0.0);
    for (leg, phase) in LEGS.into_iter().zip([done * TAU, done * TAU + PI]) {
        (turns[leg], turns[leg + 1]) = (swing(15.0 + 45.0 * phase.sin()), swing(-45.0 - 40.0 * phase.cos()));
    }
    (turns[ARMS[0]], turns[ARMS[0] + 1]) = (swing(-40.0 * (done * TAU).sin()), swing(70.0));
    (Vec3::Z * ((done * TAU).sin().abs() * 1.5 - 1.5), turns)
}

pub fn jump(done: f32) -> Pose {
    let (shift, mut turns) = idle(0.0);
    for (leg, lift) in LEGS.into_iter().zip([60.0, 15.0]) {
        (turns[leg], turns[leg + 1]) = (swing(lift * done), swing(-70.0 * done));
    }
    (shift, turns)
}

pub fn attack(done: f32) -> Pose {
    let ((shift, mut turns), kick) = (idle(0.0), (1.0 - done).powi(2));
    turns[TORSO] = swing(8.0 * kick);
    (turns[ARMS[1]], turns[ARMS[1] + 1]) = (swing(25.0 - 35.0 * kick), swing(65.0 + 35.0 * kick));
    (shift, turns)
}

pub fn fall(done: f32) -> Pose {
    let ((_, mut turns), fallen) = (idle(0.0), done * done);
    turns[HIPS] = swing(90.0 * fallen);
    (turns[ARMS[0]], turns[ARMS[1]]) = (raise(70.0 * done), raise(-70.0 * done));
    (vec3(-8.0, 0.0, -20.0) * fallen, turns)
}

fn dance(done: f32) -> Pose {
    let ((_, mut turns), sway) = (idle(done), (done * TAU).sin());
    (turns[HIPS], turns[TORSO]) = (raise(8.0 * sway), raise(-18.0 * sway));
    (turns[ARMS[0]], turns[ARMS[0] + 1]) = (raise(60.0), raise(70.0 * sway));
    for leg in LEGS {
        (turns[leg], turns[leg + 1]) = (swing(25.0 * sway.abs()), swing(-50.0 * sway.abs()));
    }
    (vec3(0.0, -2.0 * sway, -2.0 * sway.abs()), turns)
}

fn wave(done: f32) -> Pose {
    let (shift, mut turns) = idle(0.0);
    (turns[ARMS[0]], turns[ARMS[0] + 1]) = (raise(115.0), raise(45.0 + 35.0 * (3.0 * done * TAU).sin()));
    turns[HEAD] = raise(10.0);
    (shift, turns)
}
