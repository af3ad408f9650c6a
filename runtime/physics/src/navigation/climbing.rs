//! The edges that go up and down ladders.

use glam::Vec3;

use super::builder::{GraphBuilder, SHORT_DROP};
use super::nodes::SPACING;
use super::{NodeId, TravelType};
use crate::movement::ladder::upward;

const RUNG: f32 = 16.0;
const MOST_RUNGS: usize = 256;
/// Seconds for getting on and off.
const MOUNTING: f32 = 0.5;

impl GraphBuilder<'_> {
    /// A stride from the node has ended at `foot`, against a wall with this normal. If that is a ladder, it links the
    /// node with the floor at the top, both ways.
    pub(super) fn climb_ladder(&mut self, node: NodeId, foot: Vec3, normal: Vec3) {
        let tester = &self.tester;
        let is_on_it = |at: Vec3| tester.sweep(at, at - normal * RUNG / 4.0).is_ladder();
        if tester.tuning.ladder_speed == 0.0 || !is_on_it(foot) {
            return;
        }
        let next = |at: &Vec3| Some(tester.sweep(*at, *at + upward(normal) * RUNG).position).filter(|it| it != at);
        let Some(top) = std::iter::successors(Some(foot), next).take(MOST_RUNGS).find(|at| !is_on_it(*at)) else {
            return;
        };
        let beyond = top.truncate() - normal.truncate().normalize() * (SPACING + tester.tuning.bounds.half_size().x);
        let (end, _) = tester.stride(top, beyond);
        let floor = tester.settle(end).filter(|place| top.z - place.position.z < SHORT_DROP);
        let Some(upper) = floor.and_then(|place| self.node_at(place, None)) else { return };
        self.link_via(node, foot, upper, TravelType::Climb, MOUNTING);
        self.link_via(upper, top, node, TravelType::Climb, MOUNTING);
    }
}
