//! Cuts space into convex leaves along the walls, and finds the openings between the leaves.

use brushfire_formats::bsp::Child;
use glam::DVec3;
use rustc_hash::FxHashSet;

use crate::geometry::{DAabb, EXACT, ON_PLANE, Plane, Polygon, box_planes};
use crate::job::Problem;

/// A region longer than this is halved whatever it holds, so that open spaces can be culled in parts.
const BLOCK: f64 = 1024.0;
/// How many planes are tried for each cut.
const CANDIDATES: usize = 48;
const DEEPEST: usize = 512;

/// A face that no leaf may reach across.
#[derive(Clone)]
pub struct Wall {
    pub plane: Plane,
    pub polygon: Polygon,
    /// The mapper asks for this cut to come first.
    pub hint: bool,
}

pub struct Node {
    pub plane: Plane,
    /// In front, then behind.
    pub children: [Child; 2],
}

#[derive(Clone)]
pub struct Leaf {
    pub bounds: DAabb,
    /// A point inside, unless the leaf is too thin to have one.
    pub center: Option<DVec3>,
    /// It touches the box around everything.
    pub at_edge: bool,
    /// Its number among the leaves that a player can be in.
    pub cluster: Option<usize>,
    pub portals: Vec<usize>,
}

/// Where two leaves meet.
pub struct Portal {
    pub plane: Plane,
    pub polygon: Polygon,
    /// In front, then behind.
    pub leaves: [usize; 2],
}

pub struct Tree {
    /// The root is first, and a parent comes before its children.
    pub nodes: Vec<Node>,
    pub leaves: Vec<Leaf>,
    pub portals: Vec<Portal>,
}

impl Tree {
    pub fn new(walls: Vec<Wall>, bounds: DAabb) -> Result<Self, Problem> {
        let mut tree = Self { nodes: Vec::new(), leaves: Vec::new(), portals: Vec::new() };
        tree.divide(walls, bounds, 0)?;
        let mut corners = vec![(DVec3::ZERO, 0.0); tree.leaves.len()];
        let mut enclose = |leaves: &mut [Leaf], leaf: usize, polygon: &Polygon| {
            leaves[leaf].bounds = leaves[leaf].bounds.union(polygon.bounds());
            corners[leaf] = (corners[leaf].0 + polygon.center() * polygon.area(), corners[leaf].1 + polygon.area());
        };
        let mut region = box_planes(bounds).to_vec();
        for plane in &region {
            let side = Polygon::covering(plane).within(region.iter().filter(|other| *other != plane));
            for (leaf, piece) in side.map(|side| tree.pieces(side, -plane.normal)).unwrap_or_default() {
                tree.leaves[leaf].at_edge = true;
                enclose(&mut tree.leaves, leaf, &piece);
            }
        }
        tree.open_portals(Child::Node(0), &mut region);
        for (index, portal) in tree.portals.iter().enumerate() {
            for leaf in portal.leaves {
                enclose(&mut tree.leaves, leaf, &portal.polygon);
                tree.leaves[leaf].portals.push(index);
            }
        }
        for (leaf, (sum, weight)) in tree.leaves.iter_mut().zip(corners) {
            leaf.center = (weight > 0.0).then(|| sum / weight);
        }
        Ok(tree)
    }

    fn divide(&mut self, walls: Vec<Wall>, region: DAabb, depth: usize) -> Result<Child, Problem> {
        if depth > DEEPEST {
            let message = "the structural brushes are too intricate; mark all but the walls as detail";
            return Err(Problem::new(0, message));
        }
        // The map format needs a node, however empty the map.
        let first_cut = (depth == 0).then(|| Plane::through(region.center(), DVec3::X));
        let Some(plane) = block_cut(&walls, region).or_else(|| best_cut(&walls)).or(first_cut) else {
            let leaf = Leaf { bounds: DAabb::EMPTY, center: None, at_edge: false, cluster: None, portals: Vec::new() };
            self.leaves.push(leaf);
            return Ok(Child::Leaf(self.leaves.len() - 1));
        };
        let mut halves = [Vec::new(), Vec::new()];
        for wall in walls.into_iter().filter(|wall| wall.plane != plane) {
            for (half, polygon) in halves.iter_mut().zip(wall.polygon.split(&plane, ON_PLANE)) {
                half.extend(polygon.map(|polygon| Wall { polygon, ..wall }));
            }
        }
        let mut regions = [region; 2];
        if plane.is_axial() {
            let (axis, upper) = (plane.normal.abs().max_position(), usize::from(plane.normal.element_sum() < 0.0));
            let at = plane.distance * plane.normal[axis];
            (regions[upper].mins[axis], regions[1 - upper].maxs[axis]) = (at, at);
        }
        let index = self.nodes.len();
        self.nodes.push(Node { plane, children: [Child::Leaf(0); 2] });
        for (side, half) in halves.into_iter().enumerate() {
            self.nodes[index].children[side] = self.divide(half, regions[side], depth + 1)?;
        }
        Ok(Child::Node(index))
    }

    /// `region` has the planes around `child`, facing out.
    fn open_portals(&mut self, child: Child, region: &mut Vec<Plane>) {
        let Child::Node(index) = child else { return };
        let Node { plane, children } = self.nodes[index];
        if let Some(cut) = Polygon::covering(&plane).within(region.iter()) {
            for (front, piece) in self.pieces_under(children[0], cut, plane.normal) {
                for (back, polygon) in self.pieces_under(children[1], piece, -plane.normal) {
                    self.portals.push(Portal { plane, polygon, leaves: [front, back] });
                }
            }
        }
        for (child, boundary) in children.into_iter().zip([plane.flipped(), plane]) {
            region.push(boundary);
            self.open_portals(child, region);
            region.pop();
        }
    }

    /// The part of `polygon` in each leaf. Where it lies between two, it goes to the one that `lean` points into.
    pub fn pieces(&self, polygon: Polygon, lean: DVec3) -> Vec<(usize, Polygon)> {
        self.pieces_under(Child::Node(0), polygon, lean)
    }

    fn pieces_under(&self, child: Child, polygon: Polygon, lean: DVec3) -> Vec<(usize, Polygon)> {
        let (mut pending, mut pieces) = (vec![(child, polygon)], Vec::new());
        while let Some((child, polygon)) = pending.pop() {
            match child {
                Child::Leaf(leaf) => pieces.push((leaf, polygon)),
                Child::Node(index) => {
                    let Node { plane, children } = &self.nodes[index];
                    match polygon.split(plane, EXACT) {
                        [None, None] => pending.push((children[usize::from(plane.normal.dot(lean) < 0.0)], polygon)),
                        halves => {
                            pending.extend(children.iter().zip(halves).filter_map(|(&it, half)| Some((it, half?))))
                        }
                    }
                }
            }
        }
        pieces
    }

    pub fn leaf_at(&self, point: DVec3) -> usize {
        let mut node = &self.nodes[0];
        loop {
            match node.children[usize::from(node.plane.distance_to(point) < 0.0)] {
                Child::Node(index) => node = &self.nodes[index],
                Child::Leaf(leaf) => return leaf,
            }
        }
    }

    pub fn cluster_at(&self, point: DVec3) -> Option<usize> {
        self.leaves[self.leaf_at(point)].cluster
    }

    pub fn clusters_of(&self, leaves: &[usize]) -> Vec<usize> {
        leaves.iter().filter_map(|&leaf| self.leaves[leaf].cluster).collect()
    }

    /// Every leaf that the hull of `corners` reaches into, and some that it only comes near.
    pub fn leaves_touching(&self, corners: &[DVec3]) -> Vec<usize> {
        let bounds = DAabb::of_points(corners.iter().copied()).grown(1.0);
        let (mut pending, mut found) = (vec![Child::Node(0)], Vec::new());
        while let Some(child) = pending.pop() {
            match child {
                Child::Leaf(leaf) => found.extend(self.leaves[leaf].bounds.intersects(bounds).then_some(leaf)),
                Child::Node(index) => {
                    let Node { plane, children } = &self.nodes[index];
                    let (least, most) = plane.span(corners);
                    pending.extend((most > EXACT || least >= -EXACT).then_some(children[0]));
                    pending.extend((least < -EXACT || most <= EXACT).then_some(children[1]));
                }
            }
        }
        found
    }
}

fn block_cut(walls: &[Wall], region: DAabb) -> Option<Plane> {
    let axis = region.size().truncate().max_position();
    let plane = Plane { normal: DVec3::AXES[axis], distance: (region.center()[axis] / BLOCK).round() * BLOCK };
    (walls.len() > 4 && region.size()[axis] > BLOCK * 1.5).then_some(plane)
}

/// Prefers large walls along the axes that cut few others: they make the fewest leaves, with the smallest openings.
fn best_cut(walls: &[Wall]) -> Option<Plane> {
    let hinted = walls.iter().any(|wall| wall.hint);
    let areas: Vec<f64> = walls.iter().map(|wall| wall.polygon.area()).collect();
    let mut order: Vec<usize> = (0..walls.len()).filter(|&index| walls[index].hint == hinted).collect();
    order.sort_by(|&a, &b| areas[b].total_cmp(&areas[a]));
    let mut seen = FxHashSet::default();
    let candidates = order.into_iter().map(|index| walls[index].plane).filter(|plane| seen.insert(plane.key()));
    let cost = |plane: &Plane| {
        let (mut cuts, mut balance, mut area) = (0.0, 0.0f64, 0.0);
        for (wall, wall_area) in walls.iter().zip(&areas) {
            let (least, most) = plane.span(&wall.polygon.0);
            match (most > ON_PLANE, least < -ON_PLANE) {
                (true, true) => cuts += 1.0,
                (true, false) => balance += 1.0,
                (false, true) => balance -= 1.0,
                (false, false) => area += wall_area,
            }
        }
        cuts + balance.abs() * 0.1 - area.sqrt() / 64.0 + if plane.is_axial() { 0.0 } else { 4.0 }
    };
    let costs = candidates.take(CANDIDATES).map(|plane| (cost(&plane), plane));
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plane)| plane)
}
