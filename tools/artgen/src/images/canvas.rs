//! Pictures in floating point, and the noise and shapes that they are painted with.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

pub struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<Vec4>,
}

impl Canvas {
    /// `paint` is given each pixel's middle, from (0, 0) at the top left to (1, 1).
    pub fn new(width: usize, height: usize, paint: impl Fn(Vec2) -> Vec4) -> Self {
        let size = vec2(width as f32, height as f32);
        let middle = |index: usize| (vec2((index % width) as f32, (index / width) as f32) + 0.5) / size;
        Self { width, height, pixels: (0..width * height).map(|index| paint(middle(index))).collect() }
    }

    /// A square in which `paint` is given points from (-1, -1) to (1, 1).
    pub fn centred(side: usize, paint: impl Fn(Vec2) -> Vec4) -> Self {
        Self::new(side, side, |at| paint(2.0 * at - 1.0))
    }

    pub fn shrunk(&self, factor: usize) -> Self {
        let (width, height) = (self.width / factor, self.height / factor);
        let mean = |index: usize| {
            let corner = (index / width * self.width + index % width) * factor;
            let block = (0..factor).flat_map(|row| &self.pixels[corner + row * self.width..][..factor]);
            block.sum::<Vec4>() / (factor * factor) as f32
        };
        Self { width, height, pixels: (0..width * height).map(mean).collect() }
    }

    pub fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        self.encode(PngEncoder::new_with_quality(&mut file, CompressionType::Best, FilterType::Adaptive), 4);
        file
    }

    pub fn jpeg(&self) -> Vec<u8> {
        let mut file = Vec::new();
        self.encode(JpegEncoder::new_with_quality(&mut file, 92), 3);
        file
    }

    fn encode(&self, encoder: impl ImageEncoder, channels: usize) {
        let parts = self.pixels.iter().flat_map(|pixel| pixel.to_array().into_iter().take(channels));
        let bytes: Vec<u8> = parts.map(|part| (part * 255.0).round() as u8).collect();
        let kind = if channels == 4 { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 };
        encoder.write_image(&bytes, self.width as u32, self.height as u32, kind).expect("the sizes agree");
    }
}

pub const fn rgb(hex: u32) -> Vec3 {
    vec3((hex >> 16) as f32 / 255.0, (hex >> 8 & 255) as f32 / 255.0, (hex & 255) as f32 / 255.0)
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lesser.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A number from 0 to 1 for each cell of a lattice.
pub fn scatter(cell: Vec3) -> f32 {
    let [x, y, z] = cell.to_array().map(|part| part as i32 as u32);
    let mut bits = x.wrapping_mul(0x8da6_b343) ^ y.wrapping_mul(0xd816_3841) ^ z.wrapping_mul(0xcb1a_b31f);
    for _ in 0..2 {
        bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Soft noise from 0 to 1, with `cells` blobs across each unit. It repeats every unit, and `seed` picks another.
pub fn clouds(at: Vec2, cells: f32, octaves: u32, seed: u32) -> f32 {
    let (mut sum, mut total) = (0.0, 0.0);
    for octave in 0..octaves {
        let (cells, weight) = (cells * (1 << octave) as f32, 1.0 / (1 << octave) as f32);
        let (cell, within) = ((at * cells).floor(), (at * cells).fract_gl());
        let corner =
            |x, y| scatter((cell + vec2(x, y)).rem_euclid(Vec2::splat(cells)).extend((8 * seed + octave) as f32));
        let (right, down) = (ramp(0.0, 1.0, within.x), ramp(0.0, 1.0, within.y));
        let row = |y| corner(0.0, y) * (1.0 - right) + corner(1.0, y) * right;
        sum += weight * (row(0.0) * (1.0 - down) + row(1.0) * down);
        total += weight;
    }
    sum / total
}

/// How far `at` is inside a rectangle about the origin whose corners are cut off by `cut`.
pub fn inside(at: Vec2, half: Vec2, cut: f32) -> f32 {
    let margin = half - at.abs();
    margin.min_element().min((margin.element_sum() - cut) * std::f32::consts::FRAC_1_SQRT_2)
}
