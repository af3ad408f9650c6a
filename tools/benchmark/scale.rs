//! Memory, and how costs grow at ten times the usual size.

use anyhow::Result;

use crate::scripts::{STEERING, crowd};
use crate::workshop::Workshop;
use crate::{Row, growth, percentile, reload};

const LARGEST_MAP: &str = "oa_thor";

pub fn rows() -> Result<Vec<Row>> {
    let server = Workshop::new()?.run(&format!("serve {LARGEST_MAP} --bind 127.0.0.1:0 --bots 16 --seconds 30"))?;
    let actors = |count, seconds| {
        let workshop = crowd(STEERING, count)?;
        Ok::<_, anyhow::Error>([
            workshop.cost_of_a_second("crowd", [1, seconds])?,
            workshop.run("sim crowd --seconds 1")?.peak_megabytes,
        ])
    };
    let mods = |count| {
        let reloads = reload::measure(count, 20)?;
        Ok::<_, anyhow::Error>([percentile(&reloads.milliseconds, 0.5), percentile(&reloads.megabytes, 0.5)])
    };
    Ok(vec![
        Row::new(
            format!("Peak memory of a server with 16 bots on `{LARGEST_MAP}`"),
            format!("{:.0} MB", server.peak_megabytes),
            ["150 MB", "75 MB"],
        ),
        Row::new(
            "From 10,000 steering actors to 100,000",
            growth(actors(10_000, 11)?, actors(100_000, 2)?),
            ["× 10", ""],
        ),
        Row::new("From 20 mods to 200, a reload", growth(mods(20)?, mods(200)?), ["× 10", ""]),
    ])
}
