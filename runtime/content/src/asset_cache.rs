//! The one cache of loaded assets, for the renderer, the mixer and the view.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::lock;

/// Assets of type `T` by key, each loaded once, by whichever thread asks first. Each has a stamp of type `S`, which
/// records what it was made from. Times are on a clock of the caller's, such as its count of frames.
pub struct AssetCache<K, T, S = ()>(Mutex<FxHashMap<K, Slot<T, S>>>);

struct Slot<T, S> {
    /// Locked while it loads, so that a second thread waits for this asset and for no other.
    entry: Arc<Mutex<Entry<T, S>>>,
    last_use: u64,
}

/// The last value that loaded, and a stamp unless the asset is stale.
type Entry<T, S> = (Option<Arc<T>>, Option<S>);

impl<K, T, S> Default for AssetCache<K, T, S> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, T, S> AssetCache<K, T, S> {
    /// Calls `load` if the asset is new or stale. A stale value lives on meanwhile, so that its successor can share
    /// its parts, and stays if that fails. A failure is not tried again until it is stale.
    pub fn get<Q>(&self, key: &Q, now: u64, load: impl FnOnce() -> (Option<T>, S)) -> Option<Arc<T>>
    where
        K: Borrow<Q>,
        Q: Eq + Hash + ToOwned<Owned = K> + ?Sized,
    {
        let entry = {
            let mut slots = lock(&self.0);
            let slot = match slots.get_mut(key) {
                Some(slot) => slot,
                None => slots.entry(key.to_owned()).or_insert(Slot { entry: Arc::default(), last_use: now }),
            };
            slot.last_use = now;
            slot.entry.clone()
        };
        let (value, stamp) = &mut *lock(&entry);
        if stamp.is_none() {
            let (loaded, new_stamp) = load();
            (*value, *stamp) = (loaded.map(Arc::new).or(value.take()), Some(new_stamp));
        }
        value.clone()
    }
}

/// What can be done to caches of different assets alike.
pub trait Evict<S> {
    /// Marks as stale each asset whose stamp `has_changed`. It waits for any that is loading, perhaps from older files.
    fn invalidate(&self, has_changed: &mut dyn FnMut(&S) -> bool);
    fn oldest_use(&self) -> Option<u64>;
    fn drop_used_at(&self, time: u64);
}

impl<K, T, S> Evict<S> for AssetCache<K, T, S> {
    fn invalidate(&self, has_changed: &mut dyn FnMut(&S) -> bool) {
        lock(&self.0).values().for_each(|slot| drop(lock(&slot.entry).1.take_if(|stamp| has_changed(stamp))));
    }

    fn oldest_use(&self) -> Option<u64> {
        lock(&self.0).values().map(|slot| slot.last_use).min()
    }

    fn drop_used_at(&self, time: u64) {
        lock(&self.0).retain(|_, slot| slot.last_use != time);
    }
}

/// The bytes that some assets take up. Its clones share the count.
#[derive(Clone, Debug, Default)]
pub struct MemoryUsage(Arc<AtomicUsize>);

/// Counts toward a [`MemoryUsage`] until it is dropped, with the asset that holds it.
#[derive(Debug)]
pub struct Allocation(MemoryUsage, usize);

impl MemoryUsage {
    pub fn bytes(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    pub fn allocate(&self, bytes: usize) -> Allocation {
        self.0.fetch_add(bytes, Ordering::Relaxed);
        Allocation(self.clone(), bytes)
    }

    /// Drops the assets that have gone unused for longest until the rest fit `budget`, but none that was used `now`.
    pub fn evict<S>(&self, caches: &[&dyn Evict<S>], budget: usize, now: u64) {
        while self.bytes() > budget
            && let Some(oldest) = caches.iter().filter_map(|cache| cache.oldest_use()).min().filter(|time| *time < now)
        {
            caches.iter().for_each(|cache| cache.drop_used_at(oldest));
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.0.0.fetch_sub(self.1, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_asset_loads_again_only_when_stale_and_outlives_a_failed_load() {
        let cache = AssetCache::<String, u32, &str>::default();
        let get = |value, stamp| cache.get("a", 0, || (value, stamp)).map(|value| *value);
        assert_eq!([get(None, "missing"), get(Some(1), "unseen")], [None, None]);
        for (changed, loaded, expected) in [("missing", Some(2), 2), ("other", Some(3), 2), ("present", None, 2)] {
            cache.invalidate(&mut |stamp| *stamp == changed);
            assert_eq!(get(loaded, "present"), Some(expected));
        }
    }

    #[test]
    fn eviction_takes_the_least_recently_used_and_spares_the_present() {
        let (cache, memory) = (AssetCache::<u32, Allocation>::default(), MemoryUsage::default());
        for (now, size) in (0..).zip([1, 2, 4, 1]) {
            cache.get(&size, now, || (Some(memory.allocate(size as usize)), ()));
        }
        for (budget, left) in [(7, 7), (6, 5), (0, 1)] {
            memory.evict(&[&cache], budget, 3);
            assert_eq!(memory.bytes(), left);
        }
    }
}
