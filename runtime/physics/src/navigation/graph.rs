//! The finished graph, and finding one's place in it.

use std::ops::Range;

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::routes::Routes;
use super::{Layout, Travel, survey};
use crate::checksum;

/// Of the stored form. Raise it too when the same layout would give another graph.
pub(super) const VERSION: u32 = 1;
/// Between neighbouring nodes. It is about a character's width, so no hole fits between two of them.
pub(super) const SPACING: f32 = 32.0;

pub type NodeId = u32;

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub(super) struct Traits: u8 {
        /// It has a plain walk in all eight directions, so corners can be cut around it.
        const OPEN = 1;
        /// Next to a long fall or a hazard.
        const BRINK = 1 << 1;
        /// Deep enough to swim.
        const WET = 1 << 2;
        /// At the surface, with no floor.
        const AFLOAT = 1 << 3;
        /// In a harmful liquid. Routes only lead out of these.
        const HARMFUL = 1 << 4;
        /// Where a launch or teleport volume is first touched.
        const TRIGGER = 1 << 5;
        const ON_LIFT = 1 << 6;
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Node {
    /// Of a character who is there.
    pub position: Vec3,
    pub traits: Traits,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Edge {
    pub from: NodeId,
    pub to: NodeId,
    /// Hundredths of a second, with penalties for risk.
    pub cost: u16,
    pub travel: Travel,
    /// In flight, steering must wait until the character is level with its target.
    pub steer_late: bool,
    /// Where a jump or drop leaves the floor, where a ride ends, or a point well inside a volume.
    pub via: Option<Vec3>,
}

/// The nodes above each square of the ground plan.
#[derive(Debug, Default)]
pub(super) struct Columns(FxHashMap<IVec2, SmallVec<[NodeId; 4]>>);

impl Columns {
    pub fn cell(point: Vec3) -> IVec2 {
        // Far enough from the ends of the range that neighbours can be counted off without overflow.
        (point.truncate() / SPACING).floor().as_ivec2().clamp(IVec2::splat(-1 << 24), IVec2::splat(1 << 24))
    }

    pub fn center(cell: IVec2) -> glam::Vec2 {
        (cell.as_vec2() + 0.5) * SPACING
    }

    pub fn add(&mut self, point: Vec3, node: NodeId) {
        self.0.entry(Self::cell(point)).or_default().push(node);
    }

    fn around(&self, point: Vec3, reach: i32) -> impl Iterator<Item = NodeId> {
        let middle = Self::cell(point);
        let cells = (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| middle + IVec2::new(x, y)));
        cells.flat_map(|cell| self.get(cell)).copied()
    }

    pub fn get(&self, cell: IVec2) -> &[NodeId] {
        self.0.get(&cell).map_or(&[], |nodes| nodes)
    }
}

/// Immutable but for a cache that never changes an answer, so one can be shared by threads and snapshots.
#[derive(Debug)]
pub struct Navigation {
    pub(super) nodes: Vec<Node>,
    /// Sorted by `from`.
    pub(super) edges: Vec<Edge>,
    /// Where each node's edges start, and then their count.
    starts: Vec<u32>,
    columns: Columns,
    pub(super) routes: Routes,
    /// As it acts after rounding.
    pub(super) gravity: f32,
    fingerprint: u64,
}

impl Navigation {
    pub fn build(layout: &Layout) -> Self {
        let (nodes, edges, gravity) = survey::survey(layout);
        Self::assemble(nodes, edges, gravity, layout.fingerprint())
    }

    fn assemble(nodes: Vec<Node>, edges: Vec<Edge>, gravity: f32, fingerprint: u64) -> Self {
        let mut columns = Columns::default();
        (0..).zip(&nodes).for_each(|(id, node)| columns.add(node.position, id));
        let starts = group_starts(nodes.len(), edges.iter().map(|edge| edge.from));
        let mut navigation = Self { nodes, edges, starts, columns, routes: Routes::default(), gravity, fingerprint };
        navigation.routes = Routes::new(&navigation);
        navigation
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let payload =
            postcard::to_stdvec(&(&self.nodes, &self.edges, self.gravity)).expect("plain data can be serialised");
        let header = postcard::to_stdvec(&(VERSION, self.fingerprint, checksum(&payload)));
        [header.expect("numbers can be serialised"), payload].concat()
    }

    /// `None` if the bytes are damaged, of another version, or were made from another layout.
    pub fn from_bytes(bytes: &[u8], layout: &Layout) -> Option<Self> {
        let (header, payload): ((u32, u64, u64), _) = postcard::take_from_bytes(bytes).ok()?;
        if header != (VERSION, layout.fingerprint(), checksum(payload)) {
            return None;
        }
        let (nodes, edges, gravity): (Vec<Node>, Vec<Edge>, f32) = postcard::from_bytes(payload).ok()?;
        let sound = |edge: &Edge| (edge.from.max(edge.to) as usize) < nodes.len() && edge.cost > 0;
        (edges.is_sorted_by_key(|edge| edge.from) && edges.iter().all(sound))
            .then(|| Self::assemble(nodes, edges, gravity, header.1))
    }

    /// That of the layout it was built from.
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

    /// Every edge's ends and kind.
    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3, Travel)> {
        self.edges.iter().map(|edge| (self.position(edge.from), self.position(edge.to), edge.travel))
    }

    /// The edges that start near a point, for drawing. Of plain strides it keeps those that lead east or north.
    pub fn edges_near(&self, point: Vec3, range: f32) -> impl Iterator<Item = (Vec3, Vec3, Travel)> {
        const FARTHEST: f32 = 2048.0;
        let nodes = self.columns.around(point, (range.min(FARTHEST) / SPACING) as i32);
        // Floors above and below would only clutter the picture.
        let near =
            nodes.filter(move |&node| ((self.position(node) - point) * Vec3::new(1.0, 1.0, 3.0)).length() < range);
        let edges = near.flat_map(|node| self.edges_from(node));
        edges.map(|edge| (self.position(edge.from), self.position(edge.to), edge.travel)).filter(
            |&(from, to, travel)| {
                let step = Columns::cell(to) - Columns::cell(from);
                !matches!(travel, Travel::Walk | Travel::Swim) || [IVec2::X, IVec2::Y, IVec2::ZERO].contains(&step)
            },
        )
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
        let launches = |&node: &NodeId| self.edges_from(node).first().is_some_and(|edge| edge.travel == Travel::Launch);
        let pads =
            self.columns.around(point, 1).filter(launches).map(|node| (self.position(node).distance(point), node));
        pads.filter(|pad| pad.0 < 1.5 * SPACING).min_by(|a, b| a.0.total_cmp(&b.0)).map(|pad| pad.1)
    }

    /// The nodes within `reach` cells, each with how far off it seems. One overhead seems further than one below.
    pub(super) fn around(&self, point: Vec3, reach: i32) -> impl Iterator<Item = (f32, NodeId)> {
        let nodes = self.columns.around(point, reach);
        nodes.filter(|&node| !self.node(node).traits.contains(Traits::TRIGGER)).map(move |node| {
            let offset = self.position(node) - point;
            (offset.truncate().length() + (offset.z * 2.0).max(-offset.z * 0.75), node)
        })
    }
}

/// Where each group starts in a list that is sorted by these keys, and then the list's length.
pub(super) fn group_starts(groups: usize, keys: impl Iterator<Item = NodeId>) -> Vec<u32> {
    let mut starts = vec![0; groups + 1];
    keys.for_each(|key| starts[key as usize + 1] += 1);
    (0..groups).for_each(|group| starts[group + 1] += starts[group]);
    starts
}
