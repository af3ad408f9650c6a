//! Runs a server in real time, reloading its mods as they are saved. `serve` and hosting from the menu share it.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use brushfire_content::{Diagnostic, Setup};
use brushfire_net::{Hosting, Report, Server};
use brushfire_sim::{ActorId, Built};

use super::{content_names, lent_map};
use crate::clock::{LONGEST_FRAME, TICK};
use crate::game::Reports;
use crate::{Plan, Reload, Reloader, check_screens};

/// Tick times are counted in steps of this, up to so many.
const GRAIN: Duration = Duration::from_micros(50);
const GRAINS: usize = 2_000;

/// What the server's owner wants of it.
pub enum Order {
    /// As typed at its console.
    Line(String),
    Evaluate {
        code: String,
        me: Option<ActorId>,
        answer: Sender<Result<String, String>>,
    },
    Start(Plan),
    Stop,
}

/// What it has to tell its owner.
pub enum Word {
    Report(Report),
    Reloaded(Reload),
}

impl Word {
    pub fn tell(self, reports: &mut Reports) {
        match self {
            Self::Report(Report::Note(note)) => reports.note(&note),
            Self::Report(Report::Printed(line)) => reports.print(&line),
            Self::Report(Report::Diagnostic(diagnostic)) => reports.stand([diagnostic]),
            Self::Reloaded(Reload { diagnostics, swapped }) => reports.reloaded(diagnostics, swapped),
        }
    }
}

/// How well the server kept time.
pub struct Pace {
    pub ticks: u64,
    pub elapsed: Duration,
    /// How many ticks took each number of grains.
    durations: Vec<u64>,
}

impl Pace {
    /// The time within which this share of the ticks finished.
    pub fn tick_time(&self, share: f64) -> Duration {
        let mut counted = 0;
        let is_enough = |count: &u64| {
            counted += count;
            counted as f64 >= share * self.ticks as f64
        };
        GRAIN * (self.durations.iter().position(is_enough).unwrap_or(GRAINS) + 1) as u32
    }
}

pub struct Dedicated {
    pub server: Server,
    /// In the files as they now are.
    pub file_errors: usize,
    /// With each build come the errors that its screens give as they load.
    reloader: Reloader<Vec<Diagnostic>>,
    /// Those of the version in play.
    screen_errors: Vec<Diagnostic>,
    tell: Box<dyn FnMut(Word)>,
}

impl Dedicated {
    pub fn open(mut setup: Setup, mut plan: Plan, hosting: Hosting, mut tell: Box<dyn FnMut(Word)>) -> Result<Self> {
        plan.settings.map = plan.settings.map.map(|map| lent_map::lend(&map, &mut setup)).transpose()?;
        let content = content_names(&setup);
        let (reloader, built) = Reloader::start(setup, screen_errors)?;
        let (screen_errors, Built { program, mut diagnostics, library }) = (screen_errors(&built), built);
        diagnostics.extend(screen_errors.iter().cloned());
        plan.settings.map = lent_map::name_in(&library).or(plan.settings.map);
        let file_errors = diagnostics.iter().filter(|it| it.is_error()).count();
        diagnostics.into_iter().for_each(|it| tell(Word::Report(Report::Diagnostic(it))));
        let Some(program) = program else { bail!("the game cannot load") };
        let mut server = Server::start(program, &plan.settings, content, hosting)?;
        server.set_bots(plan.bots).map_err(|problem| anyhow!(problem))?;
        Ok(Self { server, file_errors, reloader, screen_errors, tell })
    }

    /// Until it is told to stop, nobody is left to tell it, or it has run so many ticks.
    pub fn run(&mut self, orders: &Receiver<Order>, most_ticks: Option<u64>) -> Pace {
        let (began, mut pace) =
            (Instant::now(), Pace { ticks: 0, elapsed: Duration::ZERO, durations: vec![0; GRAINS] });
        let mut due = began + TICK;
        while most_ticks.is_none_or(|most| pace.ticks < most) {
            match orders.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Ok(order) if self.obey(&order) => continue,
                Ok(_) | Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Some((built, screen_errors)) = self.reloader.poll() {
                let reload = self.reload(built, screen_errors);
                self.file_errors = reload.errors();
                (self.tell)(Word::Reloaded(reload));
            }
            let start = Instant::now();
            self.server.tick();
            pace.durations[(start.elapsed().div_duration_f64(GRAIN) as usize).min(GRAINS - 1)] += 1;
            pace.ticks += 1;
            self.server.take_reports().into_iter().for_each(|report| (self.tell)(Word::Report(report)));
            // A long stall is not made up for: the match would race while nobody could steer.
            due = if due.elapsed() > LONGEST_FRAME { Instant::now() } else { due + TICK };
        }
        Pace { elapsed: began.elapsed(), ..pace }
    }

    /// The server runs no screens, but its players do: an edit that breaks one is held back, as it is in `play`.
    fn reload(&mut self, mut built: Built, screen_errors: Vec<Diagnostic>) -> Reload {
        let worked = |file: &str| {
            let mut scripts = self.server.sim.catalog().library.mods.iter().flat_map(|it| &it.scripts);
            scripts.any(|script| *script.file == *file) && self.screen_errors.iter().all(|it| it.file != file)
        };
        built.program.take_if(|_| screen_errors.iter().any(|error| worked(&error.file)));
        built.diagnostics.extend(screen_errors.iter().cloned());
        let reload = Reload::of(built, |program| self.server.reload(program));
        if reload.swapped {
            self.screen_errors = screen_errors;
        }
        reload
    }

    /// Says whether to go on.
    fn obey(&mut self, order: &Order) -> bool {
        let outcome = match order {
            Order::Stop => return false,
            Order::Line(line) if line.trim() == "quit" => return false,
            Order::Line(line) => super::server_console::carry_out(&mut self.server, line),
            Order::Evaluate { code, me, answer } => {
                // Whoever asked may have stopped waiting.
                let _ = answer.send(self.server.sim.evaluate(code, *me));
                Ok(Vec::new())
            }
            Order::Start(plan) => {
                let started = self.server.change_match(&plan.settings).map_err(|problem| problem.message);
                started.and_then(|()| self.server.set_bots(plan.bots)).map(|()| Vec::new())
            }
        };
        let lines = outcome.unwrap_or_else(|problem| vec![format!("error: {problem}")]);
        lines.into_iter().for_each(|line| (self.tell)(Word::Report(Report::Note(line))));
        true
    }
}

fn screen_errors(built: &Built) -> Vec<Diagnostic> {
    built.program.as_ref().map_or(Vec::new(), |_| check_screens(built.library.clone()))
}
