//! Pipelines, made when first needed and shared by every material of the same build.

use std::sync::{Arc, OnceLock};

use brushfire_formats::shader::{BlendFunc, Cull, Factor};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use wgpu::TextureViewDimension::{D2, D2Array};

use super::fold::PassBlend;
use super::program::{PassRole, Program};
use super::variant::{Variant, wgsl};
use crate::geometry::Vertex;
use crate::gpu::{DEPTH_FORMAT, Gpu, plain_pipeline};
use crate::task::Task;

/// The format of the colour attachment, or the depth format if there is none; and the samples.
pub type TargetFormat = (wgpu::TextureFormat, u32);

/// Every program that a material on this device has had.
pub struct PipelineCache {
    device: wgpu::Device,
    /// Of the instance, and of the bones.
    pub instance_layout: wgpu::BindGroupLayout,
    /// Of the textures that belong to a frame, in the order that `lighting.wgsl` and the mods' prelude bind them.
    pub frame_layout: wgpu::BindGroupLayout,
    known: Mutex<FxHashMap<Arc<Program>, Arc<Pipelines>>>,
}

impl PipelineCache {
    pub fn new(gpu: &Gpu) -> Self {
        let (device, instance_layout) = (gpu.device.clone(), layout(&gpu.device, vec![uniform(true)]));
        use wgpu::BindingType::Sampler;
        use wgpu::SamplerBindingType::{Comparison, Filtering};
        let (color, depth) = (texture(COLOR, D2), texture(wgpu::TextureSampleType::Depth, D2));
        let frame =
            vec![depth, Sampler(Comparison), color, color, color, color, Sampler(Filtering), Sampler(Filtering)];
        Self { frame_layout: layout(&device, frame), device, instance_layout, known: Mutex::default() }
    }

    pub fn register(&self, program: Program) -> Arc<Pipelines> {
        let create = |program: &Arc<Program>| {
            Arc::new(Pipelines {
                device: self.device.clone(),
                program: program.clone(),
                instance_layout: self.instance_layout.clone(),
                frame_layout: self.frame_layout.clone(),
                material_layout: material_layout(&self.device, program),
                variants: Mutex::default(),
            })
        };
        let mut known = self.known.lock();
        if program.custom.is_some() {
            // Each save of a mod's shader makes another program.
            known.retain(|program, pipelines| program.custom.is_none() || Arc::strong_count(pipelines) > 1);
        }
        known.entry(Arc::new(program)).or_insert_with_key(create).clone()
    }
}

/// Empty until it is built.
type Built = Arc<OnceLock<wgpu::RenderPipeline>>;

/// Those of one program.
pub struct Pipelines {
    device: wgpu::Device,
    program: Arc<Program>,
    instance_layout: wgpu::BindGroupLayout,
    frame_layout: wgpu::BindGroupLayout,
    pub material_layout: wgpu::BindGroupLayout,
    variants: Mutex<FxHashMap<(Variant, TargetFormat), Built>>,
}

/// One that may be yet to build.
pub struct Pipeline<'a> {
    of: &'a Arc<Pipelines>,
    variant: Variant,
    output: TargetFormat,
    built: Built,
}

impl Pipeline<'_> {
    /// Builds it, or waits for the thread that is doing so.
    pub fn get(&self) -> &wgpu::RenderPipeline {
        self.built.get_or_init(|| self.of.build(self.variant, self.output))
    }

    /// Builds it on a thread of its own.
    pub fn start(&self) -> Task<()> {
        let (of, built, variant, output) = (self.of.clone(), self.built.clone(), self.variant, self.output);
        Task::spawn("shader", move || _ = built.get_or_init(|| of.build(variant, output)))
    }

    /// What tells it from others, unless it is built.
    pub fn unbuilt(&self) -> Option<usize> {
        self.built.get().is_none().then(|| Arc::as_ptr(&self.built).addr())
    }
}

impl Pipelines {
    /// `None` if the pass would draw nothing.
    pub fn pick(self: &Arc<Self>, variant: Variant, output: TargetFormat) -> Option<Pipeline<'_>> {
        (self.program.role != PassRole::FogFace || variant.contains(Variant::FOG)).then(|| {
            let variant = variant.fitted_to(&self.program);
            let built = self.variants.lock().entry((variant, output)).or_default().clone();
            Pipeline { of: self, variant, output, built }
        })
    }

    fn build(&self, variant: Variant, (format, samples): TargetFormat) -> wgpu::RenderPipeline {
        let Self { program, material_layout, .. } = self;
        let source = wgpu::ShaderSource::Wgsl(wgsl(program, variant).into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let custom = program.custom.as_ref().map(|it| {
            let source = wgpu::ShaderSource::Wgsl(it.module.as_str().into());
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&it.file), source })
        });
        let (bones, frame) = (variant.contains(Variant::JOINTED), variant.reads_frame(program));
        let groups = [
            Some(&self.instance_layout),
            Some(material_layout),
            bones.then_some(&self.instance_layout),
            Some(&self.frame_layout),
        ];
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups[..if frame { 4 } else { 2 + usize::from(bones) }],
            ..Default::default()
        });
        let combine = if variant.contains(Variant::FADED) { PassBlend::Over } else { program.combine };
        let write_mask = match program.role {
            PassRole::Depth => wgpu::ColorWrites::empty(),
            PassRole::Distance => wgpu::ColorWrites::RED | wgpu::ColorWrites::GREEN,
            PassRole::Mark => wgpu::ColorWrites::BLUE,
            _ => wgpu::ColorWrites::ALL,
        };
        let targets = [Some(wgpu::ColorTargetState { format, blend: blend_state(combine), write_mask })];
        let buffers = match variant {
            _ if variant.contains(Variant::JOINTED) => JOINTED_BUFFERS,
            _ if variant.contains(Variant::KEYFRAMES) => KEYFRAME_BUFFERS,
            _ => VERTEX_BUFFERS,
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("material"),
            layout: Some(&layout),
            primitive: primitive_state(program, variant),
            depth_stencil: (program.role != PassRole::Effect).then(|| depth_state(program, variant)),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: plain_pipeline(custom.as_ref().unwrap_or(module), &[], &targets)
                .fragment
                .filter(|_| format != DEPTH_FORMAT),
            ..plain_pipeline(module, buffers, &[])
        })
    }
}

const fn buffer(stride: usize, attributes: &[wgpu::VertexAttribute]) -> Option<wgpu::VertexBufferLayout<'_>> {
    Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode: wgpu::VertexStepMode::Vertex, attributes })
}

const VERTEX_BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[buffer(
    size_of::<Vertex>(),
    &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x2, 4 => Float32, 5 => Unorm8x4],
)];

const KEYFRAME_BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[
    buffer(8, &wgpu::vertex_attr_array![0 => Sint16x4]),
    buffer(8, &wgpu::vertex_attr_array![1 => Sint16x4]),
    buffer(8, &wgpu::vertex_attr_array![2 => Float32x2]),
];

const JOINTED_BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[buffer(
    size_of::<brushfire_formats::glb::Vertex>(),
    &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Unorm8x4, 4 => Uint8x4, 5 => Float32x4],
)];

fn uniform(has_dynamic_offset: bool) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset, min_binding_size: None }
}

const COLOR: wgpu::TextureSampleType = wgpu::TextureSampleType::Float { filterable: true };

fn texture(sample_type: wgpu::TextureSampleType, view_dimension: wgpu::TextureViewDimension) -> wgpu::BindingType {
    wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

fn material_layout(device: &wgpu::Device, program: &Program) -> wgpu::BindGroupLayout {
    let mut bindings = vec![uniform(false)];
    for slot in 0..program.textures {
        bindings.push(texture(COLOR, if program.role == PassRole::Layered && slot == 0 { D2Array } else { D2 }));
        bindings.push(wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering));
    }
    layout(device, bindings)
}

fn layout(device: &wgpu::Device, bindings: Vec<wgpu::BindingType>) -> wgpu::BindGroupLayout {
    let entry = |(binding, ty)| {
        let is_buffer = matches!(ty, wgpu::BindingType::Buffer { .. });
        let visibility = if is_buffer { wgpu::ShaderStages::VERTEX_FRAGMENT } else { wgpu::ShaderStages::FRAGMENT };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn primitive_state(program: &Program, variant: Variant) -> wgpu::PrimitiveState {
    use wgpu::PrimitiveTopology::{LineList, TriangleList};
    wgpu::PrimitiveState {
        topology: if program.role == PassRole::Lines { LineList } else { TriangleList },
        front_face: if variant.contains(Variant::MIRRORED) { wgpu::FrontFace::Ccw } else { wgpu::FrontFace::Cw },
        cull_mode: match program.cull {
            Cull::DrawFront => Some(wgpu::Face::Back),
            Cull::DrawBack => Some(wgpu::Face::Front),
            Cull::DrawBoth => None,
        },
        ..Default::default()
    }
}

fn depth_state(program: &Program, variant: Variant) -> wgpu::DepthStencilState {
    let compare = match (program.role, program.depth_equal) {
        (PassRole::Lines | PassRole::Mark, _) => wgpu::CompareFunction::Always,
        (_, true) => wgpu::CompareFunction::Equal,
        (_, false) => wgpu::CompareFunction::GreaterEqual,
    };
    let is_lifted = variant.contains(Variant::DECAL) && program.role != PassRole::Lines;
    let lift = wgpu::DepthBiasState { constant: 2, slope_scale: 1.0, clamp: 0.0 };
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(program.writes_depth),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: if is_lifted { lift } else { Default::default() },
    }
}

fn blend_state(combine: PassBlend) -> Option<wgpu::BlendState> {
    let (source, destination) = match combine {
        PassBlend::Replace => return None,
        PassBlend::Over => (Factor::One, Factor::OneMinusSourceAlpha),
        PassBlend::Darken => (Factor::DestinationColor, Factor::Zero),
        PassBlend::Scale => (Factor::DestinationColor, Factor::SourceColor),
        PassBlend::Other(BlendFunc { source, destination }) => (source, destination),
    };
    let component = |source, destination| wgpu::BlendComponent {
        src_factor: blend_factor(source),
        dst_factor: blend_factor(destination),
        operation: wgpu::BlendOperation::Add,
    };
    // The frame's alpha stays 1, or a compositor would show the desktop through it.
    Some(wgpu::BlendState { color: component(source, destination), alpha: component(Factor::Zero, Factor::One) })
}

fn blend_factor(factor: Factor) -> wgpu::BlendFactor {
    match factor {
        Factor::Zero => wgpu::BlendFactor::Zero,
        Factor::One => wgpu::BlendFactor::One,
        Factor::SourceColor => wgpu::BlendFactor::Src,
        Factor::OneMinusSourceColor => wgpu::BlendFactor::OneMinusSrc,
        Factor::SourceAlpha => wgpu::BlendFactor::SrcAlpha,
        Factor::OneMinusSourceAlpha => wgpu::BlendFactor::OneMinusSrcAlpha,
        Factor::DestinationColor => wgpu::BlendFactor::Dst,
        Factor::OneMinusDestinationColor => wgpu::BlendFactor::OneMinusDst,
    }
}
