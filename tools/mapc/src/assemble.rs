//! Gathers what the other steps made into the records of the map format.

use std::collections::BTreeMap;

use brushfire_formats::bsp::{self, Bsp, Child, Extras, SurfaceKind, Vertex};
use brushfire_formats::entities::Entity;
use fixedbitset::FixedBitSet;
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::brush::Brush;
use crate::dialect::Dialect;
use crate::geometry::{DAabb, Plane, PlaneTable};
use crate::keys::set_key;
use crate::level::{Level, Model};
use crate::light::{GridLayout, Lighting};
use crate::material::contents;
use crate::misc_model::Mesh;
use crate::surfaces::{Shape, Surface};
use crate::tree::Tree;

/// Quake III draws no larger face.
const MOST_FACE_VERTICES: usize = 64;
const VERTEX_LIT: i32 = -3;

pub fn assemble(level: &Level, tree: &Tree, sees: &[FixedBitSet], surfaces: &[Surface], lighting: Lighting) -> Bsp {
    let mut builder = BspBuilder {
        level,
        bsp: Bsp { lightmaps: lighting.pages, light_grid: lighting.grid, vis: vis(sees), ..Bsp::default() },
        planes: PlaneTable::default(),
        shaders: FxHashMap::default(),
        leaf_surfaces: vec![Vec::new(); tree.leaves.len()],
    };
    let (mut by_model, mut leaf_brushes) = (vec![Vec::new(); level.models.len()], vec![Vec::new(); tree.leaves.len()]);
    surfaces.iter().for_each(|surface| by_model[surface.model].push(surface));
    for (index, (model, surfaces)) in level.models.iter().zip(by_model).enumerate() {
        let (first_surface, first_brush) = (builder.bsp.surfaces.len(), builder.bsp.brushes.len());
        surfaces.into_iter().for_each(|it| builder.add_surface(it));
        let of_meshes = solids_of_meshes(level, model);
        let describe = |brush: &Brush| {
            (brush.collision_sides(), if index == 0 { tree.leaves_touching(&brush.corners()) } else { Vec::new() })
        };
        let described: Vec<_> = model.brushes.par_iter().chain(&of_meshes).map(describe).collect();
        for (brush, (sides, leaves)) in model.brushes.iter().chain(&of_meshes).zip(described) {
            leaves.into_iter().for_each(|leaf| leaf_brushes[leaf].push(builder.bsp.brushes.len() as u32));
            builder.add_brush(brush, sides, model.origin);
        }
        let (DAabb { mins, maxs }, bsp) = (model.stored_bounds(), &mut builder.bsp);
        let (surfaces, brushes) = (first_surface..bsp.surfaces.len(), first_brush..bsp.brushes.len());
        bsp.models.push(bsp::Model { mins: mins.as_vec3(), maxs: maxs.as_vec3(), surfaces, brushes });
    }
    builder.add_tree(tree, &leaf_brushes);
    builder.add_fogs(tree);

    let BspBuilder { mut bsp, planes, .. } = builder;
    let stored = |plane: &Plane| bsp::Plane { normal: plane.normal.as_vec3() + 0.0, distance: plane.distance as f32 };
    bsp.planes = planes.planes.iter().map(stored).collect();
    bsp.entities = entities(level);
    bsp.extras = Extras { light_groups: lighting.groups, ..extras(level) };
    bsp
}

pub fn entities(level: &Level) -> Vec<Entity> {
    let (mut entities, DVec3 { x, y, z }) = (level.entities.clone(), GridLayout::new(level).cell);
    set_key(&mut entities[0], "gridsize", format!("{x} {y} {z}"));
    entities
}

fn extras(level: &Level) -> Extras {
    let embedded = || level.materials.iter().map(|material| &material.embedded);
    let images: BTreeMap<_, _> = embedded().flat_map(|it| &it.images).map(|(name, file)| (name, file)).collect();
    Extras {
        shaders: embedded().map(|it| &*it.script).collect(),
        images: images.into_iter().map(|(name, file)| (name.clone(), file.0.to_vec())).collect(),
        is_overbright: level.dialect != Dialect::Quake3,
        ..Extras::default()
    }
}

fn solids_of_meshes(level: &Level, model: &Model) -> Vec<Brush> {
    let of_mesh = |mesh: &Mesh| {
        let corners =
            mesh.triangles.iter().map(|it| it.map(|corner| mesh.vertices[corner as usize].position.as_dvec3()));
        let contents = level.materials[mesh.material].contents;
        Vec::from_iter(corners.filter_map(|corners| Brush::behind(corners, mesh.material, contents, mesh.options)))
    };
    model.meshes.par_iter().filter(|mesh| mesh.is_solid).flat_map_iter(of_mesh).collect()
}

struct BspBuilder<'a> {
    level: &'a Level,
    bsp: Bsp,
    planes: PlaneTable,
    /// By material and contents.
    shaders: FxHashMap<(usize, u32), usize>,
    leaf_surfaces: Vec<Vec<u32>>,
}

impl BspBuilder<'_> {
    /// With the material's own contents, unless others are given.
    fn shader(&mut self, index: usize, contents: Option<u32>) -> usize {
        let material = &self.level.materials[index];
        let contents = contents.unwrap_or(material.contents) & !contents::DETAIL;
        *self.shaders.entry((index, contents)).or_insert_with(|| {
            self.bsp.shaders.push(bsp::Shader { name: material.name.clone(), surface_flags: material.flags, contents });
            self.bsp.shaders.len() - 1
        })
    }

    fn add_brush(&mut self, brush: &Brush, sides: Vec<(Plane, usize)>, origin: DVec3) {
        let first = self.bsp.brush_sides.len();
        for (plane, material) in sides {
            let plane = self.planes.number(Plane { distance: -plane.distance_to(origin), ..plane });
            let shader = self.shader(material, None);
            self.bsp.brush_sides.push(bsp::BrushSide { plane, shader });
        }
        let shader = self.shader(brush.material, Some(brush.contents));
        self.bsp.brushes.push(bsp::Brush { sides: first..self.bsp.brush_sides.len(), shader });
    }

    fn add_surface(&mut self, surface: &Surface) {
        match &surface.shape {
            // Even one that is not drawn is kept, since it may be solid.
            &Shape::Patch { width, height } => {
                self.add_record(surface, SurfaceKind::Patch { width, height }, &surface.vertices, &[]);
            }
            Shape::Mesh(mesh) => {
                self.add_record(surface, SurfaceKind::Mesh, &surface.vertices, mesh.triangles.as_flattened())
            }
            Shape::Face(face) if face.triangles.is_empty() || !self.level.materials[surface.material].is_drawn() => {}
            Shape::Face(face) if surface.vertices.len() <= MOST_FACE_VERTICES => {
                self.add_record(surface, SurfaceKind::Planar, &surface.vertices, face.triangles.as_flattened());
            }
            Shape::Face(face) => {
                for triangles in face.triangles.chunks(MOST_FACE_VERTICES / 3) {
                    let vertices: Vec<Vertex> = triangles.iter().flatten().map(|&it| surface.vertices[it]).collect();
                    let indices = Vec::from_iter(0..vertices.len());
                    self.add_record(surface, SurfaceKind::Planar, &vertices, &indices);
                }
            }
        }
    }

    fn add_record(&mut self, surface: &Surface, kind: SurfaceKind, vertices: &[Vertex], indices: &[usize]) {
        let origin = self.level.models[surface.model].origin.as_vec3();
        let (shader, bsp) = (self.shader(surface.material, None), &mut self.bsp);
        surface.leaves.iter().for_each(|&leaf| self.leaf_surfaces[leaf].push(bsp.surfaces.len() as u32));
        bsp.surfaces.push(bsp::Surface {
            kind,
            shader,
            fog: surface.fog,
            vertices: bsp.vertices.len()..bsp.vertices.len() + vertices.len(),
            indices: bsp.indices.len()..bsp.indices.len() + indices.len(),
            lightmap: surface.lightmap.map_or(VERTEX_LIT, |page| page as i32),
            origin: Vec3::ZERO,
            color: Vec3::ZERO,
            normal: if let Shape::Face(face) = &surface.shape { face.plane.normal.as_vec3() } else { Vec3::ZERO },
        });
        bsp.vertices.extend(vertices.iter().map(|&vertex| Vertex { position: vertex.position - origin, ..vertex }));
        bsp.indices.extend(indices.iter().map(|&index| index as u32));
    }

    fn add_tree(&mut self, tree: &Tree, leaf_brushes: &[Vec<u32>]) {
        let bsp = &mut self.bsp;
        let append = |all: &mut Vec<u32>, more: &[u32]| {
            all.extend(more);
            all.len() - more.len()..all.len()
        };
        for (index, leaf) in tree.leaves.iter().enumerate() {
            let bounds = if leaf.bounds.is_empty() { DAabb::POINT } else { leaf.bounds };
            bsp.leafs.push(bsp::Leaf {
                cluster: leaf.cluster.map_or(-1, |cluster| cluster as i32),
                area: leaf.cluster.map_or(-1, |_| 0),
                mins: bounds.mins.floor().as_vec3(),
                maxs: bounds.maxs.ceil().as_vec3(),
                surfaces: append(&mut bsp.leaf_surfaces, &self.leaf_surfaces[index]),
                brushes: append(&mut bsp.leaf_brushes, &leaf_brushes[index]),
            });
        }
        for node in &tree.nodes {
            // Engines expect the plane of each pair that faces along the positive axes.
            let (plane, [front, back]) = (self.planes.number(node.plane), node.children);
            let children = if plane % 2 == 0 { [front, back] } else { [back, front] };
            bsp.nodes.push(bsp::Node { plane: plane & !1, children, mins: Vec3::ZERO, maxs: Vec3::ZERO });
        }
        for index in (0..bsp.nodes.len()).rev() {
            let [a, b] = bsp.nodes[index].children.map(|child| match child {
                Child::Node(node) => (bsp.nodes[node].mins, bsp.nodes[node].maxs),
                Child::Leaf(leaf) => (bsp.leafs[leaf].mins, bsp.leafs[leaf].maxs),
            });
            (bsp.nodes[index].mins, bsp.nodes[index].maxs) = (a.0.min(b.0), a.1.max(b.1));
        }
    }

    fn add_fogs(&mut self, tree: &Tree) {
        let world = &self.level.models[0];
        for (index, brush) in world.fog_brushes() {
            let open_area = |side| -> f64 {
                let pieces = world.uncovered(index, side, |_, other| other.opaque);
                pieces.iter().flat_map(|piece| tree.inside(piece, side.plane.normal)).map(|it| it.1.area()).sum()
            };
            let open = brush.sides.iter().map(|side| (open_area(side), side.plane.normal.as_vec3()));
            let visible = open.filter(|&(area, _)| area > 1.0).max_by(|a, b| a.0.total_cmp(&b.0));
            let visible_side = visible.and_then(|(_, normal)| {
                let plane = |side: usize| self.planes.planes[self.bsp.brush_sides[side].plane];
                let mut sides = self.bsp.brushes[index].sides.clone();
                sides.find(|&side| plane(side).normal.as_vec3().abs_diff_eq(normal, 1e-4))
            });
            let shader = self.level.materials[brush.material].name.clone();
            self.bsp.fogs.push(bsp::Fog { shader, brush: Some(index), visible_side });
        }
    }
}

fn vis(sees: &[FixedBitSet]) -> bsp::Vis {
    let row_bytes = sees.len().div_ceil(64) * 8;
    let mut bits = vec![0; sees.len() * row_bytes];
    for (from, row) in sees.iter().enumerate() {
        row.ones().for_each(|to| bits[from * row_bytes + to / 8] |= 1 << (to % 8));
    }
    bsp::Vis { clusters: sees.len(), row_bytes, bits }
}
