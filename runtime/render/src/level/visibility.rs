//! Walks a map's tree for the surfaces that a view may see.

use std::sync::{Arc, Weak};

use brushfire_formats::Aabb;
use brushfire_formats::bsp::{Bsp, Child};
use glam::Vec3;

/// What is kept from one walk to the next.
#[derive(Default)]
pub struct PvsCuller {
    map: Weak<Bsp>,
    cluster: i32,
    /// Whether `cluster` sees any leaf under each node.
    open_nodes: Vec<bool>,
    found: Vec<bool>,
}

impl PvsCuller {
    /// The surfaces of the leaves that `pvs_origin` sees and that are `in_view`, each once and nearest first.
    pub fn walk(&mut self, bsp: &Arc<Bsp>, pvs_origin: Vec3, in_view: impl Fn(&Aabb) -> bool) -> Vec<usize> {
        let cluster = bsp.leafs[bsp.leaf_at(pvs_origin)].cluster;
        if self.map.as_ptr() != Arc::as_ptr(bsp) || self.cluster != cluster {
            (self.map, self.cluster) = (Arc::downgrade(bsp), cluster);
            self.open_nodes = vec![false; bsp.nodes.len()];
            self.mark_open(bsp, Child::Node(0));
        }
        self.found.clear();
        self.found.resize(bsp.surfaces.len(), false);
        let (mut pending, mut visible) = (vec![Child::Node(0)], Vec::new());
        while let Some(child) = pending.pop() {
            match child {
                Child::Node(index) => {
                    let node = &bsp.nodes[index];
                    if self.open_nodes[index] && in_view(&Aabb { mins: node.mins, maxs: node.maxs }) {
                        let [front, back] = node.children;
                        let is_in_front = bsp.planes[node.plane].distance_to(pvs_origin) >= 0.0;
                        pending.extend(if is_in_front { [back, front] } else { [front, back] });
                    }
                }
                Child::Leaf(index) => {
                    let leaf = &bsp.leafs[index];
                    if bsp.cluster_sees(cluster, leaf.cluster) && in_view(&Aabb { mins: leaf.mins, maxs: leaf.maxs }) {
                        let surfaces = bsp.leaf_surfaces[leaf.surfaces.clone()].iter().map(|&surface| surface as usize);
                        visible.extend(surfaces.filter(|&surface| !std::mem::replace(&mut self.found[surface], true)));
                    }
                }
            }
        }
        visible
    }

    /// Fills in `open_nodes` from `child` down, and returns whether `cluster` sees any leaf there.
    fn mark_open(&mut self, bsp: &Bsp, child: Child) -> bool {
        match child {
            Child::Leaf(leaf) => bsp.cluster_sees(self.cluster, bsp.leafs[leaf].cluster),
            Child::Node(node) => {
                let [front, back] = bsp.nodes[node].children;
                self.open_nodes[node] = self.mark_open(bsp, front) | self.mark_open(bsp, back);
                self.open_nodes[node]
            }
        }
    }

    /// Whether the last walk's vantage may see anything inside `bounds`.
    pub fn may_see(&self, bsp: &Bsp, bounds: Aabb) -> bool {
        sees_into(bsp, self.cluster, bounds)
    }
}

/// Whether anything inside `bounds` may be seen from a cluster.
pub fn sees_into(bsp: &Bsp, cluster: i32, bounds: Aabb) -> bool {
    let is_seen = |leaf: usize| bsp.cluster_sees(cluster, bsp.leafs[leaf].cluster);
    cluster < 0 || bsp.leaves_touching(bounds.mins, bounds.maxs).any(is_seen)
}
