//! The device, and the buffers and textures on it.

mod attachments;
mod brightness;
mod device;
mod target;
mod texture;

use brushfire_content::Allocation;

pub use attachments::{Attachments, DEPTH_FORMAT, attachment, begin_pass, color_attachment};
pub use device::{Gpu, GpuInstance, Window};
pub use target::Target;
pub use texture::{Mipmaps, Texture};

use crate::geometry::Triangles;

/// Data that is uploaded once.
#[derive(Debug)]
pub struct StaticBuffer {
    pub buffer: wgpu::Buffer,
    _allocation: Allocation,
}

impl StaticBuffer {
    pub fn new<T: bytemuck::Pod>(gpu: &Gpu, usage: wgpu::BufferUsages, data: &[T]) -> Self {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        let buffer = writable_buffer(gpu, usage, bytes.len());
        gpu.queue.write_buffer(&buffer, 0, bytes);
        Self { buffer, _allocation: gpu.memory.allocate(bytes.len()) }
    }
}

#[derive(Debug)]
pub struct Mesh {
    pub vertices: StaticBuffer,
    pub indices: StaticBuffer,
    pub index_count: u32,
}

impl Mesh {
    pub fn new(gpu: &Gpu, triangles: &Triangles) -> Self {
        Self::of(gpu, &triangles.vertices, &triangles.indices)
    }

    pub fn of<V: bytemuck::Pod>(gpu: &Gpu, vertices: &[V], indices: &[u32]) -> Self {
        Self {
            vertices: StaticBuffer::new(gpu, wgpu::BufferUsages::VERTEX, vertices),
            indices: StaticBuffer::new(gpu, wgpu::BufferUsages::INDEX, indices),
            index_count: indices.len() as u32,
        }
    }
}

/// Data that is replaced every frame. The buffer grows to fit.
pub struct DynamicBuffer {
    pub buffer: wgpu::Buffer,
}

impl DynamicBuffer {
    const FIRST_SIZE: usize = 1 << 16;

    pub fn new(gpu: &Gpu, usage: wgpu::BufferUsages) -> Self {
        Self { buffer: writable_buffer(gpu, usage, Self::FIRST_SIZE) }
    }

    /// Returns whether `buffer` is now a different one.
    pub fn write<T: bytemuck::Pod>(&mut self, gpu: &Gpu, data: &[T]) -> bool {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        let grows = bytes.len() as u64 > self.buffer.size();
        if grows {
            self.buffer = writable_buffer(gpu, self.buffer.usage(), bytes.len().next_power_of_two());
        }
        if !bytes.is_empty() {
            gpu.queue.write_buffer(&self.buffer, 0, bytes);
        }
        grows
    }
}

/// Binds `resources` in order from 0.
pub fn bind_group<'a>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries =
        Vec::from_iter((0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// With no layout, depth or multisampling.
pub fn plain_pipeline<'a>(
    module: &'a wgpu::ShaderModule,
    buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    targets: &'a [Option<wgpu::ColorTargetState>],
) -> wgpu::RenderPipelineDescriptor<'a> {
    let options = Default::default;
    wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState { module, entry_point: None, compilation_options: options(), targets }),
        multiview_mask: None,
        cache: None,
    }
}

fn writable_buffer(gpu: &Gpu, usage: wgpu::BufferUsages, bytes: usize) -> wgpu::Buffer {
    // An empty buffer cannot be bound.
    let (size, usage) = (bytes.max(4) as u64, usage | wgpu::BufferUsages::COPY_DST);
    gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}
