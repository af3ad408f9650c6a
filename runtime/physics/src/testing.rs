//! Levels for tests: made of boxes, or read from the installed OpenArena.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use brushfire_formats::bsp::{self, Bsp};
use glam::{Vec2, Vec3, vec3};

use crate::movement::{MoveInput, MoveResult, Tuning, Walker};
use crate::{Aabb, Collider, CollisionMap, Contents, Id, Shape, Space};

#[path = "../tests/support/tuning.rs"]
mod tuning;
pub use tuning::QUAKE;

pub const DT: f32 = 0.008;
pub const LEVEL: Id = 0;
pub const NOBODY: &dyn Fn(Id) -> bool = &|_| false;

/// Each map's name, and the last archive that holds it.
static MAPS: LazyLock<BTreeMap<String, (PathBuf, usize)>> = LazyLock::new(|| {
    let folder = std::fs::read_dir("/usr/share/games/openarena/baseoa").expect("OpenArena's data is installed");
    let mut archives: Vec<PathBuf> = folder.map(|entry| entry.unwrap().path()).collect();
    archives.sort();
    let mut maps = BTreeMap::new();
    for path in archives {
        let Ok(archive) = zip::ZipArchive::new(File::open(&path).unwrap()) else { continue };
        for index in 0..archive.len() {
            let name = archive.name_for_index(index).unwrap().unwrap().to_lowercase();
            if let Some(name) = name.strip_prefix("maps/").and_then(|name| name.strip_suffix(".bsp")) {
                maps.insert(name.to_owned(), (path.clone(), index));
            }
        }
    }
    maps
});

pub fn map_names() -> impl Iterator<Item = &'static str> {
    MAPS.keys().map(String::as_str)
}

pub fn real_map(name: &str) -> Bsp {
    let (path, index) = &MAPS[name];
    let mut bytes = Vec::new();
    zip::ZipArchive::new(File::open(path).unwrap()).unwrap().by_index(*index).unwrap().read_to_end(&mut bytes).unwrap();
    Bsp::parse(&bytes).unwrap_or_else(|error| panic!("{name}: {error}"))
}

pub fn spawn_points(bsp: &Bsp) -> Vec<Vec3> {
    let spawns = bsp.entities.iter().filter(|entity| entity.classname() == Some("info_player_deathmatch"));
    spawns.filter_map(|entity| Some(entity.vector("origin")? + Vec3::Z * 9.0)).collect()
}

pub fn space_of(bsp: &Bsp) -> Space {
    let mut space = Space::new();
    space.set(LEVEL, Collider::new(Shape::Model(Arc::new(CollisionMap::new(bsp)), 0), Vec3::ZERO, Contents::empty()));
    space
}

pub fn block(mins: [f32; 3], maxs: [f32; 3]) -> Aabb {
    Aabb::new(mins.into(), maxs.into())
}

/// Builds a one-model map.
#[derive(Default)]
pub struct Level(Bsp);

impl Level {
    /// With a wide floor whose top is at z = 0.
    pub fn with_floor() -> Self {
        Self::default().solid(block([-2048.0, -2048.0, -16.0], [2048.0, 2048.0, 0.0]))
    }

    pub fn solid(self, bounds: Aabb) -> Self {
        self.filled(bounds, Contents::SOLID)
    }

    pub fn filled(self, bounds: Aabb, contents: Contents) -> Self {
        let sides = (0..3).flat_map(|it| [(-Vec3::AXES[it], -bounds.mins[it]), (Vec3::AXES[it], bounds.maxs[it])]);
        self.brush(&sides.collect::<Vec<_>>(), contents)
    }

    /// Rises along x from the origin, for 256 units. It has no bevels.
    pub fn ramp(self, slope: f32) -> Self {
        let top = (vec3(-slope, 0.0, 1.0).normalize(), 0.0);
        self.brush(&[top, (Vec3::X, 256.0), (Vec3::Y, 256.0), (-Vec3::Y, 256.0), (-Vec3::Z, 0.0)], Contents::SOLID)
    }

    /// A round column of so many faces, with a radius of 512, that stands 64 high on the origin.
    pub fn column(self, faces: usize) -> Self {
        let around = (0..faces - 2).map(|it| crate::movement::heading(it as f32 * 360.0 / (faces - 2) as f32));
        let ends = [(Vec3::Z, 64.0), (Vec3::NEG_Z, 0.0)];
        self.brush(&Vec::from_iter(ends.into_iter().chain(around.map(|it| (it.extend(0.0), 512.0)))), Contents::SOLID)
    }

    fn shader(&mut self, contents: Contents) -> usize {
        self.0.shaders.push(bsp::Shader { contents: contents.bits(), ..Default::default() });
        self.0.shaders.len() - 1
    }

    fn brush(mut self, planes: &[(Vec3, f32)], contents: Contents) -> Self {
        let (shader, first) = (self.shader(contents), self.0.planes.len());
        for &(normal, distance) in planes {
            self.0.brush_sides.push(bsp::BrushSide { plane: self.0.planes.len(), shader });
            self.0.planes.push(bsp::Plane { normal, distance });
        }
        self.0.brushes.push(bsp::Brush { sides: first..self.0.planes.len(), shader });
        self
    }

    /// A curved bowl 512 across, with nothing behind it: 0 high in the middle and 128 at the middle of each edge.
    pub fn bowl(mut self) -> Self {
        let (shader, first) = (self.shader(Contents::SOLID), self.0.vertices.len());
        let control = |index: usize| [(-256.0, 128.0), (0.0, -128.0), (256.0, 128.0)][index];
        self.0.vertices.extend((0..9).map(|index| {
            let ((x, across), (y, along)) = (control(index % 3), control(index / 3));
            bsp::Vertex { position: vec3(x, y, across + along), ..Default::default() }
        }));
        self.0.surfaces.push(bsp::Surface {
            kind: bsp::SurfaceKind::Patch { width: 3, height: 3 },
            shader,
            fog: None,
            vertices: first..first + 9,
            indices: 0..0,
            lightmap: -1,
            origin: Vec3::ZERO,
            color: Vec3::ZERO,
            normal: Vec3::ZERO,
        });
        self
    }

    pub fn bsp(mut self) -> Bsp {
        let (brushes, surfaces) = (0..self.0.brushes.len(), 0..self.0.surfaces.len());
        self.0.models.push(bsp::Model { brushes, surfaces, ..Default::default() });
        self.0
    }

    pub fn shape(self) -> Shape {
        Shape::Model(Arc::new(CollisionMap::new(&self.bsp())), 0)
    }

    pub fn space(self) -> Space {
        space_of(&self.bsp())
    }
}

#[derive(Debug, Clone, Default)]
pub struct Character {
    pub walker: Walker,
    pub position: Vec3,
    pub velocity: Vec3,
}

impl Character {
    pub const ID: Id = 1000;

    pub fn at(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }

    pub fn step(&mut self, space: &Space, input: MoveInput) -> MoveResult {
        let Self { walker, position, velocity } = self;
        walker.step(position, velocity, &input, &QUAKE, space, &|id| id == Self::ID, DT)
    }

    pub fn run(&mut self, space: &Space, input: MoveInput, ticks: usize) -> Vec<MoveResult> {
        (0..ticks).map(|_| self.step(space, input)).collect()
    }

    pub fn bounds(&self) -> Aabb {
        self.walker.bounds(&QUAKE).translated(self.position)
    }
}

pub fn random_vector(random: &mut fastrand::Rng, reach: f32) -> Vec3 {
    (vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * reach
}

#[track_caller]
pub fn assert_near(found: f32, wanted: f32, tolerance: f32) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

impl Space {
    /// Fills `out` with the colliders whose shape touches the box, by ascending id.
    pub fn overlapping(&self, bounds: Aabb, mask: Contents, out: &mut Vec<Id>) {
        self.nearby(bounds, mask, out);
        out.retain(|&id| self.get(id).unwrap().overlaps(bounds, mask));
    }
}

impl crate::Heightfield {
    /// Relative to the terrain's position. Beyond the edge it is the edge's height.
    pub fn height_at(&self, x: f32, y: f32) -> f32 {
        let last = Vec2::new((self.columns() - 1) as f32, (self.rows() - 1) as f32);
        let place = ((Vec2::new(x, y) - self.bounds().mins.truncate()) / self.cell_size()).max(Vec2::ZERO).min(last);
        let (column, row) = ((place.x as usize).min(self.columns() - 2), (place.y as usize).min(self.rows() - 2));
        let (u, v) = (place.x - column as f32, place.y - row as f32);
        let [near, side, far] = self.triangle((row * self.columns() + column) * 2 + usize::from(v > u)).map(|it| it.z);
        near + (side - near) * u.max(v) + (far - side) * u.min(v)
    }
}
