//! The nine weapons. Each has one colour, which its ammo shares, and an outline that no other has.

use glam::{Affine3A, Quat, Vec3, vec3};

use super::PAINTED;
use super::md3::Frame;
use super::mesh::{Mesh, ball, bar, card, lathe, polygon, ring, rod, slab};
use super::paint::Hue::{Black, Blue, Cyan, Green, Ivory, Orange, Red, Slate, Steel, Violet, Yellow};
use super::paint::glow;
use crate::output::Output;

/// Where a weapon is held. Its origin is nearer its middle, so that it turns neatly on the floor.
pub const GRIP: Vec3 = vec3(-6.0, 0.0, -4.0);
/// From the eye to the weapon's origin, in first person.
const IN_VIEW: Vec3 = vec3(21.0, -10.5, -11.5);
const WARM_FLASH: &str = "models/brushfire/flash_warm";
const COLD_FLASH: &str = "models/brushfire/flash_cold";
const GREEN_FLASH: &str = "models/brushfire/flash_green";

struct Weapon {
    name: &'static str,
    icon: &'static str,
    body: Mesh,
    /// It spins about x while the weapon fires.
    barrel: Option<Mesh>,
    muzzle: Vec3,
    /// A shader and a radius.
    flash: (&'static str, f32),
    /// How far a shot throws it back.
    kick: f32,
}

pub fn make(output: &mut Output) {
    let all = [gauntlet, machinegun, shotgun, grenades, rockets, lightning, railgun, plasma, bfg];
    for weapon in all.map(|build| build()) {
        let path = format!("weapons2/{0}/{0}", weapon.name);
        let mut tags = vec![("tag_flash", Affine3A::from_translation(weapon.muzzle))];
        if let Some(barrel) = &weapon.barrel {
            tags.push(("tag_barrel", Affine3A::IDENTITY));
            output.still(&format!("{path}_barrel"), vec![(PAINTED, barrel.clone())]);
        }
        output.model(&path, &[Frame { surfaces: vec![(PAINTED, weapon.body.clone())], tags }]);
        output.model(&format!("{path}_hand"), &hand(weapon.kick));
        output.still(&format!("{path}_flash"), vec![(weapon.flash.0, flash(weapon.flash.1))]);
        let whole = weapon.body + weapon.barrel.unwrap_or_default();
        output.icon(&format!("iconw_{}", weapon.icon), &whole.turned(Vec3::X, 18.0).turned(Vec3::Y, -30.0));
    }
}

/// At rest, then five frames of recoil, five of lowering and five of raising.
fn hand(kick: f32) -> Vec<Frame> {
    let recoil = [0.0, 1.0, 0.75, 0.4, 0.15, 0.04].map(|share| (share * kick, 0.0));
    let lowering = [0.0, 0.15, 0.4, 0.7, 1.0, 1.0, 0.55, 0.2, 0.0, 0.0].map(|share| (0.0, share));
    let frame = |(back, down): (f32, f32)| {
        let turn = Quat::from_rotation_z(0.04) * Quat::from_rotation_y(0.7 * down - 0.02 * back);
        let place = Affine3A::from_rotation_translation(turn, IN_VIEW + vec3(-back, 0.0, 0.2 * back - 12.0 * down));
        Frame { surfaces: Vec::new(), tags: vec![("tag_weapon", place)] }
    };
    recoil.into_iter().chain(lowering).map(frame).collect()
}

/// A star across the muzzle, and three drawn out along the shot.
pub fn flash(radius: f32) -> Mesh {
    card(Vec3::X, Vec3::Y * radius, Vec3::Z * radius)
        + card(Vec3::X * radius, Vec3::X * 1.8 * radius, Vec3::Z * 0.7 * radius).around(3)
}

fn handle() -> Mesh {
    slab(&[(-6.8, -1.0), (-3.8, -1.0), (-5.4, -7.5), (-8.4, -7.0)], 2.2, Black)
        + bar((-5.0, -1.0), (-4.2, -3.5), 1.0, Steel)
}

fn gauntlet() -> Weapon {
    let body = lathe(&[(-12.0, 0.0), (-12.0, 2.6), (-2.0, 3.8), (2.0, 3.8), (4.0, 2.4), (4.0, 0.0)], 8, Slate)
        + slab(&[(-11.0, 2.0), (3.0, 2.0), (1.0, 4.8), (-5.0, 4.8)], 3.6, Ivory).around(3)
        + bar((-4.5, 0.5), (4.5, 5.0), 1.0, glow(Cyan)).around(3)
        + ring(3.2, 0.9, glow(Cyan)).at(4.2, 0.0, 0.0);
    let barrel = lathe(&[(4.0, 1.6), (7.0, 2.4), (15.0, 0.0)], 6, Steel)
        + (slab(&[(5.0, 1.5), (6.0, 5.0), (11.0, 4.6), (9.0, 1.2)], 0.9, Ivory)
            + slab(&[(6.0, 5.0), (8.0, 5.8), (17.0, 3.4), (11.0, 4.2)], 0.6, glow(Cyan)))
        .around(3);
    let (muzzle, flash) = (Vec3::X * 15.0, (COLD_FLASH, 5.0));
    Weapon { name: "gauntlet", icon: "gauntlet", body, barrel: Some(barrel), muzzle, flash, kick: -6.0 }
}

fn machinegun() -> Weapon {
    let body = handle()
        + slab(&[(-11.0, -2.0), (4.0, -2.8), (4.0, 2.6), (-8.0, 2.6), (-11.0, 1.0)], 4.4, Slate)
        + slab(&[(-7.0, 0.6), (5.5, 0.6), (3.0, 3.8), (-4.5, 3.8)], 5.2, Ivory)
        + bar((-3.5, 2.0), (3.6, 4.1), 1.4, Yellow)
        + bar((-3.5, -2.5), (1.5, 2.8), 5.4, glow(Yellow)).row(3, 1.8)
        + rod((-2.2, 2.2), 3.0, Yellow).frontal().at(1.0, 0.0, -4.4)
        + rod((-2.5, 2.5), 1.4, Black).frontal().at(1.0, 0.0, -4.4);
    let barrel = rod((4.0, 19.0), 0.7, Steel).at(0.0, 0.0, 1.5).around(5)
        + rod((4.0, 7.0), 2.5, Black)
        + rod((7.0, 15.0), 0.9, glow(Yellow))
        + rod((15.0, 17.0), 2.5, Slate);
    let (muzzle, flash) = (Vec3::X * 19.5, (WARM_FLASH, 6.0));
    Weapon { name: "machinegun", icon: "machinegun", body, barrel: Some(barrel), muzzle, flash, kick: 0.9 }
}

fn shotgun() -> Weapon {
    let body = handle()
        + slab(&[(-14.0, -4.0), (-7.0, -1.5), (-7.0, 1.8), (-14.0, 0.8)], 2.8, Orange)
        + slab(&[(-8.0, -2.0), (2.0, -2.0), (3.5, 2.8), (-5.0, 2.8), (-8.0, 1.4)], 5.6, Ivory)
        + (rod((2.0, 18.0), 1.45, Steel) + rod((16.0, 18.6), 1.75, Slate) + rod((18.0, 18.7), 1.1, Black))
            .at(0.0, 0.0, 0.8)
            .pair(1.5)
        + bar((-3.0, 17.0), (2.0, 3.1), 0.9, Black)
        + bar((15.5, 16.8), (3.0, 3.8), 0.5, glow(Orange))
        + slab(&[(5.0, -3.0), (12.0, -2.6), (14.0, 0.4), (5.0, 0.4)], 6.6, Orange)
        + bar((-4.0, -2.8), (-1.0, 1.8), 5.9, glow(Orange)).row(3, 1.9);
    let (muzzle, flash) = (vec3(19.0, 0.0, 0.8), (WARM_FLASH, 9.0));
    Weapon { name: "shotgun", icon: "shotgun", body, barrel: None, muzzle, flash, kick: 4.5 }
}

fn grenades() -> Weapon {
    let body = handle()
        + slab(&[(-11.0, -2.0), (-3.0, -3.0), (-3.0, 3.4), (-8.0, 3.0)], 4.6, Ivory)
        + rod((-3.0, 5.0), 3.4, Black).at(0.0, 0.0, -1.0)
        + (rod((-2.4, 4.4), 1.6, Green) + rod((0.4, 1.6), 1.7, glow(Green)))
            .at(0.0, 0.0, 3.2)
            .around(6)
            .at(0.0, 0.0, -1.0)
        + lathe(&[(5.0, 0.0), (5.0, 2.6), (12.0, 2.6), (13.0, 3.3), (15.0, 3.3), (15.0, 2.3), (11.0, 0.0)], 8, Slate)
            .at(0.0, 0.0, 1.0)
        + slab(&[(-5.0, 3.2), (12.0, 3.2), (9.0, 5.0), (-3.0, 5.0)], 2.6, Ivory)
        + bar((-1.0, 8.0), (4.8, 5.2), 0.8, glow(Green));
    let (muzzle, flash) = (vec3(15.5, 0.0, 1.0), (WARM_FLASH, 7.0));
    Weapon { name: "grenadel", icon: "grenade", body, barrel: None, muzzle, flash, kick: 3.0 }
}

fn rockets() -> Weapon {
    let tube = lathe(&[(-11.0, 0.0), (-14.0, 2.6), (-14.0, 3.3), (-10.0, 2.7), (13.0, 2.7)], 12, Slate)
        + lathe(&[(10.0, 2.7), (12.5, 4.2), (19.0, 4.2), (20.0, 3.2), (15.0, 2.6)], 8, Red)
        + lathe(&[(15.0, 2.7), (15.0, 0.0)], 8, glow(Orange))
        + ring(3.1, 0.8, glow(Orange)).at(5.5, 0.0, 0.0).row(3, 1.6)
        + lathe(&[(-8.0, 2.7), (-6.5, 3.7), (3.0, 3.7), (4.5, 2.7)], 8, Ivory)
        + slab(&[(11.0, 3.0), (18.0, 3.8), (17.0, 5.2), (13.5, 5.2)], 1.0, Ivory).around(4)
        + bar((-5.0, 2.0), (3.2, 3.7), 1.6, Red);
    let body = handle() + tube.at(0.0, 0.0, 0.8) + bar((-3.0, 2.0), (1.0, 3.4), 1.6, Black).at(0.0, 3.8, 0.0);
    let (muzzle, flash) = (vec3(20.0, 0.0, 0.8), (WARM_FLASH, 10.0));
    Weapon { name: "rocketl", icon: "rocket", body, barrel: None, muzzle, flash, kick: 4.0 }
}

fn lightning() -> Weapon {
    let prong = slab(&[(4.0, 1.5), (6.0, 1.5), (12.0, 4.2), (10.0, 5.4), (4.0, 3.2)], 1.5, Ivory)
        + slab(&[(10.0, 5.2), (10.5, 3.6), (19.0, 1.8)], 1.0, Steel);
    let body = handle()
        + slab(&[(-11.0, -2.0), (-3.0, -3.0), (-3.0, 3.4), (-7.0, 3.4), (-11.0, 1.2)], 5.0, Ivory)
        + rod((-3.0, 5.0), 2.2, glow(Cyan))
        + ring(3.3, 0.9, Slate).at(-2.0, 0.0, 0.0).row(4, 2.0)
        + prong.around(3)
        + lathe(&[(5.0, 1.6), (12.0, 0.5)], 6, Black)
        + ball(1.6, glow(Cyan)).at(13.0, 0.0, 0.0);
    let (muzzle, flash) = (Vec3::X * 17.0, (COLD_FLASH, 6.0));
    Weapon { name: "lightning", icon: "lightning", body, barrel: None, muzzle, flash, kick: 0.3 }
}

fn railgun() -> Weapon {
    let body = handle()
        + slab(&[(-14.0, -3.4), (2.0, -2.0), (2.0, 2.2), (-14.0, 1.0)], 3.6, Slate)
        + slab(&[(-4.0, -1.6), (12.0, -1.4), (24.0, 0.0), (23.0, 1.0), (-2.0, 2.2)], 1.3, Ivory).pair(2.1)
        + rod((2.0, 21.0), 0.8, glow(Green))
        + bar((4.0, 5.0), (-2.0, 2.1), 3.2, Black).row(4, 3.6)
        + bar((-2.0, 10.0), (-0.1, 0.5), 5.7, glow(Green))
        + (rod((-7.0, 1.0), 1.15, Black) + rod((-7.1, 1.1), 0.8, glow(Green))).at(0.0, 0.0, 3.6)
        + bar((-5.0, -1.0), (1.5, 3.0), 1.0, Steel);
    let (muzzle, flash) = (Vec3::X * 23.0, (GREEN_FLASH, 7.0));
    Weapon { name: "railgun", icon: "railgun", body, barrel: None, muzzle, flash, kick: 5.0 }
}

fn plasma() -> Weapon {
    let body = handle()
        + slab(&[(-11.0, -2.0), (-2.0, -3.0), (-2.0, 3.0), (-8.0, 2.6)], 4.6, Slate)
        + ball(4.0, glow(Violet)).at(1.5, 0.0, 0.2)
        + slab(&[(-5.0, 2.4), (9.0, 2.0), (4.5, 4.8), (-1.5, 4.8)], 2.4, Ivory).around(4).turned(Vec3::X, 45.0)
        + lathe(&[(5.0, 3.0), (9.0, 3.0), (14.0, 1.8), (15.5, 2.4), (14.0, 0.0)], 8, Slate)
        + ring(2.9, 0.7, glow(Blue)).at(10.5, 0.0, 0.0)
        + ring(2.5, 0.7, glow(Blue)).at(12.5, 0.0, 0.0);
    let (muzzle, flash) = (Vec3::X * 16.0, (COLD_FLASH, 6.5));
    Weapon { name: "plasma", icon: "plasma", body, barrel: None, muzzle, flash, kick: 1.0 }
}

fn bfg() -> Weapon {
    let body = handle()
        + slab(&polygon(6, 5.0), 8.0, Slate).at(-5.0, 0.0, 0.0)
        + rod((-4.2, 4.2), 2.4, glow(Green)).frontal().at(-5.0, 0.0, 0.0)
        + slab(&[(-7.0, 2.6), (18.0, 2.8), (11.0, 5.2), (-3.0, 5.6)], 5.0, Ivory).around(2)
        + slab(&[(0.0, 2.8), (15.0, 3.6), (9.0, 5.8), (0.0, 5.8)], 2.6, Blue).around(2).turned(Vec3::X, 90.0)
        + bar((-1.0, 0.4), (5.0, 5.7), 3.0, glow(Green)).row(4, 2.4);
    let barrel = rod((0.0, 12.0), 1.7, glow(Green)) + bar((1.0, 14.0), (1.6, 2.5), 1.0, Black).around(4);
    let (muzzle, flash) = (Vec3::X * 17.0, (GREEN_FLASH, 11.0));
    Weapon { name: "bfg", icon: "bfg", body, barrel: Some(barrel), muzzle, flash, kick: 2.0 }
}
