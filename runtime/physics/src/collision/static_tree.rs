//! A bounding volume hierarchy over things that never move, four wide so that one step tests four boxes at once.

use glam::Vec3;
use smallvec::SmallVec;
use wide::u32x4;

use super::sweep::SlabTest;
use super::{Aabb, Contents};

const WIDTH: usize = 4;
/// Marks a child that is an item rather than a node.
const ITEM: u32 = 1 << 31;
/// A bit that every item has and no [`Contents`] uses.
const PRESENT: u32 = 0x2;
/// A mask that finds items whatever they hold, even nothing.
pub(crate) const ANYTHING: Contents = Contents::from_bits_retain(PRESENT);

#[derive(Debug, Clone, Default)]
#[repr(align(64))]
struct Node {
    mins: [[f32; WIDTH]; 3],
    maxs: [[f32; WIDTH]; 3],
    /// Zero in an unused slot.
    masks: [u32; WIDTH],
    children: [u32; WIDTH],
}

#[derive(Debug, Clone)]
pub(crate) struct StaticTree {
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub index: u32,
    pub bounds: Aabb,
    pub contents: Contents,
}

impl StaticTree {
    pub fn new(mut items: Vec<Item>) -> Self {
        let mut tree = Self { nodes: Vec::with_capacity(items.len() / 2 + 1) };
        tree.add_node(&mut items);
        tree
    }

    fn add_node(&mut self, items: &mut [Item]) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node::default());
        let groups: SmallVec<[&mut [Item]; WIDTH]> = if items.len() <= WIDTH {
            items.chunks_mut(1).collect()
        } else {
            split(items).into_iter().flat_map(split).filter(|group| !group.is_empty()).collect()
        };
        for (slot, group) in groups.into_iter().enumerate() {
            let bounds = group.iter().fold(Aabb::EMPTY, |bounds, item| bounds.union(item.bounds));
            let mask = group.iter().fold(PRESENT, |mask, item| mask | item.contents.bits());
            let child = if let [item] = group { item.index | ITEM } else { self.add_node(group) };
            let node = &mut self.nodes[index];
            for axis in 0..3 {
                (node.mins[axis][slot], node.maxs[axis][slot]) = (bounds.mins[axis], bounds.maxs[axis]);
            }
            (node.masks[slot], node.children[slot]) = (mask, child);
        }
        index as u32
    }

    /// Calls `visit` for each item that the cast may reach by the fraction `limit`, roughly nearest first.
    /// `visit` returns the new limit.
    #[inline]
    pub fn walk(&self, slab_test: &SlabTest, mask: Contents, mut limit: f32, mut visit: impl FnMut(usize) -> f32) {
        let mut pending = SmallVec::<[(u32, f32); 48]>::new();
        let mut next = 0;
        loop {
            if next & ITEM != 0 {
                limit = limit.min(visit((next ^ ITEM) as usize));
            } else {
                let node = &self.nodes[next as usize];
                let (enter, mut reached) = node.entries(slab_test, mask.bits(), limit);
                let mut nearest: Option<(u32, f32)> = None;
                while reached != 0 {
                    let slot = reached.trailing_zeros() as usize % WIDTH;
                    reached &= reached - 1;
                    let child = (node.children[slot], enter[slot]);
                    match &mut nearest {
                        None => nearest = Some(child),
                        Some(nearest) if child.1 < nearest.1 => pending.push(std::mem::replace(nearest, child)),
                        Some(_) => pending.push(child),
                    }
                }
                if let Some((child, _)) = nearest {
                    next = child;
                    continue;
                }
            }
            next = loop {
                match pending.pop() {
                    Some((child, enter)) if enter <= limit => break child,
                    Some(_) => {}
                    None => return,
                }
            };
        }
    }
}

impl Node {
    /// When the cast enters each child, and a bit for each that it does.
    #[inline(always)]
    fn entries(&self, slab_test: &SlabTest, mask: u32, limit: f32) -> ([f32; WIDTH], u32) {
        let (enter, reached) = slab_test.entries(&self.mins, &self.maxs, limit);
        let lacks = (u32x4::from_array(self.masks) & u32x4::splat(mask)).simd_eq(u32x4::ZERO);
        (enter, reached & !lacks.to_bitmask())
    }
}

/// Divides the items where the surface area heuristic is lowest along their longest axis.
fn split(items: &mut [Item]) -> [&mut [Item]; 2] {
    const BINS: usize = 12;
    let centers = Aabb::of_points(items.iter().map(|item| item.bounds.center()));
    let axis = Vec3::AXES[centers.size().max_position()];
    let (low, scale) = (centers.mins.dot(axis), BINS as f32 / centers.size().dot(axis));
    let bin_of = |item: &Item| (((item.bounds.center().dot(axis) - low) * scale) as usize).min(BINS - 1);
    let mut bins = [(Aabb::EMPTY, 0); BINS];
    for item in &*items {
        let bin = &mut bins[bin_of(item)];
        *bin = (bin.0.union(item.bounds), bin.1 + 1);
    }
    let mut costs = [0.0; BINS];
    let (mut below, mut above) = ((Aabb::EMPTY, 0), (Aabb::EMPTY, 0));
    for step in 1..BINS {
        for (side, bin, cut) in [(&mut below, step - 1, step), (&mut above, BINS - step, BINS - step)] {
            *side = (side.0.union(bins[bin].0), side.1 + bins[bin].1);
            costs[cut] += if side.1 == 0 { f32::INFINITY } else { side.0.half_area() * side.1 as f32 };
        }
    }
    let mut middle = items.len() / 2;
    if let Some(cut) = (1..BINS).filter(|&cut| costs[cut].is_finite()).min_by(|&a, &b| costs[a].total_cmp(&costs[b])) {
        middle = 0;
        for index in 0..items.len() {
            if bin_of(&items[index]) < cut {
                items.swap(index, middle);
                middle += 1;
            }
        }
    }
    items.split_at_mut(middle).into()
}
