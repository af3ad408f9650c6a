//! Reads the scene's tree of nodes.

use std::collections::HashSet;

use glam::{Affine3A, Mat4, Vec3, Vec4, Vec4Swizzles};
use gltf::json::{self, Index, Root};

use super::skeleton::{LocalTransform, Node, Property, Skeleton, rotation_of};
use super::{UNITS_PER_METRE, damaged, find, label, limits, to_game_axes};
use crate::FormatError;

pub struct NodeTree {
    pub skeleton: Skeleton,
    /// For each of the skeleton's nodes, its number in the file.
    pub sources: Vec<usize>,
    /// The other way round. Other scenes' nodes have none.
    numbers: Vec<Option<usize>>,
}

impl NodeTree {
    pub fn number(&self, node: Index<json::Node>) -> Option<usize> {
        *self.numbers.get(node.value())?
    }
}

pub fn read(root: &Root) -> Result<NodeTree, FormatError> {
    limits::NODES.check(root.nodes.len())?;
    let mut tree =
        NodeTree { skeleton: Skeleton::default(), sources: Vec::new(), numbers: vec![None; root.nodes.len()] };
    let mut waiting: Vec<_> = top_nodes(root)?.into_iter().rev().map(|index| (index, None)).collect();
    while let Some((index, parent)) = waiting.pop() {
        let (node, number) = (find(&root.nodes, index, "node")?, tree.sources.len());
        let label = label("node", &node.name, index.value());
        if tree.numbers[index.value()].replace(number).is_some() {
            return Err(damaged(format!("{label} has two parents, or is its own ancestor")));
        }
        let name = node.name.clone().unwrap_or_default();
        let rest = local_transform(node, &label)?;
        tree.skeleton.nodes.push(Node { name, parent, family: number..number + 1, rest });
        tree.sources.push(index.value());
        waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, Some(number))));
    }
    let nodes = &mut tree.skeleton.nodes;
    for number in (0..nodes.len()).rev() {
        if let Some(parent) = nodes[number].parent {
            nodes[parent].family.end = nodes[parent].family.end.max(nodes[number].family.end);
        }
    }
    for (place, &source) in tree.skeleton.places(&[], &[]).iter().zip(&tree.sources) {
        limits::check_numbers(&place.to_cols_array(), &label("node", &root.nodes[source].name, source))?;
    }
    Ok(tree)
}

/// Those of the default scene or, if that is empty, of the first that is not. A file of parts has no scene at all.
fn top_nodes(root: &Root) -> Result<Vec<Index<json::Node>>, FormatError> {
    if root.scenes.is_empty() {
        let children: HashSet<_> = root.nodes.iter().flat_map(|node| node.children.iter().flatten()).collect();
        return Ok((0..root.nodes.len() as u32).map(Index::new).filter(|node| !children.contains(node)).collect());
    }
    let default = root.scene.map(|scene| find(&root.scenes, scene, "scene")).transpose()?;
    let scene = default.into_iter().chain(&root.scenes).find(|scene| !scene.nodes.is_empty());
    Ok(scene.map_or(Vec::new(), |scene| scene.nodes.clone()))
}

fn local_transform(node: &json::Node, label: &str) -> Result<LocalTransform, FormatError> {
    let (scale, rotation, position) = match &node.matrix {
        Some(matrix) => {
            limits::check_numbers(matrix, label)?;
            let (scale, rotation, position) =
                Affine3A::from_mat4(Mat4::from_cols_array(matrix)).to_scale_rotation_translation();
            (scale, rotation.into(), position)
        }
        None => (
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Vec4::W, |rotation| rotation.0.into()),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    };
    Ok(LocalTransform {
        position: to_game(Property::Position, position.extend(0.0)).xyz(),
        rotation: rotation_of(to_game(Property::Rotation, rotation)),
        scale: to_game_axes(scale),
    })
}

/// A value of a node's property, or its slope.
pub fn to_game(property: Property, value: Vec4) -> Vec4 {
    let factor = if property == Property::Position { UNITS_PER_METRE } else { 1.0 };
    (to_game_axes(value.xyz()) * factor).extend(value.w)
}

pub fn matrix_to_game(matrix: &[f32; 16]) -> Affine3A {
    let [left, up, front, origin] = [0, 4, 8, 12].map(|column| to_game_axes(Vec3::from_slice(&matrix[column..])));
    Affine3A::from_cols(front.into(), left.into(), up.into(), (origin * UNITS_PER_METRE).into())
}
