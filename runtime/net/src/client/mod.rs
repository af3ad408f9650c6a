//! The remote side: it fetches the server's mods, then keeps a replica of its match and sends it commands.

mod cache;
mod fetcher;
mod follower;
mod greeting;
mod ledger;
mod meter;
mod mirror;
mod orders;
mod pacing;
mod prediction;
mod progress;
pub(crate) mod reception;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use brushfire_content::{Library, printable};
use brushfire_sim::{ActorId, Built, Data, Input, Sim};

use self::fetcher::Fetcher;
pub use self::fetcher::Loaded;
use self::follower::Follower;
pub use self::follower::Shown;
use self::greeting::Greeting;
pub use self::meter::{Column, Meter};
use self::orders::Orders;
pub use self::progress::Progress;
use crate::limits;
use crate::transport::{Arrival, Closure, Conditions, Lane, Peer, Transport};
use crate::wire::messages::{Briefing, Notice, Request, Version};
use crate::wire::{decode, encode};

const NONSENSE: &str = "the server sent something that makes no sense";
/// A longer gap between snapshots is worth telling the player of.
const NOTICEABLE: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq)]
pub struct Joining {
    pub address: SocketAddr,
    pub name: String,
    pub password: Option<String>,
    pub conditions: Conditions,
    /// The most that is fetched for one version of the server's mods.
    pub download_limit: u64,
    /// The names of this side's content folders.
    pub content: Vec<String>,
    /// The server runs in this process, on this side's own mods.
    pub is_host: bool,
}

impl Joining {
    pub fn at(address: SocketAddr, name: &str) -> Self {
        let (password, conditions, content) = Default::default();
        let download_limit = limits::DOWNLOAD_BYTES;
        Self { address, name: name.into(), password, conditions, download_limit, content, is_host: false }
    }
}

pub enum News<T> {
    /// Make a replica from this, and then call [`Client::watch`].
    Loaded(Box<Loaded<T>>),
    /// The connection is over, for this reason.
    Ended(String),
}

/// With each build of the server's mods comes a `T` that the worker has made from it.
pub struct Client<T> {
    /// Whether the player is stepped ahead. Otherwise they are shown as late as everyone else.
    pub predicts: bool,
    pub meter: Meter,
    joining: Joining,
    peer: Option<Peer>,
    greeting: Greeting,
    /// Since when the present step of connecting has been waited for, and the next piece of a file.
    asked: Instant,
    file_asked: Instant,
    briefing: Option<Briefing>,
    follower: Option<Follower>,
    orders: Orders,
    fetcher: Fetcher<T>,
    transport: Transport,
}

impl<T: Send + 'static> Client<T> {
    /// Files that `own` has are not downloaded, and its content stays beneath the server's mods.
    pub fn connect(
        joining: Joining,
        own: Arc<Library>,
        cache: PathBuf,
        prepare: fn(&Built) -> T,
    ) -> Result<Self, String> {
        let failure = |error| format!("cannot open a connection: {error}");
        Ok(Self {
            predicts: true,
            meter: Meter::default(),
            peer: None,
            greeting: Greeting::default(),
            asked: Instant::now(),
            file_asked: Instant::now(),
            briefing: None,
            follower: None,
            orders: Orders::default(),
            fetcher: Fetcher::start(joining.clone(), own, cache, prepare).map_err(failure)?,
            transport: Transport::connect(joining.address, joining.conditions).map_err(failure)?,
            joining,
        })
    }

    pub fn joining(&self) -> &Joining {
        &self.joining
    }

    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.joining.conditions = conditions;
        self.transport.set_conditions(conditions);
    }

    /// Takes in what has arrived. Call it in every frame, until there is no more news.
    pub fn poll(&mut self) -> Option<News<T>> {
        self.poll_at(Instant::now())
    }

    pub(crate) fn poll_at(&mut self, now: Instant) -> Option<News<T>> {
        let news = self.receive().and_then(|news| self.check_patience(now).map(|()| news));
        let news = news.unwrap_or_else(|reason| Some(News::Ended(printable(&reason))));
        if let Some(peer) = &self.peer {
            self.meter.read_gauges(peer);
            self.follower.iter_mut().for_each(|follower| follower.keep_in_touch(peer));
            if let Some(News::Ended(reason)) = &news {
                peer.close(reason.chars().take(200).collect::<String>());
            }
        }
        news
    }

    fn receive(&mut self) -> Result<Option<News<T>>, String> {
        while let Some(arrival) = self.transport.receive() {
            match arrival {
                Arrival::Opened(peer) => self.greet(peer),
                Arrival::Datagram { bytes, at, .. } => {
                    let taken = self.follower.as_mut().map(|it| it.take_datagram(&bytes, at, &mut self.meter));
                    taken.unwrap_or(Some(())).ok_or(NONSENSE)?
                }
                Arrival::Message { bytes, .. } => match decode(&bytes).ok_or(NONSENSE)? {
                    notice if self.greeting.is_done() => self.heed(notice).ok_or(NONSENSE)?,
                    notice => self.greeting.heed(notice)?.iter().for_each(|answer| self.request(answer)),
                },
                Arrival::Closed { why: Closure::Said(reason) | Closure::Broken(reason), .. } => return Err(reason),
                Arrival::Closed { .. } if self.peer.is_some() => return Err("the server stopped answering".into()),
                Arrival::Closed { .. } => {
                    return Err("nothing answered; is the server running, and is its UDP port open?".into());
                }
            }
        }
        let epoch = self.briefing.as_ref().map(|briefing| briefing.epoch);
        let Some(mut loaded) = self.fetcher.poll()?.filter(|loaded| Some(loaded.epoch) == epoch) else {
            return Ok(None);
        };
        loaded.is_new_match = self.follower.is_none();
        Ok(Some(News::Loaded(loaded)))
    }

    /// The transport notices a server that has gone. This is for one that stays connected, and does not do its part.
    fn check_patience(&mut self, now: Instant) -> Result<(), String> {
        let after =
            |since: Instant, most| (now.saturating_duration_since(since) > most).then_some(Duration::as_secs(&most));
        if self.peer.is_some()
            && self.briefing.is_none()
            && let Some(seconds) = after(self.asked, limits::SILENCE)
        {
            return Err(format!("the server took the connection, but did not answer the greeting within {seconds} s"));
        }
        if let Some(seconds) = self.follower.as_ref().and_then(|it| after(it.last_snapshot, limits::MATCH_STALL)) {
            return Err(format!("the server is still connected, but has sent nothing of the match for {seconds} s"));
        }
        match (self.fetcher.awaited(), after(self.file_asked, limits::DOWNLOAD_STALL)) {
            (Some(file), Some(seconds)) => {
                return Err(format!("the server has sent nothing of {file} for {seconds} s"));
            }
            (Some(_), None) => {}
            (None, _) => self.file_asked = now,
        }
        Ok(())
    }

    fn greet(&mut self, peer: Peer) {
        let Joining { name, password, .. } = &self.joining;
        let (greeting, hello) = Greeting::start(name.clone(), password.as_deref(), &peer.secret);
        peer.send(Lane::Control, encode(&Version::own()));
        (self.peer, self.greeting, self.asked) = (Some(peer), greeting, Instant::now());
        self.request(&hello);
    }

    fn heed(&mut self, notice: Notice) -> Option<()> {
        match notice {
            Notice::Share(_) | Notice::Confirmation(_) => return None,
            Notice::Briefing(briefing) => {
                self.follower.take_if(|follower| follower.epoch() != briefing.epoch);
                self.briefing = Some(*briefing);
                self.rebuild();
            }
            Notice::Chunk { of, packed } => {
                self.file_asked = Instant::now();
                self.fetcher.take_chunk(of, Some(packed));
            }
            Notice::Withdrawn(of) => self.fetcher.take_chunk(of, None),
            Notice::Snapshot { epoch, sequence, packed } => {
                if let Some(follower) = self.follower.as_mut().filter(|follower| follower.epoch() == epoch) {
                    follower.take_snapshot(sequence, &packed, Instant::now(), &mut self.meter)?;
                }
            }
        }
        Some(())
    }

    fn request(&self, request: &Request) {
        self.peer.iter().for_each(|peer| peer.send(Lane::Control, encode(request)));
    }

    /// Builds the server's mods again, as when a map's lighting has been baked.
    pub fn rebuild(&self) {
        if let Some((briefing, peer)) = self.briefing.clone().zip(self.peer.clone()) {
            self.fetcher.fetch(briefing, peer);
        }
    }

    /// What it is doing while it has no match to show, is fetching a change, or has not heard of the match for a while.
    pub fn progress(&self) -> Option<Progress> {
        match (&self.peer, &self.briefing, &self.follower) {
            (None, ..) => Some(Progress::Connecting(self.asked.elapsed())),
            (_, None, _) => Some(Progress::Waiting(self.asked.elapsed())),
            (.., None) => self.fetcher.progress().or(Some(Progress::Loading)),
            (.., Some(follower)) => match follower.last_snapshot.elapsed() {
                gap if gap > NOTICEABLE || !follower.has_world() => Some(Progress::Waiting(gap)),
                _ => self.fetcher.progress(),
            },
        }
    }

    /// Call with each new replica. `listens` are the emitted events that this side has a use for.
    pub fn watch(&mut self, listens: Vec<String>) {
        let Some(Briefing { epoch, dictionary, .. }) = &self.briefing else { return };
        self.follower.get_or_insert_with(|| Follower::new(*epoch, dictionary.clone())).forget_replica();
        self.request(&Request::Watch { epoch: *epoch, listens });
    }

    /// Whether [`Self::advance`] has anything to show.
    pub fn has_world(&self) -> bool {
        self.follower.as_ref().is_some_and(Follower::has_world)
    }

    /// Asks for a player. Until then it only watches, so that nobody is shot while their game loads.
    pub fn enter(&self) {
        self.follower.iter().for_each(|follower| self.request(&Request::Enter { epoch: follower.epoch() }));
    }

    /// The server calls the hook `order(name, data)` on the player.
    pub fn order(&mut self, name: String, data: Data) -> Result<(), String> {
        self.orders.push(name, data)
    }

    /// Brings the replica up to this moment. `input` gives the player's for each tick that is due.
    pub fn advance(&mut self, sim: &mut Sim, input: impl FnMut(&mut Sim, Option<ActorId>) -> Input) -> Option<Shown> {
        self.orders.take_due().into_iter().for_each(|orders| self.request(&orders));
        self.follower.as_mut()?.advance(sim, self.peer.as_ref()?, self.predicts, input, &mut self.meter)
    }
}
