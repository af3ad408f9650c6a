//! The three levels of `examples/episode`. Each runs from west to east.

use super::fittings::{AMBER, Accent, CYAN, WARM_WHITE};
use super::materials::*;
use super::source::{Keys, Map, Point, Span};

const SUSPENDED: (&str, &str) = ("spawnflags", "1");
const AMBUSH: (&str, &str) = ("spawnflags", "1");
const HIDDEN: (&str, &str) = ("spawnflags", "2");

pub fn build() -> [(&'static str, Map); 3] {
    let level = |title, build: fn(&mut Map)| {
        let mut map = Map::new(&[
            ("message", title),
            ("music", "music/brushfire.wav"),
            ("_color", "0.6 0.65 1"),
            ("_ambient", "20"),
        ]);
        build(&mut map);
        map.seal();
        map
    };
    [
        ("level1", level("The Gatehouse", gatehouse)),
        ("level2", level("The Sluice", sluice)),
        ("level3", level("The Warden", warden)),
    ]
}

impl Map {
    fn starts(&mut self, x: i32) {
        self.standing("info_player_start", (x, 0, 0), 0);
        for y in [-64, 64, 128] {
            self.standing("info_player_coop", (x, y, 0), 0);
        }
    }

    fn monster(&mut self, kind: &str, (x, y, z): Point, yaw: i32, keys: Keys) {
        self.entity(&format!("monster_{kind}"), (x, y, z + 25), &[&[("angle", &*self.yaw(yaw))], keys].concat());
    }

    fn trigger(&mut self, class: &str, x: Span, y: Span, z: Span, keys: Keys) {
        self.brush_entity(class, keys, |map| map.block(x, y, z, TRIGGER));
    }

    fn items(&mut self, z: i32, items: &[(&str, i32, i32)]) {
        items.iter().for_each(|&(class, x, y)| self.item(class, (x, y, z)));
    }

    /// A passage along x, 128 wide, with a lamp.
    fn corridor(&mut self, x: Span, accent: Accent) {
        self.room(x, (-64, 64), (0, 128), faces(DECK, METAL, PLAIN));
        self.ceiling_lamp((x.0.midpoint(x.1), 0, 128), 40, accent);
    }

    /// Two leaves that slide apart, across a corridor at `x`.
    fn double_door(&mut self, x: i32, keys: Keys) {
        let team = self.name("door");
        for (side, yaw) in [(1, 90), (-1, 270)] {
            let own = [("team", &*team), ("angle", &*self.yaw(yaw)), ("wait", "-1"), ("speed", "120")];
            self.brush_entity("func_door", &[&own, keys].concat(), |map| {
                map.block((x, x + 16), (0, 64 * side), (0, 128), DOOR)
            });
        }
    }

    /// A corridor from `x` that ends in a portal.
    fn exit(&mut self, x: i32, next: Keys) {
        self.corridor((x, x + 192), CYAN);
        self.panel((x + 184, x + 192), (-56, 56), (8, 120), PORTAL, METAL);
        self.trigger("trigger_changelevel", (x + 128, x + 184), (-64, 64), (0, 128), next);
    }
}

/// A key on a gallery, with an ambush, and a secret behind a wall that breaks.
fn gatehouse(map: &mut Map) {
    map.yard((-640, 0), (-256, 256), 320, WALL);
    map.starts(-560);
    map.trigger(
        "trigger_once",
        (-500, -480),
        (-256, 256),
        (0, 128),
        &[("message", "The forge has gone cold. Find out why")],
    );
    map.drum((-320, 0), 30, (0, 12), faces(METAL, CYAN_BAND, CAULK));
    map.item("weapon_shotgun", (-320, 0, 12));
    map.cargo((-160, 150, 0), 64);
    map.cargo((-200, -230, 0), 48);
    map.gateway(0, 0, (0, 208), AMBER);
    for y in [-180, 180] {
        map.banner(0, y, 244);
    }

    map.hall((32, 928), (-384, 384), 320, WALL);
    for (x, y) in [(288, -128), (288, 128), (672, -128), (672, 128)] {
        map.column((x, y), (0, 320));
    }
    for (x, y) in [(160, 0), (480, -200), (480, 60), (800, 0), (800, 300), (240, 300)] {
        map.ceiling_lamp((x, y, 320), 150, AMBER);
    }
    map.light((480, -60, 110), 130, WARM_WHITE);
    map.block((32, 928), (256, 384), (0, 160), faces(DECK, SLATE, CAULK));
    map.turned([1], |map| map.ladder(256, -160, (0, 160)));
    map.entity("item_key_gold", (860, 320, 184), &[("target", "ambush")]);
    // None of these can see the start, so that a player has time to find the shotgun.
    map.monster("scrapper", (300, -300, 0), 130, &[]);
    map.monster("scrapper", (380, 210, 0), 215, &[]);
    map.monster("gunner", (800, -280, 0), 0, &[("target", "round1")]);
    map.entity("path_corner", (800, -280, 24), &[("targetname", "round1"), ("target", "round2"), ("wait", "4")]);
    map.entity("path_corner", (800, 180, 24), &[("targetname", "round2"), ("target", "round1"), ("wait", "1")]);
    for at in [(200, 320, 160), (760, -120, 0), (400, 60, 0)] {
        map.monster("scrapper", at, 0, &[HIDDEN, ("targetname", "ambush")]);
    }
    map.items(0, &[("item_health", 90, -330), ("ammo_shells", 150, -330), ("item_health", 870, -330)]);
    map.items(160, &[("ammo_shells", 480, 320), ("item_armor_shard", 580, 320), ("item_armor_shard", 640, 320)]);

    map.room((432, 528), (-416, -384), (0, 96), faces(DECK, METAL, METAL));
    map.brush_entity("func_breakable", &[("health", "30")], |map| map.block((432, 528), (-404, -388), (0, 96), EMBER));
    map.room((384, 576), (-544, -416), (0, 128), faces(DECK, RIBS, PLAIN));
    map.ceiling_lamp((480, -480, 128), 50, CYAN);
    map.trigger("trigger_secret", (384, 576), (-544, -440), (0, 128), &[]);
    map.item("item_armor_body", (480, -496, 0));

    map.corridor((928, 1248), AMBER);
    map.double_door(936, &[("key", "gold")]);
    map.light((880, 0, 150), 50, "1 0.8 0.2");
    map.trigger("trigger_checkpoint", (1040, 1072), (-64, 64), (0, 128), &[]);
    map.item("item_health_large", (1140, 0, 0));

    map.yard((1248, 1888), (-320, 320), 320, EMBER);
    for (x, y) in [(1420, 90), (1480, -200), (1680, -40)] {
        map.cargo((x, y, 0), 64);
    }
    map.monster("gunner", (1790, -200, 0), 170, &[AMBUSH]);
    map.monster("gunner", (1790, 200, 0), 190, &[AMBUSH]);
    map.monster("scrapper", (1310, 260, 0), 0, &[AMBUSH]);
    map.items(0, &[("ammo_bullets", 1300, -270), ("item_health", 1840, 120), ("ammo_shells", 1840, -120)]);
    map.exit(1888, &[("map", "level2")]);
}

/// A rope bridge under fire, and a brute that has to go round by the arch.
fn sluice(map: &mut Map) {
    map.hall((-384, -32), (-192, 192), 224, SLATE);
    map.ceiling_lamp((-208, 0, 224), 90, CYAN);
    map.starts(-320);
    map.items(0, &[("ammo_bullets", -120, 140), ("ammo_shells", -120, -140), ("item_health", -200, -140)]);
    map.gateway(-32, 0, (0, 208), CYAN);

    let (length, width) = ((0, 896), (-384, 384));
    map.room(length, width, (-288, 0), faces(FLOOR, RIBS, CAULK));
    map.room(length, width, (0, 320), SLATE);
    map.room(length, width, (320, 576), SKY);
    map.block((0, 224), width, (-288, 0), faces(DECK, RIBS, CAULK));
    map.block((672, 896), (-256, 384), (-288, 0), faces(DECK, RIBS, CAULK));
    map.block((672, 896), (-384, -256), (-64, 0), faces(DECK, RIBS, METAL));
    map.block((672, 896), (-384, -256), (-288, -168), faces(DECK, RIBS, CAULK));
    map.block((224, 672), width, (-288, -160), WATER);
    map.turned([2], |map| map.ladder(-224, -240, (-288, 0)));
    map.entity("prop_rope_bridge", (224, 0, -4), &[("target", "far_side")]);
    map.entity("target_position", (672, 0, -4), &[("targetname", "far_side")]);
    for (x, y) in [(208, -56), (208, 56), (688, -56), (688, 56)] {
        map.drum((x, y), 6, (0, 52), METAL);
    }
    for (x, y) in [(380, 200), (520, -220), (440, 290)] {
        map.entity("prop_crate", (x, y, -140), &[]);
    }
    for (x, y) in [(448, -200), (448, 200)] {
        map.light((x, y, -80), 130, CYAN.color);
    }
    map.light((800, -320, -100), 40, AMBER.color);
    map.trigger("trigger_secret", (760, 896), (-384, -256), (-168, -64), &[]);
    map.item("item_health_mega", (840, -320, -168));
    for (x, y) in [(760, -250), (800, 250), (560, 300)] {
        map.monster("drone", (x, y, 130), 180, &[]);
    }
    map.item("weapon_plasmagun", (780, 0, 0));
    map.items(0, &[("ammo_cells", 780, 100), ("item_health_large", 850, 330)]);
    map.trigger("trigger_checkpoint", (720, 752), width, (0, 128), &[]);

    map.gateway(896, 200, (0, 208), AMBER);
    map.room((896, 928), (-176, -128), (0, 80), faces(DECK, HAZARD, METAL));
    map.hall((928, 1696), width, 320, EMBER);
    for (x, y) in [(1120, -200), (1120, 200), (1500, -200), (1500, 200)] {
        map.ceiling_lamp((x, y, 320), 170, AMBER);
    }
    map.light((1200, 0, 120), 130, WARM_WHITE);
    map.drum((1312, 0), 96, (0, 40), faces(METAL, AMBER_BAND, CAULK));
    map.drum((1312, 0), 48, (40, 320), RIBS);
    map.monster("brute", (1480, -160, 0), 180, &[]);
    map.monster("gunner", (1620, 280, 0), 200, &[]);
    map.monster("gunner", (1620, -300, 0), 160, &[]);
    map.trigger("trigger_once", (1000, 1032), width, (0, 128), &[("message", "Two switches open the way")]);
    for turn in [1, 3] {
        map.turned([turn], |map| {
            let y = if turn == 1 { -1312 } else { 1312 };
            let keys = [("angle", &*map.yaw(0)), ("wait", "-1"), ("target", "switches")];
            map.brush_entity("func_button", &keys, |map| {
                map.panel((372, 384), (y - 24, y + 24), (24, 72), TARGET, METAL)
            });
            map.light((330, y, 60), 40, CYAN.color);
        });
    }
    let opening = [("targetname", "switches"), ("target", "way_out"), ("message", "The way is open")];
    map.entity("trigger_counter", (1312, 200, 64), &opening);
    for y in [-100, 100] {
        map.monster("scrapper", (1620, y, 0), 180, &[HIDDEN, ("targetname", "way_out")]);
    }
    map.items(
        0,
        &[
            ("item_health", 980, -330),
            ("ammo_cells", 1050, -330),
            ("item_armor_combat", 1640, 0),
            ("ammo_shells", 1130, 330),
        ],
    );
    map.exit(1696, &[("map", "level3")]);
    for (side, flags) in [(1, "0"), (-1, "2")] {
        let keys = [("targetname", "way_out"), ("wait", "-1"), ("spawnflags", flags)];
        map.brush_entity("func_door_rotating", &keys, |map| {
            map.block((1704, 1712), (0, 64 * side), (0, 128), DOOR);
            map.block((1704, 1712), (56 * side, 64 * side), (56, 72), ORIGIN);
        });
    }
}

/// The boss, in a yard with cover and a cart to outrun it on.
fn warden(map: &mut Map) {
    map.hall((-448, -96), (-192, 192), 192, EMBER);
    map.ceiling_lamp((-272, 0, 192), 90, AMBER);
    map.starts(-384);
    map.item("weapon_rocketlauncher", (-220, 0, 0));
    map.items(
        0,
        &[
            ("ammo_rockets", -150, 140),
            ("item_armor_combat", -150, -140),
            ("item_health_large", -230, -140),
            ("ammo_cells", -230, 140),
        ],
    );
    map.corridor((-96, 0), AMBER);
    map.double_door(-56, &[]);

    map.yard((0, 1408), (-640, 640), 352, EMBER);
    for (x, y) in [(416, -288), (416, 288), (992, -288), (992, 288)] {
        map.taper((x, y), (84, 60), (0, 32), METAL);
        map.drum((x, y), 60, (32, 288), RIBS);
        map.drum((x, y), 66, (200, 216), AMBER_BAND);
    }
    for y in [-420, 0, 420] {
        map.buttress(1408, y + if y == 0 { 200 } else { 0 }, (0, 352), AMBER);
        map.light((1280, y, 140), 160, AMBER.color);
        map.light((140, y, 140), 120, WARM_WHITE);
    }
    map.banner(1408, 0, 344);
    map.block((608, 800), (-96, 96), (0, 2), faces(PAD, METAL, CAULK));
    map.standing("prop_cart", (180, -200, 0), 0);
    let call = [("target", "warden"), ("message", "The Warden put out the fire")];
    map.trigger("trigger_once", (120, 152), (-640, 640), (0, 256), &call);
    map.monster("warden", (1100, 0, 0), 180, &[HIDDEN, ("targetname", "warden"), ("target", "warden_fell")]);
    for y in [-500, 500] {
        map.monster("drone", (1200, y, 200), 180, &[HIDDEN, ("targetname", "guards")]);
        map.monster("scrapper", (200, y, 0), 0, &[HIDDEN, ("targetname", "guards")]);
        map.items(
            0,
            &[
                ("item_health_large", 80, y * 6 / 5),
                ("ammo_rockets", 704, y * 6 / 5),
                ("item_health_large", 1330, y * 6 / 5),
            ],
        );
        map.entity("ammo_cells", (480, y * 6 / 5, 24), &[SUSPENDED]);
    }
    let fall = [("targetname", "warden_fell"), ("target", "way_out"), ("delay", "1.5"), ("message", "The way is open")];
    map.entity("trigger_relay", (1300, 0, 64), &fall);
    map.exit(1408, &[]);
    map.double_door(1416, &[("targetname", "way_out")]);
}
