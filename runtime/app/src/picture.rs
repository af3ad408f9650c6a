//! The human view with no window, HUD and all.

use std::time::Duration;

use anyhow::Result;
use brushfire_render::{Camera, Image, Quality, Renderer};
use brushfire_session::{FRAME, processor_time};
use brushfire_view::{Controls, Preload, Viewpoint};
use glam::{Vec2, Vec3};

use crate::mod_loading::Loading;
use crate::{Game, Launch};

/// Game time before the first frame, in which a player who has just spawned lands and raises their hands.
const SETTLING: Duration = Duration::from_millis(640);

/// How a picture is taken. What is not given is the player's.
#[derive(Clone, Copy, Debug)]
pub struct Framing {
    pub size: [u32; 2],
    pub eye: Option<Vec3>,
    /// Pitch and yaw.
    pub angles: Option<Vec2>,
    /// Horizontal degrees across the whole picture.
    pub fov: Option<f32>,
    pub frames: u32,
    pub quality: Option<Quality>,
}

pub struct Picture {
    pub image: Image,
    /// In the game, and in drawing it.
    pub errors: usize,
    pub costs: FrameCosts,
}

#[derive(Default)]
pub struct FrameCosts {
    /// By the clock, on average.
    pub view_scripts: Duration,
    /// The median processor time of the thread that runs the game and hands its frames to the driver.
    pub engine: Duration,
}

/// Draws the frames, waiting for each to finish, and keeps the last.
pub fn take_picture(launch: Launch, framing: &Framing) -> Result<Picture> {
    let mut game = Game::offscreen(launch, framing.size)?;
    if let Some(quality) = framing.quality {
        game.preferences.settings.quality = quality.name().into();
    }
    game.step(SETTLING)?;
    if let Some(angles) = framing.angles {
        (game.view.controls.pitch, game.view.controls.yaw) = (angles.x, angles.y);
    }
    if let Some(position) = framing.eye {
        let Controls { pitch, yaw, .. } = game.view.controls;
        game.view.viewpoint = Viewpoint::Free { position, pitch, yaw };
    }
    if let Some(fov) = framing.fov {
        // The setting is for 4:3, and the view widens it by this factor.
        let half_width = |fov: f32| (fov.to_radians() / 2.0).tan();
        let widening = half_width(Camera::widen(90.0, framing.size[0] as f32 / framing.size[1] as f32));
        game.preferences.settings.fov = (2.0 * (half_width(fov) / widening).atan().to_degrees()).into();
    }
    let (frames, mut spent) = (framing.frames.max(1), Duration::ZERO);
    let mut times = Vec::new();
    for _ in 0..frames {
        let start = processor_time();
        game.step(FRAME)?;
        spent += game.view.scripts.spent();
        game.view.draw()?;
        times.push(processor_time() - start);
        game.view.renderer.borrow_mut().finish();
    }
    times.sort_unstable();
    let costs = FrameCosts { view_scripts: spent / frames, engine: times[times.len() / 2] };
    game.collect_reports();
    let (image, errors) = (game.view.renderer.borrow_mut().read_pixels()?, game.reports.errors().count());
    Ok(Picture { image, errors, costs })
}

impl Game {
    /// A game that draws to an image. It loads assets as it first draws them, rather than all up front.
    pub fn offscreen(launch: Launch, size: [u32; 2]) -> Result<Self> {
        let mut game =
            Self::new(Loading::start(launch)?, |files, settings| Renderer::offscreen(size, files, settings))?;
        game.view.preload = Preload::default();
        Ok(game)
    }

    /// Lets time pass, in frames of at most [`FRAME`] that are not drawn.
    pub fn step(&mut self, mut time: Duration) -> Result<()> {
        let [width, height] = self.view.size().map(|pixels| pixels as f32);
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(width, height)));
        while !time.is_zero() {
            let frame = time.min(FRAME);
            self.update(frame, egui::RawInput { screen_rect, ..Default::default() })?;
            time -= frame;
        }
        Ok(())
    }
}
