//! The arena's two halls. They have one plan, here on the east, and differ in light, liquid and the way up.

use glam::Vec3;

use super::{GALLERY, OUTER, SOFFIT};
use crate::maps::curves::Curve;
use crate::maps::fittings::{AMBER, Accent, CYAN, WARM_WHITE};
use crate::maps::materials::*;
use crate::maps::source::{Map, Span};

const NEAR: i32 = OUTER + 32;
const FAR: i32 = 1536;
const SIDE: i32 = 448;
const CEILING: i32 = 448;
const BALCONY: i32 = 992;
const PIT: (Span, Span) = ((1120, 1408), (-224, 224));
/// The middle of the pit, where the prize is.
const ISLAND: i32 = 1264;
const DOORWAYS: [i32; 2] = [-320, 320];

pub fn forge(map: &mut Map) {
    hall(map, AMBER, EMBER, HAZARD);
    map.block(PIT.0, PIT.1, (-48, -20), LAVA);
    let furnace = Curve::new((FAR - 8, 0, 216), Vec3::Z, Vec3::Y, 8);
    map.hoop(furnace, (120.0, 152.0), 48.0, [AMBER_BAND, RIBS, METAL]);
    map.disc(furnace, 124.0, FLAME);
    map.entity("target_speaker", (FAR - 64, 0, 160), &[("noise", "sound/world/furnace.wav"), ("spawnflags", "1")]);
    for y in DOORWAYS {
        let team = map.name("door");
        for side in [1, -1] {
            let keys = [("angle", &*map.yaw(90 * side)), ("team", &team), ("lip", "4")];
            map.brush_entity("func_door", &keys, |map| {
                map.block((OUTER + 8, NEAR - 8), (y, y + 64 * side), (0, 128), DOOR)
            });
        }
    }
    map.brush_entity("func_plat", &[("height", "200"), ("speed", "300")], |map| {
        map.block((BALCONY, BALCONY + 120), (SIDE - 128, SIDE), (SOFFIT, GALLERY), faces(DECK, HAZARD, CAULK));
        map.block((BALCONY, BALCONY + 120), (SIDE - 128, SIDE), (0, SOFFIT), RIBS);
    });
    map.item("item_armor_body", (ISLAND, 0, 0));
    map.item("weapon_lightning", (896, 0, GALLERY));
    map.item("ammo_cells", (1480, -300, 0));
}

/// Its teleporter leads to the entity named `destination`.
pub fn cistern(map: &mut Map, destination: &str) {
    hall(map, CYAN, WALL, CYAN_BAND);
    map.block(PIT.0, PIT.1, (-48, -8), WATER);
    for side in [1, -1] {
        map.block(PIT.0, (192 * side, 224 * side), (-48, -16), SLATE);
        map.block(PIT.0, (160 * side, 192 * side), (-48, -32), SLATE);
    }
    let gate = Curve::new((FAR - 12, 0, 64), Vec3::Z, Vec3::Y, 8);
    map.hoop(gate, (80.0, 104.0), 24.0, [METAL, CYAN_BAND, EMBER]);
    map.disc(gate, 82.0, PORTAL);
    map.brush_entity("trigger_teleport", &[("target", destination)], |map| {
        map.block((FAR - 32, FAR), (-48, 48), (0, 128), TRIGGER);
    });
    map.banner(FAR, 0, 400);
    map.jump_pad((1120, 330, 0), (1010, 330, 330));
    map.item("item_health_mega", (ISLAND, 0, 0));
    map.item("weapon_plasmagun", (896, 0, GALLERY));
    map.item("ammo_lightning", (1480, -300, 0));
}

fn hall(map: &mut Map, accent: Accent, upper_wall: Material, rim: Material) {
    let (length, width, lining) = ((NEAR, FAR), (-SIDE, SIDE), faces(DECK, METAL, METAL));
    map.room(length, width, (0, SOFFIT), faces(FLOOR, SLATE, CAULK));
    map.room(length, width, (SOFFIT, CEILING), faces(CAULK, upper_wall, RIBS));
    map.room((1184, 1440), (-128, 128), (CEILING, CEILING + 32), faces(CAULK, PLAIN, SKY));
    map.room(PIT.0, PIT.1, (-16, 0), rim);
    map.room(PIT.0, PIT.1, (-48, -16), SLATE);
    map.block(PIT.0, (-48, 48), (-16, 0), faces(DECK, rim, METAL));
    map.drum((ISLAND, 0), 84, (-48, 0), faces(DECK, RIBS, CAULK));

    map.gateway(OUTER, 0, (GALLERY, GALLERY + 192), accent);
    for y in DOORWAYS {
        map.room((OUTER, NEAR), (y - 64, y + 64), (0, 128), lining);
        map.panel((OUTER - 4, OUTER), (y - 64, y + 64), (132, 148), accent.band, METAL);
        map.ceiling_lamp((896, y / 2, SOFFIT), 70, accent);
    }
    map.block((NEAR, BALCONY), width, (SOFFIT, GALLERY), faces(DECK, accent.band, PLAIN));
    map.arch((BALCONY - 24, -78), (BALCONY - 24, 78), SOFFIT, accent);
    for side in [1, -1] {
        map.column((BALCONY - 24, 96 * side), (0, SOFFIT));
        map.block((1136, FAR), ((SIDE - 8) * side, SIDE * side), (SOFFIT, GALLERY), faces(METAL, accent.band, METAL));
        map.light((ISLAND, 140 * side, 72), 110, accent.color);
        map.light((920, 250 * side, 370), 110, WARM_WHITE);
        map.light((1310, 290 * side, 250), 110, WARM_WHITE);
    }
    for x in [1160, 1464] {
        let vault = Curve::new((x, 0, GALLERY), Vec3::Y, Vec3::Z * 0.55, 4);
        map.hoop(vault, (400.0, 452.0), 40.0, [accent.band, PLAIN, CAULK]);
        for side in [1, -1] {
            map.block((x - 24, x + 24), (396 * side, SIDE * side), (0, GALLERY), PLAIN);
        }
    }
    map.light((FAR - 96, 0, 180), 130, accent.color);
    map.item("item_health", (1472, 330, 0));
    map.item("item_health", (896, -352, GALLERY));
    map.item("weapon_shotgun", (1050, -300, 0));
    map.standing("info_player_deathmatch", (1310, -370, 0), 140);
    map.standing("info_player_deathmatch", (860, 200, GALLERY), -20);
}
