//! `arena`: an open court, ringed by an arcade whose roof is a gallery, with a perch high on each of two sides.
//!
//! x is east. Each part is described once, on the east or the north, and turned into place.

mod wings;

use glam::{Vec2, Vec3, vec3};

use super::curves::Curve;
use super::fittings::{AMBER, Accent, CYAN, WARM_WHITE};
use super::materials::*;
use super::source::Map;

const GALLERY: i32 = 208;
/// The underside of the gallery.
const SOFFIT: i32 = GALLERY - 16;
const PERCH: i32 = 416;
const ROOF: i32 = 512;
const ZENITH: i32 = 1152;
/// From the middle to the outer wall, and to the line of the arcade's columns.
const OUTER: i32 = 768;
const ARCADE: i32 = 560;

pub fn build() -> Map {
    let mut map = Map::new(&[
        ("message", "Ember Court"),
        ("music", "music/brushfire.wav"),
        ("_color", "0.6 0.65 1"),
        ("_ambient", "10"),
    ]);
    let (court, sky) = ((-OUTER, OUTER), (-1056, 1056));
    map.room(court, court, (0, SOFFIT), faces(FLOOR, SLATE, CAULK));
    map.room(court, court, (SOFFIT, ROOF), WALL);
    map.room(sky, sky, (ROOF, ZENITH), faces(METAL, SKY, SKY));
    map.turned([0, 1, 2, 3], |map| {
        arcade(map);
        walls(map);
        tower(map);
    });
    map.turned([0, 2], |map| {
        stairs(map);
        perch(map);
        map.jump_pad((312, 312, 0), (424, 424, 330));
        map.cargo((-400, 300, 0), 64);
        map.cargo((-336, 340, 0), 40);
    });
    middle(&mut map);
    crown(&mut map);
    wings::forge(&mut map);
    map.turned([2], |map| wings::cistern(map, "perch"));
    map.entity("misc_teleporter_dest", (0, 736, PERCH + 32), &[("targetname", "perch"), ("angle", "0")]);
    furnish(&mut map);
    map.seal();
    map
}

fn arcade(map: &mut Map) {
    let (edge, deck) = (ARCADE - 24, faces(DECK, AMBER_BAND, PLAIN));
    map.block((edge, OUTER), (-280, 280), (SOFFIT, GALLERY), deck);
    map.prism(&[(edge, 280), (OUTER, 280), (OUTER, OUTER), (280, OUTER), (280, edge)], (SOFFIT, GALLERY), deck);
    for (x, y) in [(ARCADE, -288), (ARCADE, -96), (ARCADE, 96), (ARCADE, 288), (424, 424)] {
        map.column((x, y), (0, SOFFIT));
        if x == ARCADE {
            map.drum((x, y), 18, (GALLERY, GALLERY + 24), PLAIN);
            map.drum((x, y), 14, (GALLERY + 24, GALLERY + 36), CYAN_BAND);
            map.taper((x, y), (24, 12), (GALLERY + 36, GALLERY + 44), METAL);
        }
    }
    for side in [1, -1] {
        let length = (112 * side, 272 * side);
        map.block((ARCADE - 6, ARCADE + 6), length, (GALLERY, GALLERY + 28), EMBER);
        map.block((ARCADE - 10, ARCADE + 10), length, (GALLERY + 28, GALLERY + 34), PLAIN);
    }
    for y in [-192, 0, 192] {
        map.arch((ARCADE, y - 78), (ARCADE, y + 78), SOFFIT, AMBER);
    }
    map.arch((548, 300), (436, 412), SOFFIT, AMBER);
    map.arch((412, 436), (300, 548), SOFFIT, AMBER);
    for (x, y) in [(672, -192), (672, 192), (572, 572)] {
        map.ceiling_lamp((x, y, SOFFIT), 75, AMBER);
    }
}

fn walls(map: &mut Map) {
    for side in [1, -1] {
        map.buttress(OUTER, 432 * side, (GALLERY, ROOF), CYAN);
        map.panel((OUTER - 16, OUTER), (432 * side - 28, 432 * side + 28), (0, SOFFIT), RIBS, METAL);
        map.banner(OUTER, 544 * side, ROOF - 48);
        map.light((OUTER - 96, 432 * side, 340), 45, CYAN.color);
        let fin = [(OUTER - 8, ROOF), (OUTER + 96, ROOF), (OUTER + 32, 672), (OUTER + 64, 672)];
        map.solid(fin.into_iter().flat_map(|(x, z)| [(x, 432 * side - 20, z), (x, 432 * side + 20, z)]), PLAIN);
    }
    map.block((OUTER - 12, OUTER), (-640, 640), (ROOF - 32, ROOF), EMBER);
    map.panel((OUTER - 6, OUTER), (-640, 640), (ROOF - 44, ROOF - 32), AMBER_BAND, METAL);
    map.block((OUTER, 1056), (-OUTER, 1056), (ROOF, ZENITH), CLIP);
}

/// At a corner. A rib springs from its foot to carry the crown.
fn tower(map: &mut Map) {
    let middle = (OUTER, OUTER);
    map.drum(middle, 144, (0, GALLERY), RIBS);
    map.drum(middle, 144, (GALLERY, 608), WALL);
    map.drum(middle, 156, (608, 624), AMBER_BAND);
    map.drum(middle, 144, (624, 688), EMBER);
    map.taper(middle, (144, 84), (688, 896), WALL);
    map.drum(middle, 72, (896, 928), CYAN_BAND);
    map.taper(middle, (96, 12), (928, 1088), RIBS);
    let rib = Curve::new((212, 212, GALLERY), vec3(1.0, 1.0, 0.0).normalize(), Vec3::Z * 0.85, 2);
    map.hoop(rib, (592.0, 640.0), 40.0, [CYAN_BAND, PLAIN, EMBER]);
}

/// Half a turn of steps behind the north wall, from the arcade up to the gallery.
fn stairs(map: &mut Map) {
    const STEPS: i32 = GALLERY / 16;
    let back = OUTER + 32;
    map.room((-320, 320), (back, back + 320), (0, 448), faces(CAULK, SLATE, PLAIN));
    map.turned([1], |map| {
        map.gateway(OUTER, 208, (0, 176), AMBER);
        map.gateway(OUTER, -208, (GALLERY, GALLERY + 176), AMBER);
    });
    let at = |step: f32, radius: f32| {
        let offset = (Vec2::from_angle(std::f32::consts::PI * step / STEPS as f32) * radius).round().as_ivec2();
        (-offset.x, back + offset.y)
    };
    for step in 0..STEPS {
        let (from, top) = (step as f32, 16 * (step + 1));
        let outline = [at(from, 96.0), at(from, 320.0), at(from + 1.0, 320.0), at(from + 1.0, 96.0)];
        map.prism(&outline, (top - 16, top), faces(if step % 2 == 0 { DECK } else { FLOOR }, CYAN_BAND, CAULK));
        let (x, y) = at(from + 0.5, 208.0);
        if step % 4 == 2 {
            map.item(if step == 6 { "item_armor_combat" } else { "item_armor_shard" }, (x, y, top));
            map.light((x, y, top + 150), 110, if step == 6 { CYAN.color } else { WARM_WHITE });
        }
    }
    let round = Curve::new((0, back, 0), Vec3::X, Vec3::Y, 4);
    map.round_wall(round, 112.0, (0.0, 448.0), false, EMBER);
    for (span, material) in [((0.0, 320.0), WALL), ((320.0, 336.0), AMBER_BAND), ((336.0, 448.0), RIBS)] {
        map.round_wall(round, 312.0, span, true, material);
    }
}

fn perch(map: &mut Map) {
    let outline = [(-192, OUTER), (-192, 656), (-112, 576), (112, 576), (192, 656), (192, OUTER)];
    map.prism(&outline, (PERCH - 16, PERCH), faces(DECK, CYAN_BAND, PLAIN));
    let bracket = [(OUTER, 304), (OUTER, PERCH - 16), (608, PERCH - 16)];
    map.solid(bracket.into_iter().flat_map(|(y, z)| [(-24, y, z), (24, y, z)]), EMBER);
    map.light((0, 640, 300), 40, WARM_WHITE);
}

/// A wading pool, and over it a platform on the bridge from east to west.
fn middle(map: &mut Map) {
    let pool = (-264, 264);
    map.room(pool, pool, (-16, 0), faces(SLATE, CYAN_BAND, CAULK));
    map.drum((0, 0), 264, (-16, -4), WATER);
    map.drum((0, 0), 132, (-16, 0), faces(DECK, CYAN_BAND, CAULK));
    map.taper((0, 0), (132, 168), (SOFFIT - 24, SOFFIT), faces(CAULK, EMBER, PLAIN));
    map.drum((0, 0), 168, (SOFFIT, GALLERY), faces(FLOOR, AMBER_BAND, CAULK));
    map.ceiling_lamp((0, 0, SOFFIT - 24), 60, CYAN);
    map.turned([0, 1, 2, 3], |map| {
        map.prism(&[(264, 110), (264, 264), (110, 264)], (-16, 0), faces(FLOOR, CYAN_BAND, CAULK));
        map.column((68, 68), (0, SOFFIT - 24));
        map.light((200, 0, 40), 22, CYAN.color);
    });
    map.turned([0, 2], |map| {
        map.block((168, ARCADE - 24), (-64, 64), (SOFFIT, GALLERY), faces(DECK, AMBER_BAND, PLAIN));
        gable(map, if map.place(Vec3::X).x > 0.0 { AMBER } else { CYAN });
    });
    map.jump_pad((0, -116, GALLERY), (0, -470, 580));
}

/// Over the way into a wing, in that wing's colour.
fn gable(map: &mut Map, accent: Accent) {
    let outline = [(-320, ROOF), (320, ROOF), (160, 672), (-160, 672)];
    map.solid(outline.into_iter().flat_map(|(y, z)| [(OUTER, y, z), (OUTER + 96, y, z)]), faces(EMBER, WALL, CAULK));
    map.hoop(Curve::new((OUTER, 0, 592), Vec3::Y, Vec3::Z, 8), (40.0, 60.0), 24.0, [METAL, accent.band, METAL]);
}

/// The ring where the ribs meet, and the fire that turns in it.
fn crown(map: &mut Map) {
    const HEIGHT: i32 = 732;
    map.hoop(Curve::new((0, 0, HEIGHT), Vec3::X, Vec3::Y, 8), (268.0, 308.0), 56.0, [AMBER_BAND, PLAIN, EMBER]);
    map.brush_entity("func_rotating", &[("speed", "20")], |map| {
        let waist = [(64, 0), (32, 56), (-32, 56), (-64, 0), (-32, -56), (32, -56)].map(|(x, y)| (x, y, HEIGHT - 96));
        map.solid(waist.into_iter().chain([(0, 0, HEIGHT - 208), (0, 0, HEIGHT + 128)]), FLAME);
        map.block((-8, 8), (-8, 8), (HEIGHT - 8, HEIGHT + 8), ORIGIN);
    });
    map.light((0, 0, HEIGHT - 240), 500, AMBER.color);
}

fn furnish(map: &mut Map) {
    map.item("weapon_rocketlauncher", (0, 0, 0));
    map.item("item_quad", (0, 40, GALLERY));
    map.item("weapon_railgun", (0, 640, PERCH));
    map.entity("weapon_bfg", (128, -704, PERCH + 24), &[("wait", "60")]);
    map.item("weapon_grenadelauncher", (-540, 540, GALLERY));
    map.item("weapon_rocketlauncher", (540, -540, GALLERY));
    map.item("weapon_plasmagun", (560, 560, 0));
    map.item("weapon_lightning", (-560, -560, 0));
    map.item("weapon_machinegun", (0, -680, 0));
    map.item("weapon_gauntlet", (0, 720, 0));
    map.item("item_health_large", (0, 640, 0));
    map.item("ammo_slugs", (-64, -720, GALLERY));
    map.item("ammo_grenades", (600, -480, GALLERY));
    map.turned([0, 2], |map| {
        map.item("weapon_shotgun", (-560, 560, 0));
        map.item("ammo_shells", (-680, 480, 0));
        map.item("ammo_bullets", (480, 680, 0));
        map.item("weapon_shotgun", (48, 660, GALLERY));
        map.item("ammo_rockets", (700, 330, GALLERY));
        map.item("item_health", (700, 0, 0));
        map.item("item_health", (-340, 700, GALLERY));
        for x in [-48, 0, 48] {
            map.item("item_health_small", (x, 400, 0));
        }
        map.standing("info_player_deathmatch", (-690, 40, GALLERY), 0);
        map.standing("info_player_deathmatch", (-40, 690, GALLERY), -85);
        map.standing("info_player_deathmatch", (190, 680, 0), -100);
        map.standing("info_player_deathmatch", (690, -180, 0), 175);
    });
    map.entity("info_player_intermission", (-580, -260, 340), &[("angles", "-4 22 0")]);
}
