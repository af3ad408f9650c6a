//! egui, which lays out all text and is drawn over the renderer's frame.

use std::collections::HashMap;

use brushfire_render::Overlay;
use egui::epaint::ImageDelta;
use egui::{ClippedPrimitive, TextureId};

/// Everything that went into a texture, kept so that a new device can be given it again.
#[derive(Default)]
struct Texture {
    deltas: Vec<ImageDelta>,
    uploaded: usize,
}

pub struct Gui {
    pub context: egui::Context,
    /// With the generation of the device that it was made on.
    painter: Option<(u64, egui_wgpu::Renderer)>,
    textures: HashMap<TextureId, Texture>,
    /// The last frame may still draw these.
    freed: Vec<TextureId>,
    primitives: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
}

impl Default for Gui {
    fn default() -> Self {
        let context = egui::Context::default();
        context.set_fonts(crate::fonts::ModFonts::default().definitions());
        context.options_mut(|options| options.zoom_with_keyboard = false);
        context.set_theme(egui::Theme::Dark);
        let (painter, textures, freed, primitives) = Default::default();
        Self { context, painter, textures, freed, primitives, pixels_per_point: 1.0 }
    }
}

impl Gui {
    /// Ends the pass that [`egui::Context::begin_pass`] began, and keeps its shapes for [`Self::paint`].
    pub fn end_pass(&mut self) -> egui::PlatformOutput {
        for id in self.freed.drain(..) {
            self.textures.remove(&id);
            if let Some((_, painter)) = &mut self.painter {
                painter.free_texture(&id);
            }
        }
        let mut output = self.context.end_pass();
        for (id, deltas) in output.textures_delta.set.drain() {
            let texture = self.textures.entry(id).or_default();
            for delta in deltas {
                if delta.is_whole() {
                    *texture = Texture::default();
                }
                texture.deltas.push(delta);
            }
        }
        self.freed.extend(output.textures_delta.free.drain());
        self.pixels_per_point = output.pixels_per_point;
        self.primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        output.platform_output
    }

    pub fn paint(&mut self, target: Overlay) {
        let Overlay { device, queue, encoder, view, format, size, generation, cameras } = target;
        if self.primitives.is_empty() {
            return;
        }
        self.painter.take_if(|(made_on, _)| *made_on != generation);
        let (_, painter) = self.painter.get_or_insert_with(|| {
            self.textures.values_mut().for_each(|texture| texture.uploaded = 0);
            (generation, egui_wgpu::Renderer::new(device, format, Default::default()))
        });
        for (id, texture) in &mut self.textures {
            for delta in &texture.deltas[texture.uploaded..] {
                painter.update_texture(device, queue, *id, delta);
            }
            texture.uploaded = texture.deltas.len();
        }
        let register = |(name, view)| {
            (camera_texture(name), painter.register_native_texture(device, view, wgpu::FilterMode::Linear))
        };
        let cameras = Vec::from_iter(cameras.into_iter().map(register));
        self.primitives.retain_mut(|it| match &mut it.primitive {
            egui::epaint::Primitive::Mesh(mesh) if matches!(mesh.texture_id, TextureId::User(_)) => {
                cameras.iter().find(|it| it.0 == mesh.texture_id).map(|it| mesh.texture_id = it.1).is_some()
            }
            _ => true,
        });
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: size, pixels_per_point: self.pixels_per_point };
        painter.update_buffers(device, queue, encoder, &self.primitives, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("screens"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        painter.render(&mut pass.forget_lifetime(), &self.primitives, &screen);
        cameras.iter().for_each(|(_, id)| painter.free_texture(id));
    }
}

/// Stands for a camera's picture until that has been drawn.
pub fn camera_texture(name: &str) -> TextureId {
    TextureId::User(std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, name))
}
