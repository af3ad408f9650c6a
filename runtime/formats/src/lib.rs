//! Bytes to data: BSP, WAD, models, skins, animation.cfg, shader scripts, images and text. No I/O.
//!
//! Every reader takes untrusted bytes. It returns a [`FormatError`] or data whose indices are all in range, and never
//! allocates much more than the size of its input.

mod aabb;
pub mod animation;
pub mod ase;
pub mod bsp;
mod bvh;
pub mod entities;
mod error;
pub mod glb;
pub mod image;
pub mod md3;
pub mod model;
pub mod name;
pub mod numbers;
pub mod obj;
pub mod patch;
mod polygon_mesh;
mod record;
pub mod shader;
pub mod signature;
pub mod skin;
pub mod text;
mod tokenizer;
pub mod wad;
pub mod wav;

pub use aabb::{Aabb, DAabb};
pub use bvh::Bvh;
pub use error::FormatError;

#[cfg(test)]
pub(crate) mod fuzz;
