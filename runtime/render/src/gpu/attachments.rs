//! The textures that a scene is drawn into.

use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;

pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

pub struct Attachments {
    depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

impl Attachments {
    pub fn new(gpu: &Gpu, size: [u32; 2], (format, samples): (TextureFormat, u32)) -> Self {
        let view = |format| Self::plain(gpu, size, format, samples);
        Self { depth: view(DEPTH_FORMAT), multisampled: (samples > 1).then(|| view(format)) }
    }

    /// Something to draw into that nothing reads.
    pub fn plain(gpu: &Gpu, size: [u32; 2], format: TextureFormat, samples: u32) -> wgpu::TextureView {
        attachment(gpu, size, format, samples, TextureUsages::empty()).create_view(&Default::default())
    }

    /// Depth is reversed: it starts at 0, and nearer is greater. With no `background` the pass goes on from the last
    /// one, which must have had `goes_on`.
    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        background: Option<wgpu::Color>,
        goes_on: bool,
    ) -> wgpu::RenderPass<'a> {
        let mut color = match &self.multisampled {
            Some(multisampled) => color_attachment(multisampled, Some(view), background.unwrap_or_default()),
            None => color_attachment(view, None, background.unwrap_or_default()),
        };
        let mut depth = wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard };
        if background.is_none() {
            (color.ops.load, depth.load) = (wgpu::LoadOp::Load, wgpu::LoadOp::Load);
        }
        if goes_on {
            (color.ops.store, depth.store) = (wgpu::StoreOp::Store, wgpu::StoreOp::Store);
        }
        begin_pass(encoder, &[Some(color)], Some((&self.depth, depth)))
    }
}

pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
    depth: Option<(&wgpu::TextureView, wgpu::Operations<f32>)>,
) -> wgpu::RenderPass<'a> {
    let depth_stencil_attachment =
        depth.map(|(view, it)| wgpu::RenderPassDepthStencilAttachment { view, depth_ops: Some(it), stencil_ops: None });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments,
        depth_stencil_attachment,
        ..Default::default()
    })
}

pub fn attachment(
    gpu: &Gpu,
    size: [u32; 2],
    format: TextureFormat,
    samples: u32,
    usage: TextureUsages,
) -> wgpu::Texture {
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

pub fn color_attachment<'a>(
    view: &'a wgpu::TextureView,
    resolve_target: Option<&'a wgpu::TextureView>,
    background: wgpu::Color,
) -> wgpu::RenderPassColorAttachment<'a> {
    let store = if resolve_target.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(background), store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops }
}
