//! A model of either format.

use crate::FormatError;
use crate::glb::{Glb, SideFiles};
use crate::md3::Md3;
use crate::name::has_extension;

/// What Blender opens. Only the first two can be read; the others are told how to become one.
const FROM_BLENDER: [&str; 10] = ["glb", "gltf", "blend", "fbx", "obj", "dae", "stl", "ply", "usdz", "3ds"];

#[derive(Debug, Clone)]
pub enum Model {
    Md3(Md3),
    Glb(Glb),
}

impl Model {
    /// Whether a file of this name is meant as a model.
    pub fn is_named(name: &str) -> bool {
        has_extension(name, &["md3"]) || has_extension(name, &FROM_BLENDER)
    }

    /// The bytes decide the format. The name decides only how a file of neither is refused.
    pub fn parse(name: &str, file: &[u8], side_files: SideFiles) -> Result<Self, FormatError> {
        match file.starts_with(b"glTF") || has_extension(name, &FROM_BLENDER) && !file.starts_with(b"IDP3") {
            true => Glb::parse_with(file, side_files).map(Self::Glb),
            false => Md3::parse(file).map(Self::Md3).map_err(|error| match error {
                FormatError::WrongFormat { .. } => FormatError::new(format!("{error}; export it as glTF 2.0 or MD3")),
                other => other,
            }),
        }
    }
}
