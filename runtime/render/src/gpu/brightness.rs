//! The extra pass that a brightness other than 1 costs.

use wgpu::{TextureFormat, TextureUsages};

use super::attachments::{attachment, color_attachment};
use super::{Gpu, bind_group, plain_pipeline};

pub struct Brightness {
    pub scene: wgpu::TextureView,
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
}

impl Brightness {
    pub fn new(gpu: &Gpu, size: [u32; 2], format: TextureFormat, exponent: f32) -> Self {
        let scene = attachment(gpu, size, format.remove_srgb_suffix(), 1, TextureUsages::TEXTURE_BINDING);
        let scene = scene.create_view(&Default::default());
        let source = format!("const EXPONENT = {exponent:?};\n{}", include_str!("brightness.wgsl"));
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = gpu.device.create_render_pipeline(&plain_pipeline(module, &[], &[Some(format.into())]));
        let bind_group =
            bind_group(gpu, &pipeline.get_bind_group_layout(0), [wgpu::BindingResource::TextureView(&scene)]);
        Self { scene, pipeline, bind_group }
    }

    /// Draws `scene` to `view`.
    pub fn apply(&self, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView) {
        let mut pass = super::begin_pass(encoder, &[Some(color_attachment(view, None, wgpu::Color::BLACK))], None);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.draw(0..3, 0..1);
    }
}
