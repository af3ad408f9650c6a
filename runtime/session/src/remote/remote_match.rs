//! A match that runs on a server: the connection to it, and the replica of its world.

use std::sync::Arc;
use std::time::{Duration, Instant};

use brushfire_content::{Diagnostic, Library, Setup, printable};
use brushfire_net::{Client, ClientEvent, ClientFrame, Joining, Loaded, Progress, SecretKey};
use brushfire_sim::{ActorId, Build, Event, Input, Sim};

use crate::server::{ListenServer, content_names};
use crate::{Intervention, MatchFrame, Reports};

/// If the mode has given no player by then, a client goes on without one.
const ENTERING: Duration = Duration::from_secs(3);
/// Between two lines in the terminal about a download, and two about any other wait.
const DOWNLOAD_INTERVAL: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, PartialEq)]
pub enum JoinStage {
    AwaitingWorld,
    /// The view loads what the world shows.
    Preloading,
    Entering(Instant),
    Playing,
}

pub struct RemoteMatch<T> {
    /// Before the client, so that the others hear that the server has stopped, not that its owner has left.
    pub listen_server: Option<ListenServer>,
    pub client: Client<T>,
    pub replica: Option<Sim>,
    pub stage: JoinStage,
    /// Without its events.
    last_frame: ClientFrame,
    /// Since when nothing has been said of the present wait.
    silent_since: Option<Instant>,
}

impl<T: Send + 'static> RemoteMatch<T> {
    /// Files that `own` has are not downloaded.
    pub fn connect(
        joining: Joining,
        listen_server: Option<ListenServer>,
        setup: &Setup,
        own: Arc<Library>,
        prepare: fn(&Build) -> T,
    ) -> Result<Self, String> {
        let home = setup.home.as_ref().ok_or("joining needs a folder for the server's mods")?;
        let (cache, own_key) = (home.downloads(), SecretKey::of_player(home).map_err(|problem| problem.to_string())?);
        let joining = Joining { own_key, is_host: listen_server.is_some(), content: content_names(setup), ..joining };
        let client = Client::connect(joining, own, cache, prepare)?;
        let (replica, last_frame, silent_since) = Default::default();
        Ok(Self { listen_server, client, replica, stage: JoinStage::AwaitingWorld, last_frame, silent_since })
    }

    pub fn frame(&self) -> Option<MatchFrame<'_>> {
        let ClientFrame { player, time, ref offsets, .. } = self.last_frame;
        Some(MatchFrame::of_replica(self.replica.as_ref()?, player, time, offsets))
    }

    /// An error unless the server is this process's own.
    pub fn own_server(&self) -> Result<&ListenServer, &'static str> {
        self.listen_server.as_ref().ok_or("only the server's owner can do this")
    }

    pub fn intervene(&self, intervention: Intervention) -> Result<String, String> {
        self.own_server()?.intervene(intervention, self.last_frame.player)
    }

    /// Call in every frame, until it gives None, and [`Self::adopt`] what it gives. An error is why the connection ended.
    pub fn poll(&mut self, reports: &mut Reports) -> Result<Option<Box<Loaded<T>>>, String> {
        let now = Instant::now();
        self.report_progress(now, reports);
        self.listen_server.iter_mut().for_each(|server| server.take_events(reports));
        let is_in_play = |loaded: &Loaded<T>, replica: &Sim| {
            !loaded.is_new_match && loaded.program.library().fingerprint == replica.catalog().library.fingerprint
        };
        match self.client.poll(now) {
            Some(ClientEvent::Loaded(loaded)) if self.replica.iter().any(|it| is_in_play(&loaded, it)) => Ok(None),
            Some(ClientEvent::Loaded(loaded)) => Ok(Some(loaded)),
            Some(ClientEvent::Ended(reason)) => Err(reason),
            None => Ok(None),
        }
    }

    fn report_progress(&mut self, now: Instant, reports: &mut Reports) {
        let Some(progress) = self.client.progress(now) else { return self.silent_since = None };
        let interval = if matches!(progress, Progress::Downloading { .. }) { DOWNLOAD_INTERVAL } else { INTERVAL };
        if now - *self.silent_since.get_or_insert(now) >= interval {
            reports.note(&progress.to_string());
            self.silent_since = None;
        }
    }

    /// Makes a replica under the server's mods. `subscribe` takes what was prepared from them, and returns the emitted
    /// events that this side has a use for.
    pub fn adopt(
        &mut self,
        Loaded { program, prepared, settings, is_new_match, notes, .. }: Loaded<T>,
        reports: &mut Reports,
        subscribe: impl FnOnce(T) -> Result<Vec<String>, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.replica = Some(Sim::replica(program, &settings, self.replica.as_ref())?);
        self.client.watch(subscribe(prepared)?, Instant::now());
        if is_new_match {
            (self.stage, self.last_frame) = (JoinStage::AwaitingWorld, ClientFrame::default());
        }
        // A host has heard it from the server.
        if self.listen_server.is_none() {
            notes.iter().for_each(|note| reports.note(&printable(note)));
            if !is_new_match {
                reports.reloaded(Vec::new(), true);
            }
        }
        Ok(())
    }

    /// Brings the replica up to now, and returns what has happened. `input` gives the player's for each tick.
    pub fn advance(&mut self, input: impl FnMut(&mut Sim, Option<ActorId>) -> Input) -> Vec<Event> {
        let frame = self.replica.as_mut().and_then(|sim| self.client.advance(sim, Instant::now(), input));
        frame.into_iter().for_each(|frame| self.last_frame = frame);
        std::mem::take(&mut self.last_frame.events)
    }

    /// Call in every frame. It asks for a player only once the view `has_loaded`. Returns the stage if it is a new one.
    pub fn continue_joining(&mut self, has_loaded: bool, reports: &mut Reports) -> Option<JoinStage> {
        let has_player = self.last_frame.player.is_some();
        let next = match self.stage {
            _ if !self.client.has_world() => JoinStage::AwaitingWorld,
            JoinStage::AwaitingWorld => JoinStage::Preloading,
            JoinStage::Preloading if has_loaded => {
                self.client.enter();
                JoinStage::Entering(Instant::now())
            }
            JoinStage::Entering(since) if has_player || since.elapsed() > ENTERING + self.client.stats.round_trip => {
                let caveat = if has_player { "" } else { ", where the mode has given no player to steer" };
                reports.note(&format!("Joined {}{caveat}.", self.client.joining().address));
                JoinStage::Playing
            }
            stage => stage,
        };
        (std::mem::replace(&mut self.stage, next) != next).then_some(next)
    }
}
