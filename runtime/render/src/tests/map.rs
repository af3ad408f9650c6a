//! Writes small maps.

use brushfire_formats::bsp::{LIGHTMAP_SIZE, Surface, SurfaceKind, Vertex};
use bytemuck::cast_slice;
use glam::{Vec2, Vec3};

use crate::shapes::CORNERS;

/// The map has two leaves, which meet at this x.
pub const DIVIDE: f32 = 1000.0;
const EXTENT: i32 = 4096;

pub fn surface() -> Surface {
    let (origin, color, normal) = (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
    Surface {
        kind: SurfaceKind::Planar,
        shader: 0,
        fog: None,
        vertices: 0..0,
        indices: 0..0,
        lightmap: 0,
        origin,
        color,
        normal,
    }
}

pub struct Map {
    pub entities: String,
    /// As stored, which is a quarter of the light. So are the vertices' colours and the grid's light.
    pub lightmap: [u8; 3],
    /// Ambient, then directed from above.
    pub grid: Option<[[u8; 3]; 2]>,
    /// The shader of a fog that fills all below z = 0.
    pub fog: Option<&'static str>,
    pub leaves_see_each_other: bool,
    /// How many of the last surfaces are model 1 rather than the level.
    pub inline_surfaces: usize,
    pub surfaces: Vec<Surface>,
    pub vertices: Vec<Vertex>,
    pub shaders: Vec<String>,
}

impl Map {
    pub fn new() -> Self {
        Self {
            entities: String::new(),
            lightmap: [64; 3],
            grid: None,
            fog: None,
            leaves_see_each_other: true,
            inline_surfaces: 0,
            surfaces: Vec::new(),
            vertices: Vec::new(),
            shaders: Vec::new(),
        }
    }

    /// A grey wall that fills the default view from x = 200.
    pub fn with_backdrop() -> Self {
        let mut map = Self::new();
        map.wall("grey", 200.0, 400.0);
        map
    }

    /// A square on the x axis that faces the origin.
    pub fn wall(&mut self, shader: &str, x: f32, half_side: f32) -> &mut Surface {
        self.quad(shader, Vec3::X * x, Vec3::NEG_Y * half_side * x.signum(), Vec3::Z * half_side)
    }

    pub fn floor(&mut self, shader: &str, z: f32) -> &mut Surface {
        self.quad(shader, Vec3::Z * z, Vec3::NEG_Y * 900.0, Vec3::X * 900.0)
    }

    pub fn quad(&mut self, shader: &str, middle: Vec3, right: Vec3, up: Vec3) -> &mut Surface {
        let corners = CORNERS.map(|uv| (middle + right * (uv.x * 2.0 - 1.0) - up * (uv.y * 2.0 - 1.0), uv));
        self.add(shader, &corners, right.cross(up).normalize(), Surface { indices: 0..6, ..surface() })
    }

    /// A wall from x = 150 at its sides, 100 apart, that bows out to x = 100.
    pub fn curve(&mut self, shader: &str) {
        let controls = (0..9).map(|at| Vec2::new((at % 3) as f32, (at / 3) as f32) / 2.0);
        let point =
            |uv: Vec2| Vec3::new(if uv.x == 0.5 { 50.0 } else { 150.0 }, 50.0 - uv.x * 100.0, uv.y * 100.0 - 50.0);
        let controls: Vec<_> = controls.map(|uv| (point(uv), uv)).collect();
        self.add(
            shader,
            &controls,
            Vec3::NEG_X,
            Surface { kind: SurfaceKind::Patch { width: 3, height: 3 }, ..surface() },
        );
    }

    fn add(&mut self, shader: &str, points: &[(Vec3, Vec2)], normal: Vec3, surface: Surface) -> &mut Surface {
        let (first, color) = (self.vertices.len(), [16, 32, 48, 128]);
        let vertex =
            |&(position, uv): &(Vec3, Vec2)| Vertex { position, uv, lightmap_uv: uv * 0.25 + 0.6, normal, color };
        self.vertices.extend(points.iter().map(vertex));
        self.shaders.push(shader.to_owned());
        self.surfaces.push_mut(Surface {
            shader: self.shaders.len() - 1,
            vertices: first..self.vertices.len(),
            normal,
            ..surface
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let ints = |values: &[i32]| cast_slice::<_, u8>(values).to_vec();
        let floats = |values: &[f32]| cast_slice::<_, u8>(values).to_vec();
        let own = self.surfaces.len() - self.inline_surfaces;
        let is_far = |&index: &i32| self.vertices[self.surfaces[index as usize].vertices.start].position.x > DIVIDE;
        let (far, near): (Vec<_>, Vec<_>) = (0..own as i32).partition(is_far);
        let bounds = ints(&[-EXTENT, -EXTENT, -EXTENT, EXTENT, EXTENT, EXTENT]);
        let leaf = |cluster, first: usize, count: usize| {
            [ints(&[cluster, 0]), bounds.clone(), ints(&[first as i32, count as i32, 0, 0])].concat()
        };
        let model = |first: usize, count: usize| {
            [
                floats(&[-1.0, -1.0, -1.0, 1.0, 1.0, 1.0].map(|it| it * EXTENT as f32)),
                ints(&[first as i32, count as i32, 0, 0]),
            ]
            .concat()
        };
        let vertex = |it: &Vertex| {
            let uvs = [it.uv, it.lightmap_uv];
            [cast_slice(&[it.position]), cast_slice(&uvs), cast_slice(&[it.normal]), &it.color[..]].concat()
        };
        let surface = |it: &Surface| {
            let (kind, size) = if it.kind == SurfaceKind::Planar { (1, 0) } else { (2, 3) };
            let ranges = [it.vertices.start, it.vertices.len(), it.indices.start, it.indices.len()].map(|it| it as i32);
            let head = [it.shader as i32, it.fog.map_or(-1, |fog| fog as i32), kind];
            [
                ints(&head),
                ints(&ranges),
                ints(&[it.lightmap]),
                vec![0; 52],
                floats(&it.normal.to_array()),
                ints(&[size; 2]),
            ]
            .concat()
        };
        let world = format!("{{ \"classname\" \"worldspawn\" \"gridsize\" \"{EXTENT} {EXTENT} {EXTENT}\" }}");
        let sees = if self.leaves_see_each_other { [3, 3] } else { [1, 2] };
        let lumps = [
            format!("{world}\n{}\0", self.entities).into_bytes(),
            self.shaders.iter().flat_map(|shader| padded(shader, 72)).collect(),
            floats(&[1.0, 0.0, 0.0, DIVIDE, 0.0, 0.0, 1.0, 0.0]),
            [ints(&[0, -2, -1]), bounds.clone()].concat(),
            [leaf(0, 0, near.len()), leaf(1, near.len(), far.len())].concat(),
            ints(&[near, far].concat()),
            Vec::new(),
            [model(0, own), model(own, self.inline_surfaces)].concat(),
            ints(&[0, 1, 0]),
            ints(&[1, 0]),
            self.vertices.iter().flat_map(vertex).collect(),
            ints(&[0, 1, 2, 0, 2, 3]),
            self.fog.iter().flat_map(|shader| padded(shader, 72)).collect(),
            self.surfaces.iter().flat_map(surface).collect(),
            self.lightmap.repeat(LIGHTMAP_SIZE * LIGHTMAP_SIZE),
            self.grid.map_or(Vec::new(), |light| [light.as_flattened(), &[0, 0]].concat().repeat(27)),
            [ints(&[2, 1]), sees.to_vec()].concat(),
        ];
        let mut file = [b"IBSP".to_vec(), ints(&[46])].concat();
        let mut offset = file.len() + lumps.len() * 8;
        for lump in &lumps {
            file.extend(ints(&[offset as i32, lump.len() as i32]));
            offset += lump.len();
        }
        [file, lumps.concat()].concat()
    }
}

pub fn padded(name: &str, size: usize) -> Vec<u8> {
    name.bytes().chain(std::iter::repeat(0)).take(size).collect()
}
