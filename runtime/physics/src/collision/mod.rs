//! Sweeps of rays and axis-aligned boxes through everything that has a shape.

mod collider;
mod convex;
mod dynamic_tree;
mod flags;
mod free_place;
mod heightfield;
mod hull;
mod map;
mod space;
mod static_tree;
mod sweep;
#[cfg(test)]
mod tests;

pub use brushfire_formats::Aabb;
pub use collider::{Collider, Shape};
pub use flags::{Contents, SurfaceFlags};
pub use free_place::offsets_around;
pub use heightfield::Heightfield;
pub use map::CollisionMap;
pub use space::Space;
pub use sweep::{Hit, SURFACE_GAP, Sweep};
