//! Pickups and projectiles. A pickup fits the box of 30 units that it is taken from.

use glam::Vec3;

use super::PAINTED;
use super::mesh::{Mesh, ball, bar, lathe, polygon, ring, rod, slab};
use super::paint::Hue::{self, Black, Blue, Cyan, Green, Ivory, Orange, Red, Slate, Steel, Violet, Yellow};
use super::paint::glow;
use super::weapons::flash;
use crate::output::Output;

const BUBBLE: &str = "models/brushfire/bubble";

pub fn make(output: &mut Output) {
    ammo(output);
    health(output);
    powerups(output);
    projectiles(output);
    pickup(output, "armor/armor_red", "iconr_red", vest(Red).scaled(1.15));
    pickup(output, "armor/armor_yel", "iconr_yellow", vest(Yellow));
    pickup(output, "armor/shard", "iconr_shard", shield(Steel, Green).scaled(0.6));
    let case = bar((-10.0, 10.0), (-7.0, 7.0), 6.0, Ivory) + bar((-4.0, 4.0), (8.5, 10.0), 2.0, Black);
    let hinges = bar((-4.0, -2.8), (6.0, 9.0), 1.5, Black).row(2, 6.8);
    pickup(output, "holdable/medkit", "medkit", case + hinges + cross(5.0, 7.0, Green));
    let cage = (ring(10.0, 2.0, Ivory).frontal() + bar((-1.5, 1.5), (6.5, 12.0), 3.5, Slate)).around(2);
    pickup(output, "holdable/teleporter", "teleporter", cage + ball(5.0, glow(Violet)));
}

fn pickup(output: &mut Output, path: &str, icon: &str, mesh: Mesh) {
    output.icon(icon, &mesh.clone().turned(Vec3::Z, -15.0).turned(Vec3::X, 10.0));
    output.still(&format!("powerups/{path}"), vec![(PAINTED, mesh)]);
}

/// A crate in the weapon's colour, with its rounds standing in it.
fn ammo(output: &mut Output) {
    let round = |radius: f32, height: f32, hue: Hue| {
        let tip =
            lathe(&[(height - 2.0 * radius, radius), (height - radius, 0.75 * radius), (height, 0.0)], 8, glow(hue));
        (lathe(&[(0.0, radius), (height - 2.0 * radius, radius)], 8, Ivory) + tip).upright()
    };
    let cell = |radius: f32, height: f32, hue: Hue| {
        (rod((0.0, height - 1.5), radius, glow(hue)) + rod((height - 1.5, height), radius + 0.3, Steel)).upright()
    };
    let kinds = [
        ("machinegun", "machinegun", Yellow, round(1.2, 8.0, Yellow), 4),
        ("shotgun", "shotgun", Orange, cell(1.7, 7.0, Orange), 3),
        ("grenade", "grenade", Green, grenade().upright().at(0.0, 0.0, 4.0), 2),
        ("rocket", "rocket", Red, round(2.7, 13.0, Red), 2),
        ("lightning", "lightning", Cyan, bolt(Cyan).scaled(0.6).at(0.0, 0.0, 7.0), 1),
        ("railgun", "railgun", Green, round(0.9, 13.0, Green), 3),
        ("plasma", "plasma", Violet, cell(2.6, 9.0, Violet), 2),
        ("bfg", "bfg", Blue, ball(5.0, glow(Green)).at(0.0, 0.0, 4.0), 1),
    ];
    for (name, icon, hue, load, count) in kinds {
        let step = 13.0 / count as f32;
        let mesh = bar((-8.0, 8.0), (-9.0, -1.0), 9.0, hue)
            + bar((-8.6, 8.6), (-2.0, 0.0), 10.0, Slate)
            + bar((-8.6, 8.6), (-10.0, -8.0), 10.0, Slate)
            + bar((-5.0, 5.0), (-5.8, -4.2), 9.5, glow(hue))
            + load.row(count, step).at((step - 13.0) / 2.0, 0.0, 0.0);
        pickup(output, &format!("ammo/{name}am"), &format!("icona_{icon}"), mesh);
    }
}

fn cross(reach: f32, thickness: f32, hue: Hue) -> Mesh {
    let (long, short) = ((-reach, reach), (-0.36 * reach, 0.36 * reach));
    bar(long, short, thickness, glow(hue)) + bar(short, long, thickness * 1.02, glow(hue))
}

fn health(output: &mut Output) {
    let sizes = [
        ("small", "green", Green, 5.0),
        ("medium", "yellow", Yellow, 7.5),
        ("large", "red", Orange, 9.0),
        ("mega", "mega", Blue, 11.0),
    ];
    for (name, icon, hue, reach) in sizes {
        let frame =
            slab(&polygon(8, 1.25 * reach), 0.3 * reach, Slate) + ring(1.35 * reach, 0.2 * reach, Ivory).frontal();
        let sign = frame + cross(0.9 * reach, 0.6 * reach, hue);
        pickup(output, &format!("health/{name}_cross"), &format!("iconh_{icon}"), sign);
        output.still(&format!("powerups/health/{name}_sphere"), vec![(BUBBLE, ball(1.5 * reach, Ivory))]);
    }
}

fn shield(rim: Hue, face: Hue) -> Mesh {
    let outline = [(0.0, -12.0), (8.0, -3.0), (9.0, 8.0), (0.0, 11.0), (-9.0, 8.0), (-8.0, -3.0)];
    slab(&outline, 3.0, rim) + slab(&outline, 7.0, glow(face)).scaled(0.65)
}

fn vest(hue: Hue) -> Mesh {
    let shoulder = slab(&[(7.0, 11.0), (12.0, 11.0), (16.0, 6.0), (15.0, 3.0), (8.0, 5.0)], 11.0, hue);
    slab(&[(-5.0, -11.0), (5.0, -11.0), (8.0, 8.0), (-8.0, 8.0)], 8.0, Slate)
        + slab(&[(-4.0, -3.0), (4.0, -3.0), (9.0, 2.0), (8.0, 9.0), (-8.0, 9.0), (-9.0, 2.0)], 11.0, hue)
        + bar((-5.6, 5.6), (-7.0, -4.4), 9.4, Ivory)
        + bar((-5.0, 5.0), (-10.6, -8.0), 9.0, Ivory)
        + bar((-4.0, 4.0), (8.0, 11.0), 8.0, Black)
        + slab(&polygon(3, 3.6), 12.0, glow(hue)).at(0.0, 0.0, 4.0)
        + shoulder.frontal().pair(0.0).frontal()
}

fn bolt(hue: Hue) -> Mesh {
    let half = slab(&[(4.0, 12.0), (-7.0, -2.0), (1.0, -2.0)], 3.0, glow(hue));
    half.clone() + half.turned(Vec3::Y, 180.0)
}

fn powerups(output: &mut Output) {
    let petal = slab(&[(0.0, 2.0), (4.0, 7.0), (0.0, 13.0), (-4.0, 7.0)], 4.0, glow(Blue));
    let feather = |index: usize| {
        let length = 13.0 - 2.5 * index as f32;
        slab(&[(1.0, 0.0), (0.7 * length, -2.0), (length, 1.5)], 2.0, glow(Violet))
            .turned(Vec3::Y, 28.0 * index as f32 - 40.0)
    };
    let wings = (0..3).map(feather).sum::<Mesh>().frontal().pair(0.0).frontal() + ball(2.5, Ivory);
    let eye = slab(&[(-12.0, 0.0), (-5.0, 6.0), (5.0, 6.0), (12.0, 0.0), (5.0, -6.0), (-5.0, -6.0)], 2.5, Ivory)
        + rod((-1.8, 1.8), 5.0, glow(Cyan)).frontal()
        + rod((-2.2, 2.2), 2.2, Black).frontal();
    let kinds = [
        ("quad", "quad", Blue, petal.frontal().around(4).frontal()),
        ("haste", "haste", Yellow, bolt(Yellow)),
        ("regen", "regen", Red, cross(10.0, 4.0, Red)),
        ("enviro", "envirosuit", Yellow, shield(Ivory, Yellow)),
        ("flight", "flight", Violet, wings),
        ("invis", "invis", Cyan, eye),
    ];
    for (name, icon, hue, sign) in kinds {
        pickup(output, &format!("instant/{name}"), icon, sign);
        let halo = ring(17.0, 1.0, glow(hue)) + bar((-1.5, 1.5), (15.0, 18.0), 4.0, Ivory).around(4);
        output.still(&format!("powerups/instant/{name}_ring"), vec![(PAINTED, halo.turned(Vec3::Y, 70.0))]);
    }
}

fn grenade() -> Mesh {
    lathe(&[(-4.0, 0.0), (-4.0, 1.6), (-2.5, 2.8), (2.5, 2.8), (4.0, 1.6), (4.0, 0.0)], 8, Slate)
        + rod((-0.9, 0.9), 3.0, glow(Green))
}

fn projectiles(output: &mut Output) {
    let rocket = lathe(&[(-8.0, 0.0), (-8.0, 1.6), (-6.0, 2.2), (4.0, 2.2)], 8, Ivory)
        + lathe(&[(4.0, 2.2), (7.0, 1.6), (10.0, 0.0)], 8, Red)
        + slab(&[(-9.0, 5.0), (-7.0, 1.5), (-1.0, 1.5)], 0.6, Red).around(4);
    let exhaust = flash(9.0).turned(Vec3::Z, 180.0).at(-8.0, 0.0, 0.0);
    output.still("ammo/rocket/rocket", vec![(PAINTED, rocket), ("models/brushfire/flash_warm", exhaust)]);
    output.still("ammo/grenade1", vec![(PAINTED, grenade())]);
    let corona = flash(22.0).turned(Vec3::Z, 180.0).at(4.0, 0.0, 0.0);
    output.still("weaphits/bfg", vec![(PAINTED, ball(5.0, glow(Green))), ("models/brushfire/flash_green", corona)]);
}
