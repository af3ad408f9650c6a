//! The nodes and edges that a graph is made of.

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::TravelType;

/// Between neighbouring nodes. It is about a character's width, so no hole fits between two of them.
pub(super) const SPACING: f32 = 32.0;

pub type NodeId = u32;

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub(super) struct NodeFlags: u8 {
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
        /// There is no room to stand.
        const LOW = 1 << 7;
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Node {
    /// Of a character who is there.
    pub position: Vec3,
    pub flags: NodeFlags,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Edge {
    pub from: NodeId,
    pub to: NodeId,
    /// Hundredths of a second, with penalties for risk.
    pub cost: u16,
    pub travel: TravelType,
    /// In flight, steering must wait until the character is level with its target.
    pub steer_late: bool,
    /// Where a jump or drop leaves the floor, where a ride ends, where a ladder is taken hold of, or a point well inside a volume.
    pub via: Option<Vec3>,
    pub gate: Option<u8>,
}

/// The nodes above each square of the ground plan.
#[derive(Debug, Default)]
pub(super) struct NodeGrid(FxHashMap<IVec2, SmallVec<[NodeId; 4]>>);

impl NodeGrid {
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

    pub fn around(&self, point: Vec3, reach: i32) -> impl Iterator<Item = NodeId> {
        let middle = Self::cell(point);
        let cells = (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| middle + IVec2::new(x, y)));
        cells.flat_map(|cell| self.get(cell)).copied()
    }

    pub fn get(&self, cell: IVec2) -> &[NodeId] {
        self.0.get(&cell).map_or(&[], |nodes| nodes)
    }
}
