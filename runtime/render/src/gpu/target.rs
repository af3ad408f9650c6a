//! Where frames go: a window's surface or an image, and the attachments that a scene is drawn into on its way there.

use std::sync::Arc;

use brushfire_formats::image::Image;
use wgpu::{TextureFormat, TextureUsages};

use super::{Gpu, Window};
use crate::{RenderError, Settings};

pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// What a surface that only comes in sRGB does to the values written to it, near enough.
const SRGB_GAMMA: f32 = 2.2;

pub struct Target {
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
    samples: u32,
    exponent: f32,
    vsync: bool,
}

/// A frame in the making.
pub struct Canvas<'a> {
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
        Self { window, format: plain.or(offered.first()).copied().unwrap_or(TextureFormat::Rgba8Unorm), setup: None }
    }

    /// The format that a scene is drawn in, and its samples.
    pub fn output(&self, gpu: &Gpu, settings: &Settings) -> (TextureFormat, u32) {
        (self.scene_format(), self.samples(gpu, settings))
    }

    /// Blending works on stored values, so a scene is never drawn in an sRGB format.
    fn scene_format(&self) -> TextureFormat {
        self.format.remove_srgb_suffix()
    }

    /// Four, if any multisampling is asked for and can be had. Every adapter that has some has that.
    fn samples(&self, gpu: &Gpu, settings: &Settings) -> u32 {
        let has_four = |format| gpu.adapter.get_texture_format_features(format).flags.sample_count_supported(4);
        if settings.samples > 1 && has_four(self.scene_format()) && has_four(DEPTH_FORMAT) { 4 } else { 1 }
    }

    /// `None` if the window cannot be drawn to just now.
    pub fn begin(&mut self, gpu: &Gpu, size: [u32; 2], settings: &Settings) -> Result<Option<Canvas<'_>>, RenderError> {
        let exponent = if self.format.is_srgb() { SRGB_GAMMA } else { 1.0 } / settings.brightness;
        let key = SetupKey { size, samples: self.samples(gpu, settings), exponent, vsync: settings.vsync };
        if self.setup.as_ref().is_none_or(|setup| setup.key != key) {
            self.setup = Some(self.set_up(gpu, key));
        }
        let surface_texture = self.acquire(gpu, key)?;
        let Some(setup) = &self.setup else { return Ok(None) };
        let texture = surface_texture.as_ref().map(|frame| &frame.texture).or(setup.image.as_ref());
        let view = texture.map(|texture| texture.create_view(&Default::default()));
        let (attachments, brightness) = (&setup.attachments, setup.brightness.as_ref());
        Ok(view.map(|view| Canvas { attachments, view, brightness, surface_texture }))
    }

    fn set_up(&self, gpu: &Gpu, key: SetupKey) -> Setup {
        self.configure(gpu, key);
        let image = || attachment(gpu, key.size, self.format, 1, TextureUsages::COPY_SRC);
        Setup {
            key,
            attachments: Attachments::new(gpu, key.size, self.scene_format(), key.samples),
            image: self.window.is_none().then(image),
            brightness: (key.exponent != 1.0).then(|| Brightness::new(gpu, key, self.format)),
        }
    }

    fn configure(&self, gpu: &Gpu, key: SetupKey) {
        if let Some((_, surface)) = &self.window
            && let Some(defaults) = surface.get_default_config(&gpu.adapter, key.size[0], key.size[1])
        {
            let present_mode = if key.vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
            let format = self.format;
            surface.configure(&gpu.device, &wgpu::SurfaceConfiguration { format, present_mode, ..defaults });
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

impl Canvas<'_> {
    /// Where the scene is to be drawn.
    pub fn scene_view(&self) -> &wgpu::TextureView {
        self.brightness.map_or(&self.view, |brightness| &brightness.scene)
    }

    /// Brings the drawn scene to `view`.
    pub fn develop(&self, encoder: &mut wgpu::CommandEncoder) {
        if let Some(brightness) = self.brightness {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("brightness"),
                color_attachments: &[Some(color_attachment(&self.view, None, wgpu::Color::BLACK))],
                ..Default::default()
            });
            pass.set_pipeline(&brightness.pipeline);
            pass.set_bind_group(0, &brightness.bind_group, &[]);
            pass.draw(0..3, 0..1);
        }
    }

    pub fn present(self, gpu: &Gpu) {
        if let Some(frame) = self.surface_texture {
            gpu.queue.present(frame);
        }
    }
}

pub struct Attachments {
    depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

impl Attachments {
    pub fn new(gpu: &Gpu, size: [u32; 2], format: TextureFormat, samples: u32) -> Self {
        let view = |format| Self::plain(gpu, size, format, samples);
        Self { depth: view(DEPTH_FORMAT), multisampled: (samples > 1).then(|| view(format)) }
    }

    /// Something to draw into that nothing reads.
    pub fn plain(gpu: &Gpu, size: [u32; 2], format: TextureFormat, samples: u32) -> wgpu::TextureView {
        attachment(gpu, size, format, samples, TextureUsages::empty()).create_view(&Default::default())
    }

    /// Depth is reversed: it starts at 0, and nearer is greater.
    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        background: wgpu::Color,
    ) -> wgpu::RenderPass<'a> {
        let color = match &self.multisampled {
            Some(multisampled) => color_attachment(multisampled, Some(view), background),
            None => color_attachment(view, None, background),
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

/// The extra pass that a brightness other than 1 costs.
struct Brightness {
    scene: wgpu::TextureView,
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
}

impl Brightness {
    fn new(gpu: &Gpu, key: SetupKey, format: TextureFormat) -> Self {
        let scene = attachment(gpu, key.size, format.remove_srgb_suffix(), 1, TextureUsages::TEXTURE_BINDING);
        let scene = scene.create_view(&Default::default());
        let source = format!("const EXPONENT = {:?};\n{}", key.exponent, include_str!("brightness.wgsl"));
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("brightness"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&scene) }],
        });
        Self { scene, pipeline, bind_group }
    }
}

fn attachment(gpu: &Gpu, size: [u32; 2], format: TextureFormat, samples: u32, usage: TextureUsages) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("attachment"),
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}

fn color_attachment<'a>(
    view: &'a wgpu::TextureView,
    resolve_target: Option<&'a wgpu::TextureView>,
    background: wgpu::Color,
) -> wgpu::RenderPassColorAttachment<'a> {
    let store = if resolve_target.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(background), store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops }
}
