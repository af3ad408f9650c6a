use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

use super::dynamic_tree::DynamicTree;
use super::sweep::Cast;
use super::{Aabb, Collider, Contents, Hit, Sweep};
use crate::Id;

/// A collider that moves gets this much room in the index, so that most moves leave the index alone.
const ROOM: f32 = 8.0;
/// It also gets room for this many more moves like the last, up to `MOST_LEAD` units.
const MOVES_AHEAD: f32 = 24.0;
const MOST_LEAD: f32 = 96.0;

/// Each has its own tree. Scenery is traced first, since it cuts most sweeps short; few sweeps look at volumes at all.
#[derive(Debug, Clone, Copy)]
enum Layer {
    Scenery,
    Obstacles,
    Volumes,
}

#[derive(Debug, Clone)]
struct Entry {
    id: Id,
    collider: Collider,
    bounds: Aabb,
    layer: Layer,
    leaf: u32,
}

/// Every collider, in a spatial index. Results depend only on what it holds, never on how that came about: of two
/// equal hits, the lower id wins.
#[derive(Debug, Clone, Default)]
pub struct Space {
    slots: FxHashMap<Id, u32>,
    entries: Vec<Option<Entry>>,
    free: Vec<u32>,
    trees: [DynamicTree; 3],
}

impl Space {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Adds a collider, or replaces the one with that id.
    pub fn set(&mut self, id: Id, collider: Collider) {
        if self.get(id).is_some_and(|old| old.contents == collider.contents && old.shape == collider.shape) {
            return self.place(id, collider.position, collider.rotation);
        }
        self.remove(id);
        let (bounds, contents) = (collider.bounds(), collider.all_contents());
        let layer = if collider.shape.is_scenery() {
            Layer::Scenery
        } else if contents.intersects(Contents::MASK_PLAYER | Contents::MASK_SHOT) {
            Layer::Obstacles
        } else {
            Layer::Volumes
        };
        let slot = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() as u32 - 1
        });
        let leaf = self.trees[layer as usize].insert(slot, bounds, contents);
        self.entries[slot as usize] = Some(Entry { id, collider, bounds, layer, leaf });
        self.slots.insert(id, slot);
    }

    /// Moves a collider, if there is one with that id.
    pub fn place(&mut self, id: Id, position: Vec3, rotation: Quat) {
        let Some(&slot) = self.slots.get(&id) else { return };
        let Some(entry) = &mut self.entries[slot as usize] else { return };
        let step = position - entry.collider.position;
        (entry.collider.position, entry.collider.rotation) = (position, rotation);
        entry.bounds = entry.collider.bounds();
        let tree = &mut self.trees[entry.layer as usize];
        if !tree.bounds(entry.leaf).encloses(entry.bounds) {
            let lead = entry.bounds.translated((step * MOVES_AHEAD).clamp_length_max(MOST_LEAD));
            let roomy = entry.bounds.union(lead).grown(ROOM);
            tree.remove(entry.leaf);
            entry.leaf = tree.insert(slot, roomy, entry.collider.all_contents());
        }
    }

    pub fn remove(&mut self, id: Id) {
        let Some(slot) = self.slots.remove(&id) else { return };
        if let Some(entry) = self.entries[slot as usize].take() {
            self.trees[entry.layer as usize].remove(entry.leaf);
        }
        self.free.push(slot);
    }

    fn entry(&self, id: Id) -> Option<&Entry> {
        self.entries[*self.slots.get(&id)? as usize].as_ref()
    }

    pub fn get(&self, id: Id) -> Option<&Collider> {
        self.entry(id).map(|entry| &entry.collider)
    }

    pub fn bounds(&self, id: Id) -> Option<Aabb> {
        self.entry(id).map(|entry| entry.bounds)
    }

    /// Every collider, by ascending id.
    pub fn colliders(&self) -> Vec<(Id, &Collider)> {
        let mut all: Vec<_> = self.entries.iter().flatten().map(|entry| (entry.id, &entry.collider)).collect();
        all.sort_unstable_by_key(|&(id, _)| id);
        all
    }

    /// Visits the entries that the cast may reach, in no fixed order. `visit` is given the limit and returns the new one.
    #[inline]
    fn walk(&self, cast: &Cast, mut visit: impl FnMut(&Entry, f32) -> f32) {
        let (slab_test, mut limit) = (cast.slab_test(), 1.0);
        for tree in &self.trees {
            tree.walk(&slab_test, cast.mask, limit, |slot| {
                if let Some(entry) = &self.entries[slot as usize]
                    && slab_test.reaches(entry.bounds, limit)
                {
                    limit = visit(entry, limit);
                }
                limit
            });
        }
    }

    pub fn trace(&self, sweep: &Sweep, ignore: &dyn Fn(Id) -> bool) -> Hit {
        let (cast, mut best) = (Cast::new(sweep), Hit::MISS);
        let rank = |hit: &Hit| (hit.fraction, !hit.all_solid, hit.id);
        self.walk(&cast, |entry, limit| {
            if !ignore(entry.id) {
                let hit = Hit { id: Some(entry.id), ..entry.collider.cast(&cast, limit) };
                let start_solid = best.start_solid | hit.start_solid;
                if rank(&hit) < rank(&best) {
                    best = hit;
                }
                best.start_solid = start_solid;
            }
            best.fraction
        });
        best.located(sweep)
    }

    pub fn contents_at(&self, point: Vec3, ignore: &dyn Fn(Id) -> bool) -> Contents {
        self.masked_contents_at(point, Contents::all(), ignore)
    }

    /// Quicker than [`Self::contents_at`], as it skips whatever holds nothing of `mask`.
    pub fn masked_contents_at(&self, point: Vec3, mask: Contents, ignore: &dyn Fn(Id) -> bool) -> Contents {
        let mut found = Contents::empty();
        self.walk(&Cast::still(Aabb::new(point, point), mask), |entry, limit| {
            if !ignore(entry.id) {
                found |= entry.collider.contents_at(point, mask);
            }
            limit
        });
        found
    }

    /// Fills `out` with the colliders whose bounds touch the box, by ascending id.
    pub fn nearby(&self, bounds: Aabb, mask: Contents, out: &mut Vec<Id>) {
        out.clear();
        self.walk(&Cast::still(bounds, mask), |entry, limit| {
            if entry.bounds.intersects(bounds) {
                out.push(entry.id);
            }
            limit
        });
        out.sort_unstable();
    }
}
