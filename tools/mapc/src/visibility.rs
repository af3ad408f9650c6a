//! Which clusters may see each other. Every shortcut here errs toward seeing.

use fixedbitset::FixedBitSet;
use glam::DVec3;
use rayon::prelude::*;

use crate::geometry::{Plane, Polygon};
use crate::job::{Job, Problem, Quality};
use crate::tree::Tree;

/// A view narrower than this is no view.
const GRAZE: f64 = 0.005;
/// An eye this near to the plane of an opening may look through it either way, and it narrows the view no further.
const EDGE_ON: f64 = 0.1;
/// The openings that are tried beyond one, before its loose answer is kept instead.
const MOST_STEPS: usize = 30_000;
/// A large map gives each opening fewer, so that all of them together try no more than this.
const MOST_STEPS_IN_ALL: usize = 30_000_000;
const LONGEST_CHAIN: usize = 256;
/// The clusters that all the openings together are followed through at first, in a quick compile and in a full one.
/// An opening that takes more than its share is taken to show them all.
const MOST_VISITS: [usize; 2] = [6_000_000, 150_000_000];
/// Openings are solved this many at a time, each batch helped by those before it. Letting each use whatever another
/// thread had finished would make the result depend on timing.
const BATCH: usize = 64;

/// A portal, looked through one way.
struct DirectedPortal {
    /// Facing the way of the look.
    plane: Plane,
    polygon: Polygon,
    center: DVec3,
    radius: f64,
    into: usize,
}

impl DirectedPortal {
    fn reaches_past(&self, plane: &Plane) -> bool {
        let distance = plane.distance_to(self.center);
        distance > GRAZE || (distance > -self.radius && plane.span(&self.polygon.0).1 > GRAZE)
    }
}

struct Graph {
    openings: Vec<DirectedPortal>,
    /// The openings out of each cluster.
    exits: Vec<Vec<usize>>,
}

pub struct Visibility {
    graph: Graph,
    /// For each cluster, those that may be seen from it.
    pub sees: Vec<FixedBitSet>,
}

impl Visibility {
    /// The clusters that may be seen from one point in `cluster`. The work follows the view, not the size of the map.
    pub fn seen_from(&self, eye: DVec3, cluster: usize) -> FixedBitSet {
        let mut view = View { graph: &self.graph, eye, seen: self.graph.only(cluster), steps: 0, chain: Vec::new() };
        match view.look(cluster, &[]) {
            Some(()) => view.seen,
            None => self.sees[cluster].clone(),
        }
    }
}

pub fn solve(tree: &Tree, job: &Job) -> Result<Visibility, Problem> {
    let graph = Graph::new(tree);
    let most = MOST_VISITS[usize::from(job.quality == Quality::Full)] / graph.openings.len().max(1);
    let mut beyond = job.each("visibility", graph.openings.len(), |opening| graph.loosely_beyond(opening, most))?;
    if job.quality == Quality::Full {
        let mut order: Vec<usize> = (0..beyond.len()).collect();
        order.sort_by_cached_key(|&opening| beyond[opening].count_ones(..));
        for (number, batch) in order.chunks(BATCH).enumerate() {
            job.check()?;
            let solved: Vec<_> = batch.par_iter().map(|&opening| graph.exactly_beyond(opening, &beyond)).collect();
            batch.iter().zip(solved).for_each(|(&opening, seen)| beyond[opening] = seen);
            (job.progress)("sight lines", (number * BATCH + batch.len()) as f32 / order.len() as f32);
        }
    }
    let row = |cluster: usize| {
        let mut row = graph.only(cluster);
        graph.exits[cluster].iter().for_each(|&opening| row.union_with(&beyond[opening]));
        row
    };
    Ok(Visibility { sees: (0..graph.exits.len()).map(row).collect(), graph })
}

impl Graph {
    fn new(tree: &Tree) -> Self {
        let clusters = tree.leaves.iter().filter(|leaf| leaf.cluster.is_some()).count();
        let mut graph = Self { openings: Vec::new(), exits: vec![Vec::new(); clusters] };
        for portal in &tree.portals {
            let [Some(front), Some(back)] = portal.leaves.map(|leaf| tree.leaves[leaf].cluster) else { continue };
            let center = portal.polygon.center();
            let radius = portal.polygon.0.iter().map(|point| point.distance(center)).fold(0.0, f64::max);
            for (from, into, plane) in [(back, front, portal.plane), (front, back, portal.plane.flipped())] {
                graph.exits[from].push(graph.openings.len());
                graph.openings.push(DirectedPortal { plane, polygon: portal.polygon.clone(), center, radius, into });
            }
        }
        graph
    }

    fn only(&self, cluster: usize) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.exits.len());
        set.insert(cluster);
        set
    }

    /// The clusters that can be reached without turning back toward the opening; all, if those are over `most`.
    fn loosely_beyond(&self, opening: usize, most: usize) -> FixedBitSet {
        let first = &self.openings[opening];
        let (mut reached, mut pending) = (self.only(first.into), vec![first.into]);
        for _ in 0..=most {
            let Some(cluster) = pending.pop() else { return reached };
            for next in self.exits[cluster].iter().map(|&exit| &self.openings[exit]) {
                if !reached[next.into] && next.reaches_past(&first.plane) && first.reaches_past(&next.plane.flipped()) {
                    reached.insert(next.into);
                    pending.push(next.into);
                }
            }
        }
        reached.insert_range(..);
        reached
    }

    /// The clusters that a straight line through the opening can reach.
    fn exactly_beyond(&self, opening: usize, beyond: &[FixedBitSet]) -> FixedBitSet {
        let first = &self.openings[opening];
        let mut search =
            Search { graph: self, beyond, first, seen: self.only(first.into), steps: 0, chain: Vec::new() };
        match search.look(first, &first.polygon, None, &beyond[opening]) {
            Some(()) => search.seen,
            None => beyond[opening].clone(),
        }
    }
}

struct Search<'a> {
    graph: &'a Graph,
    beyond: &'a [FixedBitSet],
    first: &'a DirectedPortal,
    seen: FixedBitSet,
    steps: usize,
    chain: Vec<usize>,
}

impl Search<'_> {
    /// Follows the lines from `source`, a part of the first opening, through `gap`, a part of `last`.
    /// `None` if that is too much work.
    fn look(
        &mut self,
        last: &DirectedPortal,
        source: &Polygon,
        gap: Option<&Polygon>,
        possible: &FixedBitSet,
    ) -> Option<()> {
        self.chain.push(last.into);
        let mut clip_planes = None;
        let mut still_possible = FixedBitSet::new();
        for &exit in &self.graph.exits[last.into] {
            let next = &self.graph.openings[exit];
            if !possible[next.into] || self.chain.contains(&next.into) {
                continue;
            }
            still_possible.clone_from(possible);
            still_possible.intersect_with(&self.beyond[exit]);
            if still_possible.is_subset(&self.seen) {
                continue;
            }
            self.steps += 1;
            if self.steps > MOST_STEPS.min(MOST_STEPS_IN_ALL / self.beyond.len()) || self.chain.len() > LONGEST_CHAIN {
                return None;
            }
            let clip_planes =
                clip_planes.get_or_insert_with(|| gap.map(|gap| separators(source, gap)).unwrap_or_default());
            let mut planes = clip_planes.iter().chain([&self.first.plane]);
            let Some(target) = planes.try_fold(next.polygon.clone(), |it, plane| it.in_front(plane, GRAZE)) else {
                continue;
            };
            let Some(source) = source.in_front(&next.plane.flipped(), GRAZE) else { continue };
            self.seen.insert(next.into);
            self.look(next, &source, Some(&target), &still_possible)?;
        }
        self.chain.pop();
        Some(())
    }
}

struct View<'a> {
    graph: &'a Graph,
    eye: DVec3,
    seen: FixedBitSet,
    steps: usize,
    chain: Vec<usize>,
}

impl View<'_> {
    /// Follows the lines from the eye that cross `cluster` in front of all of `clip_planes`. `None` if that is too much work.
    fn look(&mut self, cluster: usize, clip_planes: &[Plane]) -> Option<()> {
        self.chain.push(cluster);
        for next in self.graph.exits[cluster].iter().map(|&exit| &self.graph.openings[exit]) {
            let ahead = -next.plane.distance_to(self.eye);
            if ahead < -EDGE_ON || self.chain.contains(&next.into) {
                continue;
            }
            self.steps += 1;
            if self.steps > MOST_STEPS || self.chain.len() > LONGEST_CHAIN {
                return None;
            }
            let Some(gap) = clip_planes.iter().try_fold(next.polygon.clone(), |it, plane| it.in_front(plane, GRAZE))
            else {
                continue;
            };
            self.seen.insert(next.into);
            if ahead < EDGE_ON {
                self.look(next.into, clip_planes)?;
            } else {
                self.look(next.into, &pyramid(self.eye, &gap))?;
            }
        }
        self.chain.pop();
        Some(())
    }
}

/// The planes through `tip` and each edge of `base`, facing in.
fn pyramid(tip: DVec3, base: &Polygon) -> Vec<Plane> {
    let inward = base.center() - tip;
    // The direction of a very short edge is mostly rounding.
    let edges = base.edges().filter(|(from, to)| from.distance(*to) > GRAZE);
    let normals = edges.filter_map(|(from, to)| (from - tip).cross(to - tip).try_normalize());
    normals.map(|normal| Plane::through(tip, normal * normal.dot(inward).signum())).collect()
}

/// The planes that touch both polygons, with `source` behind and `gap` in front. Past the gap, every line through the
/// two is in front of them all.
fn separators(source: &Polygon, gap: &Polygon) -> Vec<Plane> {
    let mut planes = Vec::new();
    for (edged, cornered) in [(source, gap), (gap, source)] {
        for (from, to) in edged.edges() {
            let separator = |&corner: &DVec3| {
                let plane = Plane::through(corner, (to - from).cross(corner - from).try_normalize()?);
                let ((source_least, source_most), (gap_least, gap_most)) = (plane.span(&source.0), plane.span(&gap.0));
                if source_most < GRAZE && gap_least > -GRAZE && source_least < -GRAZE && gap_most > GRAZE {
                    Some(plane)
                } else {
                    let reversed =
                        source_least > -GRAZE && gap_most < GRAZE && source_most > GRAZE && gap_least < -GRAZE;
                    reversed.then(|| plane.flipped())
                }
            };
            planes.extend(cornered.0.iter().find_map(separator));
        }
    }
    planes
}
