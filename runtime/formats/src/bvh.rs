//! A tree of boxes, four to a node, for finding what is near a box or along a ray.

use glam::{Vec3, Vec4};
use smallvec::{SmallVec, smallvec};

use crate::DAabb;

/// Marks a child as an index into `leaves`.
const LEAF: u32 = 1 << 31;
/// Below this, groups are halved rather than split by cost, which bounds the depth.
const DEEPEST_BY_COST: usize = 16;
/// Each level leaves at most three children waiting.
const STACK: usize = 3 * (DEEPEST_BY_COST + 16);

/// The children's boxes, one to a lane.
struct Node {
    mins: [Vec4; 3],
    maxs: [Vec4; 3],
    children: [u32; 4],
    used_lanes: u32,
}

pub struct Bvh {
    nodes: Vec<Node>,
    /// Up to four items each.
    pub leaves: Vec<SmallVec<[u32; 4]>>,
}

type Item = (u32, DAabb);

impl Bvh {
    pub fn new(boxes: impl IntoIterator<Item = DAabb>) -> Self {
        let mut items: Vec<Item> = (0..).zip(boxes).collect();
        let mut tree = Self { nodes: Vec::new(), leaves: Vec::new() };
        tree.add_node(&mut items, 0);
        tree
    }

    fn add_node(&mut self, items: &mut [Item], depth: usize) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node { mins: [Vec4::ZERO; 3], maxs: [Vec4::ZERO; 3], children: [0; 4], used_lanes: 0 });
        let groups = divide(items, depth).into_iter().flat_map(|half| divide(half, depth));
        for (lane, group) in groups.filter(|group| !group.is_empty()).enumerate() {
            // The margin covers the rounding to single precision.
            let bounds = group.iter().fold(DAabb::EMPTY, |bounds, item| bounds.union(item.1)).grown(0.02);
            let child = if group.len() <= 4 {
                self.leaves.push(group.iter().map(|item| item.0).collect());
                (self.leaves.len() - 1) as u32 | LEAF
            } else {
                self.add_node(group, depth + 1)
            };
            let node = &mut self.nodes[index];
            for axis in 0..3 {
                (node.mins[axis][lane], node.maxs[axis][lane]) = (bounds.mins[axis] as f32, bounds.maxs[axis] as f32);
            }
            node.children[lane] = child;
            node.used_lanes |= 1 << lane;
        }
        index as u32
    }

    /// In order, the items that touch `bounds`, and a few that only come close.
    pub fn near(&self, bounds: DAabb) -> Vec<usize> {
        let (mins, maxs) = (bounds.mins.as_vec3(), bounds.maxs.as_vec3());
        let (mut found, mut pending): (Vec<usize>, SmallVec<[u32; 32]>) = (Vec::new(), smallvec![0]);
        while let Some(child) = pending.pop() {
            if child & LEAF != 0 {
                found.extend(self.leaves[(child ^ LEAF) as usize].iter().map(|&item| item as usize));
                continue;
            }
            let node = &self.nodes[child as usize];
            let lanes = (0..3).fold(node.used_lanes, |lanes, axis| {
                let (low, high) = (Vec4::splat(mins[axis]), Vec4::splat(maxs[axis]));
                lanes & (node.mins[axis].cmple(high) & node.maxs[axis].cmpge(low)).bitmask()
            });
            pending.extend((0..4).filter(|lane| lanes & (1 << lane) != 0).map(|lane| node.children[lane]));
        }
        found.sort_unstable();
        found
    }

    /// Visits the leaves on a ray up to `reach` times its direction. `visit` returns the new reach; zero ends the walk.
    /// Returns the last reach.
    #[inline]
    pub fn along(&self, start: Vec3, direction: Vec3, mut reach: f32, mut visit: impl FnMut(usize, f32) -> f32) -> f32 {
        let start = start.to_array().map(Vec4::splat);
        let inverse = direction.to_array().map(|part| Vec4::splat(if part == 0.0 { 1e20 } else { part.recip() }));
        let (mut pending, mut count) = ([(0u32, 0f32); STACK], 1);
        while count > 0 && reach > 0.0 {
            count -= 1;
            let (child, entered) = pending[count];
            if entered > reach {
                continue;
            } else if child & LEAF != 0 {
                reach = visit((child ^ LEAF) as usize, reach);
                continue;
            }
            let node = &self.nodes[child as usize];
            let (mut enter, mut leave) = (Vec4::ZERO, Vec4::splat(reach));
            for axis in 0..3 {
                let low = (node.mins[axis] - start[axis]) * inverse[axis];
                let high = (node.maxs[axis] - start[axis]) * inverse[axis];
                (enter, leave) = (enter.max(low.min(high)), leave.min(low.max(high)));
            }
            let (mut lanes, first) = (enter.cmple(leave).bitmask() & node.used_lanes, count);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % 4;
                pending[count] = (node.children[lane], enter[lane]);
                // The nearest stays on top.
                if count > first && pending[count - 1].1 < pending[count].1 {
                    pending.swap(count - 1, count);
                }
                count += 1;
                lanes &= lanes - 1;
            }
        }
        reach
    }
}

/// Two groups whose boxes a ray is least likely to meet.
fn divide(items: &mut [Item], depth: usize) -> [&mut [Item]; 2] {
    const BINS: usize = 12;
    if items.len() <= 4 {
        return [items, &mut []];
    }
    let centers = DAabb::of_points(items.iter().map(|item| item.1.center()));
    let bin_of = |item: &Item, axis: usize| {
        let share = (item.1.center()[axis] - centers.mins[axis]) / centers.size()[axis];
        ((share * BINS as f64) as usize).min(BINS - 1)
    };
    let (mut least_cost, mut best_axis, mut middle) = (f64::MAX, centers.size().max_position(), items.len() / 2);
    for axis in (0..3).filter(|_| depth < DEEPEST_BY_COST) {
        let mut bins = [(0, DAabb::EMPTY); BINS];
        for item in items.iter() {
            let bin = &mut bins[bin_of(item, axis)];
            *bin = (bin.0 + 1, bin.1.union(item.1));
        }
        let total = |bins: &[(usize, DAabb)]| bins.iter().fold((0, DAabb::EMPTY), |a, b| (a.0 + b.0, a.1.union(b.1)));
        for cut in 1..BINS {
            let halves = [total(&bins[..cut]), total(&bins[cut..])];
            let cost: f64 = halves.iter().map(|(count, bounds)| count.div_ceil(4) as f64 * bounds.half_area()).sum();
            if halves[0].0 > 0 && halves[1].0 > 0 && cost < least_cost {
                (least_cost, best_axis, middle) = (cost, axis, halves[0].0);
            }
        }
    }
    items.select_nth_unstable_by(middle, |a, b| a.1.center()[best_axis].total_cmp(&b.1.center()[best_axis]));
    items.split_at_mut(middle).into()
}
