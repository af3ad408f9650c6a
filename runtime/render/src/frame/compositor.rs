//! Runs a frame's passes, and keeps the textures that one draws and another reads.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wgpu::{BindingResource, CommandEncoder, TextureFormat, TextureUsages, TextureView};

use super::submit::{Bindings, Submitter};
use super::{DrawList, Pass};
use crate::gpu::{Attachments, DEPTH_FORMAT, Gpu, attachment, begin_pass, bind_group, color_attachment};
use crate::material::{PipelineCache, TargetFormat};
use crate::mod_shader::Traits;

const GEOMETRY_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// As far as a distance goes, with no marks.
const NO_GEOMETRY: wgpu::Color = wgpu::Color { r: 60_000.0, g: 0.0, b: 0.0, a: 0.0 };
/// A texture that goes unused for so many frames is dropped.
const FRAMES_KEPT: u64 = 120;

/// What a list is drawn into.
pub struct Destination<'a> {
    pub attachments: &'a Attachments,
    pub view: &'a TextureView,
    pub output: TargetFormat,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Use {
    Shadows,
    Faces,
    Geometry,
    /// Effects go from one of two to the other.
    Scene(usize),
    Blur(usize),
    /// A camera draws into one of two while it may see the other.
    Camera(Arc<str>, bool),
}

struct Image {
    view: TextureView,
    /// Made when a pass first needs depth.
    attachments: Option<(TargetFormat, Arc<Attachments>)>,
    last_used: u64,
}

/// The textures that a pass's shaders read. `None` is a black pixel.
#[derive(Clone, Default, PartialEq)]
struct Inputs {
    shadows: Option<TextureView>,
    geometry: Option<TextureView>,
    scene: Option<TextureView>,
    blur: Option<TextureView>,
    panoramas: Option<TextureView>,
}

pub struct Compositor {
    gpu: Gpu,
    pub submitter: Submitter,
    images: FxHashMap<(Use, [u32; 2]), Image>,
    /// Each camera's last picture, and which of its two that is.
    cameras: Vec<(Arc<str>, TextureView, bool)>,
    panoramas: Option<TextureView>,
    /// A colour and a depth.
    blanks: [TextureView; 2],
    /// Comparing, clamped and tiling.
    samplers: [wgpu::Sampler; 3],
    /// The last, which is all that a plain frame needs.
    bound: Option<(Inputs, wgpu::BindGroup)>,
    frame: u64,
}

fn new_image(gpu: &Gpu, size: [u32; 2], format: TextureFormat) -> TextureView {
    let copies =
        if format == DEPTH_FORMAT { TextureUsages::empty() } else { TextureUsages::COPY_SRC | TextureUsages::COPY_DST };
    attachment(gpu, size, format, 1, TextureUsages::TEXTURE_BINDING | copies).create_view(&Default::default())
}

impl Compositor {
    pub fn new(gpu: &Gpu) -> Self {
        use wgpu::{AddressMode::Repeat, FilterMode::Linear, SamplerDescriptor as Descriptor};
        let clamped = Descriptor { mag_filter: Linear, min_filter: Linear, lod_max_clamp: 0.0, ..Default::default() };
        let comparing = Descriptor { compare: Some(wgpu::CompareFunction::GreaterEqual), ..clamped };
        let tiling = Descriptor {
            address_mode_u: Repeat,
            address_mode_v: Repeat,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            lod_max_clamp: 32.0,
            ..clamped
        };
        Self {
            gpu: gpu.clone(),
            submitter: Submitter::new(gpu),
            images: FxHashMap::default(),
            cameras: Vec::new(),
            panoramas: None,
            blanks: [TextureFormat::Rgba8Unorm, DEPTH_FORMAT].map(|format| new_image(gpu, [1; 2], format)),
            samplers: [comparing, clamped, tiling].map(|it| gpu.device.create_sampler(&it)),
            bound: None,
            frame: 0,
        }
    }

    pub fn cameras(&self) -> Vec<(&str, &TextureView)> {
        self.cameras.iter().map(|(name, view, _)| (&**name, view)).collect()
    }

    /// Counts the draw calls and triangles in the list's stats.
    pub fn record(
        &mut self,
        list: &mut DrawList,
        pipelines: &PipelineCache,
        encoder: &mut CommandEncoder,
        to: Destination,
    ) {
        self.frame += 1;
        let uniforms = self.submitter.upload(list, pipelines);
        let inputs = Inputs { panoramas: self.panoramas.clone(), ..Inputs::default() };
        let mut frame =
            Frame { kept: self, list, pipelines, encoder, uniforms, inputs, output: to.output, counts: [0; 2] };
        frame.prepare();
        frame.scene(to);
        [list.stats.draw_calls, list.stats.triangles] = frame.counts;
        self.images.retain(|_, image| self.frame - image.last_used < FRAMES_KEPT);
        self.cameras.retain(|(_, view, _)| self.images.values().any(|image| image.view == *view));
    }

    fn image(&mut self, usage: Use, size: [u32; 2], format: TextureFormat) -> &mut Image {
        // A size that changes in every frame must not leave a texture behind in each.
        self.images.retain(|(other, other_size), image| {
            *other != usage || *other_size == size || self.frame - image.last_used < 4
        });
        let create = || Image { view: new_image(&self.gpu, size, format), attachments: None, last_used: 0 };
        let image = self.images.entry((usage, size)).or_insert_with(create);
        image.last_used = self.frame;
        image
    }

    fn image_with_depth(
        &mut self,
        usage: Use,
        size: [u32; 2],
        output: TargetFormat,
    ) -> (TextureView, Arc<Attachments>) {
        let gpu = self.gpu.clone();
        let Image { view, attachments, .. } = self.image(usage, size, output.0);
        attachments.take_if(|it| it.0 != output);
        (
            view.clone(),
            attachments.get_or_insert_with(|| (output, Arc::new(Attachments::new(&gpu, size, output)))).1.clone(),
        )
    }

    fn bind(&mut self, pipelines: &PipelineCache, inputs: &Inputs) -> wgpu::BindGroup {
        self.bound.take_if(|(known, _)| known != inputs);
        let create = || {
            let [geometry, scene, blur, panoramas] = [&inputs.geometry, &inputs.scene, &inputs.blur, &inputs.panoramas]
                .map(|it| BindingResource::TextureView(it.as_ref().unwrap_or(&self.blanks[0])));
            let shadows = BindingResource::TextureView(inputs.shadows.as_ref().unwrap_or(&self.blanks[1]));
            let [comparing, clamped, tiling] = self.samplers.each_ref().map(BindingResource::Sampler);
            let resources = [shadows, comparing, geometry, scene, blur, panoramas, clamped, tiling];
            (inputs.clone(), bind_group(&self.gpu, &pipelines.frame_layout, resources))
        };
        self.bound.get_or_insert_with(create).1.clone()
    }
}

/// One frame that is being recorded.
struct Frame<'a> {
    kept: &'a mut Compositor,
    list: &'a DrawList,
    pipelines: &'a PipelineCache,
    encoder: &'a mut CommandEncoder,
    uniforms: [wgpu::BindGroup; 2],
    inputs: Inputs,
    output: TargetFormat,
    counts: [u32; 2],
}

impl Frame<'_> {
    fn draw(
        &mut self,
        pass: &Pass,
        output: TargetFormat,
        begin: impl FnOnce(&mut CommandEncoder) -> wgpu::RenderPass<'_>,
    ) {
        let frame = &self.kept.bind(self.pipelines, &self.inputs);
        let cameras = &Vec::from_iter(self.kept.cameras.iter().map(|(name, view, _)| (&**name, view)));
        let bindings = Bindings { uniforms: &self.uniforms, frame, cameras };
        let [calls, triangles] =
            self.kept.submitter.record(&mut begin(self.encoder), self.list, (pass, output), bindings);
        self.counts = [self.counts[0] + calls, self.counts[1] + triangles];
    }

    fn background(&self) -> wgpu::Color {
        let [r, g, b] = self.list.background.to_array().map(f64::from);
        wgpu::Color { r, g, b, a: 1.0 }
    }

    fn draw_image(&mut self, pass: &Pass, usage: Use, output: TargetFormat, background: wgpu::Color) -> TextureView {
        let (view, attachments) = self.kept.image_with_depth(usage, pass.size, output);
        self.draw(pass, output, |encoder| attachments.begin_pass(encoder, &view, Some(background), false));
        view
    }

    fn run_effect(&mut self, pass: &Pass, from: &TextureView, to: &TextureView) {
        let before = self.inputs.scene.replace(from.clone());
        let color = [Some(color_attachment(to, None, wgpu::Color::BLACK))];
        self.draw(pass, (self.output.0, 1), |encoder| begin_pass(encoder, &color, None));
        self.inputs.scene = before;
    }

    /// Draws what the scene's shaders read.
    fn prepare(&mut self) {
        let passes = &self.list.passes;
        if let Some(pass) = &passes.shadows {
            let atlas = self.kept.image(Use::Shadows, pass.size, DEPTH_FORMAT).view.clone();
            let depth = wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store };
            self.draw(pass, (DEPTH_FORMAT, 1), |encoder| begin_pass(encoder, &[], Some((&atlas, depth))));
            self.inputs.shadows = Some(atlas);
        }
        if let Some([faces, effect]) = &passes.reflections {
            let faces = self.draw_image(faces, Use::Faces, self.output, self.background());
            let panoramas =
                self.inputs.panoramas.take().unwrap_or_else(|| new_image(&self.kept.gpu, effect.size, self.output.0));
            self.run_effect(effect, &faces, &panoramas);
            (self.kept.panoramas, self.inputs.panoramas) = (Some(panoramas.clone()), Some(panoramas));
        }
        for (name, pass) in &passes.cameras {
            let side = self.kept.cameras.iter().any(|(known, _, side)| known == name && !side);
            let view = self.draw_image(pass, Use::Camera(name.clone(), side), self.output, self.background());
            self.kept.cameras.retain(|(known, ..)| known != name);
            self.kept.cameras.push((name.clone(), view, side));
        }
        if let Some(pass) = &passes.geometry {
            self.inputs.geometry = Some(self.draw_image(pass, Use::Geometry, (GEOMETRY_FORMAT, 1), NO_GEOMETRY));
        }
    }

    fn scene(&mut self, to: Destination) {
        let (list, background) = (self.list, Some(self.background()));
        let (passes, Pass { draws, size }) = (&list.passes, list.passes.scene.clone());
        let Some(copy) = &passes.copy else {
            return self.draw(&passes.scene, to.output, |encoder| {
                to.attachments.begin_pass(encoder, to.view, background, false)
            });
        };
        let (mut picture, attachments) = self.kept.image_with_depth(Use::Scene(0), size, to.output);
        let mut spare = self.kept.image(Use::Scene(1), size, to.output.0).view.clone();
        let first = Pass { draws: draws.start..passes.first_reader.unwrap_or(draws.end), size };
        self.draw(&first, to.output, |encoder| {
            attachments.begin_pass(encoder, &picture, background, first.draws != draws)
        });
        if first.draws != draws {
            let (from, rest) = (picture.texture(), Pass { draws: first.draws.end..draws.end, size });
            self.encoder.copy_texture_to_texture(from.as_image_copy(), spare.texture().as_image_copy(), from.size());
            self.blur_for(&rest, &spare);
            self.inputs.scene = Some(spare.clone());
            self.draw(&rest, to.output, |encoder| attachments.begin_pass(encoder, &picture, None, false));
        }

        let can_draw = |it: &&Pass| self.kept.submitter.can_draw(&list.draws[it.draws.start], (to.output.0, 1));
        let mut effects = Vec::from_iter(passes.effects.iter().filter(can_draw));
        // At the target's own size, the last effect does the copy's work.
        let last = effects.pop_if(|_| copy.size == size).unwrap_or(copy);
        for effect in effects {
            self.blur_for(effect, &picture);
            self.run_effect(effect, &picture, &spare);
            std::mem::swap(&mut picture, &mut spare);
        }
        self.blur_for(last, &picture);
        self.run_effect(last, &picture, to.view);
    }

    fn blur_for(&mut self, reader: &Pass, picture: &TextureView) {
        let list = self.list;
        let reads_it =
            list.draws[reader.draws.clone()].iter().any(|it| it.material.traits().contains(Traits::READS_BLUR));
        let Some(steps) = list.passes.blur.as_ref().filter(|_| reads_it) else { return };
        self.inputs.blur = None;
        self.inputs.blur = Some(steps.iter().enumerate().fold(picture.clone(), |from, (step, pass)| {
            let to = self.kept.image(Use::Blur(step), pass.size, self.output.0).view.clone();
            self.run_effect(pass, &from, &to);
            to
        }));
    }
}
