//! Maps are written as text, compiled, and read back by the engine's own loader.

mod caching;
mod layouts;
mod lighting;
mod models;
mod openarena;
mod quake;
mod reading;
mod shapes;

use std::sync::{Arc, LazyLock};

use brushfire_content::{BaseLocation, Files, Scanner, Setup};
use brushfire_formats::bsp::{Bsp, Surface, SurfaceKind, Vertex};
use brushfire_formats::image::Image;
use glam::{DVec3, Vec3};

use crate::{CompileResult, Compiler, Job, Quality};

const SHADERS: &str = "
textures/t/lamp { q3map_surfacelight 100 \n q3map_lightRGB 0 1 0 \n { map $lightmap } }
textures/t/sky { q3map_sun 1 1 1 50 0 45 \n surfaceparm sky \n skyParms - 512 - }
textures/t/water { surfaceparm water \n surfaceparm trans \n cull none \n { map $whiteimage \n blendFunc add } }
textures/t/fog { surfaceparm fog \n surfaceparm trans \n fogParms ( 1 1 1 ) 256 }
";

/// A base with a grey `t/wall`, a `t/red` and the shaders above.
fn setup() -> Setup {
    static IMAGES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
        [[128, 128, 128, 255], [255, 0, 0, 255]].map(|color| Image::from_fn(32, 16, |_, _| color).to_png())
    });
    let files: [(&str, &[u8]); 4] = [
        ("mod.xml", b"<Mod id='base'/>"),
        ("art/scripts/t.shader", SHADERS.as_bytes()),
        ("art/textures/t/wall.png", &IMAGES[0]),
        ("art/textures/t/red.png", &IMAGES[1]),
    ];
    let base = BaseLocation::Embedded(files.map(|(name, bytes)| (name.to_owned(), bytes)).into());
    Setup::new(base)
}

static FILES: LazyLock<Arc<Files>> = LazyLock::new(|| Scanner::new(setup()).scan_at_once().files.clone());

fn outcome(source: impl AsRef<[u8]>, quality: Quality) -> CompileResult {
    match Compiler::default().prepare("a.map", source.as_ref(), &FILES) {
        Ok(map) => map.compile(&Job::new(quality)),
        Err(error) => CompileResult { bsp: Err(error), warnings: Vec::new(), point_file: None },
    }
}

/// With more files, in a mod.
fn outcome_with(files: &[(&str, &[u8])], source: &str, quality: Quality) -> CompileResult {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files.iter().chain(&[("mod.xml", &b"<Mod id='m'/>"[..])]) {
        brushfire_content::write_atomically(&folder.path().join(name), bytes).unwrap();
    }
    let files = Scanner::new(Setup { mods: vec![folder.path().into()], ..setup() }).scan_at_once().files.clone();
    match Compiler::default().prepare("a.map", source.as_bytes(), &files) {
        Ok(map) => map.compile(&Job::new(quality)),
        Err(error) => CompileResult { bsp: Err(error), warnings: Vec::new(), point_file: None },
    }
}

fn compile_with(files: &[(&str, &[u8])], source: &str) -> Bsp {
    Bsp::parse(&outcome_with(files, source, Quality::Full).bsp.unwrap()).unwrap()
}

fn compile(source: impl AsRef<[u8]>, quality: Quality) -> Bsp {
    Bsp::parse(&outcome(source, quality).bsp.unwrap()).unwrap()
}

/// A convex solid, as a point and an outward normal for each face.
#[derive(Clone, Debug)]
struct Solid(Vec<(DVec3, DVec3)>);

impl Solid {
    fn cuboid(mins: [i32; 3], maxs: [i32; 3]) -> Self {
        let [mins, maxs] = [mins, maxs].map(|corner| DVec3::from(corner.map(f64::from)));
        Self(DVec3::AXES.into_iter().flat_map(|axis| [(mins, -axis), (maxs, axis)]).collect())
    }

    /// How far outside the nearest face `point` is; negative inside.
    fn depth(&self, point: DVec3) -> f64 {
        self.0.iter().map(|&(on, normal)| normal.dot(point - on)).fold(f64::MIN, f64::max)
    }

    /// `tail` gives what follows a face's points, for its normal.
    fn faces(&self, tail: impl Fn(DVec3) -> String) -> String {
        let face = |&(on, normal): &(DVec3, DVec3)| {
            let (right, up) = normal.any_orthonormal_pair();
            let points = [on + right * 64.0, on, on + up * 64.0].map(|DVec3 { x, y, z }| format!("( {x} {y} {z} )"));
            format!("{} {}\n", points.join(" "), tail(normal))
        };
        self.0.iter().map(face).collect()
    }

    fn brush(&self, texture: &str) -> String {
        format!("{{\n{}}}\n", self.faces(|_| format!("{texture} 0 0 0 1 1 0 0 0")))
    }

    fn detail(&self, texture: &str) -> String {
        self.brush(texture).replace("1 1 0 0 0", "1 1 134217728 0 0")
    }
}

/// The floor, the ceiling and the walls around 512 by 512 by 256 units, whose floor is centred on the origin.
fn shell() -> [Solid; 6] {
    [
        Solid::cuboid([-272, -272, -16], [272, 272, 0]),
        Solid::cuboid([-272, -272, 256], [272, 272, 272]),
        Solid::cuboid([-272, -272, 0], [-256, 272, 256]),
        Solid::cuboid([256, -272, 0], [272, 272, 256]),
        Solid::cuboid([-272, -272, 0], [272, -256, 256]),
        Solid::cuboid([-272, 256, 0], [272, 272, 256]),
    ]
}

fn entity(class: &str, keys: &[(&str, &str)], brushes: &str) -> String {
    let keys: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n\"classname\" \"{class}\"\n{keys}{brushes}}}\n")
}

/// The shell in `t/wall`, with more brushes.
fn room(brushes: &str) -> String {
    entity("worldspawn", &[], &(shell().map(|solid| solid.brush("t/wall")).concat() + brushes))
}

fn light() -> String {
    entity("light", &[("origin", "0 0 200"), ("light", "200")], "")
}

fn triangles<'a>(bsp: &'a Bsp, surface: &'a Surface) -> impl Iterator<Item = [Vertex; 3]> + 'a {
    assert_eq!(surface.kind, SurfaceKind::Planar);
    let corners = bsp.indices[surface.indices.clone()].as_chunks::<3>().0.iter();
    corners.map(|corners| corners.map(|index| bsp.vertices[surface.vertices.start + index as usize]))
}

/// Each drawn triangle that holds `point` and faces along `normal`: its surface, and its vertices blended there.
fn drawn_at(bsp: &Bsp, point: Vec3, normal: Vec3) -> Vec<(usize, Vertex)> {
    let blend = |corners: [Vertex; 3]| {
        let [a, b, c] = corners.map(|corner| corner.position - point);
        let weights = [c.cross(b), a.cross(c), b.cross(a)].map(|it| it.dot(normal) / (c - a).cross(b - a).length());
        let sum = |field: fn(&Vertex) -> glam::Vec2| corners.iter().zip(weights).map(|(it, by)| field(it) * by).sum();
        let holds = a.dot(normal).abs() < 0.1 && weights.iter().all(|&weight| weight >= -1e-5);
        holds.then(|| Vertex { uv: sum(|it| it.uv), lightmap_uv: sum(|it| it.lightmap_uv), ..corners[0] })
    };
    let facing = bsp.surfaces.iter().enumerate().filter(|(_, surface)| surface.normal.dot(normal) > 0.9999);
    facing.filter_map(|(index, surface)| Some((index, triangles(bsp, surface).find_map(blend)?))).collect()
}

/// The lightmap's texel on the floor.
fn floor_light(bsp: &Bsp, x: f32, y: f32) -> Vec3 {
    let (surface, vertex) = drawn_at(bsp, Vec3::new(x, y, 0.0), Vec3::Z)[0];
    let texel = (vertex.lightmap_uv * 128.0).as_uvec2();
    let page = &bsp.lightmaps[bsp.surfaces[surface].lightmap as usize];
    Vec3::from(page.as_chunks::<3>().0[(texel.y * 128 + texel.x) as usize].map(f32::from))
}

/// Only the floor is drawn, so nothing bounces back to it.
fn bare_floor(ceiling: &str, brushes: &str, entities: &str) -> Bsp {
    compile(bare_room(&[], ceiling, brushes) + entities, Quality::Full)
}

fn bare_room(keys: &[(&str, &str)], ceiling: &str, brushes: &str) -> String {
    let textures = ["t/wall", ceiling].into_iter().chain(["common/caulk"; 4]);
    let shell: String = shell().iter().zip(textures).map(|(solid, texture)| solid.brush(texture)).collect();
    entity("worldspawn", keys, &(shell + brushes))
}

#[track_caller]
fn assert_light(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1.5), "{found} is not {expected}");
}
