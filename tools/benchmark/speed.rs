//! Loading, drawing and serving, each in turn with ioquake3 on the same maps.

use anyhow::{Context, Result, ensure};

use crate::peer::{CLASSIC, Peer};
use crate::process::Followed;
use crate::workshop::Workshop;
use crate::{Row, percentile, typical};

const MAPS: [&str; 3] = ["aggressor", "oa_dm4", "oa_shine"];
const FRAMES: u32 = 100;
const BOTS: usize = 16;
const MATCH_SECONDS: [u32; 2] = [10, 70];
/// A screen's second turn to draw comes once the first frame has been shown.
const WITNESS: &str = r#"local Witness = screen("Witness", { visible = true })
function Witness:draw()
	self.state.frames = (self.state.frames or 0) + 1
	if self.state.frames == 2 then print("DRAWN") end
end"#;

/// `measure` gives our milliseconds and the peer's. The map with the middle ratio is reported.
fn compare(what: &str, targets: [&'static str; 2], measure: impl Fn(&str) -> Result<[f64; 2]>) -> Result<Row> {
    let pairs = MAPS.into_iter().map(measure).collect::<Result<Vec<_>>>()?;
    let ratios: Vec<_> = pairs.iter().map(|[ours, theirs]| ours / theirs).collect();
    let ratio = percentile(&ratios, 0.5);
    let [ours, theirs] = pairs[ratios.iter().position(|it| *it == ratio).context("no ratio")?];
    Ok(Row::new(format!("{what}, over ioquake3's"), format!("{ratio:.2} ({ours:.1} ms, {theirs:.1} ms)"), targets))
}

pub fn rows() -> Result<Vec<Row>> {
    let (workshop, peer) = (Workshop::new()?, Peer::new()?);
    let shot = |view: &str, frames| {
        Ok::<_, anyhow::Error>(
            workshop.run(&format!("shot {view} --size 1280x720 --world-only --frames {frames} -o shot.png"))?.seconds
                * 1e3,
        )
    };
    let start = |map: &str| Ok([typical(|| shot(map, 1))?, typical(|| peer.milliseconds_to_first_frame(map))?]);
    let mut witness = Workshop::new()?;
    witness.add_mod("witness")?;
    witness.save("witness/scripts/screens/witness.lua", WITNESS)?;
    let play = |map: &str| {
        let first_frame = || {
            let mut command = witness.command(&format!("play {map} --bots 0"));
            command.env("DISPLAY", peer.display());
            let game = Followed::start(command)?;
            Ok((game.until(|line| line == "DRAWN")?.0 - game.began).as_secs_f64() * 1e3)
        };
        Ok([typical(first_frame)?, typical(|| peer.milliseconds_to_first_frame(map))?])
    };
    let frame = |map: &str| {
        let theirs = peer.frames(map, CLASSIC, FRAMES)?;
        let ([x, y, z], yaw) = (theirs.eye, theirs.yaw);
        let view = format!("{map} --eye={x},{y},{z} --angles=0,{yaw} --fov 90");
        let first = typical(|| shot(&view, 1))?;
        Ok([(shot(&view, FRAMES + 1)? - first) / f64::from(FRAMES), theirs.milliseconds])
    };
    let serve = |map: &str| {
        let game = format!("{map} --bots {BOTS}");
        let result = workshop.run(&format!("sim {game} --seconds {} --json", MATCH_SECONDS[1]))?.output;
        let result: serde_json::Value = serde_json::from_str(result.lines().last().unwrap_or_default())?;
        let frags: i64 = result["players"].as_array().into_iter().flatten().filter_map(|it| it["frags"].as_i64()).sum();
        ensure!(frags >= 20, "the bots made only {frags} kills on {map}, which is no match");
        Ok([workshop.cost_of_a_second(&game, MATCH_SECONDS)?, peer.cost_of_a_second(map, BOTS, MATCH_SECONDS)?])
    };
    Ok(vec![
        compare("Start to the first frame of `shot`", ["0.25", "0.10"], start)?,
        compare("Start to the first frame of `play`", ["0.25", "0.10"], play)?,
        compare("Frame time at 1280x720", ["0.7", "0.5"], frame)?,
        compare("Processor time for a second of a 16-bot match", ["0.33", "0.20"], serve)?,
    ])
}
