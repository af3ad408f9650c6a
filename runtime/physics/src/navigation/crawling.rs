//! The edges that can only be passed crouching.

use glam::{Vec2, Vec3};

use super::builder::{GraphBuilder, SHORT_DROP};
use super::move_tester::{MoveTester, NavPoint};
use super::nodes::{NodeFlags, SPACING};
use super::{NodeId, TravelType};

/// How far to the side a duct is looked for. Few are lined up with the grid.
const LANES: [f32; 5] = [0.0, 8.0, -8.0, 15.5, -15.5];

impl GraphBuilder<'_> {
    /// Links a node to the place a stride ahead, if crouching is what it takes to get there.
    pub(super) fn crawl(&mut self, node: NodeId, ahead: Vec2) {
        let start = self.place(node);
        let is_plain = (start.flags - NodeFlags::BRINK - NodeFlags::LOW).is_empty();
        let is_low = start.flags.contains(NodeFlags::LOW);
        let Some(crouched) = self.crouched.as_ref().filter(|_| is_plain) else { return };
        if !is_low && !self.has_low_opening(start.position, ahead) {
            return;
        }
        let Some([mouth, exit]) = LANES.into_iter().find_map(|aside| {
            let mouth = self.crawl_to(crouched, start.position, ahead.perp() * aside)?;
            Some([mouth, self.crawl_to(crouched, mouth.position, ahead * SPACING)?])
        }) else {
            return;
        };
        let can_walk = || self.tester.stride(mouth.position, exit.position.truncate()).1.is_none();
        if !is_low && !exit.flags.contains(NodeFlags::LOW) && can_walk() {
            return;
        }
        let Some(mouth) = self.node_exactly_at(mouth) else { return };
        let Some(exit) = self.node_at(exit, None) else { return };
        self.link(node, mouth, TravelType::Crouch, 0.0);
        self.link(mouth, exit, TravelType::Crouch, 0.0);
    }

    /// A cheap test that rules most walls out.
    fn has_low_opening(&self, position: Vec3, ahead: Vec2) -> bool {
        let bounds = self.tester.tuning.bounds;
        let knees = bounds.mins.z + self.tester.tuning.step_height.min(bounds.half_size().z);
        self.tester.has_opening(position + Vec3::Z * knees, ahead)
    }

    fn crawl_to(&self, crouched: &MoveTester, from: Vec3, step: Vec2) -> Option<NavPoint> {
        let (end, wall) = crouched.stride(from, from.truncate() + step);
        let mut place = wall.is_none().then(|| crouched.settle(end))??;
        let is_level = place.flags.is_empty() && end.z - place.position.z <= SHORT_DROP;
        place.flags.set(NodeFlags::LOW, !self.tester.is_free(place.position));
        is_level.then_some(place)
    }
}
