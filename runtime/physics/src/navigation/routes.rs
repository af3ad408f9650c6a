//! Travel times and routes, read from fields that hold every node's cost to one goal.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::GateSet;
use super::nodes::{Edge, Node, NodeFlags, NodeId};

pub(super) const UNREACHABLE: u16 = u16::MAX;
/// The dearest edge. The search keeps a ring of this many buckets.
pub(super) const MOST_COST: u16 = 1023;
const CACHE_BYTES: usize = 48 << 20;
/// Each node is within this many strides of its landmark.
const LANDMARK_REACH: u32 = 7;
const NONE: u32 = u32::MAX;

type CostField = Arc<[u16]>;
/// A node to reach, and the gates to keep out of.
type Goal = (NodeId, GateSet);
/// An edge's source, cost and gate.
type Arrival = (NodeId, u16, Option<u8>);

#[derive(Debug, Default)]
pub(super) struct Routes {
    /// Grouped by the node that they lead to.
    arrivals: Vec<Arrival>,
    arrival_starts: Vec<u32>,
    /// Nodes that can all reach each other share a region.
    pub region_of: Vec<u32>,
    pub region_sizes: Vec<u32>,
    pub largest_region: u32,
    pub landmark_of: Vec<NodeId>,
    pub landmarks: Vec<NodeId>,
    fields: Mutex<(FxHashMap<Goal, CostField>, VecDeque<Goal>)>,
}

impl Routes {
    pub fn new<'a>(nodes: &[Node], edges: &[Edge], edges_from: impl Fn(NodeId) -> &'a [Edge]) -> Self {
        let arrival_starts = group_starts(nodes.len(), edges.iter().map(|edge| edge.to));
        let (mut arrivals, mut next) = (vec![(0, 0, None); edges.len()], arrival_starts.clone());
        for edge in edges {
            arrivals[next[edge.to as usize] as usize] = (edge.from, edge.cost.min(MOST_COST), edge.gate);
            next[edge.to as usize] += 1;
        }
        let mut routes = Self { arrivals, arrival_starts, ..Self::default() };
        routes.find_regions(nodes, &edges_from);
        routes.place_landmarks(nodes, &edges_from);
        routes
    }

    fn arrivals_at(&self, node: NodeId) -> &[Arrival] {
        &self.arrivals[self.arrival_starts[node as usize] as usize..self.arrival_starts[node as usize + 1] as usize]
    }

    /// Kosaraju's strongly connected components.
    fn find_regions<'a>(&mut self, nodes: &[Node], edges_from: impl Fn(NodeId) -> &'a [Edge]) {
        let count = nodes.len();
        let (mut seen, mut finished, mut path) = (vec![false; count], Vec::with_capacity(count), Vec::new());
        for root in 0..count as NodeId {
            if !std::mem::replace(&mut seen[root as usize], true) {
                path.push((root, edges_from(root).iter()));
            }
            while let Some((node, edges)) = path.last_mut() {
                match edges.find(|edge| !std::mem::replace(&mut seen[edge.to as usize], true)) {
                    Some(edge) => path.push((edge.to, edges_from(edge.to).iter())),
                    None => {
                        finished.push(*node);
                        path.pop();
                    }
                }
            }
        }
        let mut region_of = vec![NONE; count];
        for root in finished.into_iter().rev() {
            let (mut pending, mut size) = (vec![root], 0);
            while let Some(node) = pending.pop() {
                if region_of[node as usize] == NONE {
                    (region_of[node as usize], size) = (self.region_sizes.len() as u32, size + 1);
                    pending.extend(self.arrivals_at(node).iter().map(|arrival| arrival.0));
                }
            }
            self.region_sizes.extend((size > 0).then_some(size));
        }
        self.largest_region = self.region_sizes.iter().copied().max().unwrap_or(0);
        self.region_of = region_of;
    }

    /// Open ground gets the first pick, so that landmarks are good places to head for.
    fn place_landmarks<'a>(&mut self, nodes: &[Node], edges_from: impl Fn(NodeId) -> &'a [Edge]) {
        self.landmark_of = vec![NONE; nodes.len()];
        let (open, others): (Vec<NodeId>, Vec<NodeId>) =
            (0..nodes.len() as NodeId).partition(|&node| nodes[node as usize].flags == NodeFlags::OPEN);
        let mut pending = VecDeque::new();
        for landmark in open.into_iter().chain(others) {
            if self.landmark_of[landmark as usize] != NONE {
                continue;
            }
            if (nodes[landmark as usize].flags - NodeFlags::OPEN - NodeFlags::BRINK).is_empty() {
                self.landmarks.push(landmark);
            }
            self.landmark_of[landmark as usize] = landmark;
            pending.push_back((landmark, 0));
            while let Some((node, strides)) = pending.pop_front() {
                for edge in edges_from(node).iter().filter(|it| it.travel.is_stride()) {
                    if strides < LANDMARK_REACH && self.landmark_of[edge.to as usize] == NONE {
                        self.landmark_of[edge.to as usize] = landmark;
                        pending.push_back((edge.to, strides + 1));
                    }
                }
            }
        }
    }

    /// Dijkstra's search backward from the goal, with a ring of buckets for its queue.
    fn search(&self, (goal, closed): Goal) -> CostField {
        const RING: usize = MOST_COST as usize + 1;
        let mut costs = vec![UNREACHABLE; self.region_of.len()];
        // Each bucket is a list threaded through `queued`.
        let (mut heads, mut queued) = ([NONE; RING], Vec::with_capacity(costs.len() * 2));
        (costs[goal as usize], heads[0]) = (0, 0);
        queued.push((goal, NONE));
        let (mut cost, mut dearest) = (0, 0);
        while cost <= dearest {
            let mut next = std::mem::replace(&mut heads[usize::from(cost) % RING], NONE);
            while let Some(&(node, after)) = queued.get(next as usize) {
                next = after;
                if costs[node as usize] != cost {
                    continue;
                }
                for &(from, step, gate) in self.arrivals_at(node) {
                    let total = cost.saturating_add(step);
                    if total < costs[from as usize] && !closed.stops(gate) {
                        (costs[from as usize], dearest) = (total, dearest.max(total));
                        let head = std::mem::replace(&mut heads[usize::from(total) % RING], queued.len() as u32);
                        queued.push((from, head));
                    }
                }
            }
            cost += 1;
        }
        costs.into()
    }

    pub fn field(&self, node: NodeId, closed: GateSet) -> CostField {
        let goal = (node, closed);
        let (fields, order) = &mut *self.fields.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(field) = fields.get(&goal) {
            return field.clone();
        }
        if order.len() * self.region_of.len() * size_of::<u16>() > CACHE_BYTES {
            order.pop_front().map(|oldest| fields.remove(&oldest));
        }
        order.push_back(goal);
        fields.entry(goal).or_insert(self.search(goal)).clone()
    }
}

/// Where each group starts in a list that is sorted by these keys, and then the list's length.
pub(super) fn group_starts(groups: usize, keys: impl Iterator<Item = NodeId>) -> Vec<u32> {
    let mut starts = vec![0; groups + 1];
    keys.for_each(|key| starts[key as usize + 1] += 1);
    (0..groups).for_each(|group| starts[group + 1] += starts[group]);
    starts
}
