//! Sounds, effects and emitted events as they travel.

use std::sync::Arc;

use brushfire_sim::{ActorId, Data, Effect, Event, Sound, Tone};
use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

const STEPS_PER_UNIT: f32 = 8.0;
const STEPS_OF_VOLUME: f32 = 50.0;

type Point = [i32; 3];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WireEvent {
    /// It goes only to those who may hear it, so it need not say who they are.
    Sound {
        path: Arc<str>,
        position: Option<Point>,
        actor: Option<ActorId>,
        volume: u8,
        tone: Option<Tone>,
    },
    Effect {
        definition: Arc<str>,
        position: Point,
        direction: [i8; 3],
        to: Option<Point>,
        actor: Option<ActorId>,
        tag: Option<Arc<str>>,
        color: Option<Vec4>,
    },
    Emitted {
        name: Arc<str>,
        data: Data,
    },
}

impl WireEvent {
    /// None for what is the server's own business.
    pub fn of(event: &Event) -> Option<Self> {
        let point = |point: Vec3| (point * STEPS_PER_UNIT).round().as_ivec3().to_array();
        Some(match event.clone() {
            Event::Sound(Sound { path, position, actor, volume, tone, .. }) => Self::Sound {
                path,
                position: position.map(point),
                actor,
                volume: (volume * STEPS_OF_VOLUME).round() as u8,
                tone: (tone != Tone::default()).then_some(tone),
            },
            Event::Effect(Effect { definition, position, direction, to, actor, tag, color }) => Self::Effect {
                definition,
                position: point(position),
                direction: direction.to_array().map(|part| (part * 127.0).round() as i8),
                to: to.map(point),
                actor,
                tag,
                color: (color != Vec4::ONE).then_some(color),
            },
            Event::Emitted { name, data, .. } => Self::Emitted { name, data },
            Event::Printed(_) => return None,
        })
    }

    pub fn into_event(self) -> Event {
        let point = |point: Point| Vec3::from_array(point.map(|part| part as f32)) / STEPS_PER_UNIT;
        match self {
            Self::Sound { path, position, actor, volume, tone } => {
                let tone = tone.unwrap_or_default().within_limits();
                let volume = f32::from(volume) / STEPS_OF_VOLUME;
                Event::Sound(Sound { path, position: position.map(point), actor, volume, tone, only_for: None })
            }
            Self::Effect { definition, position, direction, to, actor, tag, color } => Event::Effect(Effect {
                definition,
                position: point(position),
                direction: Vec3::from_array(direction.map(f32::from)).normalize_or(Vec3::Z),
                to: to.map(point),
                actor,
                tag,
                color: color.filter(|color| color.is_finite()).unwrap_or(Vec4::ONE),
            }),
            Self::Emitted { name, data } => Event::Emitted { name, data, only_for: None },
        }
    }
}
