//! Uploads a draw list, and records its draws into render passes.

use glam::Vec4;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wgpu::BufferUsages;

use super::{BONE_ROWS, Draw, DrawList, Geometry, Instance, Pass, Region};
use crate::gpu::{DynamicBuffer, Gpu, bind_group};
use crate::material::{Pipeline, PipelineCache, Samplers, TargetFormat};
use crate::mod_shader::Traits;
use crate::task::Task;

pub struct Submitter {
    gpu: Gpu,
    vertices: DynamicBuffer,
    shaped_vertices: DynamicBuffer,
    indices: DynamicBuffer,
    instances: Uniforms,
    bones: Uniforms,
    samplers: Samplers,
    /// Whether a frame goes without a mod's shader until that is built, rather than wait.
    pub skips_unbuilt: bool,
    /// By what tells their pipelines apart.
    building: FxHashMap<usize, Task<()>>,
}

/// A stream of which each draw sees one stretch.
struct Uniforms {
    stream: DynamicBuffer,
    stretch_bytes: usize,
    group: Option<wgpu::BindGroup>,
}

impl Uniforms {
    fn new(gpu: &Gpu, stretch_bytes: usize) -> Self {
        Self { stream: DynamicBuffer::new(gpu, BufferUsages::UNIFORM), stretch_bytes, group: None }
    }

    fn upload<T: bytemuck::Pod>(&mut self, gpu: &Gpu, pipelines: &PipelineCache, data: &[T]) -> wgpu::BindGroup {
        if self.stream.write(gpu, data) {
            self.group = None;
        }
        let create = || {
            let (buffer, size) = (&self.stream.buffer, wgpu::BufferSize::new(self.stretch_bytes as u64));
            let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
            bind_group(gpu, &pipelines.instance_layout, [resource])
        };
        self.group.get_or_insert_with(create).clone()
    }
}

/// What the draws of one pass are given.
pub struct Bindings<'a> {
    /// From [`Submitter::upload`].
    pub uniforms: &'a [wgpu::BindGroup; 2],
    pub frame: &'a wgpu::BindGroup,
    pub cameras: &'a [(&'a str, &'a wgpu::TextureView)],
}

impl Submitter {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            vertices: DynamicBuffer::new(gpu, BufferUsages::VERTEX),
            shaped_vertices: DynamicBuffer::new(gpu, BufferUsages::VERTEX),
            indices: DynamicBuffer::new(gpu, BufferUsages::INDEX),
            instances: Uniforms::new(gpu, size_of::<Instance>()),
            bones: Uniforms::new(gpu, BONE_ROWS * size_of::<Vec4>()),
            samplers: Samplers::new(gpu, 1),
            skips_unbuilt: false,
            building: FxHashMap::default(),
        }
    }

    pub fn set_anisotropy(&mut self, anisotropy: u16) {
        if self.samplers.anisotropy != anisotropy {
            self.samplers = Samplers::new(&self.gpu, anisotropy);
        }
    }

    /// Whether it can be drawn with now. If not, it is being built.
    fn is_usable(&mut self, draw: &Draw, pipeline: &Pipeline) -> bool {
        let is_mods = draw.material.custom.is_some() && !draw.material.traits().contains(Traits::BUILT_IN);
        let Some(key) = pipeline.unbuilt().filter(|_| is_mods && self.skips_unbuilt) else { return true };
        self.building.entry(key).or_insert_with(|| pipeline.start());
        false
    }

    pub fn can_draw(&mut self, draw: &Draw, output: TargetFormat) -> bool {
        let mut pipelines = draw.material.passes.iter().filter_map(|pass| pass.pipelines.pick(draw.variant, output));
        pipelines.all(|pipeline| self.is_usable(draw, &pipeline))
    }

    /// Returns the draw calls and the triangles.
    pub(super) fn record(
        &mut self,
        render: &mut wgpu::RenderPass,
        list: &DrawList,
        (from, output): (&Pass, TargetFormat),
        bindings: Bindings,
    ) -> [u32; 2] {
        let Bindings { uniforms: [instance_group, bone_group], frame, cameras } = bindings;
        let draws = list.draws[from.draws.clone()].iter();
        let passes = draws.flat_map(|draw| draw.material.passes.iter().map(move |pass| (draw, pass)));
        let calls = passes.filter_map(|(draw, pass)| Some((draw, pass, pass.pipelines.pick(draw.variant, output)?)));
        let calls = Vec::from_iter(calls.filter(|(draw, _, pipeline)| self.is_usable(draw, pipeline)));
        let unbuilt: FxHashMap<_, _> = calls.iter().filter_map(|(.., it)| Some((it.unbuilt()?, it))).collect();
        if !unbuilt.is_empty() {
            unbuilt.into_par_iter().for_each(|(_, pipeline)| _ = pipeline.get());
        }
        let counts = [calls.len() as u32, calls.iter().map(|(draw, ..)| draw.indices.len() as u32 / 3).sum()];
        render.set_bind_group(3, frame, &[]);
        let (mut geometry, mut region, mut instance) = (None, None, None);
        for (draw, pass, pipeline) in calls {
            if region.replace(draw.region) != Some(draw.region) {
                set_region(render, draw.region, from.size);
            }
            if geometry.replace(&draw.geometry) != Some(&draw.geometry) {
                self.set_geometry(render, &draw.geometry);
                if let Some(offset) = draw.geometry.bones {
                    render.set_bind_group(2, bone_group, &[offset]);
                }
            }
            if instance.replace(draw.instance) != Some(draw.instance) {
                render.set_bind_group(0, instance_group, &[draw.instance * size_of::<Instance>() as u32]);
            }
            let time = list.instances[draw.instance as usize].time;
            render.set_pipeline(pipeline.get());
            render.set_bind_group(
                1,
                &pass.bind_group(&self.gpu, &self.samplers, (time, draw.is_magnified), cameras),
                &[],
            );
            render.draw_indexed(draw.indices.clone(), 0, 0..1);
        }
        counts
    }

    pub fn upload(&mut self, list: &mut DrawList, pipelines: &PipelineCache) -> [wgpu::BindGroup; 2] {
        self.building.retain(|_, task| !task.is_finished());
        self.vertices.write(&self.gpu, &list.stream.vertices);
        self.shaped_vertices.write(&self.gpu, &list.shaped);
        self.indices.write(&self.gpu, &list.stream.indices);
        if !list.bone_rows.is_empty() {
            // The last model sees as long a stretch as any other.
            list.bone_rows.extend([Vec4::ZERO; BONE_ROWS]);
        }
        let instances = self.instances.upload(&self.gpu, pipelines, &list.instances);
        [instances, self.bones.upload(&self.gpu, pipelines, &list.bone_rows)]
    }

    fn set_geometry(&self, render: &mut wgpu::RenderPass, geometry: &Geometry) {
        let of_frame = if geometry.bones.is_some() { &self.shaped_vertices } else { &self.vertices };
        let vertices = geometry.vertices.as_ref().unwrap_or(&of_frame.buffer);
        for (slot, &offset) in (0..).zip(geometry.keyframes.as_ref().map_or(&[0][..], |offsets| offsets)) {
            render.set_vertex_buffer(slot, vertices.slice(offset..));
        }
        let indices = geometry.indices.as_ref().unwrap_or(&self.indices.buffer);
        render.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}

fn set_region(render: &mut wgpu::RenderPass, region: Region, size: [u32; 2]) {
    let [left, top, width, height] = region.rect.pixels(size);
    render.set_viewport(0.0, 0.0, size[0] as f32, size[1] as f32, region.depths[0], region.depths[1]);
    render.set_scissor_rect(left, top, width, height);
}
