//! Shape keys, which glTF calls morph targets: each moves some of a mesh's vertices, by a weight.

use std::borrow::Cow;
use std::sync::Arc;

use glam::Vec3;

use super::nodes::NodeTree;
use super::skeleton::{Property, ShapeKey};
use super::{AnimationLayer, Reader, Skeleton, Surface, Vertex, find, limits};
use crate::FormatError;
use crate::name::same_name;

/// What a shape key does to one surface at full weight.
#[derive(Debug, Clone)]
pub struct Morph {
    /// Into the skeleton's shape keys.
    pub key: usize,
    /// Each vertex that it moves, with the change to its position and to its normal.
    pub offsets: Vec<(u32, Vec3, Vec3)>,
}

/// Ordered by node, and then as in the node's mesh.
pub(super) fn read(reader: &Reader, tree: &NodeTree) -> Result<Vec<ShapeKey>, FormatError> {
    let (root, mut keys) = (&reader.root, Vec::new());
    for (node, source) in tree.sources.iter().map(|&source| &root.nodes[source]).enumerate() {
        let Some(index) = source.mesh else { continue };
        let mesh = find(&root.meshes, index, "mesh")?;
        let count = mesh.primitives.iter().flat_map(|it| &it.targets).map(Vec::len).max().unwrap_or(0);
        limits::SHAPE_KEYS.check(keys.len() + count)?;
        let weights = source.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        limits::check_numbers(weights, "a shape key")?;
        let names = reader.target_names.get(index.value()).map_or(&[][..], Vec::as_slice);
        keys.extend((0..count).map(|at| ShapeKey {
            name: names.get(at).cloned().unwrap_or_else(|| at.to_string()),
            node,
            rest: weights.get(at).copied().unwrap_or(0.0),
        }));
    }
    Ok(keys)
}

impl Skeleton {
    /// The numbers of the shape keys of one node's mesh.
    pub(super) fn shape_keys_of(&self, node: usize) -> std::ops::Range<usize> {
        self.shape_keys.partition_point(|key| key.node < node)..self.shape_keys.partition_point(|key| key.node <= node)
    }

    /// The weight of each shape key. `edits` set those of a name, in every mesh, whatever the clips say.
    pub fn shape_weights(&self, layers: &[AnimationLayer], edits: &[(Arc<str>, f32)]) -> Vec<f32> {
        let weight = |(number, key): (usize, &ShapeKey)| {
            let animated = || {
                self.layers_reaching(key.node, layers).fold(key.rest, |under, layer| {
                    let channel =
                        self.clips.get(layer.clip).and_then(|it| it.channel(key.node, Property::Weight(number)));
                    under + (channel.map_or(key.rest, |it| it.sample(layer.seconds).x) - under) * layer.weight.min(1.0)
                })
            };
            edits.iter().rfind(|(name, _)| same_name(name, &key.name)).map_or_else(animated, |&(_, weight)| weight)
        };
        self.shape_keys.iter().enumerate().map(weight).collect()
    }
}

impl Surface {
    /// Its vertices, given [`Skeleton::shape_weights`]. They are borrowed if no shape key moves them.
    pub fn shaped(&self, weights: &[f32]) -> Cow<'_, [Vertex]> {
        let mut vertices = Cow::from(&self.vertices);
        for (morph, weight) in self.morphs.iter().map(|it| (it, weights[it.key])).filter(|(_, weight)| *weight != 0.0) {
            let vertices = vertices.to_mut();
            for &(index, position, normal) in &morph.offsets {
                vertices[index as usize].position += position * weight;
                vertices[index as usize].normal += normal * weight;
            }
        }
        vertices
    }
}
