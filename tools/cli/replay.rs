//! `brushfire replay`: plays a replay flat out, and checks that it ends as it was recorded.

use std::path::Path;

use brushfire_content::Home;
use brushfire_session::{ReplayEnd, StoredKind, run_replay};
use serde_json::json;

use crate::options::{Common, usable};
use crate::{Verdict, output, sim};

pub fn run(common: &Common, name: &Path) -> Verdict {
    let path = StoredKind::Replay.locate(&Home::locate(), name);
    let (program, file_errors) = usable(common.build()?)?;
    let (ending, runner) = run_replay(program, &path, sim::relay)?;
    let errors = runner.sim.errors() + file_errors;
    ending.note().filter(|_| common.json).into_iter().for_each(output::remark);
    match common.json {
        true => output::line(json!({
            "ticks": ending.ticks,
            "hash": format!("{:016x}", ending.comparison.hash),
            "recorded_hash": format!("{:016x}", ending.comparison.recorded_hash),
            "end": match ending.end { ReplayEnd::Whole => "whole", ReplayEnd::Cut => "cut", ReplayEnd::Damaged => "damaged" },
            "differences": ending.differences,
            "errors": errors,
            "players": sim::players(&runner.sim),
        })),
        false => output::printed(&ending.to_string()),
    }
    Ok(ending.is_as_recorded() && ending.end != ReplayEnd::Damaged && errors == 0)
}
