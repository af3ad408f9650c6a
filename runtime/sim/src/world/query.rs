//! Finds actors. Results come in slot order, which a snapshot keeps.

use glam::Vec3;

use super::{ActorId, LiveActor, World};

/// Every part that is given must hold.
#[derive(Clone, Default)]
pub struct Query<'a> {
    /// Any of these components, as [`crate::Catalog::components`] gives them.
    pub with: Option<&'a [usize]>,
    pub name: Option<&'a str>,
    /// The definition's `type` attribute.
    pub tag: Option<&'a str>,
    /// A definition's id, which its descendants match too.
    pub is: Option<&'a str>,
    pub owner: Option<ActorId>,
    pub from: Option<Vec3>,
    /// From `from` to the nearest point of an actor's box.
    pub radius: Option<f32>,
    pub except: &'a [ActorId],
}

impl World {
    /// Calls `found` for each match, and returns how many actors it looked at.
    pub fn search(&self, query: &Query, mut found: impl FnMut(&LiveActor)) -> usize {
        let mut looked_at = 0;
        let mut consider = |live: &LiveActor| {
            looked_at += 1;
            if self.matches(live, query) {
                found(live);
            }
        };
        match (query.name, query.with) {
            (Some(name), _) => {
                self.named.get(name).into_iter().flatten().filter_map(|slot| self.at(*slot)).for_each(consider)
            }
            (None, Some([component])) => {
                self.holders[*component].iter().filter_map(|slot| self.at(slot)).for_each(consider)
            }
            _ => self.actors().for_each(&mut consider),
        }
        looked_at
    }

    fn matches(&self, live: &LiveActor, query: &Query) -> bool {
        let tag = || live.archetype.definition.as_ref().and_then(|definition| definition.tag.as_deref());
        query.from.zip(query.radius).is_none_or(|(from, radius)| self.distance_squared(live, from) <= radius * radius)
            && query.with.is_none_or(|with| live.archetype.component(with).is_some())
            && query.tag.is_none_or(|wanted| tag() == Some(wanted))
            && query.is.is_none_or(|id| live.archetype.is(id))
            && query.owner.is_none_or(|owner| live.actor.owner == Some(owner))
            && !query.except.contains(&live.id)
    }
}
