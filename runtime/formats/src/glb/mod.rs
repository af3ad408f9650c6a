//! glTF models (`.glb` and `.gltf`), turned into the game's axes and units as they are read.
//!
//! The `gltf` crate only parses the JSON. Its validation and its readers index without checking, so neither is used.

mod accessor;
mod clips;
mod container;
#[cfg(test)]
mod limit_tests;
pub mod limits;
mod materials;
mod meshes;
mod nodes;
mod resources;
mod shape_keys;
mod skeleton;
#[cfg(test)]
mod tests;
mod writer;

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3Swizzles};
use gltf::json::{Index, Root};
pub use serde_json::json;

use crate::FormatError;
use crate::image::Image;
pub use materials::{Alpha, Material, Sampling};
pub use shape_keys::Morph;
pub use skeleton::{AnimationLayer, Bone, BoneEdit, Clip, ShapeKey, Skeleton};
pub use writer::Writer;

/// A player of 56 units is 1.75 m tall.
pub const UNITS_PER_METRE: f32 = 32.0;

/// Reads a file by its path from the model's folder. An error follows "the model needs `PATH`,".
pub type SideFiles<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

#[derive(Debug, Clone)]
pub struct Glb {
    /// One for each material that is used. May be empty: some models only carry tags.
    pub surfaces: Vec<Surface>,
    /// Those that the materials use.
    pub images: Vec<Image>,
    pub skeleton: Skeleton,
    /// What the file has that is left out, and how to export it otherwise.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Surface {
    pub material: Material,
    pub vertices: Vec<Vertex>,
    /// Clockwise, and each corner less than `vertices.len()`.
    pub triangles: Vec<[u32; 3]>,
    pub morphs: Vec<Morph>,
}

impl Surface {
    pub fn new(material: Material, vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Self {
        Self { material, vertices, triangles, morphs: Vec::new() }
    }
}

/// In a form to draw from. Its bones' matrices bring it into the model's space.
#[derive(Debug, Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Into the material's base image, and then into its glow.
    pub uvs: [Vec2; 2],
    /// Encoded as images are, in sRGB.
    pub color: [u8; 4],
    /// Each is less than the skeleton's count of bones. The first weighs most.
    pub bones: [u8; 4],
    /// They add up to 1.
    pub weights: [f32; 4],
}

impl Glb {
    /// A model that has no files beside it.
    pub fn parse(file: &[u8]) -> Result<Self, FormatError> {
        Self::parse_with(file, &|_| Err("which is not there".into()), &[])
    }

    /// It also gets the clips of `lenders`, each of which has the name of its file.
    pub fn parse_with(file: &[u8], side_files: SideFiles, lenders: &[(&str, Skeleton)]) -> Result<Self, FormatError> {
        let mut reader = container::open(file, side_files)?;
        let mut tree = nodes::read(&reader.root)?;
        tree.skeleton.shape_keys = shape_keys::read(&reader, &tree)?;
        tree.skeleton.clips = clips::read(&mut reader, &tree)?;
        for (name, lender) in lenders {
            clips::borrow(&mut reader, &mut tree.skeleton, name, lender)?;
        }
        let surfaces = meshes::read(&mut reader, &mut tree)?;
        let images = materials::decode_images(&reader)?;
        Ok(Self { surfaces, images, skeleton: tree.skeleton, warnings: reader.warnings })
    }

    /// Of surfaces whose vertices are [`Vertex::still`].
    pub fn still(surfaces: Vec<Surface>) -> Self {
        let skeleton = Skeleton { bones: vec![meshes::STILL], ..Skeleton::default() };
        Self { surfaces, images: Vec::new(), skeleton, warnings: Vec::new() }
    }

    /// The same shape with no bones, clips or shape keys.
    pub fn at_rest(&self) -> Self {
        let (matrices, weights) = (self.skeleton.matrices(&[], &[]), self.skeleton.shape_weights(&[], &[]));
        let surface = |surface: &Surface| {
            let still = |vertex: &Vertex| {
                let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrices[usize::from(vertex.bones[0])].matrix3;
                let normals = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * x.dot(y.cross(z)).signum();
                let still =
                    Vertex::still(vertex.posed(&matrices), (normals * vertex.normal).normalize_or(Vec3::Z), Vec2::ZERO);
                Vertex { uvs: vertex.uvs, color: vertex.color, ..still }
            };
            let vertices = surface.shaped(&weights).iter().map(still).collect();
            Surface::new(surface.material.clone(), vertices, surface.triangles.clone())
        };
        Self {
            images: self.images.clone(),
            warnings: self.warnings.clone(),
            ..Self::still(self.surfaces.iter().map(surface).collect())
        }
    }

    /// How many there are of each part, by name.
    pub fn counts(&self) -> [(&'static str, usize); 5] {
        [
            ("surfaces", self.surfaces.len()),
            ("vertices", self.surfaces.iter().map(|surface| surface.vertices.len()).sum()),
            ("triangles", self.surfaces.iter().map(|surface| surface.triangles.len()).sum()),
            ("images", self.images.len()),
            ("bones", self.skeleton.bones.iter().filter(|bone| bone.node.is_some()).count()),
        ]
    }

    /// The lowest and the highest corner of the model at rest.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let matrices = self.skeleton.matrices(&[], &[]);
        let vertices = self.surfaces.iter().flat_map(|surface| &surface.vertices);
        let points = vertices.map(|vertex| vertex.posed(&matrices)).map(|point| (point, point));
        points.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
    }
}

impl Vertex {
    /// White, and hung from the bone that stands still.
    pub fn still(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uvs: [uv; 2], color: [u8::MAX; 4], bones: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] }
    }

    /// Where it is, given [`Skeleton::matrices`].
    pub fn posed(&self, matrices: &[Affine3A]) -> Vec3 {
        let pulls = self.bones.iter().zip(self.weights);
        pulls.map(|(&bone, weight)| matrices[usize::from(bone)].transform_point3(self.position) * weight).sum()
    }
}

/// A file that is being read.
struct Reader<'a> {
    root: std::rc::Rc<Root>,
    resources: resources::Resources<'a>,
    /// Parts may share data, so this budget keeps a small file from decoding into a huge model.
    numbers_read: usize,
    /// Those that the materials have asked for so far.
    images: Vec<Index<gltf::json::Image>>,
    /// For each mesh, the names of its morph targets.
    target_names: Vec<Vec<String>>,
    warnings: Vec<String>,
}

impl Reader<'_> {
    fn warn(&mut self, warning: &str) {
        if self.warnings.iter().all(|known| known != warning) {
            self.warnings.push(warning.to_owned());
        }
    }
}

/// glTF's front is +z, its left +x and its up +y.
pub(crate) fn to_game_axes(vector: Vec3) -> Vec3 {
    vector.zxy()
}

fn find<'a, T>(list: &'a [T], index: Index<T>, what: &str) -> Result<&'a T, FormatError> {
    list.get(index.value()).ok_or_else(|| damaged(format!("it refers to {what} {index}, but has {}", list.len())))
}

fn damaged(problem: impl std::fmt::Display) -> FormatError {
    FormatError::new(format!("the model is damaged: {problem}; export it again"))
}

/// How a message speaks of a part: by the name that it has in Blender, if it has one.
fn label(what: &str, name: &Option<String>, number: usize) -> String {
    match name {
        Some(name) => format!("the {what} `{}`", name.chars().take(64).collect::<String>().escape_debug()),
        None => format!("{what} {number}"),
    }
}

/// glTF's colours are linear, and the game blends colours as images store them.
pub(crate) fn to_srgb(linear: Vec3) -> Vec3 {
    let encode = |part: f32| if part <= 0.003_130_8 { part * 12.92 } else { 1.055 * part.powf(1.0 / 2.4) - 0.055 };
    linear.clamp(Vec3::ZERO, Vec3::ONE).map(encode)
}
