//! Traces, player movement, rigid bodies and navigation, in map units with z up.
//!
//! Nothing here knows of scripts or actors, and the same calls always give the same results.

pub mod bodies;
mod collision;
pub mod movement;
pub mod navigation;
#[cfg(test)]
mod testing;

pub use collision::{
    Aabb, Collider, CollisionMap, Contents, Heightfield, Hit, SURFACE_GAP, Shape, Space, SurfaceFlags, Sweep,
    offsets_around,
};

/// The caller's name for a collider or a body.
pub type Id = u32;

/// Tells stored bytes that have been damaged. It is no guard against forgery.
fn checksum(bytes: &[u8]) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, bytes)
}
