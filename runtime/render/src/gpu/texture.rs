//! Images on the device, with their mipmaps.

use brushfire_content::Allocation;
use brushfire_formats::image::Image;

use super::Gpu;

/// An image, and then each half of it down to one pixel.
pub struct Mipmaps(Vec<Image>);

impl Mipmaps {
    pub fn new(image: Image) -> Self {
        let has_half = |image: &&Image| image.width.max(image.height) > 1;
        Self(std::iter::successors(Some(image), |image| Some(image).filter(has_half).map(halve)).collect())
    }

    pub fn none(image: Image) -> Self {
        Self(vec![image])
    }

    pub fn image(&self) -> &Image {
        &self.0[0]
    }

    pub fn size(&self) -> [u32; 2] {
        [self.image().width, self.image().height]
    }
}

fn halve(image: &Image) -> Image {
    let (width, height) = ((image.width / 2).max(1), (image.height / 2).max(1));
    let row = |y: u32| &image.pixels()[(y.min(image.height - 1) * image.width) as usize..][..image.width as usize];
    let mut pixels = Vec::with_capacity((width * height) as usize);
    for y in 0..height {
        let (upper, lower) = (row(2 * y), row(2 * y + 1));
        if let ([a], [b]) = (upper, lower) {
            pixels.push(mean([*a, *a, *b, *b]));
        }
        let pairs = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
        pixels.extend(pairs.map(|(&[a, b], &[c, d])| mean([a, b, c, d])));
    }
    Image { width, height, rgba: pixels.into_flattened() }
}

/// Sums two channels at a time, each with a spare byte above it.
fn mean(pixels: [[u8; 4]; 4]) -> [u8; 4] {
    const ALTERNATE: u32 = 0x00ff_00ff;
    const ROUNDING: u32 = 0x0002_0002;
    let two_channels = |shift: u32| {
        let sum: u32 = pixels.iter().map(|&pixel| (u32::from_le_bytes(pixel) >> shift) & ALTERNATE).sum();
        (((sum + ROUNDING) >> 2) & ALTERNATE) << shift
    };
    (two_channels(0) | two_channels(8)).to_le_bytes()
}

#[derive(Debug)]
pub struct Texture {
    pub view: wgpu::TextureView,
    pub has_mipmaps: bool,
    pub has_transparency: bool,
    /// The camera whose picture it stands in for.
    pub camera: Option<String>,
    _allocation: Allocation,
}

impl Texture {
    pub fn new(gpu: &Gpu, mipmaps: &Mipmaps) -> Self {
        Self { has_transparency: mipmaps.image().has_transparency(), ..Self::upload(gpu, &[mipmaps], false) }
    }

    /// The layers are all of one size.
    pub fn array(gpu: &Gpu, layers: &[&Mipmaps]) -> Self {
        Self::upload(gpu, layers, true)
    }

    /// Replaces a part of one that has no mipmaps.
    pub fn write(&self, gpu: &Gpu, glam::UVec2 { x, y }: glam::UVec2, image: &Image) {
        let place =
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..self.view.texture().as_image_copy() };
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(image.width * 4), ..Default::default() };
        let size = wgpu::Extent3d { width: image.width, height: image.height, depth_or_array_layers: 1 };
        gpu.queue.write_texture(place, &image.rgba, layout, size);
    }

    fn upload(gpu: &Gpu, layers: &[&Mipmaps], is_array: bool) -> Self {
        let largest = gpu.device.limits().max_texture_dimension_2d;
        let too_large = layers[0].0.iter().take_while(|level| level.width.max(level.height) > largest).count();
        let first_level = too_large.min(layers[0].0.len() - 1);
        let levels = &layers[0].0[first_level..];
        // GL guesses a texture's kind from its layers: one is no array, and a multiple of six is made of cubes.
        let is_ambiguous = is_array && (layers.len() == 1 || layers.len().is_multiple_of(6));
        let extent = |image: &Image, depth_or_array_layers| wgpu::Extent3d {
            width: image.width,
            height: image.height,
            depth_or_array_layers,
        };
        let spare_layers = u32::from(is_ambiguous && gpu.adapter.get_info().backend == wgpu::Backend::Gl);
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(&levels[0], layers.len() as u32 + spare_layers),
            mip_level_count: levels.len() as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        for (z, layer) in (0..).zip(layers) {
            for (mip_level, image) in (0..).zip(&layer.0[first_level..]) {
                let origin = wgpu::Origin3d { x: 0, y: 0, z };
                let place = wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() };
                let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(image.width * 4), ..Default::default() };
                gpu.queue.write_texture(place, &image.rgba, layout, extent(image, 1));
            }
        }
        let dimension = is_array.then_some(wgpu::TextureViewDimension::D2Array);
        Self {
            view: texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }),
            has_mipmaps: levels.len() > 1,
            has_transparency: false,
            camera: None,
            _allocation: gpu.memory.allocate(layers.len() * levels.iter().map(|level| level.rgba.len()).sum::<usize>()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_and_thin_images_halve_down_to_their_mean() {
        let stripes = Image::from_fn(5, 16, |_, y| if y % 2 == 0 { [255, 0, 100, 255] } else { [255, 200, 0, 1] });
        let Mipmaps(levels) = Mipmaps::new(stripes);
        let sizes: Vec<_> = levels.iter().map(|level| (level.width, level.height, level.pixels().len())).collect();
        assert_eq!(sizes, [(5, 16, 80), (2, 8, 16), (1, 4, 4), (1, 2, 2), (1, 1, 1)]);
        assert_eq!(levels[4].rgba, [255, 100, 50, 128]);
    }
}
