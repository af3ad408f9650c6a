//! Loaded assets of one kind, each with a record of what it was made from.

use std::hash::Hash;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Assets;
use super::loader::Loader;
use super::sources::{Edition, Inputs};

pub struct Cache<K, T>(Mutex<FxHashMap<K, Slot<T>>>);

struct Slot<T> {
    /// Locked while it loads, so that a second thread waits for this asset and for no other.
    entry: Arc<Mutex<Entry<T>>>,
    last_use: u64,
}

struct Entry<T> {
    /// `None` if it has never loaded.
    value: Option<Arc<T>>,
    /// `None` until it loads, and again once they have changed.
    inputs: Option<Inputs>,
}

impl<K, T> Default for Cache<K, T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, T> Cache<K, T> {
    /// A stale value lives on while its successor loads, which so shares its textures, and stays if that fails.
    pub fn get(&self, key: K, assets: &Assets, load: impl FnOnce(&mut Loader) -> Option<T>) -> Option<Arc<T>> {
        let entry = self.touch(key, assets.frame());
        let mut entry = entry.lock();
        if entry.inputs.is_none() {
            let mut loader = Loader::new(assets);
            entry.value = load(&mut loader).map(Arc::new).or(entry.value.take());
            entry.inputs = Some(loader.into_inputs());
        }
        entry.value.clone()
    }

    /// For assets that have a placeholder.
    pub fn make(&self, key: K, assets: &Assets, load: impl FnOnce(&mut Loader) -> T) -> Arc<T> {
        self.get(key, assets, |loader| Some(load(loader))).expect("loading cannot fail")
    }

    fn touch(&self, key: K, frame: u64) -> Arc<Mutex<Entry<T>>> {
        let mut slots = self.0.lock();
        let empty = || Slot { entry: Arc::new(Mutex::new(Entry { value: None, inputs: None })), last_use: frame };
        let slot = slots.entry(key).or_insert_with(empty);
        slot.last_use = frame;
        slot.entry.clone()
    }
}

/// What can be done to a cache of any kind.
pub trait Evict {
    /// Waits for whatever is loading, which may be doing so from an older edition.
    fn find_stale(&self, edition: &Edition);
    fn oldest_use(&self) -> Option<u64>;
    fn drop_used_in(&self, frame: u64);
}

impl<K, T> Evict for Cache<K, T> {
    fn find_stale(&self, edition: &Edition) {
        for slot in self.0.lock().values() {
            slot.entry.lock().inputs.take_if(|inputs| inputs.have_changed(edition));
        }
    }

    fn oldest_use(&self) -> Option<u64> {
        self.0.lock().values().map(|slot| slot.last_use).min()
    }

    fn drop_used_in(&self, frame: u64) {
        self.0.lock().retain(|_, slot| slot.last_use != frame);
    }
}
