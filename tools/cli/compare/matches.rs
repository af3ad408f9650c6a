//! Plays one match, and takes its figures.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use brushfire_content::Library;
use brushfire_session::{MatchSetup, Runner};
use brushfire_sim::{Data, Program, Sim, TICK_SECONDS};
use glam::Vec3;

use crate::balance;

#[derive(Default)]
pub struct Outcome {
    /// For each weapon, each of its totals by name.
    pub weapons: BTreeMap<String, BTreeMap<String, f64>>,
    pub deaths: Vec<Vec3>,
    pub floors: Vec<Vec3>,
    pub errors: Vec<String>,
}

impl Outcome {
    fn add(&mut self, sim: &Sim) {
        for (id, totals) in balance::totals(sim) {
            let (Data::Table(totals), sums) = (totals, self.weapons.entry(id).or_default()) else { continue };
            for (name, total) in totals {
                if let (Data::Text(name), Some(total)) = (name, total.number().filter(|it| it.is_finite())) {
                    *sums.entry(name.to_string()).or_default() += total;
                }
            }
        }
        self.deaths.extend(balance::deaths(sim));
    }
}

pub fn play(library: &Arc<Library>, setup: &MatchSetup, seconds: f64, wants_floors: bool) -> Result<Outcome> {
    let program = Program::examine(library.clone()).0.context("the mods no longer load")?;
    let (mut runner, mut outcome) = (Runner::start(program, &setup.settings)?, Outcome::default());
    runner.sim.set_audience(false);
    runner.set_bots(setup.bots).map_err(|problem| anyhow!(problem))?;
    for _ in 0..(seconds / TICK_SECONDS).round() as u64 {
        runner.step();
        runner.sim.take_events();
        // A match that reaches its score limit starts over, with new statistics.
        if let Some(brushfire_sim::Transition::Map { name, carried }) = runner.sim.take_requests().transition {
            outcome.add(&runner.sim);
            runner.change_map(name, carried)?;
        }
    }
    outcome.add(&runner.sim);
    outcome.floors = wants_floors.then(|| balance::floors(&runner.sim).ok()).flatten().unwrap_or_default();
    outcome.errors = runner.sim.take_diagnostics().iter().filter(|it| it.is_error()).map(ToString::to_string).collect();
    Ok(outcome)
}
