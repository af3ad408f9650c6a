//! Shaders, ready to draw with.

mod custom;
mod finish;
mod fold;
pub mod implicit;
mod pipelines;
mod program;
mod variant;
mod varyings;

use std::sync::Arc;

use brushfire_formats::shader::{self, Cull, Deform, Shader, Stage};
pub use finish::{Finish, FinishMap, Reflectance};
pub use fold::simplify;
use fold::{PassBlend, StageGroup};
use parking_lot::Mutex;
use pipelines::Pipelines;
pub use pipelines::{Pipeline, PipelineCache, TargetFormat};
use program::ProgramWriter;
pub use program::{PassRole, lit_stage};
use rustc_hash::FxHashMap;
pub use variant::Variant;

use crate::gpu::{Gpu, StaticBuffer, Texture, bind_group};
use crate::mod_shader::{ModShader, Traits};

pub struct Material {
    pub passes: Vec<Pass>,
    /// Its place in the draw order.
    pub order: f32,
    /// Whether it looks different as its clock runs.
    pub is_animated: bool,
    /// Whether dynamic lights change it.
    pub takes_light: bool,
    pub cull: Cull,
    /// Whether the fronts of its triangles hide all that is behind them.
    pub is_occluder: bool,
    /// The farthest that it moves a vertex.
    pub reach: f32,
    /// How its quads turn to the viewer, if they do.
    pub facing: Option<Deform>,
    /// Whether it has no holes and hides what is behind it, so that its triangles alone make its shadow.
    pub is_solid: bool,
    pub has_finish: bool,
    /// A mod's shader, with its path.
    pub custom: Option<(String, Arc<ModShader>)>,
}

pub struct Pass {
    pub pipelines: Arc<Pipelines>,
    constants: StaticBuffer,
    slots: Vec<Slot>,
    bind_groups: Mutex<FxHashMap<BindGroupKey, wgpu::BindGroup>>,
}

/// The anisotropy, whether the first slot is magnified, and each slot's frame. A finish adds three slots.
type BindGroupKey = (u16, bool, [u8; shader::MOST_STAGES + 3]);

/// What one stage samples.
struct Slot {
    frames: Vec<Arc<Texture>>,
    rate: f32,
    clamp: bool,
    blocky: bool,
}

impl Material {
    /// `textures` gives at least one frame for any stage that is not plain white.
    pub fn new(
        gpu: &Gpu,
        pipelines: &PipelineCache,
        shader: &Shader,
        role: PassRole,
        finish: Option<&Finish>,
        mut textures: impl FnMut(&Stage) -> Vec<Arc<Texture>>,
    ) -> Self {
        let order = shader.draw_order();
        let mut shader = shader.clone();
        simplify(&mut shader.stages);
        let later_role = if role == PassRole::Layered { PassRole::Surface } else { role };
        let roles = std::iter::once(role).chain(std::iter::repeat(later_role));
        let mut folds: Vec<_> = fold::fold(&shader.stages).into_iter().zip(roles).collect();
        let is_solid = shader.stages.first().is_some_and(fold::hides_all) && order == shader::sort::OPAQUE;
        let stays_put = shader.deforms.is_empty() && !shader.polygon_offset;
        if shader.fog.is_some() && order > shader::sort::OPAQUE {
            folds.push((StageGroup { stages: &[], combine: PassBlend::Over, writes_depth: false }, PassRole::FogFace));
        }
        let (mut takes_light, mut reads_clock, mut has_finish) = (false, false, false);
        let passes = folds.iter().map(|(fold, role)| {
            let (program, constants) = ProgramWriter::write(&shader, fold, *role, finish);
            has_finish |= !program.finish.is_empty();
            takes_light |= program.takes_light;
            let slots = fold.stages.iter().filter_map(|stage| {
                let (rate, clamp) = match stage.texture {
                    shader::Texture::White => return None,
                    shader::Texture::Lightmap => (0.0, true),
                    shader::Texture::Images { rate, .. } => (rate, stage.clamp),
                };
                Some(Slot { frames: textures(stage), rate, clamp, blocky: stage.blocky })
            });
            let maps = finish.filter(|_| !program.finish.is_empty()).into_iter().flat_map(Finish::maps).flatten();
            let slots: Vec<_> = slots.chain(maps.map(|map| Slot::still(map.texture.clone(), map.clamp))).collect();
            reads_clock |= slots.iter().any(|slot| slot.frames.len() > 1) || fold.stages.iter().any(moves);
            let constants = StaticBuffer::new(gpu, wgpu::BufferUsages::UNIFORM, &constants);
            Pass { pipelines: pipelines.register(program), constants, slots, bind_groups: Mutex::default() }
        });
        Self {
            passes: passes.collect(),
            order,
            is_animated: reads_clock || !shader.deforms.is_empty(),
            takes_light,
            cull: shader.cull,
            is_occluder: is_solid && stays_put && shader.cull != Cull::DrawBack,
            reach: shader.deforms.iter().map(reach).sum(),
            facing: shader.deforms.iter().copied().find(|it| matches!(it, Deform::Sprite | Deform::AxialSprite)),
            is_solid: is_solid && role != PassRole::Sky || role == PassRole::Depth,
            has_finish,
            custom: None,
        }
    }

    /// `textures` are its own image, the lightmap, and then those that it names.
    pub fn of_mod(
        gpu: &Gpu,
        pipelines: &PipelineCache,
        (path, shader): (String, Arc<ModShader>),
        textures: Vec<Arc<Texture>>,
    ) -> Self {
        let program = custom::program(shader.clone(), textures.len());
        let (cull, constants) =
            (program.cull, StaticBuffer::new(gpu, wgpu::BufferUsages::UNIFORM, &[glam::Vec4::ZERO]));
        let slots = textures.into_iter().enumerate().map(|(at, texture)| Slot::still(texture, at == 1)).collect();
        // What reads the scene needs all that is solid to be drawn before it.
        let is_solid = !shader.traits.intersects(Traits::TRANSPARENT | Traits::READS_COLOR | Traits::READS_GEOMETRY);
        Self {
            passes: vec![Pass {
                pipelines: pipelines.register(program),
                constants,
                slots,
                bind_groups: Mutex::default(),
            }],
            order: if is_solid { shader::sort::OPAQUE } else { shader::sort::BLENDED },
            is_animated: true,
            takes_light: false,
            cull,
            // Its shader may discard any pixel, or be switched off.
            is_occluder: false,
            reach: 0.0,
            facing: None,
            is_solid: is_solid && !shader.traits.contains(Traits::HAS_HOLES),
            has_finish: false,
            custom: Some((path, shader)),
        }
    }

    pub fn traits(&self) -> Traits {
        self.custom.as_ref().map(|(_, shader)| shader.traits).unwrap_or_default()
    }
}

impl Slot {
    fn still(texture: Arc<Texture>, clamp: bool) -> Self {
        Self { frames: vec![texture], rate: 0.0, clamp, blocky: false }
    }
}

fn moves(stage: &Stage) -> bool {
    !stage.tc_mods.is_empty()
        || matches!(stage.rgb, shader::RgbGen::Wave(_))
        || matches!(stage.alpha, shader::AlphaGen::Wave(_))
}

fn reach(deform: &Deform) -> f32 {
    match deform {
        Deform::Wave { wave, .. } => wave.base.abs() + wave.amplitude.abs(),
        Deform::Move { direction, wave } => direction.length() * (wave.base.abs() + wave.amplitude.abs()),
        Deform::Bulge { height, .. } => height.abs(),
        Deform::Normal { .. } | Deform::Sprite | Deform::AxialSprite => 0.0,
    }
}

impl Pass {
    /// Several animations in one pass have many combinations of frames.
    const MOST_BIND_GROUPS: usize = 256;

    /// The longer side of the first image, in texels.
    pub fn first_image_size(&self) -> Option<u32> {
        let texture = self.slots.first()?.frames[0].view.texture();
        Some(texture.width().max(texture.height()))
    }

    /// If the first image `is_magnified`, it is sampled without mipmaps, which a software driver does twice as fast.
    pub fn bind_group(
        &self,
        gpu: &Gpu,
        samplers: &Samplers,
        (time, is_magnified): (f32, bool),
        cameras: &[(&str, &wgpu::TextureView)],
    ) -> wgpu::BindGroup {
        let mut frames = [0; _];
        for (frame, slot) in frames.iter_mut().zip(&self.slots) {
            *frame = ((time * slot.rate) as usize % slot.frames.len()) as u8;
        }
        let mut bind_groups = self.bind_groups.lock();
        if bind_groups.len() > Self::MOST_BIND_GROUPS {
            bind_groups.clear();
        }
        let create = || {
            let sampled = self.slots.iter().zip(frames).enumerate().flat_map(|(index, (slot, frame))| {
                let texture = &slot.frames[usize::from(frame)];
                let mipmaps = texture.has_mipmaps && !(is_magnified && index == 0);
                let by_clamp =
                    if slot.blocky { &samplers.blocky } else { &samplers.by_mipmaps_and_clamp[usize::from(mipmaps)] };
                let sampler = &by_clamp[usize::from(slot.clamp)];
                let picture = texture.camera.as_ref().and_then(|name| cameras.iter().find(|it| it.0 == name));
                [
                    wgpu::BindingResource::TextureView(picture.map_or(&texture.view, |it| it.1)),
                    wgpu::BindingResource::Sampler(sampler),
                ]
            });
            let resources = std::iter::once(self.constants.buffer.as_entire_binding()).chain(sampled);
            bind_group(gpu, &self.pipelines.material_layout, resources)
        };
        if self.slots.iter().flat_map(|slot| &slot.frames).any(|texture| texture.camera.is_some()) {
            return create();
        }
        bind_groups.entry((samplers.anisotropy, is_magnified, frames)).or_insert_with(create).clone()
    }
}

pub struct Samplers {
    pub anisotropy: u16,
    by_mipmaps_and_clamp: [[wgpu::Sampler; 2]; 2],
    blocky: [wgpu::Sampler; 2],
}

impl Samplers {
    pub fn new(gpu: &Gpu, anisotropy: u16) -> Self {
        use wgpu::FilterMode::{Linear, Nearest};
        use wgpu::SamplerDescriptor as Descriptor;

        let by_clamp = |base: Descriptor| {
            [wgpu::AddressMode::Repeat, wgpu::AddressMode::ClampToEdge].map(|mode| {
                gpu.device.create_sampler(&Descriptor { address_mode_u: mode, address_mode_v: mode, ..base })
            })
        };
        let bilinear = Descriptor { mag_filter: Linear, min_filter: Linear, ..Default::default() };
        let trilinear = Descriptor { mipmap_filter: wgpu::MipmapFilterMode::Linear, ..bilinear };
        let by_mipmaps_and_clamp = [
            // Told that there is one level, a software driver does not work out which to use.
            by_clamp(Descriptor { lod_max_clamp: 0.0, ..bilinear }),
            by_clamp(Descriptor { anisotropy_clamp: anisotropy, ..trilinear }),
        ];
        Self { anisotropy, by_mipmaps_and_clamp, blocky: by_clamp(Descriptor { mag_filter: Nearest, ..trilinear }) }
    }
}
