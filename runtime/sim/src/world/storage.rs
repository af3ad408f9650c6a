//! The values that mods keep between runs. They are part of the world, so that a rewind or a replay has them as they
//! were. Whoever runs the match brings them from the disk, and takes them back.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::SizedData;
use crate::{Data, limits};

type Text = Arc<str>;
/// By section, and then by key.
pub type StoredValues = BTreeMap<Text, BTreeMap<Text, Data>>;

/// The section of a mod's own values. Any other is a player's.
pub const OWN: &str = "";

/// By the mod's id. A clone shares all that it holds.
pub type Storage = BTreeMap<Text, Arc<Store>>;

/// One mod's values.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Store(BTreeMap<Text, Arc<Section>>);

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
struct Section {
    values: BTreeMap<Text, Arc<SizedData>>,
    bytes: usize,
}

fn entry_bytes(key: &str, value: &SizedData) -> usize {
    key.len() + value.bytes
}

impl Store {
    pub fn get(&self, section: &str, key: &str) -> Option<&SizedData> {
        self.0.get(section)?.values.get(key).map(|value| &**value)
    }

    /// How many entries a change to this section may have to copy.
    pub(crate) fn breadth(&self, section: &str) -> usize {
        self.0.len() + self.0.get(section).map_or(0, |it| it.values.len())
    }

    /// Says which limit this value would pass, if any. Taking less than before is always allowed.
    pub(crate) fn check_room(&self, section: &str, key: &str, value: &SizedData) -> Result<(), String> {
        let before = self.get(section, key).map_or(0, |old| entry_bytes(key, old));
        let more = entry_bytes(key, value).saturating_sub(before);
        if more == 0 || value.data == Data::Nil {
            Ok(())
        } else if section != OWN && self.0.get(section).map_or(0, |it| it.bytes) + more > limits::PLAYER_STORAGE {
            Err(format!("a mod can store at most {} KiB for one player", limits::PLAYER_STORAGE >> 10))
        } else if self.0.values().map(|it| it.bytes).sum::<usize>() + more > limits::STORAGE {
            Err(format!("a mod can store at most {} MiB", limits::STORAGE >> 20))
        } else {
            Ok(())
        }
    }

    /// Nil removes the key.
    pub fn set(&mut self, name: &str, key: &str, value: SizedData) {
        let section = Arc::make_mut(self.0.entry(name.into()).or_default());
        section.bytes -= section.values.remove(key).map_or(0, |old| entry_bytes(key, &old));
        if value.data != Data::Nil {
            section.bytes += entry_bytes(key, &value);
            section.values.insert(key.into(), Arc::new(value));
        } else if section.values.is_empty() {
            self.0.remove(name);
        }
    }

    fn entries(&self) -> impl Iterator<Item = (&Text, &Text, &SizedData)> {
        self.0.iter().flat_map(|(name, section)| section.values.iter().map(move |(key, value)| (name, key, &**value)))
    }

    /// Makes the changes that lead from `before` to `after`, and leaves all else as it is.
    pub fn apply(&mut self, before: &Self, after: &Self) {
        for (section, key, _) in before.entries().chain(after.entries()) {
            let value = after.get(section, key);
            if value != before.get(section, key) {
                self.set(section, key, value.cloned().unwrap_or(Data::Nil.into()));
            }
        }
    }

    pub fn to_values(&self) -> StoredValues {
        let plain = |section: &Section| section.values.iter().map(|(key, it)| (key.clone(), it.data.clone())).collect();
        self.0.iter().map(|(name, section)| (name.clone(), plain(section))).collect()
    }

    pub fn of_values(values: StoredValues) -> Self {
        let mut store = Self::default();
        for (section, values) in values {
            values.into_iter().for_each(|(key, value)| store.set(&section, &key, value.into()));
        }
        store
    }
}
