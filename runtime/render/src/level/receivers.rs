//! The level's triangles that decals and shadows fall on, in a tree.

use std::ops::Range;

use brushfire_formats::{Aabb, Bvh};

use crate::geometry::Triangles;

/// Triangles to an item of the tree. Fewer would slow the loading of a map.
const RUN: usize = 8;

pub struct ReceiverTree {
    /// Of the level's indices.
    runs: Vec<Range<usize>>,
    tree: Bvh,
}

impl ReceiverTree {
    /// Each surface is a range of the indices of `all`.
    pub fn new(surfaces: impl Iterator<Item = Range<usize>>, all: &Triangles) -> Self {
        let mut runs = Vec::new();
        for indices in surfaces {
            runs.extend(indices.clone().step_by(3 * RUN).map(|start| start..indices.end.min(start + 3 * RUN)));
        }
        let position = |index: &u32| all.vertices[*index as usize].position;
        let boxes = runs.iter().map(|run| Aabb::of_points(all.indices[run.clone()].iter().map(position)).into());
        Self { tree: Bvh::new(boxes), runs }
    }

    pub fn runs_near(&self, bounds: Aabb) -> impl Iterator<Item = Range<usize>> {
        self.tree.near(bounds.into()).into_iter().map(|item| self.runs[item].clone())
    }
}
