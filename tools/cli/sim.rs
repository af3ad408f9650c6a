//! `brushfire sim`: the logic alone, flat out or in real time with hot reload.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use brushfire_session::{MatchSetup, Persistence, Reload, Reloader, Reports, Runner};
use brushfire_sim::{Event, Sim, TICK_MICROS, TICK_SECONDS};
use clap::Args;
use serde_json::{Map, Value, json};

use crate::options::{Common, MatchOptions, usable};
use crate::{Verdict, balance, output};

const LONGEST_RUN: f64 = 1e7;

#[derive(Args)]
pub struct Arguments {
    /// The name of a world or map, or a path
    pub map: String,
    /// How much game time to run
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: f64,
    /// Runs in real time, and reloads files as they change
    #[arg(long)]
    watch: bool,
    /// Draws where players died on a plan of the map, as a PNG
    #[arg(long, value_name = "FILE")]
    heatmap: Option<PathBuf>,
    /// Keeps the mods' `storage` in this folder. Otherwise it starts empty, and nothing is kept
    #[arg(long, value_name = "DIR")]
    storage: Option<PathBuf>,
    #[command(flatten)]
    game: MatchOptions,
}

pub fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LONGEST_RUN).contains(seconds));
    seconds.ok_or_else(|| format!("expected a number of seconds from 0 to {LONGEST_RUN}"))
}

pub fn run(common: &Common, arguments: &Arguments) -> Verdict {
    let (reloader, built) = match arguments.watch {
        true => Reloader::start(common.setup()?, |_| ()).map(|(reloader, built)| (Some(reloader), built))?,
        false => (None, common.build()?),
    };
    // Errors in files count only while they stand.
    let (program, mut file_errors) = usable(built)?;
    let MatchSetup { settings, bots } = arguments.game.on(Some(&arguments.map));
    let mut runner = Runner::start_with(program, &settings, Persistence::of_storage(arguments.storage.clone()))?;
    runner.sim.set_audience(false);
    runner.set_bots(bots).map_err(|problem| anyhow!(problem))?;

    let mut reports = Reports::new(output::message);
    let (began, ticks) = (Instant::now(), (arguments.seconds / TICK_SECONDS).round() as u64);
    for tick in 1..=ticks {
        relay(&mut runner);
        let due = began + Duration::from_micros(tick * TICK_MICROS);
        let spare = || due.saturating_duration_since(Instant::now());
        while let Some((built, ())) = reloader.as_ref().and_then(|it| it.wait(spare())) {
            let reload = Reload::of(built, |program| runner.reload(program));
            file_errors = reload.errors();
            reports.reloaded(reload.diagnostics, reload.swapped);
        }
        reloader.iter().filter_map(Reloader::findings).for_each(|findings| reports.checked(findings));
        runner.tick();
    }
    runner.write_storage();
    let hash = runner.sim.hash();
    relay(&mut runner);
    let errors = runner.sim.errors() + file_errors;
    report(common.json, ticks, hash, errors, &runner.sim);
    if let Some(file) = &arguments.heatmap {
        let floors = balance::floors(&runner.sim).map_err(|problem| anyhow!("no heatmap: {problem}"))?;
        let heatmap = balance::Heatmap::new(floors, balance::deaths(&runner.sim));
        output::file(file, &heatmap.picture(heatmap.hottest()).to_png())?;
    }
    Ok(errors == 0)
}

pub fn relay(runner: &mut Runner) {
    for event in runner.sim.take_events() {
        if let Event::Printed(line) = event {
            output::printed(&line);
        }
    }
    runner.sim.take_diagnostics().iter().for_each(output::remark);
}

pub fn players(sim: &Sim) -> Vec<Map<String, Value>> {
    let (world, usual) = (sim.world(), &sim.catalog().library.game.tallies);
    let describe = |actor: &brushfire_sim::Actor| {
        let mut line = Map::from_iter([("name".into(), json!(actor.name))]);
        line.extend(usual.iter().map(|name| (name.clone(), json!(0))));
        let tallies = actor.tallies.iter().filter(|(name, _)| ***name != *"name");
        line.extend(tallies.map(|(name, count)| (name.to_string(), output::number(*count))));
        line.extend(actor.team.iter().map(|team| ("team".into(), json!(team))));
        line
    };
    world.players().iter().filter_map(|id| world.get(*id)).map(|live| describe(&live.actor)).collect()
}

fn report(as_json: bool, ticks: u64, hash: u64, errors: usize, sim: &Sim) {
    let (hash, players, weapons) = (format!("{hash:016x}"), players(sim), balance::weapons(sim));
    if !as_json {
        players.iter().chain(&weapons).for_each(|line| output::line(output::pairs(line)));
    }
    let map = sim.world().settings().map.clone();
    let facts =
        json!({ "ticks": ticks, "hash": hash, "errors": errors, "map": map, "players": players, "weapons": weapons });
    output::result(as_json, facts, format_args!("{ticks} ticks, {errors} errors, hash {hash}"));
}
