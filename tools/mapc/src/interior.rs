//! Tells the inside of a map from its walls and from the void, or finds the leak between them.

use std::collections::VecDeque;

use brushfire_formats::entities::Entity;
use glam::DVec3;
use rayon::prelude::*;

use crate::geometry::{ON_PLANE, Polygon};
use crate::job::Problem;
use crate::level::Level;
use crate::material::flags;
use crate::tree::{Tree, Wall};

/// A face is looked up this far in front of itself, clear of any rounding in the wall that it lies on.
const CLEARANCE: f64 = 0.1;
const MOST_CLUSTERS: usize = 16384;

/// A tree whose clusters are the space that the entities are in. On a leak, `leak_path` gets a path to the void.
pub fn partition(level: &Level, leak_path: &mut Vec<DVec3>) -> Result<Tree, Problem> {
    let (walls, bounds) = (walls(level), level.models[0].bounds().grown(32.0));
    let mut first = Tree::new(walls.iter().filter(|wall| !wall.hint).cloned().collect(), bounds)?;
    flood(&mut first, level, leak_path)?;

    // The outsides of the walls only made needless cuts, so the tree is built again without them.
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
    Ok(tree)
}

impl Tree {
    /// The parts of a face that look into the inside of the map, each with its leaf.
    pub fn inside(&self, polygon: &Polygon, normal: DVec3) -> Vec<(usize, Polygon)> {
        let pieces = self.pieces(polygon.moved(normal * CLEARANCE), normal).into_iter();
        let inside = pieces.filter(|(leaf, _)| self.leaves[*leaf].cluster.is_some());
        inside.map(|(leaf, piece)| (leaf, piece.moved(normal * -CLEARANCE))).collect()
    }
}

/// The hints, and the skin of the structural brushes taken together.
fn walls(level: &Level) -> Vec<Wall> {
    let world = &level.models[0];
    let of_brush = |index: usize| {
        let (brush, mut walls) = (&world.brushes[index], Vec::new());
        for side in &brush.sides {
            let hint = level.materials[side.material].has(flags::HINT);
            if hint || brush.seals {
                let pieces = world.uncovered(index, side, |other| other.seals);
                walls.extend(pieces.into_iter().map(|polygon| Wall { plane: side.plane, polygon, hint }));
            }
        }
        walls
    };
    (0..world.brushes.len()).into_par_iter().flat_map_iter(of_brush).collect()
}

fn flood(tree: &mut Tree, level: &Level, leak_path: &mut Vec<DVec3>) -> Result<(), Problem> {
    let is_open = |center| !level.models[0].brushes_at(center, ON_PLANE).any(|brush| brush.seals);
    let open: Vec<bool> = tree.leaves.par_iter().map(|leaf| leaf.center.is_some_and(is_open)).collect();
    let void = spread(tree, &open, (0..open.len()).filter(|&leaf| tree.leaves[leaf].at_edge));

    // An entity that stands on a floor is lifted clear of it. A brush entity's origin is only a pivot.
    let place = |entity: &Entity| Some(entity.vector("origin")?.as_dvec3() + DVec3::Z);
    let points = level.entities[1..].iter().filter(|entity| !entity.get("model").is_some_and(|it| it.starts_with('*')));
    let occupants: Vec<_> = points.filter_map(|it| place(it).map(|point| (it, point, tree.leaf_at(point)))).collect();
    if let Some(&(entity, point, mut leaf)) = occupants.iter().find(|(.., leaf)| void[*leaf].is_some()) {
        leak_path.push(point);
        while let Some(Arrival::Through(portal)) = void[leaf] {
            let portal = &tree.portals[portal];
            leak_path.push(portal.polygon.center());
            leaf = portal.leaves[usize::from(portal.leaves[0] == leaf)];
        }
        leak_path.extend(tree.leaves[leaf].center);
        let class = entity.classname().unwrap_or("entity");
        let message = format!("the map leaks: no structural brush stands between this `{class}` and the void");
        return Err(Problem::new(entity.line, message));
    }

    let mut seeds: Vec<usize> = occupants.iter().map(|&(.., leaf)| leaf).filter(|&leaf| open[leaf]).collect();
    if seeds.is_empty() {
        seeds = (0..open.len()).filter(|&leaf| open[leaf] && void[leaf].is_none()).collect();
    }
    if seeds.is_empty() {
        return Err(Problem::new(level.entities[0].line, "the map leaks: its structural brushes enclose no space"));
    }
    let reached = spread(tree, &open, seeds);
    for (leaf, arrival) in tree.leaves.iter_mut().zip(reached) {
        leaf.cluster = arrival.map(|_| 0);
    }
    Ok(())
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
