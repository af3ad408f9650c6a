//! What the server keeps for one client, from its handshake to its place in the match.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use brushfire_sim::{ActorId, Command, Data, Sim};

use super::auth::{Handshake, Person};
use super::command_queue::CommandQueue;
use super::file_server::FileServer;
use super::snapshots::SnapshotSender;
use crate::limits;
use crate::transport::Peer;
use crate::wire::commands::CommandPacket;
use crate::wire::decode;
use crate::wire::messages::{BAD_CLIENT_DATA, ClientMessage, ServerInfo, ServerMessage, is_plain};

pub struct ClientSlot {
    pub peer: Peer,
    /// When they arrived, or last got further toward playing, and how many bytes they had been sent by then.
    last_progress: (Instant, u64),
    pub handshake: Handshake,
    /// Present once they have been let in.
    pub person: Option<Person>,
    /// Present while they watch this match.
    pub snapshots: Option<SnapshotSender>,
    pub player: Option<ActorId>,
    pub commands: CommandQueue,
    orders: Vec<(String, Data)>,
}

impl ClientSlot {
    pub fn new(peer: Peer, now: Instant) -> Self {
        let (handshake, person, snapshots, player, commands, orders) = Default::default();
        Self { peer, last_progress: (now, 0), handshake, person, snapshots, player, commands, orders }
    }

    pub fn send_info(&self, info: &ServerInfo) {
        ServerMessage::Info(Box::new(info.clone())).send(&self.peer);
    }

    /// Disconnects someone who holds a place, and gets no nearer to playing.
    pub fn check_timeout(&mut self, now: Instant) {
        let (sent, waited) = (self.peer.stats.bytes_sent.load(Relaxed), now - self.last_progress.0);
        let has_downloaded = self.snapshots.is_none() && sent > self.last_progress.1 + limits::CHUNK_BYTES as u64;
        match self.person {
            None if waited > limits::IDLE_TIMEOUT => self.peer.close("the player's side did not finish its greeting"),
            Some(_) if self.player.is_some() || has_downloaded => self.last_progress = (now, sent),
            Some(_) if waited > limits::LOADING => {
                self.peer.close(format!("the match took over {} minutes to load", limits::LOADING.as_secs() / 60))
            }
            _ => {}
        }
    }

    pub fn leave_match(&mut self) {
        (self.snapshots, self.player, self.commands, self.orders) = Default::default();
    }

    /// One command for each tick, however many were sent: no client can run faster than the server does.
    pub fn apply_command(&mut self, sim: &mut Sim) {
        let ((input, seen), orders) = (self.commands.take(next_tick(sim)), std::mem::take(&mut self.orders));
        if let Some(player) = self.player {
            sim.command(player, Command { input, orders });
            sim.set_view_tick(player, seen);
        }
    }

    pub fn read_commands(&mut self, sim: &Sim, epoch: u32, bytes: &[u8]) -> Result<(), String> {
        let packet = CommandPacket::decode(bytes).ok_or(BAD_CLIENT_DATA)?;
        if let Some(snapshots) = self.snapshots.as_mut().filter(|_| packet.epoch == epoch) {
            snapshots.acknowledge(packet.acks);
            self.commands.add(packet.in_order(), next_tick(sim));
        }
        Ok(())
    }

    /// For those that follow the handshake. `ours` is the epoch of the match, and `phase` is for their snapshots.
    pub fn read_message(
        &mut self,
        sim: &mut Sim,
        (ours, phase): (u32, u8),
        files: &FileServer,
        bytes: &[u8],
    ) -> Result<(), String> {
        let is_small = bytes.len() <= 2 * limits::ORDER_BYTES;
        match decode(bytes).ok_or(BAD_CLIENT_DATA)? {
            ClientMessage::Download(hashes) if hashes.len() <= limits::REQUESTED_FILES => {
                files.send(&self.peer, hashes)
            }
            // It was on its way as the match changed.
            ClientMessage::Watch { epoch, .. } | ClientMessage::Enter { epoch } if epoch != ours => {}
            ClientMessage::Watch { subscriptions, .. } => {
                self.snapshots.get_or_insert_with(|| SnapshotSender::new(phase)).subscriptions =
                    subscriptions.into_iter().collect();
                sim.set_audience(true);
            }
            ClientMessage::Enter { .. } if self.player.is_some() => {}
            ClientMessage::Enter { .. } if let Some(Person { name, identity }) = &self.person => {
                self.player = Some(sim.join_from_network(name, &identity.to_string())?)
            }
            ClientMessage::Orders(new) if is_small && new.iter().all(|it| is_plain(&it.1, 0)) => {
                self.orders.extend(new)
            }
            _ => return Err(BAD_CLIENT_DATA.into()),
        }
        Ok(())
    }
}

fn next_tick(sim: &Sim) -> u32 {
    sim.world().tick() as u32 + 1
}
