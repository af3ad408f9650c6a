//! What the engine and `base`'s view scripts take of a frame.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use brushfire_app::{Game, Launch, Purpose};
use brushfire_content::{BaseLocation, Home, Setup};
use brushfire_session::{FRAME, MatchSetup};
use brushfire_sim::MatchSettings;
use serde_json::Value;

use crate::workshop::Workshop;
use crate::{Row, typical};

const FRAMES: u32 = 500;
/// Keeps the bots before the player as they fight.
const ROOM: &str = r#"
local Room = behaviour("Room")
Room:subscribe("damage")

function Room:tick()
	for index, player in world.players() do
		if player.is_bot and vector.magnitude(player.position - vec(600, 0, 0)) > 400 then
			player.position = vec(500 + 60 * (index % 4), 60 * (index // 4) - 120, 0)
		elseif not player.is_bot then
			player.position, player.angles = vector.zero, vector.zero
		end
	end
end

function Room:damage(blow)
	blow.cancelled = not blow.target.is_bot
end
"#;
const YARD: &str = r#"<World><StaticActors><Actor resource="room"/>
    <Actor resource="base:props/block"><TransformComponent Position="0 0 -57"/>
    <PhysicsComponent><RigidBodyTransform Scale="4000 4000 64"/></PhysicsComponent></Actor></StaticActors></World>"#;

pub fn rows() -> Result<Vec<Row>> {
    let mut workshop = Workshop::new()?;
    workshop.add_mod("room")?;
    workshop.save("room/scripts/room.lua", ROOM)?;
    workshop.save("room/actors/room.xml", "<Actor><Room/></Actor>")?;
    workshop.save("room/maps/yard.xml", YARD)?;
    let shot =
        |options: &str| workshop.command(&format!("shot {options} --bots 16 --frames {FRAMES} -o shot.png --json"));
    let milliseconds = typical(|| figure(&mut shot("yard --size 320x180"), "view_scripts_ms"))?;
    let no_driver = [("WGPU_BACKEND", "noop"), ("WGPU_NOOP_BACKEND", "1")];
    let engine = |map| typical(|| figure(shot(&format!("{map} --quality high")).envs(no_driver), "engine_ms"));
    let engine = format!("{:.2} ms; with all in sight {:.2} ms", engine("arena")?, engine("yard")?);
    let undrawn = typical(|| without_drawing(&workshop))?;
    let measure = "The stock view scripts in a frame, with 16 bots fighting in sight";
    Ok(vec![
        Row::new("The engine's processor time for a frame of a 16-bot fight", engine, ["2 ms", "1 ms"]),
        Row::new(measure, format!("{undrawn:.2} ms"), ["0.3 ms", ""]),
        Row::new("The same after each frame is drawn in software", format!("{milliseconds:.2} ms"), ["0.3 ms", ""]),
    ])
}

fn figure(shot: &mut Command, name: &str) -> Result<f64> {
    let output = String::from_utf8(shot.output()?.stdout)?;
    let summary: Value = serde_json::from_str(output.lines().last().context("no output")?)?;
    summary[name].as_f64().with_context(|| format!("this build does not give `{name}`"))
}

/// The same frames in this process. Nothing draws them, and so nothing empties the processor's caches between two.
fn without_drawing(workshop: &Workshop) -> Result<f64> {
    let (base, home) = (BaseLocation::Folder(env!("CARGO_MANIFEST_DIR").into()), Some(Home::at(workshop.path("home"))));
    let settings = MatchSettings { map: Some("yard".into()), ..MatchSettings::default() };
    let setup = Setup { mods: vec![workshop.path("room")], home, ..Setup::new(base) };
    let launch = Launch {
        setup,
        match_setup: MatchSetup { settings, bots: 16 },
        has_usual_bots: false,
        purpose: Purpose::Picture,
        terminal: drop,
    };
    let (mut game, mut spent) = (Game::offscreen(launch, [320, 180])?, Duration::ZERO);
    game.step(FRAME * 40)?;
    for _ in 0..FRAMES {
        game.step(FRAME)?;
        spent += game.view.scripts.spent();
    }
    Ok((spent / FRAMES).as_secs_f64() * 1e3)
}
