//! What multiplayer asks of the logic: describing actors on a server, and keeping a replica of them on a client.

mod actor;
mod client_bot;
mod secrets;

use brushfire_content::Diagnostic;
use brushfire_luau::{Builder, Copier};
use glam::Vec3;

pub use self::actor::{Detail, Kinematics, ReplicatedActor};
pub use self::client_bot::ClientBot;
pub use self::secrets::Relation;
use crate::host::Host;
use crate::journal::Entry;
use crate::persistence::restore::{self, Revived};
use crate::systems::{placement, players, tick};
use crate::world::{Geometry, Header, Scope};
use crate::{ActorId, Audience, Command, LiveActor, MatchSettings, Program, Sim, SpawnArgs, World, rotation};

/// Ticks by which an animation's start may drift from one snapshot to the next and still be the same one.
const DRIFT: u64 = 2;

impl Sim {
    pub fn replicate(&self, live: &LiveActor, detail: Detail, relation: Relation) -> ReplicatedActor {
        let (copier, copied) = (&mut Copier::sharing_text(), &mut self.host.outbox.borrow_mut().replicated);
        let behaviours = live.actor.behaviours.iter().zip(&live.bindings).filter_map(|(record, binding)| {
            let behaviour = self.host.behaviour(binding.component)?;
            let is_stepped = detail == Detail::Predicted && behaviour.predicted;
            let is_sent = match behaviour.audience {
                Audience::Nobody => is_stepped,
                Audience::Nearby => detail != Detail::Scoreboard,
                private @ (Audience::Owner | Audience::Team) => relation >= private.least_relation(),
                Audience::Everyone => true,
            };
            is_sent
                .then(|| (record, self.host.copy_state_among(live.id, binding.component, copier, copied).0, is_stepped))
        });
        // That a script has added a secret behaviour is a secret too, and so are the properties that it gave it.
        let mut spawn_args = SpawnArgs { placement: None, anchor: None, ..live.actor.spawn_args.clone() };
        spawn_args.overrides.retain(|name, _| {
            let behaviour = self.host.catalog.component(name).and_then(|index| self.host.behaviour(index));
            behaviour.is_none_or(|it| relation >= it.audience.least_relation())
        });
        let is_told = |_: &_| relation > Relation::Stranger || self.world().rules_allow(|rules| rules.public_teams);
        ReplicatedActor::of(live, detail, (spawn_args, live.actor.team.clone().filter(is_told)), behaviours)
    }

    /// Whether the actor has a behaviour whose state goes to every player.
    pub fn concerns_everyone(&self, live: &LiveActor) -> bool {
        let mut behaviours = live.bindings.iter().filter_map(|binding| self.host.behaviour(binding.component));
        behaviours.any(|behaviour| behaviour.audience == Audience::Everyone)
    }

    /// Call after each tick, to keep where things were for so many ticks.
    pub fn record_history(&mut self, ticks: usize) {
        self.take_in(Entry::RecordHistory(ticks));
    }

    /// From now on, traces for this player and what they carry meet the others where they were at this tick.
    pub fn set_view_tick(&mut self, player: ActorId, tick: f64) {
        self.take_in(Entry::ViewTick(player, tick));
    }

    /// A world with its level and no actors yet. Only [`Self::step_player`] may run it.
    /// It reuses the geometry of `earlier`.
    pub fn replica(program: Program, settings: &MatchSettings, earlier: Option<&Self>) -> Result<Self, Diagnostic> {
        let host = program.into_host();
        let mut geometry = earlier.map_or_else(Geometry::default, |it| it.world().geometry.clone());
        placement::plan(&host, settings, &mut geometry)?;
        let header = Header { settings: settings.clone(), ..Header::default() };
        let mut world = World::new(host.catalog.clone(), header, geometry);
        (world.scope, world.server_slots) = (Scope::Replica, Some(0));
        host.world.replace(world);
        host.outbox.borrow_mut().has_audience = true;
        Ok(Self::of(host))
    }

    /// Empties some slots of a replica, and fills others. An actor that this program cannot make is left out.
    ///
    /// The replica's clock is `lead` ticks ahead of the actors that it only shows, so their ages are put back by that.
    pub fn apply_snapshot(&mut self, emptied: &[u32], actors: &[ReplicatedActor], players: &[ActorId], lead: u64) {
        let host = &self.host;
        let clear_slot = |slot| {
            host.world.borrow_mut().clear_slot(slot);
            host.instances.borrow_mut().clear(slot);
        };
        emptied.iter().copied().for_each(clear_slot);
        for replicated in actors {
            match revive_replicated(host, replicated, lead) {
                Some((live, instances)) => {
                    *host.instances.borrow_mut().of(live.id.slot) = instances;
                    host.world.borrow_mut().put_in_slot(live);
                }
                None => clear_slot(replicated.id.slot),
            }
        }
        self.host.world.borrow_mut().relink(players);
        self.host.lua().expire_registry_values();
        self.host.report_shapes();
    }

    /// Drops what prediction has spawned. Call before the unconfirmed ticks are run again.
    pub fn remove_stand_ins(&mut self) {
        self.host.world.borrow_mut().remove_stand_ins();
        self.host.sweep();
    }

    pub fn set_tick(&mut self, tick: u32) {
        self.host.world.borrow_mut().header.tick = tick.into();
    }

    pub fn set_kinematics(&mut self, id: ActorId, kinematics: Kinematics) {
        let mut world = self.host.world.borrow_mut();
        world.edit(id).into_iter().for_each(|live| kinematics.give_to(&mut live.actor));
        world.sync_collider(id);
    }

    /// Moves a rider as what it stands on has moved, and returns how far that is.
    pub fn carry(&mut self, rider: ActorId, from: Kinematics, to: Kinematics) -> Vec3 {
        let Some(before) = self.world().get(rider).map(|live| Kinematics::of(&live.actor)) else { return Vec3::ZERO };
        let position = match from.angles == to.angles {
            true => before.position + (to.position - from.position),
            false => {
                to.position + rotation(to.angles) * rotation(from.angles).inverse() * (before.position - from.position)
            }
        };
        self.set_kinematics(rider, Kinematics { position, ..before });
        position - before.position
    }

    /// One tick for this player alone: only predicted behaviours run, and writes to other actors are dropped.
    pub fn step_player(&mut self, player: ActorId, command: impl Into<Command>) {
        self.host.post_printed("");
        self.host.in_scope(Scope::Player(player), || {
            players::command(&self.host, player, command.into());
            tick::tick(&self.host);
        });
        self.host.post_printed("[predicted] ");
    }
}

fn revive_replicated(host: &Host, replicated: &ReplicatedActor, lead: u64) -> Option<Revived> {
    let (mut live, instances) = restore::revive(host, &replicated.record()?, &mut Builder::new(host.lua())).ok()??;
    let (world, actor) = (host.world.borrow(), &mut live.actor);
    // A behaviour that the server kept to itself has no state here, and must not make one up.
    actor.behaviours.iter_mut().filter(|it| !it.started).for_each(|it| (it.started, it.suspended) = (true, true));
    if replicated.detail == Detail::Predicted {
        live.prediction = replicated.prediction()?;
        return Some((live, instances));
    }
    let shown = world.get(live.id).map(|shown| &shown.actor);
    actor.born = shown.map_or(if actor.born == 0 { 0 } else { actor.born + lead }, |shown| shown.born);
    if let Some(animation) = &mut actor.animation {
        let since = animation.since.saturating_add(lead);
        let playing = shown.and_then(|shown| shown.animation.as_ref()).map(|it| it.since);
        animation.since = playing.filter(|it| it.abs_diff(since) <= DRIFT).unwrap_or(since);
    }
    // Its last sounds go on from where it was last seen.
    if let Some(shown) = shown.filter(|_| replicated.detail == Detail::Scoreboard) {
        actor.position = shown.position;
    }
    Some((live, instances))
}
