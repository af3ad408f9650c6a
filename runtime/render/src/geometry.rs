//! Vertices and planes, as the rest of the crate shares them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

/// The vertex of everything but models. Front faces wind clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub lightmap_uv: Vec2,
    /// In a texture array.
    pub layer: f32,
    pub color: [u8; 4],
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, color: [u8::MAX; 4], ..Self::default() }
    }

    pub fn colored(self, color: Vec4) -> Self {
        Self { color: (color * 255.0 + 0.5).to_array().map(|part| part as u8), ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Triangles {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Triangles {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
    }

    /// Adds a convex polygon.
    pub fn fan(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.indices.extend((first + 2..self.vertices.len() as u32).flat_map(|last| [first, last - 1, last]));
    }

    /// Adds a sheet of cells. Seen from its front, columns run to the right and rows run down.
    pub fn grid(&mut self, columns: u32, rows: u32, vertex: impl Fn(Vec2) -> Vertex) {
        let first = self.vertices.len() as u32;
        let size = Vec2::new(columns as f32, rows as f32);
        for row in 0..=rows {
            self.vertices.extend((0..=columns).map(|column| vertex(Vec2::new(column as f32, row as f32) / size)));
        }
        for corner in (0..rows).flat_map(|row| (0..columns).map(move |column| first + row * (columns + 1) + column)) {
            let below = corner + columns + 1;
            self.indices.extend([corner, corner + 1, below + 1, corner, below + 1, below]);
        }
    }

    pub fn mean_area(&self) -> f32 {
        let triangles =
            self.indices.as_chunks().0.iter().map(|corners| corners.map(|at| self.vertices[at as usize].position));
        triangles.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum::<f32>() / (self.indices.len() / 3) as f32
    }

    pub fn append(&mut self, vertices: impl IntoIterator<Item = Vertex>, indices: &[u32]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        self.indices.extend(indices.iter().map(|index| first + index));
    }
}

pub fn plane_through(point: Vec3, normal: Vec3) -> Vec4 {
    normal.extend(-normal.dot(point))
}

pub fn height_above(plane: Vec4, point: Vec3) -> f32 {
    plane.dot(point.extend(1.0))
}
