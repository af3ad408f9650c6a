//! Writes MD3 files.

use brushfire_formats::bsp::pack_direction;
use glam::{Affine3A, Vec3};

use super::mesh::{Mesh, Vertex};

const HEADER_SIZE: usize = 108;

/// One moment of a model. All its frames have the same surfaces and tags.
#[derive(Default)]
pub struct Frame {
    /// Each with its shader.
    pub surfaces: Vec<(&'static str, Mesh)>,
    pub tags: Vec<(&'static str, Affine3A)>,
}

/// What a `.skin` file calls the surface of this index.
pub fn surface_name(index: usize) -> String {
    format!("part{index}")
}

pub fn encode(frames: &[Frame]) -> Vec<u8> {
    let (mut bounds, mut tags) = (Vec::new(), Vec::new());
    for frame in frames {
        let (low, high) = frame.surfaces.iter().map(|(_, mesh)| mesh.clone()).sum::<Mesh>().bounds();
        bounds.extend([low, high, Vec3::ZERO].into_iter().flat_map(|it| floats(it.to_array())));
        bounds.extend(floats([low.abs().max(high.abs()).length()]));
        bounds.extend(name("", 16));
        for (tag, place) in &frame.tags {
            tags.extend(name(tag, 64));
            tags.extend(floats(place.translation.to_array()).chain(floats(place.matrix3.to_cols_array())));
        }
    }
    let count = frames[0].surfaces.len();
    let surfaces = (0..count).flat_map(|index| surface(frames, index)).collect();
    chunk(
        [b"IDP3".to_vec(), ints([15]), name("", 64), ints([0, frames.len(), frames[0].tags.len(), count, 0])],
        [bounds, tags, surfaces],
    )
}

fn surface(frames: &[Frame], index: usize) -> Vec<u8> {
    let (shader, mesh) = &frames[0].surfaces[index];
    let counts = ints([0, frames.len(), 1, mesh.vertices.len(), mesh.triangles.len()]);
    chunk(
        [b"IDP3".to_vec(), name(&surface_name(index), 64), counts],
        [
            mesh.triangles.iter().copied().flat_map(ints).collect(),
            name(shader, 68),
            mesh.vertices.iter().flat_map(|vertex| floats(vertex.uv.to_array())).collect(),
            frames.iter().flat_map(|frame| &frame.surfaces[index].1.vertices).flat_map(packed).collect(),
        ],
    )
}

/// A header that ends with where each section starts and the last one ends, and then the sections.
fn chunk<const H: usize, const S: usize>(header: [Vec<u8>; H], sections: [Vec<u8>; S]) -> Vec<u8> {
    let (mut bytes, mut offset) = (header.concat(), HEADER_SIZE);
    for section in &sections {
        bytes.extend(ints([offset]));
        offset += section.len();
    }
    [bytes, ints([offset]), sections.concat()].concat()
}

fn packed(vertex: &Vertex) -> Vec<u8> {
    let steps = vertex.position.to_array().map(|part| ((part * 64.0).round() as i16).to_le_bytes());
    [steps.as_flattened(), &pack_direction(vertex.normal)].concat()
}

fn name(text: &str, size: usize) -> Vec<u8> {
    text.bytes().chain(std::iter::repeat(0)).take(size).collect()
}

fn ints<const N: usize>(values: [usize; N]) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u32).to_le_bytes()).collect()
}

fn floats<const N: usize>(values: [f32; N]) -> impl Iterator<Item = u8> {
    values.into_iter().flat_map(f32::to_le_bytes)
}
