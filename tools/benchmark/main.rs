//! Measures the `brushfire` binary from outside. `tools/bench` runs it.

mod ai;
mod debugger;
mod editor;
mod maps;
mod net;
mod peer;
mod process;
mod reload;
mod scale;
mod scripts;
mod shadows;
mod speed;
mod stutter;
mod view;
mod workshop;

use std::path::Path;

use anyhow::{Context, Result};

use self::workshop::BINARY;

const PAGE: &str = "docs/performance.md";
const TABLE_START: &str = "| Measure | Result | Must reach | Aim |";

struct Row {
    measure: String,
    result: String,
    /// What it must reach, and the aim.
    targets: [&'static str; 2],
}

impl Row {
    fn new(measure: impl Into<String>, result: String, targets: [&'static str; 2]) -> Self {
        Self { measure: measure.into(), result, targets }
    }

    fn line(&self) -> String {
        format!("| {} | {} | {} |\n", self.measure, self.result, self.targets.join(" | "))
    }
}

type Group = fn() -> Result<Vec<Row>>;

fn main() -> Result<()> {
    let groups: [(&str, Group); 14] = [
        ("peer", speed::rows),
        ("scripts", scripts::rows),
        ("shadows", shadows::rows),
        ("view", view::rows),
        ("stutter", stutter::rows),
        ("reload", reload::rows),
        ("editor", editor::rows),
        ("debugger", debugger::rows),
        ("compare", debugger::compare_rows),
        ("scale", scale::rows),
        ("maps", maps::rows),
        ("ai", ai::rows),
        ("net", net::rows),
        ("crowd", net::crowd_rows),
    ];
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let other = std::env::args().find_map(|it| it.strip_prefix("--beside=").map(std::fs::canonicalize)).transpose()?;
    let mut table = format!("{TABLE_START}\n|---|---|---|---|\n");
    for (name, measure) in groups.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name)) {
        let mut others = Vec::new();
        if let Some(other) = &other {
            let own = BINARY.replace(other.clone());
            // An older build may lack what a group measures.
            others = measure()
                .inspect_err(|error| eprintln!("The other build has no `{name}`: {error}"))
                .unwrap_or_default();
            BINARY.set(own);
        }
        for (index, row) in measure().with_context(|| format!("measuring `{name}`"))?.iter().enumerate() {
            print!("{}", row.line());
            others.get(index).iter().for_each(|other| println!("| The other build | {} | | |", other.result));
            table += &row.line();
        }
    }
    if wanted.is_empty() { replace_table(&table) } else { Ok(()) }
}

fn replace_table(table: &str) -> Result<()> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(PAGE);
    let page = std::fs::read_to_string(&path)?;
    let (before, old) = page.split_once(TABLE_START).context("the page has lost its table")?;
    let after = old.split_once("\n\n").map_or("", |(_, after)| after);
    Ok(brushfire_content::write_atomically(&path, format!("{before}{table}\n{after}").as_bytes())?)
}

/// The value that this share of the samples do not exceed.
fn percentile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() as f64 * share).ceil() as usize).max(1) - 1]
}

/// Each is a time and an amount of memory.
fn growth(usual: [f64; 2], tenfold: [f64; 2]) -> String {
    format!("time × {:.1}, memory × {:.1}", tenfold[0] / usual[0], tenfold[1] / usual[1])
}

/// The median of three runs.
fn typical(mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    Ok(percentile(&[measure()?, measure()?, measure()?], 0.5))
}
