//! Makes assets from files, and records what each was made from.

mod builtin;
mod loader;
mod model;
mod names;
mod sky;
mod sources;

pub use loader::{Loader, Textures};
pub use model::{MaterialRef, Model, Posed, tags};
pub use names::NameTable;
pub use sky::SkyMesh;
pub use sources::{AssetSources, Dependencies};
