//! The authoritative side: it hands its clients' commands to a match, and tells each what it may know of it.

mod announcer;
mod auth;
mod bans;
mod command_queue;
mod events;
mod file_sender;
mod file_server;
mod file_store;
mod interest;
mod presence;
mod refresh;
mod relevance;
mod slot;
mod snapshots;
mod state_cache;
mod visibility;

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use brushfire_content::{Diagnostic, Home, Message, printable};
use brushfire_sim::{ActorId, Event, Sim, TICK_SECONDS};

pub use self::announcer::Announcer;
use self::auth::{Authenticator, Person};
pub use self::bans::Bans;
use self::events::TickEvent;
use self::file_server::FileServer;
use self::presence::Presence;
pub use self::presence::{Port, Reach};
use self::slot::ClientSlot;
use self::snapshots::SnapshotContext;
pub(crate) use self::snapshots::free_phase;
use crate::discovery::Listing;
use crate::identity::{Fingerprint, SecretKey};
use crate::limits::{self, SNAPSHOT_TICKS};
use crate::transport::{CloseReason, Conditions, DEFAULT_PORT, PeerId, Transport, TransportEvent};
use crate::wire::messages::ServerInfo;

const BANNED: &str = "the server's owner has banned you";
/// Between two looks at whether the listing or the router's port has changed.
const PRESENCE_TICKS: u32 = 25;

/// How a server runs, whatever it plays.
#[derive(Clone, Debug, PartialEq)]
pub struct Hosting {
    pub address: SocketAddr,
    /// People at once. Bots do not count.
    pub max_players: usize,
    pub password: Option<String>,
    /// How far back a player's traces may look. Zero turns lag compensation off.
    pub rewind: Duration,
    pub key: SecretKey,
    pub bans: Bans,
    /// Whether it tells the local network that it is there.
    pub is_listed: bool,
    /// Whether it asks the router to forward its port.
    pub opens_port: bool,
}

impl Hosting {
    /// Every network that this computer is on, by IPv6 too.
    pub const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), DEFAULT_PORT);
    pub const DEFAULT_MAX_PLAYERS: usize = 32;
    pub const DEFAULT_REWIND: Duration = Duration::from_millis(500);

    /// With a key and bans that last until it stops.
    pub fn at(address: SocketAddr) -> Self {
        Self {
            address,
            max_players: Self::DEFAULT_MAX_PLAYERS,
            password: None,
            rewind: Self::DEFAULT_REWIND,
            key: SecretKey::random(),
            bans: Bans::default(),
            is_listed: true,
            opens_port: false,
        }
    }

    /// With the key and the bans that are kept in `home`.
    pub fn kept_in(self, home: &Home) -> Result<Self, Diagnostic> {
        Ok(Self { key: SecretKey::of_server(home)?, bans: Bans::kept_at(home.bans())?, ..self })
    }
}

/// A person who has been let in.
#[derive(Clone, Debug)]
pub struct ClientInfo {
    pub name: String,
    pub identity: Fingerprint,
    pub address: SocketAddr,
    /// None while they download or load.
    pub player: Option<ActorId>,
    pub round_trip: Duration,
}

/// Serves a match that its caller runs, between [`Self::before_tick`] and [`Self::after_tick`].
pub struct Server {
    pub announcer: Announcer,
    pub hosting: Hosting,
    presence: Presence,
    info: ServerInfo,
    clients: BTreeMap<PeerId, ClientSlot>,
    auth: Authenticator,
    pub(crate) files: FileServer,
    snapshots: SnapshotContext,
    reports: Vec<Message>,
    transport: Transport,
}

impl Server {
    /// `content` has the names of the content folders, for a client that lacks one.
    pub fn start(sim: &Sim, content: Vec<String>, hosting: Hosting) -> Result<Self, Diagnostic> {
        let address = hosting.address;
        let server =
            Transport::listen(address, &hosting.key).and_then(|transport| Self::new(transport, sim, content, hosting));
        server.map_err(|error| Diagnostic::error(address, format!("cannot listen here: {error}")))
    }

    pub(crate) fn new(mut transport: Transport, sim: &Sim, content: Vec<String>, hosting: Hosting) -> io::Result<Self> {
        transport.close_reason = "the server has stopped";
        let (info, files) = (ServerInfo { content, ..ServerInfo::default() }, FileServer::start()?);
        let (announcer, clients, auth, snapshots, reports) = Default::default();
        let presence =
            Presence::new(hosting.key.fingerprint()?, transport.address, hosting.is_listed, hosting.opens_port);
        let mut server =
            Self { announcer, hosting, presence, info, clients, auth, files, snapshots, reports, transport };
        server.match_changed(sim);
        Ok(server)
    }

    pub fn address(&self) -> SocketAddr {
        self.transport.address
    }

    pub fn reach(&self) -> &Reach {
        &self.presence.reach
    }

    /// Fakes a bad link on the server's own side, which all of its clients then share.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.transport.set_conditions(conditions);
    }

    pub fn take_reports(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.reports)
    }

    pub fn clients(&self) -> impl Iterator<Item = ClientInfo> {
        self.clients.values().filter_map(|ClientSlot { peer, person, player, .. }| {
            let (Person { name, identity }, address, round_trip) = (person.clone()?, peer.address, peer.round_trip());
            Some(ClientInfo { name, identity, address, player: *player, round_trip })
        })
    }

    fn named(&self, name: &str) -> Option<&ClientSlot> {
        self.clients.values().find(|it| it.person.as_ref().is_some_and(|it| it.name.eq_ignore_ascii_case(name)))
    }

    /// Says whether anyone had that name.
    pub fn kick(&mut self, name: &str) -> bool {
        self.named(name).inspect(|client| client.peer.close("the server's owner removed you")).is_some()
    }

    /// `who` is the name of someone who is connected, or an identity. Returns the identity, unless it is neither.
    pub fn ban(&mut self, who: &str) -> Result<Option<Fingerprint>, Diagnostic> {
        let absent = || who.parse().ok().map(|identity| Person { name: String::new(), identity });
        let Some(Person { name, identity }) = self.named(who).and_then(|it| it.person.clone()).or_else(absent) else {
            return Ok(None);
        };
        let theirs = self.clients.values().filter(|it| it.person.as_ref().is_some_and(|it| it.identity == identity));
        theirs.for_each(|client| client.peer.close(BANNED));
        self.hosting.bans.add(identity, name).map(|()| Some(identity))
    }

    /// Call after a restart. The clients load the new match, and enter it.
    pub fn match_changed(&mut self, sim: &Sim) {
        self.info.epoch += 1;
        self.info.settings = sim.world().settings().clone();
        self.info.dictionary = snapshots::dictionary(sim);
        self.snapshots.events.clear();
        self.clients.values_mut().for_each(ClientSlot::leave_match);
        self.program_changed(sim);
    }

    /// Call after a reload. The clients fetch what has changed while they play on.
    pub fn program_changed(&mut self, sim: &Sim) {
        self.reports.extend(self.files.update(sim, &mut self.info).into_iter().map(Message::Diagnostic));
        self.clients.values().filter(|client| client.person.is_some()).for_each(|client| client.send_info(&self.info));
    }

    /// Takes in what has arrived, drops the clients that have timed out, and gives the players their commands.
    pub fn before_tick(&mut self, sim: &mut Sim, now: Instant) {
        while let Some(event) = self.transport.receive() {
            self.handle(sim, event, now);
        }
        for client in self.clients.values_mut() {
            client.check_timeout(now);
            client.apply_command(sim);
        }
    }

    /// Records the tick for lag compensation, and sends the snapshots that are due. Those go by ticks, not by time.
    pub fn after_tick(&mut self, sim: &mut Sim) {
        let history = self.hosting.rewind.min(limits::REWIND).as_secs_f64() / TICK_SECONDS;
        sim.record_history(if self.clients.is_empty() { 0 } else { history as usize });
        let tick = sim.world().tick() as u32;
        self.take_events(sim);
        if tick.is_multiple_of(PRESENCE_TICKS) {
            let (players, has_password) = (self.clients().count(), self.hosting.password.is_some());
            let listing = || Listing { map: self.info.settings.map.clone().unwrap_or_default(), players, has_password };
            self.reports.extend(self.presence.update(listing).map(Message::Note));
        }
        let senders = || self.clients.values().filter_map(|client| client.snapshots.as_ref());
        let is_watched = senders().next().is_some();
        if is_watched && !senders().any(|sender| sender.is_due(tick)) {
            return;
        }
        sim.set_audience(is_watched);
        if is_watched {
            self.snapshots.relevance.update(sim, tick / SNAPSHOT_TICKS);
        }
        for ClientSlot { peer, player, snapshots, commands, .. } in self.clients.values_mut() {
            snapshots.iter_mut().for_each(|it| it.send(sim, peer, *player, commands, &self.info, &mut self.snapshots));
        }
        self.snapshots.events.clear();
    }

    /// Reports the printed lines, and keeps the other events for the next snapshot.
    pub fn take_events(&mut self, sim: &mut Sim) {
        let tick = sim.world().tick() as u32;
        for (event, cause) in sim.take_events_with_causes() {
            match event {
                Event::Printed(line) => self.reports.push(Message::Printed(line)),
                event => self.snapshots.events.push(TickEvent::new(tick, event, cause)),
            }
        }
    }

    /// Anything malformed ends its sender's connection, and the client is told why.
    fn handle(&mut self, sim: &mut Sim, event: TransportEvent, now: Instant) {
        let (id, outcome) = match event {
            TransportEvent::Opened(peer) => return drop(self.clients.insert(peer.id, ClientSlot::new(peer, now))),
            TransportEvent::Closed { peer, why: CloseReason::Reason(reason) } => (peer, Err(reason)),
            TransportEvent::Closed { peer, why: CloseReason::TimedOut } => (peer, Err("timed out".into())),
            TransportEvent::Message { from, bytes } => (from, self.read_message(sim, from, &bytes, now)),
            TransportEvent::Datagram { from, bytes, .. } => {
                let client = self.clients.get_mut(&from).filter(|it| !it.peer.is_closed());
                (from, client.map_or(Ok(()), |client| client.read_commands(sim, self.info.epoch, &bytes)))
            }
        };
        outcome.unwrap_or_else(|reason| self.disconnect(sim, id, &reason));
    }

    fn read_message(&mut self, sim: &mut Sim, id: PeerId, bytes: &[u8], now: Instant) -> Result<(), String> {
        let phase = free_phase(self.clients.values().filter_map(|it| Some(it.snapshots.as_ref()?.phase)));
        let Some(client) = self.clients.get_mut(&id).filter(|it| !it.peer.is_closed()) else { return Ok(()) };
        if client.person.is_some() {
            return client.read_message(sim, (self.info.epoch, phase), &self.files, bytes);
        }
        let password = self.hosting.password.as_deref();
        let person = self.auth.read_message(&mut client.handshake, &client.peer, password, bytes, now)?;
        person.map_or(Ok(()), |person| self.admit(sim, id, person))
    }

    fn admit(&mut self, sim: &Sim, id: PeerId, Person { name, identity }: Person) -> Result<(), String> {
        if self.hosting.bans.has(identity) {
            return Err(BANNED.into());
        } else if self.clients().count() >= self.hosting.max_players {
            return Err(format!("the server is full: it takes {} players", self.hosting.max_players));
        }
        let name = self.unique_name(sim, &name);
        self.clients.entry(id).and_modify(|client| {
            self.reports.push(Message::Note(format!("{name} connected from {}.", client.peer.address)));
            client.person = Some(Person { name, identity });
            self.announcer.add(&client.peer);
            client.send_info(&self.info);
        });
        Ok(())
    }

    /// The wanted name as plain text, with a number after it if someone has it already.
    fn unique_name(&self, sim: &Sim, wanted: &str) -> String {
        let is_bidi_control = |letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let letters = wanted.trim().chars().filter(|letter| !letter.is_control() && !is_bidi_control(*letter));
        let plain: String = letters.take(limits::NAME).collect();
        let plain = Some(plain.trim()).filter(|plain| !plain.is_empty()).unwrap_or("Player");
        let world = sim.world();
        let in_play = world.players().iter().filter_map(|id| Some(world.get(*id)?.actor.name.as_ref()?.to_string()));
        let taken: Vec<_> = self.clients().map(|it| it.name).chain(in_play).collect();
        let numbered = |number: usize| {
            let room = limits::NAME - format!(" {number}").len();
            format!("{} {number}", format!("{plain:.room$}").trim_end())
        };
        let mut names = std::iter::once(plain.to_owned()).chain((2..).map(numbered));
        names.find(|name| !taken.iter().any(|taken| taken.eq_ignore_ascii_case(name))).unwrap_or_default()
    }

    fn disconnect(&mut self, sim: &mut Sim, id: PeerId, reason: &str) {
        let Some(ClientSlot { peer, person, player, .. }) = self.clients.remove(&id) else { return };
        peer.close(reason);
        player.into_iter().for_each(|player| sim.leave(player));
        let who = person.map_or_else(|| format!("{} was not let in", peer.address), |it| it.name + " left");
        let note = if reason.is_empty() { format!("{who}.") } else { format!("{who}: {:.200}.", printable(reason)) };
        self.reports.push(Message::Note(note));
    }
}
