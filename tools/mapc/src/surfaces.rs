//! Decides which parts of the brushes, patches and models can be seen, and from which leaves.

use brushfire_formats::Bvh;
use brushfire_formats::bsp::Vertex;
use brushfire_formats::patch::Grid;
use glam::{DVec2, DVec3, DVec4};
use rayon::prelude::*;

use crate::brush::{Brush, Side};
use crate::curve;
use crate::geometry::{DAabb, ON_PLANE, Plane, Polygon};
use crate::islands::{self, Islands};
use crate::level::{Level, Model, Patch};
use crate::material::{contents, flags};
use crate::misc_model::Mesh;
use crate::options::{Shadows, SurfaceOptions};
use crate::tree::Tree;

/// Longer faces are cut, so that the finest lightmap of one fits a page.
const LONGEST_FACE: f64 = 960.0;
/// A face that moves is cut into no more cells than this along a side.
const MOST_CELLS: f64 = 64.0;

pub struct Face {
    pub plane: Plane,
    /// What is drawn. It may run on under other brushes, which takes fewer triangles than going round them.
    pub outline: Polygon,
    /// The parts of the outline that can be seen.
    pub exposed: Vec<Polygon>,
    pub uv_rows: [DVec4; 2],
    /// Clockwise, into the surface's vertices.
    pub triangles: Vec<[usize; 3]>,
}

pub enum Shape {
    Face(Box<Face>),
    /// The vertices are control points.
    Patch {
        width: usize,
        height: usize,
    },
    Mesh(Box<Islands>),
}

/// One that is not drawn may still cast a shadow, or be solid.
pub struct Surface {
    pub model: usize,
    pub material: usize,
    pub shape: Shape,
    pub vertices: Vec<Vertex>,
    /// Those that it can be seen in. Empty for a brush entity.
    pub leaves: Vec<usize>,
    /// An index among the level's fog brushes.
    pub fog: Option<usize>,
    pub options: SurfaceOptions,
    pub lightmap: Option<usize>,
}

impl Surface {
    pub fn bounds(&self) -> DAabb {
        DAabb::of_points(self.vertices.iter().map(|vertex| vertex.position.as_dvec3()))
    }

    /// Clockwise, and within `tolerance` of a curve.
    pub fn triangles(&self, tolerance: f32) -> Vec<[Vertex; 3]> {
        match self.shape {
            Shape::Face(ref face) => face.triangles.iter().map(|it| it.map(|corner| self.vertices[corner])).collect(),
            Shape::Mesh(ref mesh) => mesh.triangles.iter().map(|it| it.map(|corner| self.vertices[corner])).collect(),
            Shape::Patch { width, height } => {
                let grid = Grid { width, height, vertices: self.vertices.clone() }.refine(tolerance);
                grid.triangles().map(|it| it.map(|corner| grid.vertices[corner])).collect()
            }
        }
    }
}

impl Face {
    pub fn vertex(&self, point: DVec3) -> Vertex {
        let uv = |point: DVec3| DVec2::from(self.uv_rows.map(|row| row.dot(point.extend(1.0))));
        // Whole repeats are dropped, to keep the precision far from the origin.
        let uv = (uv(point) - uv(self.outline.center()).floor()).as_vec2();
        Vertex { position: point.as_vec3(), uv, normal: self.plane.normal.as_vec3(), ..Vertex::default() }
    }
}

impl Model {
    pub fn fog_brushes(&self) -> impl Iterator<Item = (usize, &Brush)> {
        self.brushes.iter().enumerate().filter(|(_, brush)| brush.contents & contents::FOG != 0)
    }

    /// The parts of a side of brush `owner` that are neither inside nor against another brush that `covers`.
    pub fn uncovered(&self, owner: usize, side: &Side, covers: impl Fn(usize, &Brush) -> bool) -> Vec<Polygon> {
        let covering =
            self.neighbours(owner, side).filter(|&(index, it)| covers(index, it) && flush_side(it, side).is_none());
        subtract(vec![side.polygon.clone()], covering.map(|(_, brush)| brush))
    }

    fn neighbours(&self, owner: usize, side: &Side) -> impl Iterator<Item = (usize, &Brush)> {
        let bounds = side.polygon.bounds().grown(ON_PLANE);
        let near = self.brush_tree.near(bounds).into_iter().map(|index| (index, &self.brushes[index]));
        near.filter(move |(index, brush)| *index != owner && brush.bounds.intersects(bounds))
    }
}

/// The side of `brush` that lies in the plane of `side` and faces the same way.
fn flush_side<'a>(brush: &'a Brush, side: &Side) -> Option<&'a Side> {
    brush.sides.iter().find(|other| {
        let on = |plane: &Plane, polygon: &Polygon| polygon.0.iter().all(|&it| plane.distance_to(it).abs() <= ON_PLANE);
        other.plane.normal.dot(side.plane.normal) > 0.999
            && (on(&other.plane, &side.polygon) || on(&side.plane, &other.polygon))
    })
}

fn subtract<'a>(pieces: Vec<Polygon>, brushes: impl Iterator<Item = &'a Brush>) -> Vec<Polygon> {
    let (brushes, mut clear) = (Vec::from_iter(brushes), Vec::new());
    let mut pending = Vec::from_iter(pieces.into_iter().map(|piece| (piece, brushes.clone())));
    while let Some((piece, mut brushes)) = pending.pop() {
        if brushes.is_empty() {
            clear.push(piece);
            continue;
        }
        // The middle one tends to halve the rest, so a floor under many brushes is not tried against each again and again.
        let Some((outside, _)) = piece.carve(brushes.swap_remove(brushes.len() / 2).planes()) else {
            pending.push((piece, brushes));
            continue;
        };
        for piece in outside {
            let bounds = piece.bounds().grown(ON_PLANE);
            pending.push((piece, brushes.iter().copied().filter(|it| it.bounds.intersects(bounds)).collect()));
        }
    }
    clear
}

/// In the order of their models. Faces have no vertices yet.
pub fn find(level: &Level, tree: &Tree) -> Vec<Surface> {
    let fogs: Vec<&Brush> = level.models[0].fog_brushes().map(|(_, brush)| brush).collect();
    let fog_tree = Bvh::new(fogs.iter().map(|fog| fog.bounds));
    let mut surfaces = Vec::new();
    for (index, model) in level.models.iter().enumerate() {
        let finder = SurfaceFinder { level, tree, fogs: &fogs, fog_tree: &fog_tree, model, index };
        let of_brush = |brush: usize| model.brushes[brush].sides.iter().flat_map(move |it| finder.faces(brush, it));
        surfaces.par_extend((0..model.brushes.len()).into_par_iter().flat_map_iter(of_brush));
        surfaces.par_extend(model.patches.par_iter().filter_map(|patch| finder.patch(patch)));
        surfaces.par_extend(model.meshes.par_iter().flat_map_iter(|mesh| finder.mesh(mesh)));
    }
    surfaces
}

#[derive(Clone, Copy)]
struct SurfaceFinder<'a> {
    level: &'a Level,
    tree: &'a Tree,
    fogs: &'a [&'a Brush],
    fog_tree: &'a Bvh,
    model: &'a Model,
    index: usize,
}

impl SurfaceFinder<'_> {
    fn faces(&self, owner: usize, side: &Side) -> Vec<Surface> {
        let (brush, material) = (&self.model.brushes[owner], &self.level.materials[side.material]);
        if !material.is_drawn() && !brush.opaque {
            return Vec::new();
        }
        let fluid = brush.contents & (contents::LIQUID | contents::FOG);
        let covers = |_, other: &Brush| other.opaque || (fluid != 0 && other.contents & fluid == fluid);
        let open = self.model.uncovered(owner, side, covers);
        let mut surfaces = Vec::new();
        for (region, fog) in if open.is_empty() { Vec::new() } else { self.regions(owner, side) } {
            let normal = side.plane.normal;
            let borders: Vec<Plane> = (region.edges().filter(|(from, to)| from.distance(*to) > 1e-3))
                .map(|(from, to)| Plane::through(from, (to - from).cross(normal).normalize()))
                .collect();
            let (mut exposed, mut leaves) = (Vec::new(), Vec::new());
            for piece in open.iter().filter_map(|piece| piece.clone().within(&borders)) {
                let mut seen = piece.0.to_vec();
                if self.index == 0 {
                    let inside = self.tree.inside(&piece, normal);
                    let behind = if material.two_sided { self.tree.inside(&piece, -normal) } else { Vec::new() };
                    leaves.extend(inside.iter().chain(&behind).map(|(leaf, _)| leaf));
                    seen = inside.into_iter().flat_map(|(_, part)| part.0).collect();
                }
                exposed.extend(Some(Polygon::around(seen, normal)).filter(|seen| !seen.is_sliver()));
            }
            if exposed.is_empty() {
                continue;
            }
            leaves.sort_unstable();
            leaves.dedup();
            let corners = exposed.iter().flat_map(|piece| piece.0.iter().copied());
            let outline = if material.sprite { region } else { Polygon::around(corners, normal) };
            let face = Face { plane: side.plane, outline, exposed, uv_rows: side.uv_rows, triangles: Vec::new() };
            let blocks = brush.opaque || material.cutout.is_some() || (material.blocks_light() && brush.is_dense);
            // A ray must meet the sky to bring its light back.
            let is_sky = self.index == 0 && material.has(flags::SKY);
            let casts = if is_sky || brush.seals && self.index == 0 { Shadows::All } else { brush.options.casts };
            surfaces.push(Surface {
                model: self.index,
                material: side.material,
                shape: Shape::Face(face.into()),
                vertices: Vec::new(),
                leaves,
                fog,
                options: SurfaceOptions {
                    casts: if blocks || is_sky { casts } else { Shadows::None },
                    ..brush.options
                },
                lightmap: None,
            });
        }
        surfaces
    }

    /// A side in the pieces that are drawn apart, each with the fog that it is in.
    fn regions(&self, owner: usize, side: &Side) -> Vec<(Polygon, Option<usize>)> {
        let material = &self.level.materials[side.material];
        if material.sprite || !material.is_drawn() {
            return vec![(side.polygon.clone(), self.fog_around(side.polygon.bounds()))];
        }
        // Of two faces in one place, which would flicker, the later is kept.
        let is_opaque = self.model.brushes[owner].opaque;
        let drawn = |flush: &Side| self.level.materials[flush.material].is_drawn();
        let rivals = self.model.neighbours(owner, side).filter(|&(index, other)| {
            index > owner && other.opaque && is_opaque && flush_side(other, side).is_some_and(drawn)
        });
        let mut clear = subtract(vec![side.polygon.clone()], rivals.map(|(_, brush)| brush));
        let mut regions = Vec::new();
        let bounds = side.polygon.bounds();
        for (fog, brush) in self.fogs_near(bounds) {
            for piece in std::mem::take(&mut clear) {
                let Some((outside, inside)) = piece.carve(brush.planes()) else {
                    clear.push(piece);
                    continue;
                };
                clear.extend(outside);
                regions.push((inside, Some(fog)));
            }
        }
        regions.extend(clear.into_iter().map(|piece| (piece, None)));
        let longest = bounds.size().max_element();
        let size = match material.cell_size {
            Some(size) => size.max(longest / MOST_CELLS),
            None if material.has(flags::SKY | flags::NO_LIGHTMAP) => f64::MAX,
            None => LONGEST_FACE * self.model.brushes[owner].options.texel_scale,
        };
        regions.into_iter().flat_map(|(region, fog)| region.diced(size).into_iter().map(move |it| (it, fog))).collect()
    }

    fn fogs_near(&self, bounds: DAabb) -> impl Iterator<Item = (usize, &Brush)> {
        self.fog_tree.near(bounds.grown(ON_PLANE)).into_iter().map(|index| (index, self.fogs[index]))
    }

    fn fog_around(&self, bounds: DAabb) -> Option<usize> {
        self.fogs_near(bounds).find(|(_, fog)| fog.bounds.grown(-ON_PLANE).intersects(bounds)).map(|(index, _)| index)
    }

    /// Of a surface that is not the face of a solid.
    fn options_of_sheet(&self, material: usize, options: SurfaceOptions) -> SurfaceOptions {
        let material = &self.level.materials[material];
        let casts = if material.is_drawn() && material.casts_shadow() { options.casts } else { Shadows::None };
        SurfaceOptions { casts, ..options }
    }

    fn mesh(&self, mesh: &Mesh) -> Vec<Surface> {
        let is_drawn = self.level.materials[mesh.material].is_drawn();
        let surface = |(vertices, islands): (Vec<Vertex>, Islands)| {
            let positions = Vec::from_iter(vertices.iter().map(|vertex| vertex.position.as_dvec3()));
            let mut leaves = if self.index == 0 { self.tree.leaves_touching(&positions) } else { Vec::new() };
            leaves.retain(|&leaf| self.tree.leaves[leaf].cluster.is_some());
            (self.index > 0 || !leaves.is_empty()).then(|| Surface {
                model: self.index,
                material: mesh.material,
                shape: Shape::Mesh(islands.into()),
                vertices,
                leaves,
                fog: self.fog_around(DAabb::of_points(positions)),
                options: self.options_of_sheet(mesh.material, mesh.options),
                lightmap: None,
            })
        };
        let parts = if is_drawn { islands::divide(mesh) } else { Vec::new() };
        parts.into_iter().filter_map(surface).collect()
    }

    fn patch(&self, patch: &Patch) -> Option<Surface> {
        let Grid { width, height, .. } = patch.controls;
        let mut surface = Surface {
            model: self.index,
            material: patch.material,
            shape: Shape::Patch { width, height },
            vertices: curve::with_normals(&patch.controls),
            leaves: Vec::new(),
            fog: None,
            options: self.options_of_sheet(patch.material, patch.options),
            lightmap: None,
        };
        surface.fog = self.fog_around(surface.bounds());
        if self.index > 0 {
            return Some(surface);
        }
        // Each quadratic piece lies within the hull of its nine control points.
        for row in (0..height - 2).step_by(2) {
            for column in (0..width - 2).step_by(2) {
                let point = |at: usize| surface.vertices[(row + at / 3) * width + column + at % 3].position.as_dvec3();
                let leaves = self.tree.leaves_touching(&std::array::from_fn::<_, 9, _>(point));
                surface.leaves.extend(leaves.into_iter().filter(|&leaf| self.tree.leaves[leaf].cluster.is_some()));
            }
        }
        surface.leaves.sort_unstable();
        surface.leaves.dedup();
        (!surface.leaves.is_empty()).then_some(surface)
    }
}
