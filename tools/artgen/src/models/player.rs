//! The player: a robot of rigid parts, which are posed by reaching for a place with two bones.

use std::fmt::Write;

use glam::{Affine3A, Mat3, Vec3, vec3};

use super::md3::{Frame, surface_name};
use super::mesh::{Mesh, bar, polygon, slab};
use super::paint::Hue::{Black, Cyan, Ivory, Slate, Team};
use super::paint::{SKINS, glow};
use super::poses::{self, Legs, Torso};
use super::weapons::GRIP;
use super::{PAINTED, icon};
use crate::output::Output;

const FOLDER: &str = "players/sarge";
const THIGH: f32 = 13.0;
const SHIN: f32 = 13.0;
const UPPER_ARM: f32 = 9.5;
const FOREARM: f32 = 11.0;

pub fn make(output: &mut Output) {
    let (mut lower, mut upper) = (Vec::new(), Vec::new());
    let mut config = String::from("sex n\nfootsteps mech\n\n// first frame, frames, looping frames, frames a second\n");
    let mut first = 0;
    for clip in poses::clips() {
        let count = clip.legs.len().max(clip.torso.len());
        let looping = if clip.loops { count } else { 0 };
        writeln!(config, "{first}\t{count}\t{looping}\t{}\t// {}", clip.rate, clip.name).expect("a string grows");
        first += count;
        lower.extend(clip.legs.iter().map(legs));
        upper.extend(clip.torso.iter().map(torso));
    }
    output.model(&format!("{FOLDER}/lower"), &lower);
    output.model(&format!("{FOLDER}/upper"), &upper);
    let tags = vec![("tag_head", Affine3A::IDENTITY)];
    output.model(&format!("{FOLDER}/head"), &[Frame { surfaces: vec![(PAINTED, head())], tags }]);
    output.asset(&format!("models/{FOLDER}/animation.cfg"), config);
    output.asset(&format!("models/{FOLDER}/icon_default.png"), icon::render_icon(&head().turned(Vec3::Z, -60.0)));
    for (skin, _) in SKINS {
        for part in ["lower", "upper", "head"] {
            let line = format!("{},models/brushfire/{skin}\n", surface_name(0));
            output.asset(&format!("models/{FOLDER}/{part}_{skin}.skin"), line);
        }
    }
}

/// The places of two bones that lead from `root` toward `target`. Each has x along it, and z toward `bend`.
fn reach(root: Vec3, target: Vec3, (first, second): (f32, f32), bend: Vec3) -> [Affine3A; 2] {
    let along = (target - root).normalize();
    let distance = root.distance(target).min(first + second - 0.05);
    let out = bend.reject_from(along).normalize();
    let advance = (first * first - second * second + distance * distance) / (2.0 * distance);
    let joint = root + along * advance + out * (first * first - advance * advance).max(0.0).sqrt();
    let hinge = out.cross(along);
    [(root, joint), (joint, root + along * distance)].map(|(from, to)| {
        let bone = (to - from).normalize();
        Affine3A::from_mat3_translation(Mat3::from_cols(bone, hinge, bone.cross(hinge)), from)
    })
}

fn legs(pose: &Legs) -> Frame {
    let pelvis = Affine3A::from_rotation_translation(pose.turn, pose.hips);
    let hips = slab(&[(-3.6, 2.0), (3.6, 2.0), (3.4, -2.0), (0.0, -4.5), (-3.4, -2.0)], 8.0, Slate);
    let mut mesh = hips.placed(pelvis);
    for (side, (ankle, pitch)) in [1.0, -1.0].into_iter().zip(pose.feet) {
        let hip = pelvis.transform_point3(vec3(0.0, 4.4 * side, -1.0));
        let [thigh, shin] = reach(hip, ankle, (THIGH, SHIN), pose.turn * vec3(1.0, 0.2 * side, 0.2));
        let foot = Affine3A::from_translation(shin.transform_point3(Vec3::X * SHIN)) * Affine3A::from_rotation_y(pitch);
        let greave = slab(&[(0.0, -1.8), (12.5, -3.4), (13.0, 2.8), (0.0, 2.0)], 5.0, Slate)
            + slab(&[(-3.0, 1.6), (0.0, 0.0), (10.0, 1.6), (1.0, 4.6)], 5.8, Team);
        mesh = mesh
            + slab(&[(-1.0, -3.0), (12.0, -1.8), (12.0, 2.2), (0.0, 3.8)], 5.6, Ivory).placed(thigh)
            + greave.placed(shin)
            + slab(&[(-3.6, -3.0), (7.5, -3.0), (6.5, -0.8), (-2.6, 1.8)], 6.0, Ivory).placed(foot);
    }
    Frame { surfaces: vec![(PAINTED, mesh)], tags: vec![("tag_torso", pelvis * Affine3A::from_translation(Vec3::Z))] }
}

fn torso(pose: &Torso) -> Frame {
    let spine = Affine3A::from_rotation_y(pose.lean) * Affine3A::from_rotation_z(pose.twist);
    let chest = [(-4.5, 6.0), (4.5, 6.0), (8.0, 13.0), (7.0, 18.0), (-7.0, 18.0), (-8.0, 13.0)];
    let pauldron = slab(&[(6.5, 19.5), (11.5, 19.5), (14.0, 13.5), (7.5, 14.5)], 8.5, Team);
    let trunk = bar((-2.8, 2.8), (0.0, 8.0), 6.5, Black)
        + slab(&chest, 10.0, Ivory).frontal()
        + slab(&polygon(3, 3.4), 1.5, glow(Cyan)).frontal().at(4.8, 0.0, 13.5)
        + pauldron.frontal().pair(0.0)
        + slab(&[(-4.0, 7.0), (-4.0, 19.0), (-8.0, 20.5), (-9.0, 10.0)], 9.0, Team)
        + bar((-9.2, -7.5), (11.0, 18.0), 3.0, glow(Cyan));
    let mut mesh = trunk.placed(spine);
    let weapon = Affine3A::from_translation(pose.weapon) * Affine3A::from_rotation_y(pose.dip);
    let free_hand = pose.free_hand.unwrap_or(weapon.transform_point3(vec3(1.0, 1.5, -3.5)));
    for (side, hand) in [(1.0, free_hand), (-1.0, weapon.transform_point3(GRIP))] {
        let shoulder = spine.transform_point3(vec3(0.0, 9.5 * side, 15.0));
        let [upper, fore] = reach(shoulder, hand, (UPPER_ARM, FOREARM), vec3(-0.4, 0.6 * side, -1.0));
        let bracer = slab(&[(-1.5, -1.8), (8.5, -1.6), (8.5, 1.8), (-1.0, 3.0)], 4.4, Ivory);
        mesh = mesh
            + bar((0.0, UPPER_ARM), (-1.7, 1.7), 3.4, Slate).placed(upper)
            + (bracer + bar((8.5, 12.5), (-1.8, 1.8), 3.6, Black)).placed(fore);
    }
    let neck =
        Affine3A::from_translation(spine.transform_point3(Vec3::Z * 18.0)) * Affine3A::from_rotation_y(pose.lean);
    let tags = vec![("tag_head", neck), ("tag_weapon", weapon), ("tag_torso", Affine3A::IDENTITY)];
    Frame { surfaces: vec![(PAINTED, mesh)], tags }
}

fn head() -> Mesh {
    bar((-2.0, 2.0), (-1.0, 2.0), 4.0, Black)
        + slab(&[(-3.8, 1.5), (3.6, 0.4), (4.6, 2.6), (4.2, 6.8), (2.0, 8.6), (-3.0, 8.4), (-4.4, 6.0)], 7.2, Ivory)
        + bar((0.0, 4.7), (3.2, 6.4), 7.5, Black)
        + bar((1.5, 5.0), (4.1, 5.6), 7.8, glow(Cyan))
        + slab(&[(4.0, 7.0), (1.0, 10.0), (-6.5, 11.0), (-4.0, 6.0)], 1.6, Team)
        + slab(&polygon(6, 2.2), 8.8, Team).at(-1.2, 0.0, 4.4)
}
