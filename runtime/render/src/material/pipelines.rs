//! Pipelines, made when first needed and shared by every material of the same build.

use std::sync::Arc;

use brushfire_formats::shader::{BlendFunc, Cull, Factor};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fold::Combine;
use super::program::{Program, Role};
use super::variant::{Variant, wgsl};
use crate::geometry::Vertex;
use crate::gpu::{DEPTH_FORMAT, Gpu};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProgramId(usize);

pub type PipelineKey = (ProgramId, Variant);

/// The format of the colour attachment, and its samples.
pub type Output = (wgpu::TextureFormat, u32);

pub struct Pipelines {
    device: wgpu::Device,
    /// Of the instance, and of the bones.
    pub instance_layout: wgpu::BindGroupLayout,
    ids: FxHashMap<Arc<Program>, ProgramId>,
    programs: Vec<(Arc<Program>, wgpu::BindGroupLayout)>,
    output: Option<Output>,
    built: FxHashMap<PipelineKey, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            device: gpu.device.clone(),
            instance_layout: layout(&gpu.device, vec![uniform(true)]),
            ids: FxHashMap::default(),
            programs: Vec::new(),
            output: None,
            built: FxHashMap::default(),
        }
    }

    pub fn register(&mut self, program: Program) -> ProgramId {
        *self.ids.entry(Arc::new(program)).or_insert_with_key(|program| {
            let mut bindings = vec![uniform(false)];
            for slot in 0..program.textures {
                use wgpu::TextureViewDimension::{D2, D2Array};
                bindings.push(wgpu::BindingType::Texture {
                    sample_type: wgpu::TextureSampleType::Float { filterable: true },
                    view_dimension: if program.role == Role::Layered && slot == 0 { D2Array } else { D2 },
                    multisampled: false,
                });
                bindings.push(wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering));
            }
            self.programs.push((program.clone(), layout(&self.device, bindings)));
            ProgramId(self.programs.len() - 1)
        })
    }

    pub fn material_layout(&self, id: ProgramId) -> &wgpu::BindGroupLayout {
        &self.programs[id.0].1
    }

    /// `None` if the pass would draw nothing.
    pub fn key(&self, id: ProgramId, variant: Variant) -> Option<PipelineKey> {
        let program = &self.programs[id.0].0;
        (program.role != Role::FogFace || variant.contains(Variant::FOG)).then(|| (id, variant.fitted_to(program)))
    }

    /// Builds those that are missing, in parallel.
    pub fn prepare(&mut self, output: Output, keys: impl Iterator<Item = PipelineKey>) {
        if self.output.replace(output) != Some(output) {
            self.built.clear();
        }
        let missing: FxHashSet<_> = keys.filter(|key| !self.built.contains_key(key)).collect();
        if !missing.is_empty() {
            let built: Vec<_> = missing.into_par_iter().map(|key| (key, self.build(key, output))).collect();
            self.built.extend(built);
        }
    }

    /// It must have been prepared.
    pub fn get(&self, key: PipelineKey) -> &wgpu::RenderPipeline {
        &self.built[&key]
    }

    fn build(&self, (id, variant): PipelineKey, (format, samples): Output) -> wgpu::RenderPipeline {
        let (program, material_layout) = &self.programs[id.0];
        let source = wgpu::ShaderSource::Wgsl(wgsl(program, variant).into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let groups = [&self.instance_layout, material_layout, &self.instance_layout].map(Some);
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: if variant.contains(Variant::JOINTED) { &groups } else { &groups[..2] },
            ..Default::default()
        });
        let combine = if variant.contains(Variant::FADED) { Combine::Over } else { program.combine };
        let write_mask = if program.role == Role::Depth { wgpu::ColorWrites::empty() } else { wgpu::ColorWrites::ALL };
        let target = wgpu::ColorTargetState { format, blend: blend_state(combine), write_mask };
        let buffers = match variant {
            _ if variant.contains(Variant::JOINTED) => JOINTED_BUFFERS,
            _ if variant.contains(Variant::KEYFRAMES) => KEYFRAME_BUFFERS,
            _ => VERTEX_BUFFERS,
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("material"),
            layout: Some(&layout),
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
            primitive: primitive_state(program, variant),
            depth_stencil: Some(depth_state(program, variant)),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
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
        topology: if program.role == Role::Lines { LineList } else { TriangleList },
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
        (Role::Lines, _) => wgpu::CompareFunction::Always,
        (_, true) => wgpu::CompareFunction::Equal,
        (_, false) => wgpu::CompareFunction::GreaterEqual,
    };
    let lift = wgpu::DepthBiasState { constant: 2, slope_scale: 1.0, clamp: 0.0 };
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(program.writes_depth),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: if variant.contains(Variant::DECAL) && program.role != Role::Lines { lift } else { Default::default() },
    }
}

fn blend_state(combine: Combine) -> Option<wgpu::BlendState> {
    let (source, destination) = match combine {
        Combine::Replace => return None,
        Combine::Over => (Factor::One, Factor::OneMinusSourceAlpha),
        Combine::Darken => (Factor::DestinationColor, Factor::Zero),
        Combine::Scale => (Factor::DestinationColor, Factor::SourceColor),
        Combine::Other(BlendFunc { source, destination }) => (source, destination),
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
