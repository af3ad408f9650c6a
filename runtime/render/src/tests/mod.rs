//! Picture tests. Each draws a small scene, built in code, on Vulkan and on GL.

mod cameras;
mod effects;
mod gltf;
mod levels;
mod limits;
pub mod map;
mod mod_shaders;
mod models;
mod openarena;
mod robustness;
mod shaders;
mod shadows;

use std::path::PathBuf;
use std::sync::Arc;

use brushfire_content::{BaseLocation, Files, Scanner, Setup};
use glam::Vec3;

use crate::*;

/// With the default camera, at the origin and looking along x, a point at x = 100 is 0.32 pixels off the middle for
/// each unit of y (leftward) or z (upward).
const SIDE: u32 = 64;
const MIDDLE: [u32; 2] = [32, 32];

type Color = [u8; 3];
const BLACK: Color = [0; 3];
const GREY: Color = [100; 3];
const WHITE: Color = [255; 3];
const RED: Color = [255, 0, 0];
const GREEN: Color = [0, 255, 0];
const BLUE: Color = [0, 0, 255];

const BACKENDS: [wgpu::Backends; 2] = [wgpu::Backends::VULKAN, wgpu::Backends::GL];

fn scanner(content: PathBuf) -> Scanner {
    let manifest = ("mod.xml".to_owned(), &br#"<Mod id="base" name="Base" version="1.0.0"/>"#[..]);
    Scanner::new(Setup { content: vec![content], ..Setup::new(BaseLocation::Embedded(vec![manifest])) })
}

fn renderer(backend: wgpu::Backends, files: Arc<Files>) -> Renderer {
    Renderer::new(GpuInstance::of(backend), None, [SIDE; 2], files, RenderSettings::default())
        .unwrap_or_else(|error| panic!("{error}"))
}

/// A content folder and a renderer on it.
struct Studio {
    folder: tempfile::TempDir,
    scanner: Scanner,
    renderer: Renderer,
    scene: Scene,
    stats: Stats,
}

fn on_each_backend(test: impl Fn(&mut Studio)) {
    for backend in BACKENDS {
        println!("on {backend:?}");
        let folder = tempfile::tempdir().unwrap();
        let mut scanner = scanner(folder.path().to_owned());
        let renderer = renderer(backend, scanner.scan().files.clone());
        let mut studio = Studio { folder, scanner, renderer, scene: Scene::default(), stats: Stats::default() };
        for (name, [red, green, blue]) in [("grey", GREY), ("red", RED), ("green", GREEN), ("blue", BLUE)] {
            studio.image(name, &Image::from_fn(4, 4, |_, _| [red, green, blue, 255]));
        }
        // Red and green above; blue and a clear white below.
        let quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
        studio.image("quarters", &Image::from_fn(16, 16, |x, y| quarters[(x / 8 + y / 8 * 2) as usize]));
        test(&mut studio);
    }
}

impl Studio {
    fn write(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        brushfire_content::write_atomically(&self.folder.path().join(path), bytes.as_ref()).unwrap();
        self.renderer.set_files(self.scanner.scan().files.clone());
    }

    fn image(&mut self, name: &str, image: &Image) {
        self.write(&format!("{name}.png"), image.to_png());
    }

    /// `;` stands for a line break.
    fn script(&mut self, text: &str) {
        self.write("scripts/test.shader", text.replace(';', "\n"));
    }

    fn show(&mut self, map: &map::Map) {
        self.write("maps/test.bsp", map.to_bytes());
        self.scene.map = Some(self.renderer.catalog().map("maps/test.bsp"));
    }

    fn material(&mut self, name: &str) -> MaterialId {
        self.renderer.catalog().material(name, Blend::Opaque)
    }

    fn preload(&mut self, assets: impl IntoIterator<Item = AssetId>) {
        self.renderer.preload(assets, &Default::default());
        assert_eq!(self.renderer.await_preloading(std::time::Duration::MAX), 0);
    }

    fn settings(&mut self, settings: RenderSettings) {
        self.renderer.set_settings(settings);
    }

    fn quality(&mut self, quality: Quality) {
        self.settings(RenderSettings { quality: Some(quality), ..RenderSettings::default() });
    }

    fn draw_with_problems(&mut self) -> (Picture, Vec<String>) {
        self.stats = self.renderer.draw(&self.scene, |_| {}).unwrap();
        let problems = [self.renderer.take_diagnostics(), self.renderer.script_errors()].concat();
        (Picture(self.renderer.read_pixels().unwrap()), problems.iter().map(ToString::to_string).collect())
    }

    #[track_caller]
    fn draw(&mut self) -> Picture {
        let (picture, problems) = self.draw_with_problems();
        assert!(problems.is_empty(), "{}", problems.join("\n"));
        picture
    }
}

#[derive(PartialEq)]
struct Picture(Image);

impl Picture {
    fn at(&self, [x, y]: [u32; 2]) -> Color {
        let [red, green, blue, alpha] = self.0.pixel(x, y);
        assert_eq!(alpha, u8::MAX);
        [red, green, blue]
    }

    fn shows(&self, place: [u32; 2], color: Color) -> bool {
        self.at(place).into_iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 6)
    }

    #[track_caller]
    fn expect(&self, place: [u32; 2], color: Color) -> &Self {
        assert!(self.shows(place, color), "{place:?} is {:?}, not {color:?}", self.at(place));
        self
    }

    fn count(&self, test: impl Fn(Color) -> bool) -> usize {
        self.0.pixels().iter().filter(|&&[red, green, blue, _]| test([red, green, blue])).count()
    }
}

fn ahead(distance: f32) -> Vec3 {
    Vec3::X * distance
}
