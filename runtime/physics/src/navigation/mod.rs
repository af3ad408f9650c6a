//! Where a character can go, found by trying: a graph of places about a stride apart, flooded outward from a few seeds
//! with the same sweeps and movement code that characters use.

mod air_links;
mod builder;
mod climbing;
mod crawling;
mod follower;
mod gates;
mod graph;
mod move_tester;
mod nodes;
mod routes;
mod steering;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use follower::{PathFollower, PathGoal, PathSegment, PathStatus};
pub use gates::{GateSet, MOST_GATES};
pub use graph::NavGraph;
pub use nodes::NodeId;
pub use steering::{NavAgent, Steering};

use crate::Collider;
use crate::movement::Tuning;

/// How to get from one place to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TravelType {
    Walk,
    Jump,
    Drop,
    Swim,
    Launch,
    Teleport,
    Ride,
    Crouch,
    Climb,
}

impl TravelType {
    /// Whether it is a plain step to a neighbouring node.
    fn is_stride(self) -> bool {
        matches!(self, Self::Walk | Self::Swim)
    }

    pub fn name(self) -> &'static str {
        ["walk", "jump", "drop", "swim", "launch", "teleport", "ride", "crouch", "climb"][self as usize]
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Waypoint {
    pub position: Vec3,
    /// From the waypoint before.
    pub travel: TravelType,
}

/// The part that a collider plays. Whatever opens by itself, such as a door, is simply left out of the [`NavGeometry`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum NavRole {
    Solid,
    /// Solid, and carries whoever stands on it by `travel`.
    Lift {
        travel: Vec3,
    },
    /// A volume to keep out of.
    Hazard,
    /// A volume that sets the velocity of whoever touches it.
    Launch {
        velocity: Vec3,
    },
    /// A volume that moves whoever touches it.
    Teleport {
        to: Vec3,
        velocity: Vec3,
    },
    /// Solid, and can be climbed.
    Ladder,
    /// Routes lead through it, unless they are told that it is closed.
    Gate,
}

/// All that a graph is derived from.
#[derive(Debug, Clone)]
pub struct NavGeometry {
    /// The level and everything else that matters.
    pub parts: Vec<(Collider, NavRole)>,
    /// Places where characters appear or want to go. Only what can be reached from one of them is mapped.
    pub seeds: Vec<Vec3>,
    pub tuning: Tuning,
    /// Seconds in a movement step, which decides how rounding changes gravity.
    pub tick: f32,
}

impl NavGeometry {
    /// Equal for geometry that gives the same graph: a key for a cache.
    pub fn fingerprint(&self) -> u64 {
        let parts =
            self.parts.iter().map(|(it, role)| (it.shape.fingerprint(), it.position, it.rotation, it.contents, role));
        let facts = (graph::VERSION, parts.collect::<Vec<_>>(), &self.seeds, self.tuning, self.tick);
        let mut hasher = rustc_hash::FxHasher::default();
        postcard::to_stdvec(&facts).expect("plain data can be serialised").hash(&mut hasher);
        hasher.finish()
    }
}
