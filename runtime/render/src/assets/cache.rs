//! Loaded assets of one kind, each with a record of what it was made from.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::loader::{Input, Loader, Sources};

pub struct Cache<K, T>(FxHashMap<K, Entry<T>>);

struct Entry<T> {
    /// `None` if it has never loaded.
    value: Option<Arc<T>>,
    inputs: Vec<Input>,
    is_stale: bool,
    last_use: u64,
}

impl<K, T> Default for Cache<K, T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Eq + Hash, T> Cache<K, T> {
    /// A stale value lives on while its successor loads, which so shares its textures, and stays if that fails.
    pub fn get(&mut self, key: K, loader: &mut Loader, load: impl FnOnce(&mut Loader) -> Option<T>) -> Option<Arc<T>> {
        let entry = self.0.entry(key).or_insert(Entry { value: None, inputs: Vec::new(), is_stale: true, last_use: 0 });
        entry.last_use = loader.frame;
        if std::mem::take(&mut entry.is_stale) {
            entry.value = load(loader).map(Arc::new).or(entry.value.take());
            entry.inputs = loader.take_inputs();
        }
        entry.value.clone()
    }

    /// For assets that have a placeholder.
    pub fn make(&mut self, key: K, loader: &mut Loader, load: impl FnOnce(&mut Loader) -> T) -> Arc<T> {
        self.get(key, loader, |loader| Some(load(loader))).expect("loading cannot fail")
    }
}

/// What can be done to a cache of any kind.
pub trait Evict {
    fn find_stale(&mut self, sources: &Sources);
    fn oldest_use(&self) -> Option<u64>;
    fn drop_used_in(&mut self, frame: u64);
}

impl<K, T> Evict for Cache<K, T> {
    fn find_stale(&mut self, sources: &Sources) {
        for entry in self.0.values_mut() {
            entry.is_stale = entry.is_stale || entry.inputs.iter().any(|input| input.has_changed(sources));
        }
    }

    fn oldest_use(&self) -> Option<u64> {
        self.0.values().map(|entry| entry.last_use).min()
    }

    fn drop_used_in(&mut self, frame: u64) {
        self.0.retain(|_, entry| entry.last_use != frame);
    }
}
