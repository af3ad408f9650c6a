//! Tells the inside of a map from its walls and from the void, or finds the leak between them.

use std::collections::VecDeque;

use glam::DVec3;
use rayon::prelude::*;

use crate::brush::Brush;
use crate::geometry::{DAabb, ON_PLANE, Polygon};
use crate::job::Problem;
use crate::level::Level;
use crate::material::flags;
use crate::tree::{Tree, Wall};

/// A face is looked up this far in front of itself, clear of any rounding in the wall that it lies on.
const CLEARANCE: f64 = 0.1;
const MOST_CLUSTERS: usize = 32768;
/// With more cells than this, narrow brushes that do not keep the void out are taken for detail: they hide little,
/// and the work on visibility grows with the square of the cells.
const FEW_CELLS: usize = 256;
const NARROW: f64 = 96.0;
/// With more than this, so are the wide ones.
const MANY_CELLS: usize = 12_000;

pub struct Leak {
    /// From an entity to the void.
    pub path: Vec<DVec3>,
    pub problem: Problem,
}

/// A tree whose clusters are the space that the entities are in. If the map leaks, that is all of its open space.
pub fn partition(level: &Level) -> Result<(Tree, Option<Leak>), Problem> {
    let (world, bounds) = (&level.models[0], level.models[0].bounds().grown(32.0));
    let mut flood = Flood::new(level, &Vec::from_iter(world.brushes.iter().map(|brush| brush.seals)), bounds)?;
    let (cells, leak) = (flood.tree.leaves.iter().filter(|leaf| leaf.cluster.is_some()).count(), flood.leak.take());
    if cells > FEW_CELLS {
        let is_wide = |brush: &Brush| {
            cells <= MANY_CELLS && brush.bounds.size().cmpgt(DVec3::splat(NARROW)).bitmask().count_ones() >= 2
        };
        let stays = |brush: &Brush| brush.seals && (is_wide(brush) || leak.is_none() && flood.faces_void(brush));
        let simpler = Flood::new(level, &world.brushes.par_iter().map(stays).collect::<Vec<_>>(), bounds)?;
        if leak.is_some() || simpler.leak.is_none() {
            flood = simpler;
        }
    }

    // The outsides of the walls only made needless cuts, so the tree is built again without them.
    let Flood { tree: first, walls, .. } = flood;
    let inward = walls.into_par_iter().flat_map_iter(|Wall { plane, polygon, hint }| {
        let pieces = first.inside(&polygon, plane.normal).into_iter().flat_map(|(_, piece)| piece.0);
        let polygon = Polygon::around(pieces, plane.normal);
        (polygon.0.len() >= 3).then_some(Wall { plane, polygon, hint })
    });
    let mut tree = Tree::new(inward.collect(), bounds)?;
    let inside = tree.leaves.iter_mut().filter(|leaf| leaf.center.and_then(|it| first.cluster_at(it)).is_some());
    for (cluster, leaf) in inside.enumerate() {
        if cluster == MOST_CLUSTERS {
            let message =
                format!("the structural brushes make over {MOST_CLUSTERS} cells; mark more of them as detail");
            return Err(Problem::new(0, message));
        }
        leaf.cluster = Some(cluster);
    }
    Ok((tree, leak))
}

impl Tree {
    /// The parts of a face that look into the inside of the map, each with its leaf.
    pub fn inside(&self, polygon: &Polygon, normal: DVec3) -> Vec<(usize, Polygon)> {
        let pieces = self.pieces(polygon.moved(normal * CLEARANCE), normal).into_iter();
        let inside = pieces.filter(|(leaf, _)| self.leaves[*leaf].cluster.is_some());
        inside.map(|(leaf, piece)| (leaf, piece.moved(normal * -CLEARANCE))).collect()
    }

    /// For each leaf, whether it can be reached from `start` without leaving the inside of the map.
    pub fn connected_to(&self, start: usize) -> Vec<bool> {
        let inside = Vec::from_iter(self.leaves.iter().map(|leaf| leaf.cluster.is_some()));
        spread(self, &inside, [start]).iter().map(Option::is_some).collect()
    }
}

/// Space, cut by the brushes that seal. The leaves that are inside have a cluster.
struct Flood {
    tree: Tree,
    walls: Vec<Wall>,
    /// How each leaf is reached from outside.
    void: Vec<Option<Arrival>>,
    leak: Option<Leak>,
}

impl Flood {
    /// `seals` is parallel to the level's brushes.
    fn new(level: &Level, seals: &[bool], bounds: DAabb) -> Result<Self, Problem> {
        let (world, walls) = (&level.models[0], walls(level, seals));
        let tree = Tree::new(walls.iter().filter(|wall| !wall.hint).cloned().collect(), bounds)?;
        let is_open = |center| {
            let near = world.brush_tree.near(DAabb::of_points([center]).grown(ON_PLANE));
            !near.into_iter().any(|index| seals[index] && world.brushes[index].holds(center, ON_PLANE))
        };
        let open: Vec<bool> = tree.leaves.par_iter().map(|leaf| leaf.center.is_some_and(is_open)).collect();
        let void = spread(&tree, &open, (0..open.len()).filter(|&leaf| tree.leaves[leaf].at_edge));
        let mut flood = Self { tree, walls, void, leak: None };

        let occupied = level.occupants.iter().map(|(_, point)| flood.tree.leaf_at(*point));
        let mut seeds = Vec::from_iter(occupied.filter(|&leaf| open[leaf]));
        if seeds.is_empty() {
            seeds = (0..open.len()).filter(|&leaf| open[leaf] && flood.void[leaf].is_none()).collect();
        }
        flood.leak = flood.find_leak(level).or_else(|| {
            let problem =
                Problem::new(level.entities[0].line, "the map leaks: its structural brushes enclose no space");
            seeds.is_empty().then(|| Leak { path: vec![bounds.center()], problem })
        });
        let reached = spread(&flood.tree, &open, seeds);
        for ((leaf, arrival), is_open) in flood.tree.leaves.iter_mut().zip(reached).zip(open) {
            leaf.cluster = (arrival.is_some() || is_open && flood.leak.is_some()).then_some(0);
        }
        Ok(flood)
    }

    /// A player's start is the best place for the line to begin, since that is where the mapper will be standing.
    fn find_leak(&self, level: &Level) -> Option<Leak> {
        let tree = &self.tree;
        let outside = level.occupants.iter().filter(|(_, point)| self.void[tree.leaf_at(*point)].is_some());
        let (entity, point) =
            outside.min_by_key(|(it, _)| !it.classname().is_some_and(|it| it.starts_with("info_player")))?;
        let (mut path, mut leaf) = (vec![*point], tree.leaf_at(*point));
        while let Some(Arrival::Through(portal)) = self.void[leaf] {
            let portal = &tree.portals[portal];
            path.push(portal.polygon.center());
            leaf = portal.leaves[usize::from(portal.leaves[0] == leaf)];
        }
        path.extend(tree.leaves[leaf].center);
        let class = entity.classname().unwrap_or("entity");
        let message = format!("the map leaks: no structural brush stands between this `{class}` and the void");
        Some(Leak { path, problem: Problem::new(entity.line, message) })
    }

    fn faces_void(&self, brush: &Brush) -> bool {
        brush.sides.iter().any(|side| {
            let pieces = self.tree.pieces(side.polygon.moved(side.plane.normal * CLEARANCE), side.plane.normal);
            pieces.iter().any(|(leaf, _)| self.void[*leaf].is_some())
        })
    }
}

/// The hints, and the skin of the structural brushes taken together.
fn walls(level: &Level, seals: &[bool]) -> Vec<Wall> {
    let world = &level.models[0];
    let of_brush = |index: usize| {
        let (brush, mut walls) = (&world.brushes[index], Vec::new());
        for side in &brush.sides {
            let hint = level.materials[side.material].has(flags::HINT);
            if hint || seals[index] {
                let pieces = world.uncovered(index, side, |other, _| seals[other]);
                walls.extend(pieces.into_iter().map(|polygon| Wall { plane: side.plane, polygon, hint }));
            }
        }
        walls
    };
    (0..world.brushes.len()).into_par_iter().flat_map_iter(of_brush).collect()
}

#[derive(Clone, Copy)]
enum Arrival {
    Start,
    Through(usize),
}

/// How each open leaf is first reached from `starts`.
fn spread(tree: &Tree, open: &[bool], starts: impl IntoIterator<Item = usize>) -> Vec<Option<Arrival>> {
    let mut arrivals = vec![None; open.len()];
    let mut pending: VecDeque<_> = starts.into_iter().map(|leaf| (leaf, Arrival::Start)).collect();
    while let Some((leaf, arrival)) = pending.pop_front() {
        if !open[leaf] || arrivals[leaf].is_some() {
            continue;
        }
        arrivals[leaf] = Some(arrival);
        for &index in &tree.leaves[leaf].portals {
            let portal = &tree.portals[index];
            if !portal.polygon.is_sliver() {
                pending.push_back((portal.leaves[usize::from(portal.leaves[0] == leaf)], Arrival::Through(index)));
            }
        }
    }
    arrivals
}
