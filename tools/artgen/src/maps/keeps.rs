//! `keeps`: two halls with a flag each, and a yard between them. One side is built, and then turned to make the other.

use super::fittings::{AMBER, Accent, CYAN, WARM_WHITE};
use super::materials::*;
use super::source::Map;

const YARD: i32 = 512;
const SIDE: i32 = 448;
const HALL: i32 = 1056;
const BACK: i32 = 1600;
const TOP: i32 = 288;

pub fn build() -> Map {
    let mut map = Map::new(&[
        ("message", "Twin Keeps"),
        ("music", "music/brushfire.wav"),
        ("_color", "0.6 0.65 1"),
        ("_ambient", "18"),
    ]);
    map.yard((-YARD, YARD), (-SIDE, SIDE), TOP, WALL);
    map.taper((0, 0), (168, 120), (0, 32), faces(DECK, METAL, CAULK));
    map.item("item_quad", (0, 0, 32));
    map.entity("info_player_intermission", (-300, -380, 220), &[("angles", "18 35 0")]);
    let red = Accent { color: "1 0.3 0.2", ..AMBER };
    let blue = Accent { color: "0.25 0.5 1", ..CYAN };
    for (turn, team, accent, wall) in [(0, "red", red, EMBER), (2, "blue", blue, SLATE)] {
        map.turned([turn], |map| {
            half_yard(map, accent);
            keep(map, team, accent, wall);
        });
    }
    map.seal();
    map
}

fn half_yard(map: &mut Map, accent: Accent) {
    map.banner(YARD, 0, 272);
    map.light((YARD - 96, 0, 160), 120, accent.color);
    map.block((208, 240), (-96, 96), (0, 112), faces(METAL, RIBS, CAULK));
    map.cargo((96, 288, 0), 64);
    map.cargo((160, 304, 0), 40);
    map.item("weapon_railgun", (0, 392, 0));
    map.item("item_health_large", (320, 0, 0));
    for y in [-256, 256] {
        map.gateway(YARD, y, (0, 208), accent);
    }
}

fn keep(map: &mut Map, team: &str, accent: Accent, wall: Material) {
    map.hall((YARD + 32, HALL), (-SIDE, SIDE), 256, wall);
    map.hall((HALL + 32, BACK), (-SIDE, SIDE), TOP, wall);
    map.gateway(HALL, -160, (0, 208), accent);
    // The other way in is over a gallery, with a ladder on this side.
    map.block((HALL - 128, HALL), (192, SIDE), (0, 128), faces(DECK, RIBS, CAULK));
    map.ladder(HALL - 128, 320, (0, 128));
    map.room((HALL, HALL + 32), (256, 384), (128, 240), faces(DECK, METAL, METAL));
    map.block((HALL + 32, HALL + 160), (192, SIDE), (0, 128), faces(DECK, RIBS, CAULK));
    let ramp = [(HALL + 160, 0), (HALL + 160, 128), (HALL + 416, 0)];
    map.solid(ramp.into_iter().flat_map(|(x, z)| [(x, 320, z), (x, SIDE, z)]), faces(DECK, RIBS, CAULK));
    map.item("item_armor_combat", (HALL - 64, 400, 128));
    for y in [-288, 0, 288] {
        map.ceiling_lamp((784, y, 256), 110, accent);
        map.ceiling_lamp((1344, y, TOP), 120, accent);
    }
    for y in [-96, 96] {
        map.column((720, y), (0, 256));
        map.banner(BACK, 2 * y, 272);
    }
    map.light((1400, 0, 140), 120, WARM_WHITE);
    map.light((800, 0, 120), 100, WARM_WHITE);
    map.taper((1472, 0), (72, 60), (0, 16), faces(PAD, accent.band, CAULK));
    map.item(&format!("team_CTF_{team}flag"), (1472, 0, 16));
    for (class, x, y) in [
        ("weapon_rocketlauncher", 800, 0),
        ("weapon_shotgun", 1200, -360),
        ("weapon_plasmagun", 1280, 160),
        ("ammo_rockets", 600, 0),
        ("ammo_shells", 1264, -400),
        ("ammo_cells", 1540, 220),
        ("ammo_bullets", 1000, -400),
        ("item_health", 1000, 100),
        ("item_health", 1540, -220),
    ] {
        map.item(class, (x, y, 0));
    }
    for (x, y, yaw) in
        [(1500, -380, 150), (1380, -280, 160), (1160, 100, 300), (1380, 220, 230), (900, -380, 160), (760, 400, 215)]
    {
        map.standing(&format!("team_CTF_{team}spawn"), (x, y, 0), yaw);
    }
}
