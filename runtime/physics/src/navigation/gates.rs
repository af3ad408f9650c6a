//! Gates: what stands in the way for some characters, or for some of the time, such as a locked door.

use serde::{Deserialize, Serialize};

use super::move_tester::OBSTACLES;
use super::nodes::{Edge, Node};
use super::{NavGeometry, NavRole, TravelType};
use crate::{Space, Sweep};

/// Routes take no notice of any further ones.
pub const MOST_GATES: usize = u128::BITS as usize;

/// Gates are numbered in the order of the geometry's parts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GateSet(pub u128);

impl GateSet {
    pub const NONE: Self = Self(0);

    pub fn with(self, gate: u8) -> Self {
        Self(self.0 | 1 << gate)
    }

    pub(super) fn stops(self, gate: Option<u8>) -> bool {
        gate.is_some_and(|gate| self.0 >> gate & 1 == 1)
    }
}

/// Notes on each edge the gate that it leads through.
pub(super) fn mark_edges(geometry: &NavGeometry, nodes: &[Node], edges: &mut [Edge]) {
    let mut space = Space::new();
    let gates = geometry.parts.iter().filter(|(_, role)| *role == NavRole::Gate).take(MOST_GATES);
    (0..).zip(gates).for_each(|(id, (collider, _))| space.set(id, collider.clone()));
    let mut bounds = geometry.tuning.bounds;
    bounds.mins.z += geometry.tuning.step_height.min(bounds.half_size().z);
    for edge in edges.iter_mut().filter(|it| !matches!(it.travel, TravelType::Launch | TravelType::Teleport)) {
        let [from, to] = [edge.from, edge.to].map(|node| nodes[node as usize].position);
        let meets = |from, to| space.trace(&Sweep { from, to, bounds, mask: OBSTACLES }, &|_| false).id;
        // A sweep is free to leave what it starts in.
        edge.gate = meets(from, from).or_else(|| meets(from, to)).map(|gate| gate as u8);
    }
}
