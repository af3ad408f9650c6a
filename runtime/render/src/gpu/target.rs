//! Where frames go: a window's surface or an image.

use std::sync::Arc;

use brushfire_formats::image::Image;
use wgpu::{TextureFormat, TextureUsages};

use super::attachments::{Attachments, DEPTH_FORMAT, attachment};
use super::brightness::Brightness;
use super::{Gpu, Window};
use crate::{RenderError, RenderSettings};

/// What a surface that only comes in sRGB does to the values written to it, near enough.
const SRGB_GAMMA: f32 = 2.2;

pub struct Target {
    /// For the next frame. It is first, since it has to go before its surface does.
    acquired: Option<wgpu::SurfaceTexture>,
    window: Option<(Arc<dyn Window>, wgpu::Surface<'static>)>,
    pub format: TextureFormat,
    /// `None` until the next frame sets it up.
    setup: Option<Setup>,
}

/// Everything that depends on the size or the settings.
struct Setup {
    key: SetupKey,
    attachments: Attachments,
    /// Stands in for a window.
    image: Option<wgpu::Texture>,
    brightness: Option<Brightness>,
}

#[derive(Clone, Copy, PartialEq)]
struct SetupKey {
    size: [u32; 2],
    output: (TextureFormat, u32),
    exponent: f32,
    vsync: bool,
}

/// A frame in the making.
pub struct TargetFrame<'a> {
    pub attachments: &'a Attachments,
    pub view: wgpu::TextureView,
    brightness: Option<&'a Brightness>,
    surface_texture: Option<wgpu::SurfaceTexture>,
}

impl Target {
    pub fn new(gpu: &Gpu, window: Option<(Arc<dyn Window>, wgpu::Surface<'static>)>) -> Self {
        let offered = window.as_ref().map(|(_, surface)| surface.get_capabilities(&gpu.adapter).formats);
        let offered = offered.unwrap_or_default();
        let plain =
            offered.iter().find(|format| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm));
        let format = plain.or(offered.first()).copied().unwrap_or(TextureFormat::Rgba8Unorm);
        Self { acquired: None, window, format, setup: None }
    }

    /// An image that takes the same pipelines as this does.
    pub fn as_image(&self) -> Self {
        Self { acquired: None, window: None, format: self.format, setup: None }
    }

    /// The format that a scene is drawn in, and its samples.
    pub fn output(&self, gpu: &Gpu, settings: &RenderSettings) -> (TextureFormat, u32) {
        // Blending works on stored values, so a scene is never drawn in an sRGB format.
        let format = self.format.remove_srgb_suffix();
        // Four, if any multisampling is asked for and can be had. Every adapter that has some has that.
        let has_four = |format| gpu.adapter.get_texture_format_features(format).flags.sample_count_supported(4);
        (format, if settings.samples > 1 && has_four(format) && has_four(DEPTH_FORMAT) { 4 } else { 1 })
    }

    /// Waits until the window has an image to draw to, unless it has already.
    pub fn prepare(&mut self, gpu: &Gpu, size: [u32; 2], settings: &RenderSettings) -> Result<(), RenderError> {
        let exponent = if self.format.is_srgb() { SRGB_GAMMA } else { 1.0 } / settings.brightness;
        let key = SetupKey { size, output: self.output(gpu, settings), exponent, vsync: settings.vsync };
        if self.setup.as_ref().is_none_or(|setup| setup.key != key) {
            self.acquired = None;
            self.setup = Some(self.set_up(gpu, key));
        }
        if self.acquired.is_none() {
            self.acquired = self.acquire(gpu, key)?;
        }
        Ok(())
    }

    /// `None` if the window cannot be drawn to just now.
    pub fn begin(
        &mut self,
        gpu: &Gpu,
        size: [u32; 2],
        settings: &RenderSettings,
    ) -> Result<Option<TargetFrame<'_>>, RenderError> {
        self.prepare(gpu, size, settings)?;
        let surface_texture = self.acquired.take();
        let Some(setup) = &self.setup else { return Ok(None) };
        let texture = surface_texture.as_ref().map(|frame| &frame.texture).or(setup.image.as_ref());
        let view = texture.map(|texture| texture.create_view(&Default::default()));
        let (attachments, brightness) = (&setup.attachments, setup.brightness.as_ref());
        Ok(view.map(|view| TargetFrame { attachments, view, brightness, surface_texture }))
    }

    fn set_up(&self, gpu: &Gpu, key: SetupKey) -> Setup {
        self.configure(gpu, key);
        let image = || attachment(gpu, key.size, self.format, 1, TextureUsages::COPY_SRC);
        Setup {
            key,
            attachments: Attachments::new(gpu, key.size, key.output),
            image: self.window.is_none().then(image),
            brightness: (key.exponent != 1.0).then(|| Brightness::new(gpu, key.size, self.format, key.exponent)),
        }
    }

    fn configure(&self, gpu: &Gpu, key: SetupKey) {
        if let Some((_, surface)) = &self.window
            && let Some(defaults) = surface.get_default_config(&gpu.adapter, key.size[0], key.size[1])
        {
            let present_mode = if key.vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
            // Each frame that queues for the display is that much lag. With no vsync none does.
            let (format, desired_maximum_frame_latency) = (self.format, if key.vsync { 1 } else { 2 });
            let config = wgpu::SurfaceConfiguration { format, present_mode, desired_maximum_frame_latency, ..defaults };
            surface.configure(&gpu.device, &config);
        }
    }

    /// Mends an outdated or lost surface, and tries once more.
    fn acquire(&mut self, gpu: &Gpu, key: SetupKey) -> Result<Option<wgpu::SurfaceTexture>, RenderError> {
        use wgpu::CurrentSurfaceTexture::*;
        for _ in 0..2 {
            let Some((window, surface)) = &mut self.window else { break };
            match surface.get_current_texture() {
                Success(frame) | Suboptimal(frame) => return Ok(Some(frame)),
                Timeout | Occluded => break,
                Outdated | Validation => {}
                Lost => {
                    let fresh = gpu.instance.create_surface(window.clone());
                    *surface = fresh.map_err(|error| RenderError::Surface(error.to_string()))?;
                }
            }
            self.configure(gpu, key);
        }
        Ok(None)
    }

    /// The last frame, if this is an image.
    pub fn read(&self, gpu: &Gpu) -> Option<Image> {
        let texture = self.setup.as_ref()?.image.as_ref()?;
        let (width, height) = (texture.width(), texture.height());
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read-back"),
            size: u64::from(stride) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        gpu.wait();
        let bytes = buffer.get_mapped_range(..).ok()?;
        let rows: Vec<_> = bytes.chunks(stride as usize).map(|row| &row[..width as usize * 4]).collect();
        Some(Image { width, height, rgba: rows.concat() })
    }
}

impl TargetFrame<'_> {
    /// Where the scene is to be drawn.
    pub fn scene_view(&self) -> &wgpu::TextureView {
        self.brightness.map_or(&self.view, |brightness| &brightness.scene)
    }

    /// Brings the drawn scene to `view`.
    pub fn post_process(&self, encoder: &mut wgpu::CommandEncoder) {
        if let Some(brightness) = self.brightness {
            brightness.apply(encoder, &self.view);
        }
    }

    pub fn present(self, gpu: &Gpu) {
        if let Some(frame) = self.surface_texture {
            gpu.queue.present(frame);
        }
    }
}
