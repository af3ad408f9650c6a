//! What may change in a world just now. Nothing else asks whether it is a replica, or is being predicted.

use super::{Slots, World};
use crate::ActorId;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Scope {
    /// The match itself.
    #[default]
    Everything,
    /// A replica, as a server's snapshots fill it.
    Replica,
    /// One player, what they carry or drive and their predicted spawns, by their predicted behaviours.
    Player(ActorId),
    /// The same by any behaviour, for a bot that plays a client.
    Bot(ActorId),
    /// Hooks run on copies of their state, only to be asked something.
    Nothing,
}

impl World {
    /// Whether spawns last and rigid bodies move.
    #[inline]
    pub(crate) fn is_authoritative(&self) -> bool {
        self.scope == Scope::Everything
    }

    /// Whether writes to an actor are dropped.
    #[inline]
    pub(crate) fn is_read_only(&self, id: ActorId) -> bool {
        match self.scope {
            Scope::Everything | Scope::Replica => false,
            Scope::Player(player) => self.root(id) != player && self.player_behind(id) != Some(player),
            Scope::Bot(player) => self.root(id) != player,
            Scope::Nothing => true,
        }
    }

    #[inline]
    pub(crate) fn runs_behaviour(&self, is_predicted: bool) -> bool {
        is_predicted || !matches!(self.scope, Scope::Player(_))
    }

    /// The actors that a tick concerns, unless that is all of them.
    pub(super) fn predicted_actors(&self) -> Option<Vec<ActorId>> {
        let Scope::Player(player) = self.scope else { return None };
        let spawns = self.predicted_spawns().filter(|it| it.predictor() == Some(player) && it.actor.parent.is_none());
        let mut all = Vec::from_iter(
            spawns.map(|it| it.id).chain([player]).chain(self.driven_by(player)).flat_map(|id| self.family(id)),
        );
        all.sort_unstable();
        Some(all)
    }

    /// The members of a set that a tick concerns.
    pub(crate) fn in_scope(&self, set: impl Fn(&Self) -> &Slots) -> Vec<ActorId> {
        match self.predicted_actors() {
            Some(family) => family.into_iter().filter(|id| set(self).contains(id.slot)).collect(),
            None => self.members(set(self)),
        }
    }
}
