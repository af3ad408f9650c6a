//! One connection, from its first word to its place in the match.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use brushfire_sim::{ActorId, Command, Data, Sim};

use super::feed::Feed;
use super::inbox::Inbox;
use super::{Report, Server};
use crate::limits;
use crate::password::{Exchange, SharedKey, Side};
use crate::transport::{Lane, Peer};
use crate::wire::commands::Commands;
use crate::wire::messages::{Briefing, Notice, Request, Version, is_plain};
use crate::wire::{decode, encode};

const NONSENSE: &str = "a packet made no sense";

pub struct Guest {
    pub peer: Peer,
    /// When they arrived, or last got further toward playing, and how many bytes they had been sent by then.
    advanced: (Instant, u64),
    has_right_version: bool,
    /// The name that they want, and the key that they have yet to confirm.
    unconfirmed: Option<(String, SharedKey)>,
    /// Present once they have been let in.
    pub name: Option<String>,
    /// Present while they watch this match.
    pub feed: Option<Feed>,
    pub player: Option<ActorId>,
    pub inbox: Inbox,
    orders: Vec<(String, Data)>,
}

impl Guest {
    pub fn new(peer: Peer) -> Self {
        let (has_right_version, unconfirmed, name, feed, player, inbox, orders) = Default::default();
        Self { peer, advanced: (Instant::now(), 0), has_right_version, unconfirmed, name, feed, player, inbox, orders }
    }

    pub fn brief(&self, briefing: &Briefing) {
        self.peer.send(Lane::Control, encode(&Notice::Briefing(Box::new(briefing.clone()))));
    }

    /// Hangs up on someone who holds a place, and gets no nearer to playing.
    pub fn expire(&mut self, now: Instant) {
        let (sent, waited) =
            (self.peer.gauges.bytes_sent.load(Relaxed), now.saturating_duration_since(self.advanced.0));
        let has_downloaded = self.feed.is_none() && sent > self.advanced.1 + limits::CHUNK_BYTES as u64;
        match self.name {
            None if waited > limits::SILENCE => self.peer.close("the player's side did not finish its greeting"),
            None => {}
            Some(_) if self.player.is_some() || has_downloaded => self.advanced = (now, sent),
            Some(_) if waited > limits::LOADING => {
                self.peer.close(format!("the match took over {} minutes to load", limits::LOADING.as_secs() / 60))
            }
            Some(_) => {}
        }
    }

    pub fn leave_match(&mut self) {
        (self.feed, self.player, self.inbox, self.orders) = Default::default();
    }

    /// One command for each tick, however many were sent: no client can run faster than the server does.
    pub fn take_turn(&mut self, sim: &mut Sim, tick: u32) {
        let ((input, seen), orders) = (self.inbox.take(tick), std::mem::take(&mut self.orders));
        if let Some(player) = self.player {
            sim.command(player, Command { input, orders });
            sim.look_back(player, seen);
        }
    }
}

impl Server {
    pub(super) fn read_commands(&mut self, guest: &mut Guest, bytes: &[u8]) -> Result<(), String> {
        let commands = Commands::decode(bytes).ok_or(NONSENSE)?;
        if let Some(feed) = guest.feed.as_mut().filter(|_| commands.epoch == self.briefing.epoch) {
            feed.acknowledge(commands.receipts);
            guest.inbox.add(commands.in_order(), self.sim.world().tick() as u32 + 1);
        }
        Ok(())
    }

    pub(super) fn read_request(&mut self, guest: &mut Guest, bytes: &[u8]) -> Result<(), String> {
        if !std::mem::replace(&mut guest.has_right_version, true) {
            let (theirs, own) = (decode::<Version>(bytes).ok_or(NONSENSE)?, Version::own());
            return if theirs == own { Ok(()) } else { Err(format!("the server runs {own}, and the player {theirs}")) };
        }
        match (decode(bytes).ok_or(NONSENSE)?, guest.name.clone()) {
            (Request::Hello { name, share }, None) if guest.unconfirmed.is_none() => self.greet(guest, name, share)?,
            (Request::Confirmation(confirmation), None) => self.check_password(guest, &confirmation)?,
            (Request::Hello { .. } | Request::Confirmation(_), _) | (_, None) => return Err(NONSENSE.into()),
            (Request::Want(hashes), _) if hashes.len() > limits::WANTED => return Err(NONSENSE.into()),
            (Request::Want(hashes), _) => {
                self.courier.deliver(&guest.peer, hashes.into_iter().map(|it| (it, self.offer.source(it))).collect())
            }
            // It was on its way as the match changed.
            (Request::Watch { epoch, .. } | Request::Enter { epoch }, _) if epoch != self.briefing.epoch => {}
            (Request::Watch { listens, .. }, _) => {
                guest.feed.get_or_insert_default().listens = listens.into_iter().collect();
                self.sim.set_audience(true);
            }
            (Request::Enter { .. }, Some(name)) if guest.player.is_none() => guest.player = Some(self.sim.join(&name)?),
            (Request::Enter { .. }, _) => {}
            (Request::Orders(orders), _) => {
                let is_sound = bytes.len() <= 2 * limits::ORDER_BYTES && orders.iter().all(|it| is_plain(&it.1, 0));
                is_sound.then(|| guest.orders.extend(orders)).ok_or(NONSENSE)?
            }
        }
        Ok(())
    }

    fn greet(&mut self, guest: &mut Guest, name: String, share: Option<Vec<u8>>) -> Result<(), String> {
        match (&self.hosting.password, share) {
            (None, None) => self.admit(guest, &name),
            (None, Some(_)) => Err("the server has no password, so it may not be the one that you mean; \
                to join it all the same, give none"
                .into()),
            (Some(_), None) => Err("the server needs a password".into()),
            (Some(password), Some(theirs)) => {
                let (exchange, share) = Exchange::start(Side::Server, password, &guest.peer.secret);
                guest.unconfirmed = Some((name, exchange.finish(&theirs).ok_or(NONSENSE)?));
                guest.peer.send(Lane::Control, encode(&Notice::Share(share)));
                Ok(())
            }
        }
    }

    /// The limit applies here, where a guess is answered, so that connections opened together gain nothing.
    fn check_password(&mut self, guest: &mut Guest, confirmation: &[u8]) -> Result<(), String> {
        let (name, key) = guest.unconfirmed.take().ok_or(NONSENSE)?;
        let (address, now) = (guest.peer.address.ip(), Instant::now());
        if let Some(delay) = self.guesses.delay(address, now) {
            let seconds = delay.as_secs_f64().ceil();
            return Err(format!("too many wrong passwords came from this address; try again in {seconds} s"));
        } else if !key.is_confirmed(Side::Client, confirmation) {
            self.guesses.count_wrong(address, now);
            return Err("the password is wrong".into());
        }
        guest.peer.send(Lane::Control, encode(&Notice::Confirmation(key.confirmation(Side::Server))));
        self.admit(guest, &name)
    }

    fn admit(&mut self, guest: &mut Guest, name: &str) -> Result<(), String> {
        if self.attendance().count() >= self.hosting.most_players {
            return Err(format!("the server is full: it takes {} players", self.hosting.most_players));
        }
        let name = self.free_name(name);
        self.reports.push(Report::Note(format!("{name} connected from {}.", guest.peer.address)));
        guest.name = Some(name);
        guest.brief(&self.briefing);
        Ok(())
    }

    /// The wanted name as plain text, with a number after it if someone has it already.
    fn free_name(&self, wanted: &str) -> String {
        let turns_text_round = |letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let letters = wanted.trim().chars().filter(|letter| !letter.is_control() && !turns_text_round(*letter));
        let plain: String = letters.take(limits::NAME).collect();
        let plain = Some(plain.trim()).filter(|plain| !plain.is_empty()).unwrap_or("Player");
        let world = self.sim.world();
        let in_play = world.players().iter().filter_map(|id| Some(world.get(*id)?.actor.name.as_ref()?.to_string()));
        let taken: Vec<_> = self.attendance().map(|it| it.name).chain(in_play).collect();
        let numbered = |number: usize| {
            let room = limits::NAME - format!(" {number}").len();
            format!("{} {number}", format!("{plain:.room$}").trim_end())
        };
        let mut names = std::iter::once(plain.to_owned()).chain((2..).map(numbered));
        names.find(|name| !taken.iter().any(|taken| taken.eq_ignore_ascii_case(name))).unwrap_or_default()
    }
}
