//! The monsters of `examples/episode`. Those that walk have the robot's skeleton, each at its own size.

use std::f32::consts::PI;

use glam::{Vec3, vec3};

use super::PAINTED;
use super::glb::{Clip, Joint, Skinned};
use super::md3::{self, Frame};
use super::mesh::{Mesh, ball, bar, lathe, ring, rod};
use super::paint::Hue::{self, *};
use super::paint::{glow, palettes};
use super::robot::{ARMS, HEAD, HIPS, JOINTS, LEGS, Pose, TORSO, add_part, attack, fall, hose, idle, jump, run, swing};
use crate::output::Output;

const FOLDER: &str = "examples/episode/models";
const FEET: Vec3 = vec3(0.0, 0.0, -24.0);

const CLIPS: [Clip; 6] = [
    Clip { name: "LEGS_IDLE", seconds: 2.0, pose: idle },
    Clip { name: "LEGS_RUN", seconds: 0.6, pose: run },
    Clip { name: "LEGS_JUMP", seconds: 0.3, pose: jump },
    Clip { name: "TORSO_ATTACK", seconds: 0.3, pose: attack },
    Clip { name: "TORSO_SMASH", seconds: 0.7, pose: smash },
    Clip { name: "BOTH_DEATH1", seconds: 0.7, pose: fall },
];

struct Build {
    name: &'static str,
    size: f32,
    hue: Hue,
    /// How broad its chest and limbs are.
    bulk: f32,
    hand: fn() -> Mesh,
}

const BUILDS: [Build; 4] = [
    Build { name: "scrapper", size: 0.75, hue: Green, bulk: 0.9, hand: claw },
    Build { name: "gunner", size: 1.0, hue: Yellow, bulk: 1.0, hand: || ball(2.4, Steel) },
    Build { name: "brute", size: 1.7, hue: Red, bulk: 1.5, hand: hammer },
    Build { name: "warden", size: 2.5, hue: Violet, bulk: 1.4, hand: hammer },
];

pub fn make(output: &mut Output) {
    for build in &BUILDS {
        output.files.insert(format!("{FOLDER}/{}.glb", build.name), walker(build));
    }
    let eye = rod((9.0, 12.5), 4.0, glow(Red)) + ring(6.0, 2.0, Black).at(10.0, 0.0, 0.0);
    let fan = ring(8.0, 2.0, Cyan) + rod((-1.0, 1.0), 6.5, Black) + rod((-2.5, -1.0), 3.0, glow(Cyan));
    let drone = ball(11.0, Slate)
        + eye
        + fan.upright().at(-2.0, 0.0, 3.0).pair(17.0)
        + rod((0.0, 15.0), 1.5, Steel).at(0.0, 0.0, -10.0);
    output.files.insert(
        format!("{FOLDER}/drone.md3"),
        md3::encode(&[Frame { surfaces: vec![(PAINTED, drone)], tags: Vec::new() }]),
    );
}

fn spike(length: f32, radius: f32, hue: Hue) -> Mesh {
    lathe(&[(0.0, 0.0), (0.0, radius), (length, 0.0)], 5, hue)
}

fn claw() -> Mesh {
    ball(2.4, Black) + spike(13.0, 1.3, Ivory).turned(Vec3::Y, 70.0).pair(1.4)
}

fn hammer() -> Mesh {
    bar((-5.0, 5.0), (-7.0, 1.0), 7.5, Steel) + bar((-5.4, 5.4), (-4.0, -2.5), 8.0, glow(Orange))
}

fn walker(&Build { size, hue, bulk, hand, .. }: &Build) -> Vec<u8> {
    let joints = JOINTS.map(|joint| Joint { at: FEET + (joint.at - FEET) * size, ..joint });
    let mut monster =
        Skinned { mesh: Mesh::default(), pulls: Vec::new(), joints: &joints, clips: &CLIPS, images: palettes(hue) };
    let mut add = |joint, bends, part| add_part(&mut monster, joint, bends, part);
    let depth = 5.0 * bulk;
    add(HIPS, false, bar((-3.5, 3.5), (-2.0, 5.0), 13.0, Black));
    let furnace = rod((depth, depth + 0.8), 2.4 * bulk, glow(Orange)).at(0.0, 0.0, 13.0);
    let stacks = rod((12.0, 27.0), 1.6, Black).upright().at(-depth, 0.0, 0.0).pair(4.0);
    add(TORSO, false, bar((-depth, depth), (6.0, 20.0), 15.0, Slate) + furnace + stacks);
    let visor = bar((5.0, 6.6), (23.5, 25.0), 7.0, glow(Red));
    let horns = spike(7.0, 1.4, Ivory).turned(Vec3::Y, -60.0).at(1.0, 0.0, 26.0).pair(3.5);
    add(HEAD, false, bar((-2.0, 6.0), (20.5, 27.0), 9.0, Team) + visor + horns);
    for side in 0..2 {
        let (shoulder, hip) = (JOINTS[ARMS[side]].at, JOINTS[LEGS[side]].at);
        add(
            ARMS[side],
            false,
            bar((-depth * 0.8, depth * 0.8), (15.0, 22.0), 6.0 * bulk, Team).at(0.0, shoulder.y, 0.0),
        );
        add(ARMS[side], true, hose(17.0, 1.6 * bulk).at(0.0, shoulder.y, 0.0));
        add(ARMS[side] + 1, false, hand().at(0.0, shoulder.y, -1.0));
        add(LEGS[side], true, hose(21.0, 2.1 * bulk).at(0.0, hip.y, -21.0));
        add(LEGS[side] + 1, false, bar((-4.0, 7.0), (-24.0, -18.0), 5.5 * bulk, Team).at(0.0, hip.y, 0.0));
    }
    monster.mesh = std::mem::take(&mut monster.mesh).at(0.0, 0.0, -FEET.z).scaled(size).at(0.0, 0.0, FEET.z);
    monster.encode()
}

/// Both arms rise, and come down at about the middle of the clip.
fn smash(done: f32) -> Pose {
    let (shift, mut turns) = idle(0.0);
    let height = if done < 0.45 { (done / 0.45 * PI / 2.0).sin() } else { (1.0 - (done - 0.45) * 5.0).max(0.0) };
    turns[TORSO] = swing(15.0 * height - 25.0 * ((done - 0.45).max(0.0) / 0.55 * PI).sin());
    for arm in ARMS {
        (turns[arm], turns[arm + 1]) = (swing(40.0 + 120.0 * height), swing(30.0));
    }
    (shift, turns)
}
