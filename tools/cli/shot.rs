//! `brushfire shot`: a picture from the game's renderer, with no window.

use std::path::PathBuf;

use anyhow::Result;
use brushfire_app::{FrameCosts, Framing, Game, Launch, Picture, Purpose, take_picture};
use brushfire_content::{Files, Scanner};
use brushfire_formats::bsp::Bsp;
use brushfire_mapc::BakeMode;
use brushfire_render::{Camera, Image, Quality, RenderSettings, Renderer, Scene};
use brushfire_session::FRAME;
use clap::Args;
use glam::{Vec2, Vec3};
use serde_json::json;

use crate::options::{Common, MatchOptions};
use crate::{Verdict, output, play};

const DEFAULT_FOV: f32 = 90.0;
/// Above the origin of a map's starting points.
const EYE_HEIGHT: f32 = 26.0;

#[derive(Args)]
pub struct Arguments {
    /// The name of a world or map, or a path
    pub map: String,
    /// The picture to write
    #[arg(short, long, value_name = "F.png")]
    output: PathBuf,
    /// Where the camera is [default: where a player starts]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3, Vec3>)]
    eye: Option<Vec3>,
    /// Where it looks, in degrees. Positive pitch is down
    #[arg(long, value_name = "PITCH,YAW", allow_hyphen_values = true, value_parser = numbers::<2, Vec2>)]
    angles: Option<Vec2>,
    /// The field of view, across the picture's width
    #[arg(long, value_name = "DEG", value_parser = field_of_view)]
    fov: Option<f32>,
    /// The size of the picture
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = play::size)]
    size: [u32; 2],
    /// Leaves out the HUD and every entity, doors too
    #[arg(long)]
    world_only: bool,
    /// Draws this many frames 16 ms apart, and keeps the last
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// `low`, `medium` or `high` [default: low on a software driver, and high on a graphics card]
    #[arg(long, value_name = "Q", value_parser = quality)]
    quality: Option<Quality>,
    #[command(flatten)]
    game: MatchOptions,
}

fn numbers<const COUNT: usize, T: From<[f32; COUNT]>>(text: &str) -> Result<T, String> {
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f32| number.is_finite());
    let numbers = text.split(',').map(number).collect::<Option<Vec<_>>>().and_then(|it| it.try_into().ok());
    numbers.map(T::from).ok_or_else(|| format!("expected {COUNT} numbers with commas between"))
}

fn field_of_view(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|degrees| (1.0..=175.0).contains(degrees)).ok_or("expected 1 to 175 degrees")
}

fn quality(text: &str) -> Result<Quality, &'static str> {
    Quality::named(text).ok_or("expected low, medium or high")
}

pub fn run(common: &Common, arguments: &Arguments) -> Verdict {
    let Arguments { size, eye, angles, fov, frames, quality, .. } = *arguments;
    let Picture { image, errors, costs } = match arguments.world_only {
        true => world_only(common, arguments).map(|(image, errors)| Picture {
            image,
            errors,
            costs: FrameCosts::default(),
        })?,
        false => take_picture(launch(common, arguments)?, &Framing { size, eye, angles, fov, frames, quality })?,
    };
    let path = &arguments.output;
    output::file(path, &image.to_png())?;
    if common.json {
        let path = path.to_string_lossy();
        output::line(json!({
            "path": path,
            "width": image.width,
            "height": image.height,
            "errors": errors,
            "view_scripts_ms": costs.view_scripts.as_secs_f64() * 1e3,
        "engine_ms": costs.engine.as_secs_f64() * 1e3,
        }));
    }
    Ok(errors == 0)
}

fn launch(common: &Common, arguments: &Arguments) -> Result<Launch> {
    let (setup, match_setup) = (common.setup_baking(BakeMode::Wait)?, arguments.game.on(Some(&arguments.map)));
    Ok(Launch { setup, match_setup, has_usual_bots: false, purpose: Purpose::Picture, terminal: output::message })
}

/// A bare map is drawn without starting the logic. Only the logic can say what a world is made of.
fn world_only(common: &Common, arguments: &Arguments) -> Result<(Image, usize)> {
    let library = Scanner::new(common.setup_baking(BakeMode::Wait)?).scan_at_once();
    let files = library.files.clone();
    let Some(mesh) = bare_map(&files, &arguments.map) else {
        let mut game = Game::offscreen(launch(common, arguments)?, arguments.size)?;
        game.step(FRAME)?;
        let Scene { camera, map, sky, fog, sun, terrains, waters, .. } = std::mem::take(&mut game.view.world.scene);
        let scene = Scene { camera, map, sky, fog, sun, terrains, waters, ..Scene::default() };
        let image = draw(&mut game.view.renderer.borrow_mut(), scene, arguments)?;
        let in_drawing = output::diagnostics(&game.view.renderer.borrow_mut().take_diagnostics());
        return Ok((image, game.reports.errors().count() + in_drawing));
    };
    let camera = starting_point(&*files.map(&mesh)?, &library.game.viewpoints);
    let mut renderer = Renderer::offscreen(arguments.size, files, RenderSettings::default())?;
    let scene = Scene { camera, map: Some(renderer.catalog().map(&mesh)), ..Scene::default() };
    let image = draw(&mut renderer, scene, arguments)?;
    Ok((image, output::diagnostics(&renderer.script_errors()) + output::diagnostics(&renderer.take_diagnostics())))
}

/// The BSP that `name` means, unless a world has that name.
fn bare_map(files: &Files, name: &str) -> Option<String> {
    files.find_map(name).filter(|_| !files.exists(&format!("maps/{name}.xml")))
}

/// The first entity of one of these classes. One of the last class is taken only if there is no other.
fn starting_point(map: &Bsp, classes: &[String]) -> Camera {
    let among = |classes: &[String]| {
        let is_listed = |class: &str| classes.iter().any(|it| it.eq_ignore_ascii_case(class));
        map.entities.iter().find(|entity| entity.classname().is_some_and(is_listed))
    };
    let start = classes.split_last().and_then(|(_, preferred)| among(preferred).or_else(|| among(classes)));
    start.map_or(Camera::default(), |start| {
        let eye = start.vector("origin").unwrap_or_default() + Vec3::Z * EYE_HEIGHT;
        Camera::from_angles(eye, 0.0, start.number("angle").unwrap_or(0.0), DEFAULT_FOV)
    })
}

fn draw(renderer: &mut Renderer, mut scene: Scene, arguments: &Arguments) -> Result<Image> {
    let turned = |angles: Vec2| Camera::from_angles(Vec3::ZERO, angles.x, angles.y, DEFAULT_FOV).rotation;
    scene.camera = Camera {
        position: arguments.eye.unwrap_or(scene.camera.position),
        rotation: arguments.angles.map_or(scene.camera.rotation, turned),
        fov: arguments.fov.unwrap_or(DEFAULT_FOV),
    };
    renderer.set_settings(RenderSettings { quality: arguments.quality, ..RenderSettings::default() });
    for frame in 0..arguments.frames {
        scene.time = (FRAME * frame).as_secs_f64();
        renderer.draw(&scene, |_| {})?;
        renderer.finish();
    }
    Ok(renderer.read_pixels()?)
}
