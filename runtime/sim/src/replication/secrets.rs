//! Who may be told of the state that is for an owner or a team alone.

use std::rc::Rc;

use crate::{ActorId, Audience, Component, LiveActor, Sim, World};

/// Owners can form a ring.
const LONGEST_CHAIN: usize = 16;

/// What a player is to an actor. Each is told all that those before it are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Stranger,
    Teammate,
    Owner,
}

impl Audience {
    pub(super) fn least_relation(self) -> Relation {
        match self {
            Self::Owner => Relation::Owner,
            Self::Team => Relation::Teammate,
            Self::Nobody | Self::Nearby | Self::Everyone => Relation::Stranger,
        }
    }
}

impl World {
    /// An actor with no team of its own is of the team of whoever carries or owns it.
    pub fn relation(&self, player: Option<ActorId>, id: ActorId) -> Relation {
        let Some(player) = player.and_then(|player| self.get(player)) else { return Relation::Stranger };
        let behind = |live: &&LiveActor| self.get(live.actor.parent.as_ref().map(|it| it.actor).or(live.actor.owner)?);
        let chain = || std::iter::successors(self.get(id), behind).take(LONGEST_CHAIN);
        let team = chain().find_map(|live| live.actor.team.as_ref());
        if chain().any(|live| live.id == player.id) {
            Relation::Owner
        } else if team.is_some() && team == player.actor.team.as_ref() {
            Relation::Teammate
        } else {
            Relation::Stranger
        }
    }
}

impl Sim {
    fn audience(&self, component: &Rc<Component>) -> Audience {
        self.host.behaviour(component.index).map_or(Audience::Nearby, |behaviour| behaviour.audience)
    }

    /// Whether what is said of the actor may depend on who is told.
    pub fn has_secrets(&self, live: &LiveActor) -> bool {
        let is_secret = |it| self.audience(it).least_relation() > Relation::Stranger;
        live.actor.team.is_some() || live.archetype.components.iter().any(is_secret)
    }

    /// Who is told that the actor is there at all. None if it is nothing but behaviours whose state goes to nobody.
    pub fn known_to(&self, live: &LiveActor) -> Option<Relation> {
        let audiences = live.archetype.components.iter().map(|it| self.audience(it));
        let least = audiences.filter(|it| *it != Audience::Nobody).map(Audience::least_relation).min();
        least.or(live.archetype.components.is_empty().then_some(Relation::Stranger))
    }
}
