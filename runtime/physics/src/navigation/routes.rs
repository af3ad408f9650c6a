//! Travel times and routes, read from fields that hold every node's cost to one goal.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::graph::{Traits, group_starts};
use super::{Navigation, NodeId, Travel, Waypoint};

pub(super) const UNREACHABLE: u16 = u16::MAX;
/// The dearest edge. The search keeps a ring of this many buckets.
pub(super) const MOST_COST: u16 = 1023;
const CACHE_BYTES: usize = 48 << 20;
/// Each node is within this many strides of its landmark.
const LANDMARK_REACH: u32 = 7;
const NONE: u32 = u32::MAX;

type Field = Arc<[u16]>;

#[derive(Debug, Default)]
pub(super) struct Routes {
    /// Each edge's source and cost, grouped by the node that it leads to.
    arrivals: Vec<(NodeId, u16)>,
    arrival_starts: Vec<u32>,
    /// Nodes that can all reach each other share a region.
    region_of: Vec<u32>,
    region_sizes: Vec<u32>,
    largest_region: u32,
    landmark_of: Vec<NodeId>,
    landmarks: Vec<NodeId>,
    fields: Mutex<(FxHashMap<NodeId, Field>, VecDeque<NodeId>)>,
}

impl Routes {
    pub fn new(graph: &Navigation) -> Self {
        let arrival_starts = group_starts(graph.nodes.len(), graph.edges.iter().map(|edge| edge.to));
        let (mut arrivals, mut next) = (vec![(0, 0); graph.edges.len()], arrival_starts.clone());
        for edge in &graph.edges {
            arrivals[next[edge.to as usize] as usize] = (edge.from, edge.cost.min(MOST_COST));
            next[edge.to as usize] += 1;
        }
        let mut routes = Self { arrivals, arrival_starts, ..Self::default() };
        routes.find_regions(graph);
        routes.place_landmarks(graph);
        routes
    }

    fn arrivals_at(&self, node: NodeId) -> &[(NodeId, u16)] {
        &self.arrivals[self.arrival_starts[node as usize] as usize..self.arrival_starts[node as usize + 1] as usize]
    }

    /// Kosaraju's strongly connected components.
    fn find_regions(&mut self, graph: &Navigation) {
        let count = graph.nodes.len();
        let (mut seen, mut finished, mut path) = (vec![false; count], Vec::with_capacity(count), Vec::new());
        for root in 0..count as NodeId {
            if !std::mem::replace(&mut seen[root as usize], true) {
                path.push((root, graph.edges_from(root).iter()));
            }
            while let Some((node, edges)) = path.last_mut() {
                match edges.find(|edge| !std::mem::replace(&mut seen[edge.to as usize], true)) {
                    Some(edge) => path.push((edge.to, graph.edges_from(edge.to).iter())),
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
    fn place_landmarks(&mut self, graph: &Navigation) {
        self.landmark_of = vec![NONE; graph.nodes.len()];
        let (open, others): (Vec<NodeId>, Vec<NodeId>) =
            (0..graph.nodes.len() as NodeId).partition(|&node| graph.node(node).traits == Traits::OPEN);
        let mut pending = VecDeque::new();
        for landmark in open.into_iter().chain(others) {
            if self.landmark_of[landmark as usize] != NONE {
                continue;
            }
            if (graph.node(landmark).traits - Traits::OPEN - Traits::BRINK).is_empty() {
                self.landmarks.push(landmark);
            }
            self.landmark_of[landmark as usize] = landmark;
            pending.push_back((landmark, 0));
            while let Some((node, strides)) = pending.pop_front() {
                for edge in graph.edges_from(node).iter().filter(|it| matches!(it.travel, Travel::Walk | Travel::Swim))
                {
                    if strides < LANDMARK_REACH && self.landmark_of[edge.to as usize] == NONE {
                        self.landmark_of[edge.to as usize] = landmark;
                        pending.push_back((edge.to, strides + 1));
                    }
                }
            }
        }
    }

    /// Dijkstra's search backward from the goal, with a ring of buckets for its queue.
    fn search(&self, goal: NodeId) -> Field {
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
                for &(from, step) in self.arrivals_at(node) {
                    let total = cost.saturating_add(step);
                    if total < costs[from as usize] {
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

    pub fn field(&self, goal: NodeId) -> Field {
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

impl Navigation {
    /// Roughly the seconds from one node to another. The first call for a goal searches the whole graph; later ones,
    /// from anywhere, are a look-up.
    pub fn travel_time(&self, from: NodeId, to: NodeId) -> Option<f32> {
        let cost = self.routes.field(to)[from as usize];
        (cost != UNREACHABLE).then(|| f32::from(cost) / 100.0)
    }

    /// Whether `to` is in a small part of the map from which there is no way back.
    pub fn is_dead_end(&self, from: NodeId, to: NodeId) -> bool {
        let Routes { region_of, region_sizes, largest_region, .. } = &self.routes;
        let region = region_of[to as usize];
        region != region_of[from as usize] && region_sizes[region as usize] < largest_region / 4
    }

    /// A node a few strides away that stands for its whole neighbourhood. Heading for the landmark of something that
    /// moves reuses a search, where heading for its own node would need a new one each time.
    pub fn landmark(&self, node: NodeId) -> NodeId {
        self.routes.landmark_of[node as usize]
    }

    /// A safe place that can be reached from `from`, picked by `roll`, which is in 0..1.
    pub fn random_place(&self, from: NodeId, roll: f32) -> Option<NodeId> {
        let Routes { landmarks, region_of, region_sizes, largest_region, .. } = &self.routes;
        let pick = |region: u32| {
            let within = || landmarks.iter().copied().filter(move |&node| region_of[node as usize] == region);
            let count = within().count();
            within().nth(((roll * count as f32) as usize).min(count.saturating_sub(1)))
        };
        let largest = region_sizes.iter().position(|size| size == largest_region)? as u32;
        let in_largest = pick(largest).filter(|&node| self.travel_time(from, node).is_some());
        in_largest.or_else(|| pick(region_of[from as usize]))
    }

    /// The index of the edge that leads on toward the field's goal.
    pub(super) fn next_edge(&self, from: NodeId, field: &[u16]) -> Option<usize> {
        let onward = self.edge_range(from).filter(|&edge| field[self.edges[edge].to as usize] < field[from as usize]);
        onward.min_by_key(|&edge| u32::from(field[self.edges[edge].to as usize]) + u32::from(self.edges[edge].cost))
    }

    /// From the node nearest to one point to the node nearest to another.
    pub fn route(&self, from: Vec3, to: Vec3) -> Option<Vec<Waypoint>> {
        let (mut node, goal) = (self.nearest(from)?, self.nearest(to)?);
        let field = self.routes.field(goal);
        let mut route = vec![Waypoint { position: self.position(node), travel: Travel::Walk }];
        while node != goal {
            let edge = &self.edges[self.next_edge(node, &field)?];
            route.push(Waypoint { position: self.position(edge.to), travel: edge.travel });
            node = edge.to;
        }
        Some(route)
    }
}
