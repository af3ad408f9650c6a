//! What the map compiler costs a mapper, and what a large map costs the game.

use std::fmt::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::peer::Peer;
use crate::process::Followed;
use crate::workshop::Workshop;
use crate::{Row, growth, percentile, typical};

const ARENA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/maps/arena.map");
const SAVES: i32 = 5;
/// The frame that shows an event has been presented by a screen's second turn to draw after it.
const WITNESS: &str = r#"local Witness = screen("Witness", { visible = true })
function Witness:headroom(data)
	self.state.height, self.state.frames = data.height, 0
end
function Witness:draw()
	self.state.frames = (self.state.frames or 2) + 1
	if self.state.frames == 2 then print("SHOWN", self.state.height) end
end"#;
const ROOM: i32 = 768;

/// A box between two corners, as a map's source has it.
fn brush([x0, y0, z0]: [i32; 3], [x1, y1, z1]: [i32; 3], is_detail: bool) -> String {
    const AXES: [&str; 3] = ["[ 0 1 0 0 ] [ 0 0 -1 0 ]", "[ 1 0 0 0 ] [ 0 0 -1 0 ]", "[ 1 0 0 0 ] [ 0 -1 0 0 ]"];
    let faces = [
        [[x0, y0, z0], [x0, y1, z0], [x0, y0, z1]],
        [[x0, y0, z0], [x0, y0, z1], [x1, y0, z0]],
        [[x0, y0, z0], [x1, y0, z0], [x1, y1, z0]],
        [[x1, y0, z0], [x1, y0, z1], [x1, y1, z0]],
        [[x1, y1, z0], [x1, y1, z1], [x0, y1, z0]],
        [[x0, y0, z1], [x1, y1, z1], [x1, y0, z1]],
    ];
    let contents = u32::from(is_detail) << 27;
    let face = |(points, axes): ([[i32; 3]; 3], &&str)| {
        let points = points.map(|[x, y, z]| format!("( {x} {y} {z} )")).join(" ");
        format!("{points} brushfire/plain {axes} 0 0.5 0.5 {contents} 0 0\n")
    };
    format!("{{\n{}}}\n", faces.into_iter().zip(AXES.iter().cycle()).map(face).collect::<String>())
}

/// Saves a copy of the arena while it is played, each time with a slab at another height over a starting point.
fn seconds_to_show_a_save() -> Result<f64> {
    let arena = std::fs::read_to_string(ARENA)?;
    let (_, start) = arena.split_once("\"info_player_deathmatch\"\n\"origin\" \"").context("no starting point")?;
    let start: Vec<i32> = start.split([' ', '"']).take(3).map(str::parse).collect::<Result<_, _>>()?;
    let [x, y, z] = [start[0], start[1], start[2]];
    let height = |save: i32| 48 + 4 * save;
    let source = |save| {
        let slab = brush([x - 16, y - 16, z + height(save)], [x + 16, y + 16, z + height(save) + 4], true);
        arena.replacen("{\n(", &format!("{slab}{{\n("), 1)
    };
    let gauge = format!(
        r#"local Gauge = behaviour("Gauge")
        function Gauge:tick()
            local from = vec({x}, {y}, {z})
            local height = math.round(world.trace({{ from = from, to = from + vec(0, 0, 99), mask = "solid" }}).position.z - from.z)
            if height ~= self.state.height then
                self.state.height = height
                world.emit("headroom", {{ height = height }})
            end
        end"#
    );

    let (mut workshop, peer) = (Workshop::new()?, Peer::new()?);
    workshop.add_mod("edit")?;
    workshop.save("edit/scripts/gauge.lua", &gauge)?;
    workshop.save("edit/scripts/screens/witness.lua", WITNESS)?;
    workshop.save("edit/actors/gauge.xml", r#"<Patch actor="base:rules/deathmatch"><Gauge/></Patch>"#)?;
    workshop.save("edit/maps/court.map", &source(0))?;
    let mut command = workshop.command("play court --no-content --bots 0");
    command.env("DISPLAY", peer.display());
    let game = Followed::start(command)?;
    let shown = |save| Ok::<_, anyhow::Error>(game.until(|line| line == format!("SHOWN\t{}", height(save)))?.0);
    shown(0)?;
    let save = |save| {
        std::thread::sleep(Duration::from_secs(1));
        let (text, saved) = (source(save), Instant::now());
        workshop.save("edit/maps/court.map", &text)?;
        Ok((shown(save)? - saved).as_secs_f64())
    };
    Ok(percentile(&(1..=SAVES).map(save).collect::<Result<Vec<_>>>()?, 0.5))
}

/// A grid of rooms joined by doorways, each with pillars, a light, a starting point and two things to pick up.
fn rooms(columns: i32, rows: i32) -> Result<String> {
    let (mut brushes, mut entities) = (String::new(), String::new());
    for (column, row) in (0..=columns).flat_map(|column| (0..=rows).map(move |row| (column, row))) {
        let (x, y) = (column * ROOM, row * ROOM);
        let mut add = |[x0, y0, z0]: [i32; 3], [x1, y1, z1]: [i32; 3], is_detail| {
            brushes += &brush([x + x0, y + y0, z0], [x + x1, y + y1, z1], is_detail);
        };
        // Doorways are staggered, so that no line of sight crosses the whole map.
        let door = if (column + row) % 2 == 0 { 96 } else { ROOM - 224 };
        let wall = |is_outer| if is_outer { vec![[0, ROOM]] } else { vec![[0, door], [door + 128, ROOM]] };
        for [from, to] in wall(row == 0 || row == rows).into_iter().filter(|_| column < columns) {
            add([from, -16, 0], [to, 16, 256], false);
        }
        for [from, to] in wall(column == 0 || column == columns).into_iter().filter(|_| row < rows) {
            add([-16, from, 0], [16, to, 256], false);
        }
        if column == columns || row == rows {
            continue;
        }
        add([0, 0, -16], [ROOM, ROOM, 0], false);
        add([0, 0, 256], [ROOM, ROOM, 272], false);
        for [across, along] in [[256, 256], [256, 512], [512, 256], [512, 512]] {
            for tier in 0..8 {
                let reach = 16 + 8 * (tier % 2);
                add([across - reach, along - reach, 32 * tier], [across + reach, along + reach, 32 * tier + 32], true);
            }
        }
        let things = [("light", 384, 200), ("info_player_deathmatch", 384, 25), ("weapon_shotgun", 128, 24)];
        for (class, across, z) in things.into_iter().chain([("item_health", 640, 24)]) {
            writeln!(entities, "{{\n\"classname\" \"{class}\"\n\"origin\" \"{} {} {z}\"\n}}", x + across, y + 384)?;
        }
    }
    Ok(format!("{{\n\"classname\" \"worldspawn\"\n\"mapversion\" \"220\"\n{brushes}}}\n{entities}"))
}

/// Processor time and memory: of a quick compile, and of a first match, which loads the map and builds its navigation.
fn costs_of_rooms(columns: i32, rows: i32) -> Result<[[f64; 2]; 2]> {
    let workshop = Workshop::new()?;
    workshop.save("rooms.map", &rooms(columns, rows)?)?;
    let costs = |command| workshop.run(command).map(|usage| [usage.processor_seconds, usage.peak_megabytes]);
    Ok([costs("compile --no-content --quick rooms.map")?, costs("sim rooms.bsp --no-content --bots 8 --seconds 10")?])
}

pub fn rows() -> Result<Vec<Row>> {
    let workshop = Workshop::new()?;
    std::fs::copy(ARENA, workshop.path("arena.map"))?;
    let bake = typical(|| Ok(workshop.run("compile --no-content arena.map")?.seconds))?;
    let (usual, tenfold) = (costs_of_rooms(4, 4)?, costs_of_rooms(16, 10)?);
    Ok(vec![
        Row::new("From a map of 16 rooms to 160, a match", growth(usual[1], tenfold[1]), ["× 10", ""]),
        Row::new("The same, a quick compile", growth(usual[0], tenfold[0]), ["× 10", ""]),
        Row::new(
            "From saving the arena's `.map` to a frame that shows the change",
            format!("{:.2} s", seconds_to_show_a_save()?),
            ["2 s", ""],
        ),
        Row::new("The arena's full bake", format!("{bake:.0} s"), ["60 s", ""]),
    ])
}
