//! Memory, and how costs grow at ten times the usual size.

use anyhow::Result;

use crate::scripts::{STEERING, crowd};
use crate::workshop::Workshop;
use crate::{Row, percentile, reload};

const LARGEST_MAP: &str = "oa_thor";

pub fn rows() -> Result<Vec<Row>> {
    let server = Workshop::new()?.run(&format!("sim {LARGEST_MAP} --bots 16 --seconds 30"))?;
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
    let growth = |usual: [f64; 2], tenfold: [f64; 2]| {
        format!("time × {:.1}, memory × {:.1}", tenfold[0] / usual[0], tenfold[1] / usual[1])
    };
    Ok(vec![
        Row::new(
            format!("Peak memory of a 16-bot match on `{LARGEST_MAP}`, with no window"),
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
