//! The finished graph, and finding one's place in it.

use std::ops::Range;

use glam::{IVec2, Vec3};

use super::nodes::{Edge, Node, NodeFlags, NodeGrid, NodeId, SPACING};
use super::routes::{Routes, UNREACHABLE, group_starts};
use super::{GateSet, NavGeometry, TravelType, Waypoint, builder, gates};
use crate::checksum;

/// Of the stored form. Raise it too when the same geometry would give another graph.
pub(super) const VERSION: u32 = 2;

/// Immutable but for a cache that never changes an answer, so one can be shared by threads and snapshots.
#[derive(Debug)]
pub struct NavGraph {
    pub(super) nodes: Vec<Node>,
    /// Sorted by `from`.
    pub(super) edges: Vec<Edge>,
    /// Where each node's edges start, and then their count.
    starts: Vec<u32>,
    columns: NodeGrid,
    pub(super) routes: Routes,
    /// As it acts after rounding.
    pub(super) gravity: f32,
    fingerprint: u64,
}

impl NavGraph {
    pub fn build(geometry: &NavGeometry) -> Self {
        let (nodes, mut edges, gravity) = builder::build(geometry);
        gates::mark_edges(geometry, &nodes, &mut edges);
        Self::assemble(nodes, edges, gravity, geometry.fingerprint())
    }

    fn assemble(nodes: Vec<Node>, edges: Vec<Edge>, gravity: f32, fingerprint: u64) -> Self {
        let mut columns = NodeGrid::default();
        (0..).zip(&nodes).for_each(|(id, node)| columns.add(node.position, id));
        let starts = group_starts(nodes.len(), edges.iter().map(|edge| edge.from));
        let routes = Routes::new(&nodes, &edges, |node| {
            &edges[starts[node as usize] as usize..starts[node as usize + 1] as usize]
        });
        Self { nodes, edges, starts, columns, routes, gravity, fingerprint }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let payload =
            postcard::to_stdvec(&(&self.nodes, &self.edges, self.gravity)).expect("plain data can be serialised");
        let header = postcard::to_stdvec(&(VERSION, self.fingerprint, checksum(&payload)));
        [header.expect("numbers can be serialised"), payload].concat()
    }

    /// `None` if the bytes are damaged, of another version, or were made from another geometry.
    pub fn from_bytes(bytes: &[u8], geometry: &NavGeometry) -> Option<Self> {
        let (header, payload): ((u32, u64, u64), _) = postcard::take_from_bytes(bytes).ok()?;
        if header != (VERSION, geometry.fingerprint(), checksum(payload)) {
            return None;
        }
        let (nodes, edges, gravity): (Vec<Node>, Vec<Edge>, f32) = postcard::from_bytes(payload).ok()?;
        let sound = |edge: &Edge| {
            let is_known = |gate| usize::from(gate) < gates::MOST_GATES;
            (edge.from.max(edge.to) as usize) < nodes.len() && edge.cost > 0 && edge.gate.is_none_or(is_known)
        };
        (edges.is_sorted_by_key(|edge| edge.from) && edges.iter().all(sound))
            .then(|| Self::assemble(nodes, edges, gravity, header.1))
    }

    /// That of the geometry it was built from.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Where a character is when it stands on the node.
    pub fn position(&self, node: NodeId) -> Vec3 {
        self.node(node).position
    }

    pub fn places(&self) -> impl Iterator<Item = Vec3> {
        self.nodes.iter().map(|node| node.position)
    }

    /// The edges that start near a point, for drawing. Of plain strides it keeps those that lead east or north.
    pub fn edges_near(&self, point: Vec3, range: f32) -> impl Iterator<Item = (Vec3, Vec3, TravelType)> {
        const FARTHEST: f32 = 2048.0;
        let nodes = self.columns.around(point, (range.min(FARTHEST) / SPACING) as i32);
        // Floors above and below would only clutter the picture.
        let near =
            nodes.filter(move |&node| ((self.position(node) - point) * Vec3::new(1.0, 1.0, 3.0)).length() < range);
        let edges = near.flat_map(|node| self.edges_from(node));
        let lines = edges.map(|edge| (self.position(edge.from), self.position(edge.to), edge.travel));
        let is_forward = |step| [IVec2::X, IVec2::Y, IVec2::ZERO].contains(&step);
        lines.filter(move |&(from, to, travel)| {
            !travel.is_stride() || is_forward(NodeGrid::cell(to) - NodeGrid::cell(from))
        })
    }

    pub(super) fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node as usize]
    }

    pub(super) fn edge_range(&self, node: NodeId) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    pub(super) fn edges_from(&self, node: NodeId) -> &[Edge] {
        &self.edges[self.edge_range(node)]
    }

    /// The node that best stands for a point, or `None` if there is none within a few hundred units of its column.
    pub fn nearest(&self, point: Vec3) -> Option<NodeId> {
        [1, 3, 10].into_iter().find_map(|reach| {
            let found = self.around(point, reach).min_by(|a, b| a.0.total_cmp(&b.0))?;
            (reach == 10 || found.0 < (reach + 2) as f32 * SPACING).then_some(found.1)
        })
    }

    /// The nearest place where a launch volume is entered, if one is within a stride or so.
    pub(super) fn launch_near(&self, point: Vec3) -> Option<NodeId> {
        let launches =
            |&node: &NodeId| self.edges_from(node).first().is_some_and(|edge| edge.travel == TravelType::Launch);
        let pads =
            self.columns.around(point, 1).filter(launches).map(|node| (self.position(node).distance(point), node));
        pads.filter(|pad| pad.0 < 1.5 * SPACING).min_by(|a, b| a.0.total_cmp(&b.0)).map(|pad| pad.1)
    }

    /// The nodes within `reach` cells, each with how far off it seems. One overhead seems further than one below.
    pub(super) fn around(&self, point: Vec3, reach: i32) -> impl Iterator<Item = (f32, NodeId)> {
        let nodes = self.columns.around(point, reach);
        nodes.filter(|&node| !self.node(node).flags.contains(NodeFlags::TRIGGER)).map(move |node| {
            let offset = self.position(node) - point;
            let cramped = if self.node(node).flags.contains(NodeFlags::LOW) { SPACING / 2.0 } else { 0.0 };
            (offset.truncate().length() + cramped + (offset.z * 2.0).max(-offset.z * 0.75), node)
        })
    }

    /// Roughly the seconds from one node to another. The first call for a goal searches the whole graph; later ones,
    /// from anywhere, are a look-up.
    pub fn travel_time(&self, from: NodeId, to: NodeId) -> Option<f32> {
        self.time_around(GateSet::NONE, from, to)
    }

    /// The same by a route that keeps out of these gates.
    pub fn time_around(&self, closed: GateSet, from: NodeId, to: NodeId) -> Option<f32> {
        let cost = self.routes.field(to, closed)[from as usize];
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
    pub(super) fn next_edge(&self, from: NodeId, field: &[u16], closed: GateSet) -> Option<usize> {
        let onward = self.edge_range(from).filter(|&edge| field[self.edges[edge].to as usize] < field[from as usize]);
        onward
            .filter(|&edge| !closed.stops(self.edges[edge].gate))
            .min_by_key(|&edge| u32::from(field[self.edges[edge].to as usize]) + u32::from(self.edges[edge].cost))
    }

    /// The edges from one node to another, or none if there is no way.
    pub(super) fn edges_between(&self, from: NodeId, to: NodeId, closed: GateSet) -> impl Iterator<Item = &Edge> {
        let field = self.routes.field(to, closed);
        let next = move |node| self.next_edge(node, &field, closed).map(|edge| &self.edges[edge]);
        std::iter::successors(next(from), move |edge| next(edge.to))
    }

    /// The gates that a route leads through, in order, each with the node before it.
    pub fn gates_between(&self, from: NodeId, to: NodeId, closed: GateSet) -> impl Iterator<Item = (u8, NodeId)> {
        self.edges_between(from, to, closed).filter_map(|edge| Some((edge.gate?, edge.from)))
    }

    /// From the node nearest to one point to the node nearest to another, through any gates.
    pub fn route(&self, from: Vec3, to: Vec3) -> Option<Vec<Waypoint>> {
        let (start, goal) = (self.nearest(from)?, self.nearest(to)?);
        self.travel_time(start, goal)?;
        let steps = self.edges_between(start, goal, GateSet::NONE).map(|edge| (edge.to, edge.travel));
        let steps = [(start, TravelType::Walk)].into_iter().chain(steps);
        Some(steps.map(|(node, travel)| Waypoint { position: self.position(node), travel }).collect())
    }
}
