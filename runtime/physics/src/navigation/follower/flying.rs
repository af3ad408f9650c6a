//! Following a course through the air: straight to the goal where it is in sight, and otherwise above the graph.

use glam::Vec3;

use super::{CLOSE_REACH, PathFollower, PathGoal, PathSegment, PathStatus};
use crate::navigation::move_tester::OBSTACLES;
use crate::navigation::nodes::SPACING;
use crate::navigation::routes::UNREACHABLE;
use crate::navigation::{NavAgent, NavGraph, NodeId, Steering};
use crate::{Space, Sweep};

/// Seconds between looks for a shorter way.
const LOOK_INTERVAL: f32 = 0.2;
/// The nodes ahead that it tries to cut across to.
const LOOK_AHEAD: usize = 6;
/// It has met something that the graph does not know of when it is this slow for this many seconds.
const STALL_SPEED: f32 = 10.0;
const LONGEST_STALL: f32 = 1.5;

impl PathFollower {
    pub(super) fn fly(&mut self, graph: &NavGraph, space: &Space, agent: &NavAgent, dt: f32) -> Steering {
        let (goal, point) = match self.course {
            PathGoal::To { node, point } if self.progress == PathStatus::Moving => (node, point),
            PathGoal::Along(direction) => return Steering::level(direction),
            _ => return Steering::default(),
        };
        let bounds = agent.walker.bounds(agent.tuning);
        let is_clear =
            |to| !space.trace(&Sweep { from: agent.position, to, bounds, mask: OBSTACLES }, &|_| false).is_blocked();
        self.elapsed += dt;
        self.shaking = if agent.velocity.length() < STALL_SPEED { self.shaking + dt } else { 0.0 };
        if self.elapsed > LOOK_INTERVAL || !matches!(self.leg, PathSegment::Joining(_) | PathSegment::Closing) {
            let node = || self.farthest_in_sight(graph, agent.position, goal, &is_clear);
            self.begin(match is_clear(point) {
                true => PathSegment::Closing,
                false => node().map_or(PathSegment::Lost, PathSegment::Joining),
            });
        }
        let target = match self.leg {
            PathSegment::Closing => point,
            PathSegment::Joining(node) => approach(graph.position(node), agent.position, &is_clear),
            _ => agent.position,
        };
        let offset = target - agent.position;
        let is_last = self.leg == PathSegment::Closing || self.leg == PathSegment::Joining(goal);
        if self.leg == PathSegment::Lost || self.shaking > LONGEST_STALL {
            (self.progress, self.shaking) = (PathStatus::Blocked, 0.0);
        } else if is_last && offset.length() < 2.0 * CLOSE_REACH {
            self.progress = PathStatus::Arrived;
        }
        let wanted = (offset * 4.0).clamp_length_max(agent.tuning.speed);
        let push = (wanted * 2.0 - agent.velocity) / agent.tuning.speed.max(1.0);
        Steering { push: push.clamp_length_max(1.0), ..Steering::default() }
    }

    /// The node to make for. If none is in sight but the one that it is at, it is the next after that.
    fn farthest_in_sight(
        &self,
        graph: &NavGraph,
        position: Vec3,
        goal: NodeId,
        is_clear: &impl Fn(Vec3) -> bool,
    ) -> Option<NodeId> {
        let field = graph.routes.field(goal, self.closed);
        let is_seen = |node: &NodeId| is_clear(graph.position(*node) + Vec3::Z);
        let mut near = Vec::from_iter(graph.around(position, 2).filter(|it| field[it.1 as usize] != UNREACHABLE));
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let start = near.iter().take(LOOK_AHEAD).map(|it| it.1).find(is_seen).or(near.first().map(|it| it.1))?;
        let ahead = Vec::from_iter(graph.edges_between(start, goal, self.closed).take(LOOK_AHEAD).map(|it| it.to));
        let is_at_start = (graph.position(start) - position).truncate().length() < SPACING;
        ahead.iter().copied().rfind(is_seen).or(ahead.first().copied().filter(|_| is_at_start)).or(Some(start))
    }
}

/// Where to head for on the way to a node: a little above it if there is room, or else up or across first.
fn approach(node: Vec3, from: Vec3, is_clear: &impl Fn(Vec3) -> bool) -> Vec3 {
    let round_the_corner = if node.z > from.z { from.with_z(node.z + SPACING) } else { node.with_z(from.z) };
    [node + Vec3::Z * SPACING, node + Vec3::Z].into_iter().find(|it| is_clear(*it)).unwrap_or(round_the_corner)
}
