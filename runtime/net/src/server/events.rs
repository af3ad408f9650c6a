//! An event of the logic's, and which players should be told of it.

use std::cell::OnceCell;
use std::sync::Arc;

use brushfire_physics::Aabb;
use brushfire_sim::{Cause, Data, Event, Sim};
use glam::Vec3;

use super::visibility::{self, BOUNDS_MARGIN, Clusters, Viewer, is_ambient, reach};
use crate::wire::encode;
use crate::wire::events::WireEvent;

pub struct TickEvent {
    pub tick: u32,
    pub event: Event,
    pub cause: Option<Cause>,
    clusters: OnceCell<Clusters>,
    encoded: OnceCell<Arc<[u8]>>,
}

impl TickEvent {
    pub fn new(tick: u32, event: Event, cause: Option<Cause>) -> Self {
        Self { tick, event, cause, clusters: OnceCell::new(), encoded: OnceCell::new() }
    }

    pub fn encoded(&self) -> Arc<[u8]> {
        self.encoded
            .get_or_init(|| WireEvent::of(&self.event).map(|event| encode(&event)).unwrap_or_default().into())
            .clone()
    }

    pub fn is_relevant(&self, sim: &Sim, viewer: &Viewer) -> bool {
        let is_seen = |from: Vec3, to: Vec3, reach| {
            let bounds = Aabb::new(from.min(to), from.max(to)).expanded(Vec3::splat(reach));
            viewer.sees(self.clusters.get_or_init(|| visibility::clusters(viewer.pvs_level.as_deref(), bounds)))
        };
        match &self.event {
            Event::Sound(sound) if sound.only_for.is_some() => sound.only_for == viewer.player,
            Event::Sound(sound) => {
                sound.position.is_none_or(|position| viewer.hears_within(position, sound.tone.range))
            }
            Event::Effect(effect) => sim.catalog().archetype(&effect.definition).is_some_and(|archetype| {
                is_ambient(&archetype.look)
                    || archetype.look.audio.is_some() && viewer.hears(effect.position)
                    || is_seen(effect.position, effect.to.unwrap_or(effect.position), reach(&archetype.look))
            }),
            Event::Emitted { only_for: Some(_), .. } => self.event.is_for(viewer.player),
            Event::Emitted { data: data @ Data::Table(fields), .. }
                if let Some(&Data::Vector(position)) = data.field("position").or(data.field("origin")) =>
            {
                let names_viewer = |(_, value): &(Data, Data)| Some(value) == viewer.player.map(Data::Actor).as_ref();
                fields.iter().any(names_viewer) || is_seen(position, position, BOUNDS_MARGIN)
            }
            Event::Emitted { .. } => true,
            Event::Printed(_) => false,
        }
    }
}
