//! Lays a grid of texels over a surface, and finds where in the world each is lit from.

use brushfire_formats::bsp::LIGHTMAP_SIZE;
use glam::{DVec2, DVec3, Vec2, Vec3};
use smallvec::SmallVec;

use super::atlas::Atlas;
use super::rays::Occluders;
use super::triangle;
use crate::curve;
use crate::geometry::{DAabb, ON_PLANE, Polygon};
use crate::level::Model;
use crate::surfaces::{Face, Shape, Surface};

/// How far off a face, and off a curve, light is measured.
const FACE_LIFT: f64 = 0.25;
const CURVE_LIFT: f32 = 1.0;

/// Texel (x, y) is centred on the lightmap coordinates (x, y).
pub struct Chart {
    pub width: usize,
    pub height: usize,
    mapping: Mapping,
}

enum Mapping {
    /// The place of texel (0, 0), and the steps to its neighbours.
    Flat {
        corner: DVec3,
        steps: [DVec3; 2],
    },
    /// For each direction, the texel at which each quadratic piece starts, and the last.
    Curved([Vec<f32>; 2]),
    Islands(Atlas),
}

/// What is lit: a texel, or a cell of the light grid.
pub struct Receiver {
    /// Never empty. Shadow rays start from each in turn, which smooths the edges of shadows.
    pub spots: SmallVec<[Vec3; 4]>,
    /// `None` in the open air.
    pub normal: Option<Vec3>,
}

impl Chart {
    /// Also sets the vertices' lightmap coordinates.
    pub fn new(surface: &mut Surface, texel_size: f64) -> Self {
        let bounds = surface.bounds();
        let (size, mapping) = match &surface.shape {
            _ if surface.vertices.is_empty() => (DVec2::ZERO, Mapping::Curved(Default::default())),
            Shape::Face(face) => {
                let plane = face.plane;
                // The grid is the world's, so faces that lie side by side agree along their edge.
                let up = plane.normal.abs().max_position();
                let axes = [(up + 1) % 3, (up + 2) % 3];
                let flat = |point: DVec3| DVec2::from(axes.map(|axis| point[axis]));
                let size = texel_size.max(flat(bounds.size()).max_element() / (LIGHTMAP_SIZE - 3) as f64);
                let first = (flat(bounds.mins) / size).floor();
                for vertex in &mut surface.vertices {
                    vertex.lightmap_uv = (flat(vertex.position.into()) / size - first).as_vec2();
                }
                let rise = DVec3::AXES[up] / plane.normal[up];
                let steps = axes.map(|axis| (DVec3::AXES[axis] - rise * plane.normal[axis]) * size);
                let corner = rise * plane.distance + steps[0] * first.x + steps[1] * first.y;
                ((flat(bounds.maxs) / size).ceil() - first, Mapping::Flat { corner, steps })
            }
            Shape::Mesh(mesh) => {
                let atlas = Atlas::new(mesh, &mut surface.vertices, texel_size as f32);
                ((atlas.size - 1).as_dvec2(), Mapping::Islands(atlas))
            }
            &Shape::Patch { width, height } => {
                let along = |count: usize, step: usize, lines: usize, line_step: usize| {
                    let point = |line: usize, at: usize| surface.vertices[line * line_step + at * step].position;
                    let length = |line, at| (at..at + 2).map(|at| point(line, at).distance(point(line, at + 1))).sum();
                    let longest = |at| (0..lines).map(|line| length(line, at)).fold(0.0, f32::max);
                    piece_starts((0..count - 2).step_by(2).map(longest).collect(), texel_size as f32)
                };
                let starts = [along(width, 1, height, width), along(height, width, width, 1)];
                let texel = |starts: &[f32], at: usize| starts[at / 2].midpoint(starts[at.div_ceil(2)]);
                for (index, vertex) in surface.vertices.iter_mut().enumerate() {
                    vertex.lightmap_uv = Vec2::new(texel(&starts[0], index % width), texel(&starts[1], index / width));
                }
                (surface.vertices[width * height - 1].lightmap_uv.into(), Mapping::Curved(starts))
            }
        };
        Self { width: size.x as usize + 1, height: size.y as usize + 1, mapping }
    }

    /// The texel nearest to some lightmap coordinates.
    pub fn index(&self, uv: Vec2) -> usize {
        ((uv.y + 0.5) as usize).min(self.height - 1) * self.width + ((uv.x + 0.5) as usize).min(self.width - 1)
    }

    /// For each texel of a model's chart, the island that it belongs to.
    pub fn islands(&self) -> Option<Vec<Option<usize>>> {
        if let Mapping::Islands(atlas) = &self.mapping { Some(atlas.owners()) } else { None }
    }

    /// Row by row, with a spot for each of `offsets`. A texel that is buried, or far off the surface, has none.
    pub fn receivers(
        &self,
        surface: &Surface,
        world: &Model,
        occluders: &Occluders,
        offsets: &[Vec2],
    ) -> Vec<Option<Receiver>> {
        let boxes: Vec<DAabb> = match &surface.shape {
            Shape::Face(face) => face.exposed.iter().map(Polygon::bounds).collect(),
            Shape::Patch { .. } | Shape::Mesh(_) => Vec::new(),
        };
        let mut on_model = match (&self.mapping, &surface.shape) {
            (Mapping::Islands(atlas), Shape::Mesh(mesh)) => atlas.spots(mesh, &surface.vertices, offsets),
            _ => Vec::new(),
        };
        let is_smooth =
            matches!(surface.shape, Shape::Face(_)) && !surface.vertices.is_sorted_by(|a, b| a.normal == b.normal);
        let smooth_triangles = if is_smooth { surface.triangles(0.0) } else { Vec::new() };
        // Only the level's own faces have had their buried parts taken off.
        let may_be_buried = surface.model > 0 || !matches!(self.mapping, Mapping::Flat { .. });
        let near = if may_be_buried { world.brush_tree.near(surface.bounds().grown(64.0)) } else { Vec::new() };
        let walls = Vec::from_iter(near.into_iter().map(|index| &world.brushes[index]).filter(|brush| brush.opaque));
        let receiver = |index: usize| {
            let texel = Vec2::new((index % self.width) as f32, (index / self.width) as f32);
            let places = offsets.iter().map(|&offset| texel + offset);
            let (mut spots, normal): (SmallVec<[Vec3; 4]>, _) = match (&self.mapping, &surface.shape) {
                (&Mapping::Flat { corner, steps }, Shape::Face(face)) => {
                    let points = places.map(|at| corner + steps[0] * f64::from(at.x) + steps[1] * f64::from(at.y));
                    let reach = steps[0].length() + steps[1].length();
                    let spots = points.filter_map(|point| spot_on_face(face, &boxes, point, reach, occluders));
                    let blends = smooth_triangles.iter().map(|corners| (corners, triangle::nearest(corners, texel)));
                    let blend = blends.min_by(|a, b| a.1.1.total_cmp(&b.1.1));
                    let normal = blend.and_then(|(corners, (weights, _))| {
                        triangle::blend(corners, weights, |it| it.normal).try_normalize()
                    });
                    (spots.collect(), normal.unwrap_or(face.plane.normal.as_vec3()))
                }
                (Mapping::Islands(_), _) => std::mem::take(&mut on_model[index]),
                (Mapping::Curved(starts), &Shape::Patch { width, .. }) => {
                    let on_curve = |at: Vec2| {
                        let place = Vec2::new(control_place(&starts[0], at.x), control_place(&starts[1], at.y));
                        curve::evaluate(&surface.vertices, width, place)
                    };
                    let spots = places.map(on_curve).map(|(point, normal)| point + normal * CURVE_LIFT);
                    (spots.collect(), on_curve(texel).1)
                }
                _ => return None,
            };
            spots.retain(|spot| {
                let spot = spot.as_dvec3();
                !walls.iter().any(|brush| brush.bounds.grown(0.1).contains(spot) && brush.holds(spot, 0.1))
            });
            (!spots.is_empty()).then_some(Receiver { spots, normal: Some(normal) })
        };
        (0..self.width * self.height).map(receiver).collect()
    }

    /// Gives each texel that has no value that of its neighbours, so that filtering never blends in black.
    pub fn fill_gaps(&self, mut texels: Vec<Option<Vec3>>) -> Vec<Vec3> {
        let islands = self.islands();
        for _ring in 0..4 {
            if texels.iter().all(Option::is_some) {
                break;
            }
            let filled = |index: usize| {
                let (x, y) = (index % self.width, index / self.width);
                let rows = y.saturating_sub(1)..(y + 2).min(self.height);
                let around =
                    rows.flat_map(|y| (x.saturating_sub(1)..(x + 2).min(self.width)).map(move |x| y * self.width + x));
                mean(
                    around
                        .filter(|&at| islands.as_ref().is_none_or(|it| it[at] == it[index]))
                        .filter_map(|at| texels[at]),
                )
            };
            texels = (0..texels.len()).map(|index| texels[index].or_else(|| filled(index))).collect();
        }
        let rest = mean(texels.iter().flatten().copied()).unwrap_or_default();
        texels.into_iter().map(|texel| texel.unwrap_or(rest)).collect()
    }
}

pub fn mean(values: impl Iterator<Item = Vec3>) -> Option<Vec3> {
    let (sum, count) = values.fold((Vec3::ZERO, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

fn piece_starts(lengths: Vec<f32>, texel_size: f32) -> Vec<f32> {
    let size = texel_size.max(lengths.iter().sum::<f32>() / (LIGHTMAP_SIZE - 1 - 2 * lengths.len()) as f32);
    let mut starts = vec![0.0];
    for length in lengths {
        starts.push(starts[starts.len() - 1] + (length / size).ceil().max(2.0));
    }
    starts
}

/// From texels to control points.
fn control_place(starts: &[f32], texel: f32) -> f32 {
    let piece = starts.partition_point(|&start| start <= texel).clamp(1, starts.len() - 1) - 1;
    2.0 * (piece as f32 + ((texel - starts[piece]) / (starts[piece + 1] - starts[piece])).clamp(0.0, 1.0))
}

/// A point beyond the face's edge is lit where it is, as the next face will light it, unless a wall is in the way.
/// Then the nearest point on this side stands in, so that neither light nor darkness seeps under the wall.
/// `boxes` has the bounds of each exposed piece.
fn spot_on_face(face: &Face, boxes: &[DAabb], point: DVec3, reach: f64, occluders: &Occluders) -> Option<Vec3> {
    let (normal, here) = (face.plane.normal, DAabb { mins: point, maxs: point });
    let lifted = |point: DVec3| (point + normal * FACE_LIFT).as_vec3();
    let pieces_within = |reach: f64| {
        let (pieces, around) = (face.exposed.iter().zip(boxes), here.grown(reach));
        pieces.filter(move |(_, bounds)| bounds.intersects(around)).map(|(piece, _)| piece)
    };
    if pieces_within(ON_PLANE).any(|piece| piece.surrounds(point, normal, 1.0)) {
        return Some(lifted(point));
    }
    let nearest = pieces_within(reach).map(|piece| (piece, piece.nearest(point, normal)));
    let (piece, edge) = nearest.min_by(|a, b| a.1.distance_squared(point).total_cmp(&b.1.distance_squared(point)))?;
    if edge.distance(point) > reach {
        return None;
    }
    let inside = edge.move_towards(piece.center(), (edge.distance(piece.center()) * 0.05).clamp(1.0, 4.0));
    let just_past = point + (point - inside).normalize_or_zero();
    Some(lifted(if occluders.is_clear(lifted(inside), lifted(just_past)) { point } else { inside }))
}
