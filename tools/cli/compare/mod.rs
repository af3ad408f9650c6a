//! `brushfire compare`: plays bot matches with two versions of a mod, and says which figures have really changed.

mod figures;
mod matches;
mod page;
mod statistics;
mod version;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use brushfire_content::printable;
use brushfire_sim::limits::COMPILER_STACK;
use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use self::figures::{Comparison, FIGURES};
use self::matches::Outcome;
use self::version::Version;
use crate::options::{Common, MatchOptions};
use crate::{Verdict, output, sim};

const USUAL_BOTS: u16 = 8;

#[derive(Args)]
pub struct Arguments {
    /// The earlier version: a folder, a packed mod, or FOLDER@REVISION from git
    old: String,
    /// The later version, in the same way
    new: String,
    /// The name of a world or map, or a path
    pub map: String,
    /// How many matches each version plays
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(2..=100_000))]
    matches: u32,
    /// The game time of each
    #[arg(long, value_name = "S", default_value_t = 120.0, value_parser = sim::seconds)]
    seconds: f64,
    /// Writes a page with charts and heat maps
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    game: MatchOptions,
}

pub fn run(common: &Common, arguments: &Arguments) -> Verdict {
    let versions = [Version::open(common, &arguments.old)?, Version::open(common, &arguments.new)?];
    let bots = arguments.game.bots.unwrap_or(USUAL_BOTS);
    ensure!(bots > 0, "the matches are played by bots, so there must be some");
    let outcomes = play(&versions, arguments, bots)?;
    let errors = BTreeSet::from_iter(outcomes.iter().flatten().flat_map(|it| &it.errors));
    errors.iter().for_each(output::remark);

    let comparison = Comparison::of(&outcomes);
    let Arguments { old, new, map, matches, seconds, .. } = arguments;
    let method = format!("{matches} matches of {seconds} s with {bots} bots on {map}, for each version");
    if let Some(file) = &arguments.html {
        output::file(file, page::write([old, new], &method, &comparison, &outcomes).as_bytes())?;
    }
    if common.json {
        let weapons = comparison.weapons.iter().map(|(id, changes)| {
            let figures = FIGURES.iter().zip(changes).map(|(figure, change)| (figure.key.to_owned(), change.to_json()));
            Map::from_iter([("id".into(), json!(id))].into_iter().chain(figures))
        });
        let weapons: Vec<_> = weapons.map(Value::Object).collect();
        output::line(
            json!({ "matches": matches, "seconds": seconds, "bots": bots, "errors": errors.len(), "weapons": weapons }),
        );
    } else {
        print(&method, &comparison);
    }
    Ok(errors.is_empty())
}

/// Both versions play the same seeds.
fn play(versions: &[Version; 2], arguments: &Arguments, bots: u16) -> Result<[Vec<Outcome>; 2]> {
    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} matches, {eta} left")?;
    let progress = ProgressBar::new(2 * u64::from(arguments.matches)).with_style(style);
    let play_one = |version: &Version, number: u32| {
        let mut setup = arguments.game.on(Some(&arguments.map));
        setup.bots = bots.into();
        setup.settings.seed = arguments.game.seed.wrapping_mul(1 << 20).wrapping_add(number.into());
        let wants_floors = number == 0 && arguments.html.is_some();
        matches::play(&version.library, &setup, arguments.seconds, wants_floors).inspect(|_| progress.inc(1))
    };
    let play_all =
        |version| (0..arguments.matches).into_par_iter().map(|it| play_one(version, it)).collect::<Result<_>>();
    let pool = rayon::ThreadPoolBuilder::new().stack_size(COMPILER_STACK).build()?;
    let (before, after) = pool.join(|| play_all(&versions[0]), || play_all(&versions[1]));
    progress.finish_and_clear();
    Ok([before?, after?])
}

fn print(method: &str, comparison: &Comparison) {
    output::line(format_args!("{}.", printable(method)));
    for (id, changes) in &comparison.weapons {
        output::line(format_args!("\n{:<34}{:>9}{:>9}   the difference is within", printable(id), "before", "after"));
        for (figure, change) in FIGURES.iter().zip(changes) {
            let [before, after] = [change.before, change.after].map(|value| figure.spell(value));
            let verdict = if change.is_real() { "  CHANGED" } else { "" };
            output::line(format_args!(
                "  {:<32}{before:>9}{after:>9}   {}{verdict}",
                figure.title,
                figure.spell_interval(change)
            ));
        }
    }
    output::line(format_args!("\n{}", printable(&comparison.summary())));
}
