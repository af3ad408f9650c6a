//! A model of any format.

use crate::glb::{Glb, Material, SideFiles, Skeleton, Surface, Vertex};
use crate::md3::Md3;
use crate::name::has_extension;
use crate::{FormatError, ase, obj};

/// What Blender opens. Only the first two can be read; the others are told how to become one.
const FROM_BLENDER: [&str; 9] = ["glb", "gltf", "blend", "fbx", "dae", "stl", "ply", "usdz", "3ds"];

#[derive(Debug, Clone)]
pub enum Model {
    Md3(Md3),
    /// An ASE or an OBJ too, as a model that has no bones.
    Glb(Glb),
}

impl Model {
    /// Whether a file of this name is meant as a model.
    pub fn is_named(name: &str) -> bool {
        has_extension(name, &["md3", "ase", "obj"]) || has_extension(name, &FROM_BLENDER)
    }

    /// A signature decides the format, and otherwise the name does. A glTF model also gets the clips of `lenders`.
    pub fn parse(
        name: &str,
        file: &[u8],
        side_files: SideFiles,
        lenders: &[(&str, Skeleton)],
    ) -> Result<Self, FormatError> {
        let is_named = |extensions: &[&str]| has_extension(name, extensions) && !file.starts_with(b"IDP3");
        if file.starts_with(b"glTF") || is_named(&FROM_BLENDER) {
            Glb::parse_with(file, side_files, lenders).map(Self::Glb)
        } else if is_named(&["ase"]) {
            ase::parse(name, file).map(Self::Glb)
        } else if is_named(&["obj"]) {
            obj::parse(name, file, side_files).map(Self::Glb)
        } else {
            Md3::parse(file).map(Self::Md3).map_err(|error| match error {
                FormatError::WrongFormat { .. } => FormatError::new(format!("{error}; export it as glTF 2.0 or MD3")),
                other => other,
            })
        }
    }

    /// With no bones: a glTF model at rest, or this frame of an MD3, or its last.
    pub fn still(&self, frame: usize) -> Glb {
        let md3 = match self {
            Self::Glb(model) => return model.at_rest(),
            Self::Md3(md3) => md3,
        };
        let surfaces = md3.surfaces.iter().map(|surface| {
            let shader = surface.shaders.first().filter(|name| !name.is_empty()).unwrap_or(&surface.name);
            let (name, shaders) = (surface.name.clone(), vec![shader.clone()]);
            let corners = surface.frame(frame.min(md3.frames.len() - 1)).iter().zip(&surface.uvs);
            let vertices = corners.map(|(it, &uv)| Vertex::still(it.position(), it.normal(), uv)).collect();
            let material = Material { name, shaders, needs_shader: true, ..Material::default() };
            Surface::new(material, vertices, surface.triangles.clone())
        });
        Glb::still(surfaces.collect())
    }
}
