//! The authoritative side: it runs the logic on its guests' commands, and tells each what it may know.

mod courier;
mod feed;
mod guesses;
mod guest;
mod happening;
mod inbox;
mod offer;
mod sight;
mod spool;
mod survey;

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use brushfire_content::{Diagnostic, printable};
use brushfire_sim::{ActorId, Event, Match, Program, Sim, TICK_SECONDS};
use flate2::Compression;

use self::courier::Courier;
use self::guesses::Guesses;
use self::guest::Guest;
use self::happening::Happening;
use self::offer::Offer;
use self::survey::Survey;
use crate::DEFAULT_PORT;
use crate::limits::{self, SNAPSHOT_TICKS};
use crate::transport::{Arrival, Closure, PeerId, Transport};
use crate::wire::messages::Briefing;
use crate::wire::snapshot::{Frame, Snapshot};
use crate::wire::squeeze::Packer;

/// How a server runs, whatever it plays.
#[derive(Clone, Debug, PartialEq)]
pub struct Hosting {
    pub address: SocketAddr,
    /// People at once. Bots do not count.
    pub most_players: usize,
    pub password: Option<String>,
    /// How far back a player's traces may look. Zero turns lag compensation off.
    pub rewind: Duration,
}

impl Hosting {
    /// Every network that this computer is on.
    pub const USUAL_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), DEFAULT_PORT);
    pub const USUAL_PLAYERS: usize = 32;
    pub const USUAL_REWIND: Duration = Duration::from_millis(500);

    pub fn at(address: SocketAddr) -> Self {
        Self { address, most_players: Self::USUAL_PLAYERS, password: None, rewind: Self::USUAL_REWIND }
    }
}

/// For whoever runs the server.
#[derive(Clone, Debug)]
pub enum Report {
    Note(String),
    Printed(String),
    Diagnostic(Diagnostic),
}

/// A person who has been let in.
#[derive(Clone, Debug)]
pub struct Attendance {
    pub name: String,
    pub address: SocketAddr,
    /// None while they download or load.
    pub player: Option<ActorId>,
    pub round_trip: Duration,
}

pub struct Server {
    pub sim: Sim,
    hosting: Hosting,
    guests: BTreeMap<PeerId, Guest>,
    guesses: Guesses,
    bots: Vec<ActorId>,
    briefing: Briefing,
    offer: Offer,
    survey: Survey,
    /// Since the last snapshot.
    happenings: Vec<Happening>,
    packer: Packer,
    reports: Vec<Report>,
    courier: Courier,
    transport: Transport,
}

impl Server {
    /// `content` has the names of the content folders, for a client that lacks one.
    pub fn start(
        program: Program,
        settings: &Match,
        content: Vec<String>,
        hosting: Hosting,
    ) -> Result<Self, Diagnostic> {
        let refusal = |error| Diagnostic::error(hosting.address, format!("cannot listen here: {error}"));
        let mut transport = Transport::listen(hosting.address).map_err(refusal)?;
        transport.farewell = "the server has stopped";
        let (mods, dictionary) = Default::default();
        let mut sim = Sim::start(program, settings)?;
        sim.anticipate_navigation();
        let mut server = Self {
            sim,
            guests: BTreeMap::new(),
            guesses: Guesses::default(),
            bots: Vec::new(),
            briefing: Briefing { epoch: 0, settings: settings.clone(), mods, level: None, content, dictionary },
            offer: Offer::default(),
            survey: Survey::default(),
            happenings: Vec::new(),
            packer: Packer::new(Compression::default()),
            reports: Vec::new(),
            courier: Courier::start().map_err(refusal)?,
            transport,
            hosting,
        };
        server.begin_epoch();
        Ok(server)
    }

    pub fn address(&self) -> SocketAddr {
        self.transport.address
    }

    pub fn take_reports(&mut self) -> Vec<Report> {
        self.reports.extend(self.sim.take_diagnostics().into_iter().map(Report::Diagnostic));
        std::mem::take(&mut self.reports)
    }

    pub fn attendance(&self) -> impl Iterator<Item = Attendance> {
        self.guests.values().filter_map(|guest| {
            let (address, round_trip) = (guest.peer.address, guest.peer.round_trip());
            Some(Attendance { name: guest.name.clone()?, address, player: guest.player, round_trip })
        })
    }

    /// Says whether anyone had that name.
    pub fn kick(&mut self, name: &str) -> bool {
        let named = self.guests.values().find(|it| it.name.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(name)));
        named.inspect(|guest| guest.peer.close("the server's owner removed you")).is_some()
    }

    pub fn set_bots(&mut self, count: usize) -> Result<(), String> {
        self.bots.retain(|bot| self.sim.world().get(*bot).is_some());
        self.bots.drain(count.min(self.bots.len())..).for_each(|bot| self.sim.leave(bot));
        while self.bots.len() < count {
            self.bots.push(self.sim.add_bot(&format!("Bot {}", self.bots.len() + 1))?);
        }
        Ok(())
    }

    /// Starts another match with the same people and as many bots. On an error the old one goes on.
    pub fn change_match(&mut self, settings: &Match) -> Result<(), Diagnostic> {
        self.sim.restart(settings)?;
        self.begin_epoch();
        let bots = std::mem::take(&mut self.bots).len();
        self.set_bots(bots).map_err(|problem| Diagnostic::error("the match", problem))
    }

    /// The clients fetch what has changed while they play on. On an error the old program keeps running.
    pub fn reload(&mut self, program: Program) -> Result<(), Diagnostic> {
        self.sim.reload(program)?;
        self.brief_everyone();
        Ok(())
    }

    fn begin_epoch(&mut self) {
        self.briefing.epoch += 1;
        self.briefing.settings = self.sim.world().settings().clone();
        self.briefing.dictionary = offer::dictionary(&self.sim);
        self.happenings.clear();
        self.guests.values_mut().for_each(Guest::leave_match);
        self.brief_everyone();
    }

    fn brief_everyone(&mut self) {
        let problems = self.offer.renew(&self.sim, &mut self.briefing);
        self.reports.extend(problems.into_iter().map(Report::Diagnostic));
        self.guests.values().filter(|guest| guest.name.is_some()).for_each(|guest| guest.brief(&self.briefing));
    }

    /// Takes in what has arrived, runs the logic for one tick, and sends the snapshots that are due.
    pub fn tick(&mut self) {
        self.receive();
        self.expire_guests(Instant::now());
        let tick = self.sim.world().tick() as u32 + 1;
        self.guests.values_mut().for_each(|guest| guest.take_turn(&mut self.sim, tick));
        self.sim.tick();
        let reach = self.hosting.rewind.min(limits::REWIND).as_secs_f64() / TICK_SECONDS;
        self.sim.remember(if self.guests.is_empty() { 0 } else { reach as usize });

        let mut next_map = None;
        for (event, cause) in self.sim.take_events_with_causes() {
            match event {
                Event::Printed(line) => self.reports.push(Report::Printed(line)),
                Event::MapRequested(map) => next_map = Some(map),
                event => self.happenings.push(Happening::new(tick, event, cause)),
            }
        }
        if tick.is_multiple_of(SNAPSHOT_TICKS) {
            self.send_snapshots(tick / SNAPSHOT_TICKS);
        }
        if let Some(Err(problem)) = next_map.map(|map| self.change_map(map)) {
            self.reports.push(Report::Diagnostic(problem));
        }
    }

    pub(crate) fn expire_guests(&mut self, now: Instant) {
        self.guests.values_mut().for_each(|guest| guest.expire(now));
    }

    pub fn change_map(&mut self, map: String) -> Result<(), Diagnostic> {
        self.change_match(&Match { map: Some(map.clone()), ..self.briefing.settings.clone() })?;
        self.reports.push(Report::Note(format!("Now playing {map}.")));
        Ok(())
    }

    fn send_snapshots(&mut self, sequence: u32) {
        let happenings = std::mem::take(&mut self.happenings);
        let is_watched = self.guests.values().any(|guest| guest.feed.is_some());
        self.sim.set_audience(is_watched);
        if !is_watched {
            return;
        }
        self.survey.renew(&self.sim, sequence);
        for Guest { peer, player, feed, inbox, .. } in self.guests.values_mut() {
            let Some(feed) = feed else { continue };
            let viewer = self.survey.viewer(&self.sim, *player);
            feed.note(happenings.iter().filter(|it| it.reaches(&self.sim, &viewer)), *player);
            if feed.is_ready() {
                let pack = |snapshot: &Snapshot, baseline: &Frame, frame: &mut Frame| {
                    snapshot.pack(&mut self.packer, &self.briefing.dictionary, baseline, frame)
                };
                match feed.compose(sequence, &viewer, &mut self.survey, &self.sim, inbox.receipt(), pack) {
                    Some(packed) => feed.send(peer, self.briefing.epoch, sequence, packed),
                    None => peer.close(format!(
                        "a player would be told over {} MiB of the world, which is the limit; \
                        a behaviour with much state can have sent_to = \"nobody\"",
                        limits::WORLD_BYTES >> 20
                    )),
                }
            }
        }
    }

    fn receive(&mut self) {
        while let Some(arrival) = self.transport.receive() {
            match arrival {
                Arrival::Opened(peer) => drop(self.guests.insert(peer.id, Guest::new(peer))),
                Arrival::Closed { peer, why } => self.see_off(peer, why),
                Arrival::Datagram { from, bytes, .. } => {
                    self.hear(from, |server, guest| server.read_commands(guest, &bytes))
                }
                Arrival::Message { from, bytes } => self.hear(from, |server, guest| server.read_request(guest, &bytes)),
            }
        }
    }

    /// Whatever `read` objects to ends the connection, and the client is told why.
    fn hear(&mut self, from: PeerId, read: impl FnOnce(&mut Self, &mut Guest) -> Result<(), String>) {
        let Some(mut guest) = self.guests.remove(&from) else { return };
        if !guest.peer.gauges.is_closed.load(Relaxed)
            && let Err(reason) = read(self, &mut guest)
        {
            guest.peer.close(&reason);
            return self.dismiss(guest, &reason);
        }
        self.guests.insert(from, guest);
    }

    fn see_off(&mut self, peer: PeerId, why: Closure) {
        let Some(guest) = self.guests.remove(&peer) else { return };
        match why {
            Closure::Said(reason) | Closure::Broken(reason) => self.dismiss(guest, &reason),
            Closure::TimedOut => self.dismiss(guest, "timed out"),
        }
    }

    fn dismiss(&mut self, guest: Guest, reason: &str) {
        guest.player.into_iter().for_each(|player| self.sim.leave(player));
        let who = guest.name.map_or_else(|| format!("{} was not let in", guest.peer.address), |name| name + " left");
        let note = if reason.is_empty() { format!("{who}.") } else { format!("{who}: {:.200}.", printable(reason)) };
        self.reports.push(Report::Note(note));
    }
}
