//! Images that need no file.

use brushfire_formats::image::Image;
use glam::Vec2;

use crate::CAMERA_PREFIX;

pub const WHITE: &str = "*white";
pub const PLACEHOLDER: &str = "*missing";
pub const SHADOW: &str = "*shadow";
pub const DOT: &str = "*dot";

const SIDE: u32 = 64;

pub fn exists(name: &str) -> bool {
    [PLACEHOLDER, SHADOW, DOT].contains(&name) || name.starts_with(CAMERA_PREFIX)
}

/// Any name but a built-in one gives the placeholder.
pub fn image(name: &str) -> Image {
    // White, with an alpha that falls smoothly to nothing at the edge from a solid core of this radius.
    let disc = |core: f32| {
        Image::from_fn(SIDE, SIDE, |x, y| {
            let radius = (Vec2::new(x as f32, y as f32) * 2.0 / (SIDE - 1) as f32 - 1.0).length();
            let inward = ((1.0 - radius) / (1.0 - core)).clamp(0.0, 1.0);
            [255, 255, 255, (inward * inward * (3.0 - 2.0 * inward) * 255.0) as u8]
        })
    };
    let checks = |x, y| if (x / 16 + y / 16) % 2 == 0 { [200, 0, 200, 255] } else { [40, 40, 40, 255] };
    match name {
        // Until its camera has drawn.
        _ if name.starts_with(CAMERA_PREFIX) => Image::from_fn(1, 1, |_, _| [0, 0, 0, 255]),
        DOT => disc(0.0),
        SHADOW => disc(0.5),
        _ => Image::from_fn(SIDE, SIDE, checks),
    }
}
