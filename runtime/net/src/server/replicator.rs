//! Sends each client its snapshots, doing once whatever is the same for all of them.

use std::collections::{BTreeMap, BTreeSet};

use brushfire_content::AssetKind;
use brushfire_sim::{Cause, Event, Sim};

use super::events::TickEvent;
use super::relevance::Relevance;
use super::slot::ClientSlot;
use super::visibility::Viewer;
use crate::limits::{SNAPSHOT_TICKS, WORLD_BYTES};
use crate::transport::PeerId;
use crate::wire::compression::{Compressor, DICTIONARY_BYTES};
use crate::wire::encode;
use crate::wire::messages::ServerInfo;

#[derive(Default)]
pub struct Replicator {
    /// Since the last snapshot.
    pub events: Vec<TickEvent>,
    relevance: Relevance,
    compressor: Compressor,
}

impl Replicator {
    pub fn after_tick(
        &mut self,
        sim: &mut Sim,
        events: Vec<(Event, Option<Cause>)>,
        info: &ServerInfo,
        clients: &mut BTreeMap<PeerId, ClientSlot>,
    ) {
        let tick = sim.world().tick() as u32;
        self.events.extend(events.into_iter().map(|(event, cause)| TickEvent::new(tick, event, cause)));
        if !tick.is_multiple_of(SNAPSHOT_TICKS) {
            return;
        }
        let (events, sequence) = (std::mem::take(&mut self.events), tick / SNAPSHOT_TICKS);
        let is_watched = clients.values().any(|client| client.snapshots.is_some());
        sim.set_audience(is_watched);
        if is_watched {
            self.relevance.update(sim, sequence);
        }
        for ClientSlot { peer, player, snapshots, commands, .. } in clients.values_mut() {
            let Some(sender) = snapshots else { continue };
            let viewer = Viewer::new(&sim.world(), *player, self.relevance.pvs_level.clone());
            sender.queue_events(events.iter().filter(|it| it.is_relevant(sim, &viewer)), *player);
            if !sender.is_ready() {
                continue;
            }
            match sender.build(sequence, &viewer, &mut self.relevance, sim, commands.take_ack()) {
                Some(built) => sender.send(peer, info, &mut self.compressor, built),
                None => peer.close(format!(
                    "a player would be told over {} MiB of the world, which is the limit; \
                    a behaviour with much state can have sent_to = \"nobody\"",
                    WORLD_BYTES >> 20
                )),
            }
        }
    }
}

/// The names that snapshots are likely to spell out, each as it would be written.
pub fn dictionary(sim: &Sim) -> Vec<u8> {
    let catalog = sim.catalog();
    let sounds =
        catalog.definitions.asset_uses().into_iter().filter(|it| it.kind == AssetKind::Sound).map(|it| it.path);
    let behaviours = catalog.schemas.iter().map(|schema| schema.qualified_name());
    let actors = catalog.definitions.actors().filter(|it| !it.is_abstract).map(|it| it.id.to_string());
    let names: BTreeSet<_> = sounds.chain(behaviours).chain(actors).collect();
    let mut dictionary: Vec<u8> = names.iter().flat_map(encode).collect();
    dictionary.split_off(dictionary.len().saturating_sub(DICTIONARY_BYTES))
}
