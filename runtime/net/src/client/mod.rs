//! The remote side: it fetches the server's mods, then keeps a replica of its match and sends it commands.

mod cache;
mod clock;
mod connection;
pub(crate) mod decoder;
mod interpolation;
mod loader;
mod orders;
mod predicted_events;
mod prediction;
mod progress;
mod replica;
mod spawn_smoothing;
mod stats;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use brushfire_content::{Library, printable};
use brushfire_sim::{ActorId, Build, Data, Input, Sim};

pub use self::connection::Joining;
use self::connection::ServerConnection;
pub use self::loader::Loaded;
pub(crate) use self::loader::Loader;
use self::orders::OrderQueue;
pub use self::progress::Progress;
pub use self::replica::ClientFrame;
use self::replica::Replica;
pub use self::stats::{NetStats, SnapshotSample};
use crate::limits::{IDLE_TIMEOUT, MATCH_STALL};
use crate::transport::{Conditions, Transport};
use crate::wire::messages::{BAD_SERVER_DATA, ClientMessage, ServerInfo, ServerMessage};

/// A longer gap between snapshots is worth telling the player of.
const NOTICEABLE_GAP: Duration = Duration::from_secs(2);

pub enum ClientEvent<T> {
    /// Make a replica from this, and then call [`Client::watch`].
    Loaded(Box<Loaded<T>>),
    /// The connection is over, for this reason.
    Ended(String),
}

/// With each build of the server's mods comes a `T` that the worker has made from it.
pub struct Client<T> {
    /// Whether the player is stepped ahead. Otherwise they are shown as late as everyone else.
    pub predicts: bool,
    pub stats: NetStats,
    info: Option<ServerInfo>,
    replica: Option<Replica>,
    /// When the server last said that a debugger holds it.
    stopped_at: Option<Instant>,
    orders: OrderQueue,
    pub(crate) loader: Loader<T>,
    connection: ServerConnection,
}

impl<T: Send + 'static> Client<T> {
    /// Files that `own` has are not downloaded, and its content stays beneath the server's mods.
    pub fn connect(
        joining: Joining,
        own: Arc<Library>,
        cache: PathBuf,
        prepare: fn(&Build) -> T,
    ) -> Result<Self, String> {
        let failure = |error| format!("cannot open a connection: {error}");
        let loader = Loader::start(joining.clone(), own, cache, prepare).map_err(failure)?;
        let transport = Transport::connect(joining.address, joining.conditions).map_err(failure)?;
        Ok(Self::new(joining, transport, loader, Instant::now()))
    }

    pub(crate) fn new(joining: Joining, transport: Transport, loader: Loader<T>, now: Instant) -> Self {
        let ((stats, orders), connection) = (Default::default(), ServerConnection::new(joining, transport, now));
        Self { predicts: true, stats, info: None, replica: None, stopped_at: None, orders, loader, connection }
    }

    pub fn joining(&self) -> &Joining {
        &self.connection.joining
    }

    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.connection.joining.conditions = conditions;
        self.connection.transport.set_conditions(conditions);
    }

    /// Takes in what has arrived. Call it in every frame, until it gives None.
    pub fn poll(&mut self, now: Instant) -> Option<ClientEvent<T>> {
        let event = self.receive(now).unwrap_or_else(|reason| Some(ClientEvent::Ended(printable(&reason))));
        if let Some(peer) = &self.connection.peer {
            self.stats.update(peer, now);
            self.replica.iter_mut().for_each(|replica| replica.send_acks(peer, now));
            if let Some(ClientEvent::Ended(reason)) = &event {
                peer.close(format!("{reason:.200}"));
            }
        }
        event
    }

    fn receive(&mut self, now: Instant) -> Result<Option<ClientEvent<T>>, String> {
        while let Some((message, at)) = self.connection.receive(now)? {
            self.handle(message, at, now)?;
        }
        let loaded = self.loader.poll(now)?.filter(|it| self.info.as_ref().is_some_and(|info| info.epoch == it.epoch));
        self.check_timeouts(now)?;
        Ok(loaded.map(|it| ClientEvent::Loaded(Box::new(Loaded { is_new_match: self.replica.is_none(), ..it }))))
    }

    fn handle(&mut self, message: ServerMessage, at: Instant, now: Instant) -> Result<(), &'static str> {
        match message {
            ServerMessage::Snapshot { epoch, sequence, packed } => {
                if let Some(replica) = self.replica.as_mut().filter(|replica| replica.decoder.epoch == epoch)
                    && let Some(decoded) = replica.decoder.read(sequence, &packed)?
                {
                    self.stats.count_snapshot(sequence, packed.len());
                    replica.add_snapshot(decoded, at, now);
                }
            }
            ServerMessage::Info(info) => {
                self.replica.take_if(|replica| replica.decoder.epoch != info.epoch);
                self.info = Some(*info);
                self.rebuild();
            }
            ServerMessage::Stopped => {
                self.stopped_at = Some(now);
                self.replica.iter_mut().for_each(Replica::hold);
            }
            ServerMessage::Chunk { of, packed } => self.loader.add_chunk(of, Some(packed)),
            ServerMessage::Withdrawn(of) => self.loader.add_chunk(of, None),
            ServerMessage::Share(_) | ServerMessage::Confirmation(_) => return Err(BAD_SERVER_DATA),
        }
        Ok(())
    }

    /// The transport notices a server that has gone. This is for one that stays connected, and does not do its part.
    fn check_timeouts(&self, now: Instant) -> Result<(), String> {
        if self.connection.peer.is_some() && self.info.is_none() && now - self.connection.since > IDLE_TIMEOUT {
            let seconds = IDLE_TIMEOUT.as_secs();
            return Err(format!("the server took the connection, but did not answer the greeting within {seconds} s"));
        } else if self
            .replica
            .as_ref()
            .is_some_and(|it| now - it.last_snapshot.max(self.stopped_at.unwrap_or(it.last_snapshot)) > MATCH_STALL)
        {
            let seconds = MATCH_STALL.as_secs();
            return Err(format!("the server is still connected, but has sent nothing of the match for {seconds} s"));
        }
        Ok(())
    }

    /// Builds the server's mods again, as when a map's lighting has been baked.
    pub fn rebuild(&self) {
        if let Some((info, peer)) = self.info.clone().zip(self.connection.peer.clone()) {
            self.loader.load(info, peer);
        }
    }

    /// What it is doing while it has no match to show, is fetching a change, or has not heard of the match for a while.
    pub fn progress(&self, now: Instant) -> Option<Progress> {
        match (&self.connection.peer, &self.info, &self.replica) {
            (None, ..) => Some(Progress::Connecting(now - self.connection.since)),
            (_, None, _) => Some(Progress::Waiting(now - self.connection.since)),
            (.., None) => self.loader.progress().or(Some(Progress::Loading)),
            (.., Some(replica)) => match now - replica.last_snapshot {
                _ if self.stopped_at.is_some_and(|at| at > replica.last_snapshot) => Some(Progress::Stopped),
                gap if gap > NOTICEABLE_GAP || !replica.has_world() => Some(Progress::Waiting(gap)),
                _ => self.loader.progress(),
            },
        }
    }

    /// Call with each new replica. `subscriptions` are the emitted events that this side has a use for.
    pub fn watch(&mut self, subscriptions: Vec<String>, now: Instant) {
        let Some(ServerInfo { epoch, dictionary, .. }) = &self.info else { return };
        self.replica.get_or_insert_with(|| Replica::new(*epoch, dictionary.clone(), now)).forget_replica();
        self.connection.send(ClientMessage::Watch { epoch: *epoch, subscriptions });
    }

    /// Whether [`Self::advance`] has anything to show.
    pub fn has_world(&self) -> bool {
        self.replica.as_ref().is_some_and(Replica::has_world)
    }

    /// Asks for a player. Until then it only watches, so that nobody is shot while their game loads.
    pub fn enter(&self) {
        self.replica.iter().for_each(|it| self.connection.send(ClientMessage::Enter { epoch: it.decoder.epoch }));
    }

    /// The server calls the hook `order(name, data)` on the player.
    pub fn order(&mut self, name: String, data: Data) -> Result<(), String> {
        self.orders.push(name, data)
    }

    /// Brings the replica up to `now`. `input` gives the player's for each tick that is due.
    pub fn advance(
        &mut self,
        sim: &mut Sim,
        now: Instant,
        input: impl FnMut(&mut Sim, Option<ActorId>) -> Input,
    ) -> Option<ClientFrame> {
        self.orders.take_due(now).into_iter().for_each(|orders| self.connection.send(orders));
        self.replica.as_mut()?.advance(sim, self.connection.peer.as_ref()?, self.predicts, input, now, &mut self.stats)
    }
}
