//! A world as plain data. Reloads, saves, rewinding and prediction are all built on it.

use brushfire_luau::is_sane;
use brushfire_physics::bodies::Bodies;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::hash::digest;
use crate::world::Header;
use crate::{Actor, ActorId, Data, MatchSettings, limits};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Record {
    pub id: ActorId,
    pub actor: Actor,
    /// The `self.state` of each of `actor.behaviours`.
    pub states: Vec<Data>,
}

/// Rapier's whole state. Where its bytes cannot be read, the bodies start again from the actors' plain poses.
#[derive(Clone)]
pub enum StoredBodies {
    Live(Box<Bodies>),
    Bytes(Vec<u8>),
}

impl StoredBodies {
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Live(bodies) => bodies.to_bytes(),
            Self::Bytes(bytes) => bytes.clone(),
        }
    }
}

#[derive(Clone)]
pub struct Snapshot {
    pub header: Header,
    /// In slot order.
    pub records: Vec<Record>,
    /// The actors that an edit has set aside.
    pub dormant: Vec<Record>,
    pub bodies: StoredBodies,
    /// What the bits of the players' actions meant.
    pub actions: Vec<String>,
    /// The fingerprint of the program that it was taken under.
    pub program: u64,
}

impl Snapshot {
    pub fn tick(&self) -> u64 {
        self.header.tick
    }

    pub fn settings(&self) -> &MatchSettings {
        &self.header.settings
    }

    /// The same for the same state, however it was reached.
    pub fn hash(&self) -> u64 {
        digest(&(&self.header, &self.records, &self.dormant))
    }

    /// In the order that their states were copied.
    pub(crate) fn all_records(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().chain(&self.dormant)
    }

    /// A snapshot may come from a file, so nothing that the world indexes by is taken on trust.
    pub(crate) fn validate(&self) -> Result<(), String> {
        let (header, records) = (&self.header, &self.records);
        let mut slots: Vec<_> =
            self.all_records().map(|record| record.id.slot).chain(header.free.iter().copied()).collect();
        slots.sort_unstable();
        let parents: FxHashMap<_, _> =
            records.iter().map(|it| (it.id, it.actor.parent.as_ref().map(|it| it.actor))).collect();
        let is_sound = |Record { id, actor, states }: &Record| {
            header.generations.get(id.slot as usize) == Some(&id.generation)
                && [actor.position, actor.velocity, actor.angles, actor.spin].into_iter().all(is_sane)
                && actor.born <= header.tick
                && states.len() == actor.behaviours.len()
        };
        let is_carried_soundly = |record: &Record| {
            let mut ancestors =
                std::iter::successors(Some(record.id), |id| *parents.get(id)?).take(limits::ATTACHMENT_DEPTH + 2);
            ancestors.clone().count() <= limits::ATTACHMENT_DEPTH + 1 && ancestors.all(|id| parents.contains_key(&id))
        };
        let whole = slots.into_iter().eq(0..header.generations.len() as u32)
            && header.tick < u64::from(u32::MAX) << 8
            && self.actions.len() <= limits::ACTIONS
            && header.players.iter().all(|player| parents.contains_key(player))
            && self.all_records().all(is_sound)
            && records.iter().all(is_carried_soundly);
        if whole { Ok(()) } else { Err("it is damaged: its actors do not fit together".into()) }
    }
}
