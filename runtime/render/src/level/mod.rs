//! A map, ready to draw: its vertices on the device, and what is needed to pick the triangles for each frame.

mod fog;
mod light_grid;
mod lightmaps;
mod patches;
mod portals;
mod receivers;
mod shading;
mod visibility;

use std::ops::Range;
use std::sync::Arc;

use brushfire_content::Allocation;
use brushfire_formats::Aabb;
use brushfire_formats::bsp::{self, Bsp, SurfaceKind};
use brushfire_formats::shader::Cull;
pub use fog::FogVolume;
use glam::{Vec3, Vec4};
pub use light_grid::LightSample;
use lightmaps::Lightmaps;
pub use portals::{Portal, PortalView};
use receivers::ReceiverTree;
pub use shading::Shading;
pub use visibility::{PvsCuller, sees_into};

use crate::assets::Loader;
use crate::geometry::{Triangles, Vertex, plane_through};
use crate::gpu::StaticBuffer;
use crate::shapes::prepare_facing;

/// Sky, no impact and no marks.
const SURFACE_UNMARKED: u32 = 0x4 | 0x10 | 0x20;
/// Lava, slime, water and fog.
const CONTENTS_UNMARKED: u32 = 0x8 | 0x10 | 0x20 | 0x40;

pub struct Level {
    pub bsp: Arc<Bsp>,
    pub vertices: StaticBuffer,
    /// The vertices' positions again, for clipping decals.
    positions: Vec<Vec3>,
    indices: Vec<u32>,
    receivers: ReceiverTree,
    /// One for each of the map's. `None` is never drawn.
    pub surfaces: Vec<Option<Surface>>,
    pub shadings: Vec<Shading>,
    pub fogs: Vec<FogVolume>,
    pub portals: Vec<Portal>,
    pub lightmaps: Lightmaps,
    pub light_grid: Option<bsp::LightGridLayout>,
    _allocation: Allocation,
}

pub struct Surface {
    /// Includes wherever its material may move it.
    pub bounds: Aabb,
    /// If it is flat and has one drawn side: positive on that side.
    pub drawn_side: Option<Vec4>,
    /// The mean area of its triangles if they hide what is behind them, and otherwise 0.
    pub occluding_area: f32,
    pub blocks_light: bool,
    indices: Range<usize>,
    pub shading: usize,
    pub fog: Option<usize>,
    pub portal: Option<usize>,
    /// Its lightmap page, if that has light which can change.
    pub changing_page: Option<usize>,
    takes_marks: bool,
}

impl Level {
    pub fn load(loader: &mut Loader, name: &str) -> Option<Self> {
        let bsp = loader.map(name)?;
        let lightmaps = Lightmaps::load(loader, &bsp, name);
        let (shadings, assignments) = shading::load(loader, &bsp, &lightmaps);
        let mut patches = patches::tessellate(&bsp);
        let (mut all, mut surfaces) = (Triangles::default(), Vec::new());
        for (index, (source, assignment)) in bsp.surfaces.iter().zip(assignments).enumerate() {
            let (vertices, indices) = patches.remove(&index).unwrap_or_else(|| {
                (bsp.vertices[source.vertices.clone()].to_vec(), bsp.indices[source.indices.clone()].to_vec())
            });
            surfaces.push(assignment.filter(|_| !indices.is_empty()).map(|assignment| {
                let has_finish =
                    matches!(&shadings[assignment.shading], Shading::Material { material, .. } if material.has_finish);
                let vertices = vertices.iter().map(|vertex| Vertex {
                    position: vertex.position,
                    normal: vertex.normal,
                    uv: vertex.uv,
                    lightmap_uv: lightmaps.place(source, vertex.lightmap_uv),
                    layer: assignment.layer as f32,
                    color: if has_finish { light_direction(&bsp, vertex) } else { lightmaps::brighten(vertex.color) },
                });
                let triangles = Triangles { vertices: vertices.collect(), indices };
                let shading = (assignment.shading, &shadings[assignment.shading]);
                Surface {
                    changing_page: lightmaps.changing_page(source),
                    ..Surface::new(&bsp, source, triangles, shading, &mut all)
                }
            }));
        }
        let positions: Vec<_> = all.vertices.iter().map(|vertex| vertex.position).collect();
        let of_world = surfaces[bsp.models[0].surfaces.clone()].iter().flatten();
        let mut level = Self {
            receivers: ReceiverTree::new(of_world.filter(|it| it.takes_marks).map(|it| it.indices.clone()), &all),
            vertices: StaticBuffer::new(loader.gpu, wgpu::BufferUsages::VERTEX, &all.vertices),
            _allocation: loader.gpu.memory.allocate(size_of_val(&positions[..]) + size_of_val(&all.indices[..])),
            positions,
            indices: all.indices,
            surfaces,
            shadings,
            fogs: bsp.fogs.iter().map(|fog| FogVolume::new(loader, &bsp, fog)).collect(),
            portals: Vec::new(),
            lightmaps,
            light_grid: bsp.light_grid_layout(),
            bsp,
        };
        portals::attach(&mut level);
        Some(level)
    }

    pub fn indices(&self, surface: &Surface) -> &[u32] {
        &self.indices[surface.indices.clone()]
    }

    fn triangles(&self, indices: Range<usize>) -> impl Iterator<Item = [Vec3; 3]> {
        self.indices[indices].as_chunks().0.iter().map(|corners| corners.map(|index| self.positions[index as usize]))
    }

    /// The triangles around `bounds` that decals and shadows fall on.
    pub fn triangles_near(&self, bounds: Aabb) -> impl Iterator<Item = [Vec3; 3]> {
        self.receivers.runs_near(bounds).flat_map(|run| self.triangles(run))
    }
}

/// Where a wall's light mostly comes from, as a colour. It leans to the wall's normal, so that none comes from behind.
fn light_direction(bsp: &Bsp, vertex: &bsp::Vertex) -> [u8; 4] {
    let sample = |layout| LightSample::of_grid(bsp, layout, vertex.position + vertex.normal * 16.0, &[]).direction;
    let toward = bsp.light_grid_layout().map_or(Vec3::Z, sample);
    let toward = (toward + vertex.normal * (0.35 - toward.dot(vertex.normal)).max(0.0)).normalize_or(vertex.normal);
    Vertex::default().colored((toward * 0.5 + 0.5).extend(1.0)).color
}

impl Surface {
    fn new(
        bsp: &Bsp,
        source: &bsp::Surface,
        mut triangles: Triangles,
        shading: (usize, &Shading),
        all: &mut Triangles,
    ) -> Self {
        let mut bounds = Aabb::of_points(triangles.vertices.iter().map(|vertex| vertex.position));
        let (mut drawn_side, mut is_rigid, mut occluding_area) = (None, true, 0.0);
        if let Shading::Material { material, .. } = shading.1 {
            is_rigid = material.reach == 0.0 && material.facing.is_none();
            if material.is_occluder {
                occluding_area = triangles.mean_area();
            }
            if let Some(facing) = material.facing {
                prepare_facing(&mut triangles, facing);
                bounds = Aabb::around(bounds.center(), Vec3::splat(bounds.half_size().length()));
            }
            bounds = bounds.grown(material.reach);
            if is_rigid && source.kind == SurfaceKind::Planar && material.cull != Cull::DrawBoth {
                let front = plane_through(triangles.vertices[0].position, source.normal);
                drawn_side = Some(if material.cull == Cull::DrawFront { front } else { -front });
            }
        }
        let first = all.indices.len();
        all.append(triangles.vertices, &triangles.indices);
        let shader = &bsp.shaders[source.shader];
        Self {
            bounds,
            drawn_side,
            occluding_area,
            blocks_light: matches!(shading.1, Shading::Material { material, .. } if material.is_solid && is_rigid),
            indices: first..all.indices.len(),
            shading: shading.0,
            fog: source.fog,
            portal: None,
            changing_page: None,
            takes_marks: is_rigid
                && shader.surface_flags & SURFACE_UNMARKED == 0
                && shader.contents & CONTENTS_UNMARKED == 0,
        }
    }
}
