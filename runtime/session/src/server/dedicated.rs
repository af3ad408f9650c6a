//! Runs a server in real time, reloading its mods as they are saved. `serve` and hosting from the menu share it.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::time::Instant;

use anyhow::{Result, anyhow, bail};
use brushfire_content::{Diagnostic, Home, Message, Setup};
use brushfire_net::{Announcer, Hosting, Reach, Server};
use brushfire_sim::{ActorId, Build};

use super::{TickStats, console, served_map};
use crate::debugging::WhileHeld;
use crate::{Intervention, LONGEST_FRAME, MatchSetup, Persistence, Reload, Reloader, Reports, Runner, TICK};

/// Gives the errors that a build's screens have as they load. A server runs no screens, but its players do.
pub type ScreenCheck = fn(&Build) -> Vec<Diagnostic>;

/// What the server's owner wants of it.
pub enum ServerCommand {
    /// As typed at its console.
    Line(String),
    Intervene {
        intervention: Intervention,
        player: Option<ActorId>,
        answer: Sender<Result<String, String>>,
    },
    Start(MatchSetup),
    Stop,
}

/// What it has to tell its owner.
pub enum ServerEvent {
    Message(Message),
    Reloaded(Reload),
    Checked(Vec<Diagnostic>),
    /// The router's port has opened, or cannot.
    Reach(Reach),
}

impl ServerEvent {
    pub fn report(self, reports: &mut Reports) {
        match self {
            Self::Message(Message::Diagnostic(diagnostic)) => reports.stand([diagnostic]),
            Self::Message(message) => reports.send(message),
            Self::Reloaded(Reload { diagnostics, swapped }) => reports.reloaded(diagnostics, swapped),
            Self::Checked(findings) => reports.checked(findings),
            Self::Reach(_) => {}
        }
    }
}

pub struct DedicatedServer {
    pub runner: Runner,
    /// In the files as they now are.
    pub file_errors: usize,
    reloader: Reloader<Vec<Diagnostic>>,
    /// Those of the version in play.
    screen_errors: Vec<Diagnostic>,
    tell: Box<dyn FnMut(ServerEvent)>,
}

impl DedicatedServer {
    pub fn open(
        mut setup: Setup,
        MatchSetup { mut settings, bots }: MatchSetup,
        hosting: Hosting,
        check_screens: ScreenCheck,
        mut tell: Box<dyn FnMut(ServerEvent)>,
    ) -> Result<Self> {
        settings.map = settings.map.map(|map| served_map::mount(&map, &mut setup)).transpose()?;
        let content = content_names(&setup);
        let hosting = setup.home.iter().try_fold(hosting, Hosting::kept_in)?;
        let persistence = Persistence::of_storage(setup.home.as_ref().map(Home::storage));
        let (reloader, built) = Reloader::start(setup, check_screens)?;
        let (screen_errors, Build { program, mut diagnostics, library }) = (check_screens(&built), built);
        diagnostics.extend(screen_errors.iter().cloned());
        settings.map = served_map::name_in(&library).or(settings.map);
        let file_errors = diagnostics.iter().filter(|it| it.is_error()).count();
        diagnostics.into_iter().map(Message::Diagnostic).map(ServerEvent::Message).for_each(&mut tell);
        let Some(program) = program else { bail!("the game cannot load") };
        let mut runner = Runner::start_with(program, &settings, persistence)?;
        runner.listen(content, hosting)?;
        runner.set_bots(bots).map_err(|problem| anyhow!(problem))?;
        Ok(Self { runner, file_errors, reloader, screen_errors, tell })
    }

    pub fn server(&self) -> &Server {
        self.runner.server.as_ref().expect("`open` made it listen")
    }

    /// Until it is told to stop, nobody is left to tell it, or it has run so many ticks.
    pub fn run(&mut self, commands: &Receiver<ServerCommand>, most_ticks: Option<u64>) -> TickStats {
        let (began, mut stats) = (Instant::now(), TickStats::default());
        let (mut due, _notices) =
            (began + TICK, self.runner.server.as_ref().map(|it| announce_holds(it.announcer.clone())));
        let mut reach = self.server().reach().clone();
        while most_ticks.is_none_or(|most| stats.ticks < most) {
            // On Windows `sleep` has a fine timer, and a wait for a channel has steps of 15.6 ms.
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            match commands.try_recv() {
                Ok(command) if self.obey(&command) => continue,
                Ok(_) | Err(TryRecvError::Disconnected) => break,
                Err(TryRecvError::Empty) => {}
            }
            if let Some((built, screen_errors)) = self.reloader.poll() {
                self.reload(built, screen_errors);
            }
            self.reloader.findings().map(ServerEvent::Checked).into_iter().for_each(&mut self.tell);
            let changed_map = stats.measure(|| self.runner.tick());
            self.report(changed_map);
            if *self.server().reach() != reach {
                reach = self.server().reach().clone();
                (self.tell)(ServerEvent::Reach(reach.clone()));
            }
            // A long stall is not made up for: the match would race while nobody could steer.
            due = if due.elapsed() > LONGEST_FRAME { Instant::now() } else { due + TICK };
        }
        stats.elapsed = began.elapsed();
        self.runner.write_storage();
        // What the console's last lines printed.
        self.runner.server.iter_mut().for_each(|server| server.take_events(&mut self.runner.sim));
        self.report(false);
        stats
    }

    fn report(&mut self, changed_map: bool) {
        let mut messages = self.runner.server.as_mut().map_or(Vec::new(), |server| server.take_reports());
        messages.extend(changed_map.then(|| Message::Note(console::now_playing(&self.runner))));
        messages.extend(self.runner.sim.take_diagnostics().into_iter().map(Message::Diagnostic));
        messages.into_iter().map(ServerEvent::Message).for_each(&mut self.tell);
    }

    /// An edit that breaks a screen is held back, as it is in `play`.
    fn reload(&mut self, mut built: Build, screen_errors: Vec<Diagnostic>) {
        let library = &self.runner.sim.catalog().library;
        let worked = |file: &str| library.script(file).is_some() && self.screen_errors.iter().all(|it| it.file != file);
        built.program.take_if(|_| screen_errors.iter().any(|error| worked(&error.file)));
        built.diagnostics.extend(screen_errors.iter().cloned());
        let reload = Reload::of(built, |program| self.runner.reload(program));
        if reload.swapped {
            self.screen_errors = screen_errors;
        }
        self.file_errors = reload.errors();
        (self.tell)(ServerEvent::Reloaded(reload));
    }

    /// Says whether to go on.
    fn obey(&mut self, command: &ServerCommand) -> bool {
        let outcome = match command {
            ServerCommand::Stop => return false,
            ServerCommand::Line(line) if line.trim() == "quit" => return false,
            ServerCommand::Line(line) => console::carry_out(&mut self.runner, line),
            ServerCommand::Intervene { intervention, player, answer } => {
                // Whoever asked may have stopped waiting.
                let _ = answer.send(self.runner.intervene(intervention, *player));
                Ok(Vec::new())
            }
            ServerCommand::Start(setup) => self.runner.restart(setup).map(|()| Vec::new()).map_err(|it| it.message),
        };
        let lines = outcome.unwrap_or_else(|problem| vec![format!("error: {problem}")]);
        lines.into_iter().map(Message::Note).map(ServerEvent::Message).for_each(&mut self.tell);
        true
    }
}

fn announce_holds(announcer: Announcer) -> WhileHeld {
    let last = Cell::new(None::<(u64, Instant)>);
    WhileHeld::new(move |hold| {
        if last.get().is_none_or(|(number, at)| number != hold.number || at.elapsed().as_secs() >= 1) {
            last.set(Some((hold.number, Instant::now())));
            announcer.announce_stop();
        }
    })
}

/// What the other side is told of the content folders: their names, and never their paths.
pub fn content_names(setup: &Setup) -> Vec<String> {
    let name = |folder: &PathBuf| Some(folder.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned());
    setup.content.iter().filter_map(name).collect()
}
