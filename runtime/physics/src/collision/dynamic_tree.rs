//! A balanced bounding volume hierarchy whose leaves come and go.

use smallvec::SmallVec;

use super::sweep::SlabTest;
use super::{Aabb, Contents};

const NONE: u32 = u32::MAX;
/// Siblings may differ this much in height. That bounds the depth even when every box is the same.
const MOST_LEAN: u32 = 6;

#[derive(Debug, Clone, Copy)]
struct Node {
    bounds: Aabb,
    contents: Contents,
    parent: u32,
    /// In a leaf, the first is its item.
    children: [u32; 2],
    /// Zero in a leaf.
    height: u32,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct DynamicTree {
    nodes: Vec<Node>,
    free: Vec<u32>,
    root: Option<u32>,
}

impl DynamicTree {
    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    fn node_mut(&mut self, index: u32) -> &mut Node {
        &mut self.nodes[index as usize]
    }

    pub fn bounds(&self, leaf: u32) -> Aabb {
        self.node(leaf).bounds
    }

    fn allocate(&mut self, node: Node) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(node);
            self.nodes.len() as u32 - 1
        });
        *self.node_mut(index) = node;
        index
    }

    /// Returns the new leaf.
    pub fn insert(&mut self, item: u32, bounds: Aabb, contents: Contents) -> u32 {
        let node = Node { bounds, contents, parent: NONE, children: [item, NONE], height: 0 };
        let leaf = self.allocate(node);
        let Some(mut sibling) = self.root else { return *self.root.insert(leaf) };
        while self.node(sibling).height > 0 {
            let [a, b] = self.node(sibling).children;
            let cost = |child: u32| {
                let child = self.node(child).bounds;
                let growth = child.union(bounds).half_area() - child.half_area();
                (growth, child.center().distance_squared(bounds.center()))
            };
            sibling = if cost(a) <= cost(b) { a } else { b };
        }
        let branch = self.allocate(node);
        self.replace(sibling, branch);
        self.adopt(branch, [sibling, leaf]);
        self.repair(self.node(branch).parent);
        leaf
    }

    pub fn remove(&mut self, leaf: u32) {
        self.free.push(leaf);
        let branch = self.node(leaf).parent;
        if branch == NONE {
            self.root = None;
            return;
        }
        let [a, b] = self.node(branch).children;
        self.replace(branch, if a == leaf { b } else { a });
        self.free.push(branch);
        self.repair(self.node(branch).parent);
    }

    /// Hangs `new` where `old` hangs.
    fn replace(&mut self, old: u32, new: u32) {
        let parent = self.node(old).parent;
        self.node_mut(new).parent = parent;
        if parent == NONE {
            self.root = Some(new);
        } else {
            let children = &mut self.node_mut(parent).children;
            children[usize::from(children[1] == old)] = new;
        }
    }

    fn adopt(&mut self, branch: u32, children: [u32; 2]) {
        let (a, b) = (*self.node(children[0]), *self.node(children[1]));
        self.node_mut(children[0]).parent = branch;
        self.node_mut(children[1]).parent = branch;
        let node = self.node_mut(branch);
        (node.bounds, node.contents) = (a.bounds.union(b.bounds), a.contents | b.contents);
        (node.height, node.children) = (a.height.max(b.height) + 1, children);
    }

    /// Refits from `branch` up to the root, rotating on the way.
    fn repair(&mut self, mut branch: u32) {
        while branch != NONE {
            let mut children = self.node(branch).children;
            if let Some([lowered, inner, raised, kept]) = self.best_rotation(children) {
                self.adopt(inner, [lowered, kept]);
                children = [inner, raised];
            }
            self.adopt(branch, children);
            branch = self.node(branch).parent;
        }
    }

    /// A child and a grandchild to swap: to stop the tree leaning too far, or else to make a box smaller. It returns
    /// that child, its sibling, and the sibling's children, of which the first is to be raised.
    fn best_rotation(&self, [a, b]: [u32; 2]) -> Option<[u32; 4]> {
        let height = |node: u32| self.node(node).height;
        let (mut best, mut best_saving) = (None, 0.0);
        for (lowered, inner) in [(a, b), (b, a)] {
            if height(inner) == 0 {
                continue;
            }
            let [c, d] = self.node(inner).children;
            for (raised, kept) in [(c, d), (d, c)] {
                if height(inner) > height(lowered) + MOST_LEAN && height(raised) >= height(kept) {
                    return Some([lowered, inner, raised, kept]);
                }
                let saving = self.bounds(inner).half_area() - self.bounds(lowered).union(self.bounds(kept)).half_area();
                if saving > best_saving && height(lowered).max(height(kept)) < height(raised) + MOST_LEAN {
                    (best, best_saving) = (Some([lowered, inner, raised, kept]), saving);
                }
            }
        }
        best
    }

    /// Calls `visit` for each item that the cast may reach by the fraction `limit`. `visit` returns the new limit.
    #[inline]
    pub fn walk(&self, slab_test: &SlabTest, mask: Contents, mut limit: f32, mut visit: impl FnMut(u32) -> f32) {
        let Some(mut next) = self.root else { return };
        let mut pending = SmallVec::<[u32; 48]>::new();
        loop {
            let node = self.node(next);
            if node.contents.intersects(mask) && slab_test.reaches(node.bounds, limit) {
                if node.height > 0 {
                    pending.push(node.children[1]);
                    next = node.children[0];
                    continue;
                }
                limit = visit(node.children[0]);
            }
            let Some(popped) = pending.pop() else { return };
            next = popped;
        }
    }
}
