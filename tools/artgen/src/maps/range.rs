//! `range`: every weapon under a porch, and a yard of things to shoot. The firing line is x = 0.

use super::fittings::{AMBER, CYAN};
use super::materials::*;
use super::source::Map;

const BACK: i32 = -384;
const END: i32 = 1280;
const SIDE: i32 = 480;
const PORCH: i32 = 192;
const TOP: i32 = 320;
const WEAPONS: [(&str, &str); 8] = [
    ("machinegun", "bullets"),
    ("shotgun", "shells"),
    ("grenadelauncher", "grenades"),
    ("rocketlauncher", "rockets"),
    ("lightning", "lightning"),
    ("railgun", "slugs"),
    ("plasmagun", "cells"),
    ("bfg", "bfg"),
];

pub fn build() -> Map {
    let mut map = Map::new(&[("message", "Firing Range"), ("_color", "0.6 0.65 1"), ("_ambient", "16")]);
    let (length, width) = ((BACK, END), (-SIDE, SIDE));
    map.room(length, width, (0, 64), faces(FLOOR, RIBS, CAULK));
    map.room(length, width, (64, TOP), WALL);
    map.room(length, width, (TOP, 1024), SKY);
    porch(&mut map);
    yard(&mut map);
    map.seal();
    map
}

fn porch(map: &mut Map) {
    map.block((BACK, -192), (-SIDE, SIDE), (PORCH, PORCH + 16), faces(DECK, AMBER_BAND, PLAIN));
    map.block((-8, 8), (-SIDE, SIDE), (0, 1), faces(HAZARD, METAL, CAULK));
    for y in [-384, -192, 0, 192, 384] {
        map.arch((-216, y - 78), (-216, y + 78), PORCH, AMBER);
        map.ceiling_lamp((-304, y, PORCH), 50, AMBER);
    }
    for y in [-480, -288, -96, 96, 288, 480] {
        map.column((-216, y), (0, PORCH));
    }
    for ((weapon, ammo), y) in WEAPONS.into_iter().zip([392, 296, 200, 104, -104, -200, -296, -392]) {
        map.drum((-80, y), 30, (0, 12), faces(METAL, CYAN_BAND, CAULK));
        map.entity(&format!("weapon_{weapon}"), (-80, y, 36), &[("wait", "1")]);
        map.entity(&format!("ammo_{ammo}"), (-340, y, 24), &[("wait", "1")]);
    }
    for (item, y) in [("item_health_large", 32), ("item_armor_body", -32)] {
        map.entity(item, (-340, y, 24), &[("wait", "2")]);
    }
    map.standing("info_player_start", (-160, 0, 0), 0);
    map.standing("info_player_deathmatch", (-160, 248, 0), 0);
    map.standing("info_player_deathmatch", (-160, -248, 0), 0);
    map.entity("info_player_intermission", (-150, -400, 240), &[("angles", "15 30 0")]);
}

fn yard(map: &mut Map) {
    for x in [256, 512, 768, 1024] {
        map.block((x - 4, x + 4), (-SIDE, SIDE), (0, 1), faces(CYAN_BAND, METAL, CAULK));
        map.turned([1], |map| map.buttress(SIDE, -x, (0, TOP), CYAN));
        map.turned([3], |map| map.buttress(SIDE, x, (0, TOP), CYAN));
    }
    let cornice = (TOP - 24, TOP);
    map.block((BACK, END), (SIDE - 8, SIDE), cornice, EMBER);
    map.block((BACK, END), (-SIDE, 8 - SIDE), cornice, EMBER);
    map.block((END - 8, END), (8 - SIDE, SIDE - 8), cornice, EMBER);
    map.block((BACK, BACK + 8), (8 - SIDE, SIDE - 8), cornice, EMBER);
    for y in [-288, 0, 288] {
        map.panel((END - 8, END), (y - 80, y + 80), (96, 256), TARGET, METAL);
    }
    for y in [-144, 144] {
        map.banner(END, y, 288);
    }
    map.brush_entity("func_bobbing", &[("spawnflags", "2"), ("height", "320"), ("speed", "8")], |map| {
        map.panel((1100, 1108), (-32, 32), (128, 192), TARGET, METAL);
    });
    for (x, y) in [(256, 96), (512, -32), (768, 160), (1024, -96)] {
        map.standing("prop_dummy", (x, y, 1), 180);
    }
    for (x, y, rows) in [(384, -280, 4), (640, 330, 3)] {
        for (row, place) in (0..rows).flat_map(|row| (0..rows - row).map(move |place| (row, place))) {
            map.entity("prop_crate", (x, y + 36 * place + 18 * (row - rows + 1), 16 + 32 * row), &[]);
        }
    }
}
