//! Solids built from bevelled slabs and turned profiles. x is forward, y left and z up.

use std::f32::consts::{PI, TAU};
use std::iter::Sum;
use std::ops::Add;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::paint::Paint;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// What the palette holds at `uv`, for drawing icons.
    pub color: Vec3,
    pub glows: bool,
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// Clockwise.
    pub triangles: Vec<[usize; 3]>,
}

/// A convex side view, as (x, z), given a width across y and bevelled all round.
pub fn slab(outline: &[(f32, f32)], width: f32, paint: impl Into<Paint>) -> Mesh {
    let corner = |index: usize| Vec2::from(outline[index % outline.len()]);
    let shortest = (0..outline.len()).map(|edge| corner(edge).distance(corner(edge + 1))).fold(width, f32::min);
    bevelled(outline, width, (0.2 * shortest).min(0.6), paint)
}

/// A [`slab`] with a bevel of this size. With none, it has about a quarter of the triangles.
pub fn bevelled(outline: &[(f32, f32)], width: f32, bevel: f32, paint: impl Into<Paint>) -> Mesh {
    let (paint, count) = (paint.into(), outline.len());
    let corner = |index: usize| Vec2::from(outline[index % count]);
    let middle = (0..count).map(corner).sum::<Vec2>() / count as f32;
    let outward = |edge: usize| {
        let normal = (corner(edge + 1) - corner(edge)).perp().normalize();
        normal * normal.dot(corner(edge) - middle).signum()
    };
    let (low, high) = outline.iter().fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it.1), high.max(it.1)));

    // Each corner has three vertices on each side: of the side itself, and of the two rims that meet there.
    let mut mesh = Mesh::default();
    for index in 0..count {
        let (before, after) = (outward(index + count - 1), outward(index));
        let inset = corner(index) - (before + after) * bevel / (1.0 + before.dot(after)).max(0.3);
        let depth = (high - inset.y) / (high - low);
        for side in [1.0, -1.0] {
            let core = vec3(inset.x, side * (width / 2.0 - bevel), inset.y);
            for normal in [Vec3::Y * side, vec3(before.x, 0.0, before.y), vec3(after.x, 0.0, after.y)] {
                mesh.vertex(core + normal * bevel, normal, paint, depth);
            }
        }
    }
    for index in 0..count {
        let (here, next) = (6 * index, 6 * ((index + 1) % count));
        mesh.face(&[here + 2, next + 1, next + 4, here + 5]);
        mesh.face(&[here + 1, here + 2, here + 5, here + 4]);
        for (here, next) in [(here, next), (here + 3, next + 3)] {
            mesh.face(&[here, here + 1, here + 2]);
            mesh.face(&[here, here + 2, next + 1, next]);
        }
    }
    for side in [0, 3] {
        mesh.face(&Vec::from_iter((0..count).map(|index| 6 * index + side)));
    }
    mesh
}

/// A bevelled box between two x and two z.
pub fn bar((back, front): (f32, f32), (low, high): (f32, f32), width: f32, paint: impl Into<Paint>) -> Mesh {
    slab(&[(back, low), (front, low), (front, high), (back, high)], width, paint)
}

/// A profile of (x, radius), turned about the x axis. Its outside is on the left as it is traced.
pub fn lathe(profile: &[(f32, f32)], sides: usize, paint: impl Into<Paint>) -> Mesh {
    let (mut mesh, paint) = (Mesh::default(), paint.into());
    for pair in profile.windows(2) {
        let (from, to) = (Vec2::from(pair[0]), Vec2::from(pair[1]));
        let normal = (to - from).perp().normalize();
        mesh.band([(from, normal), (to, normal)], sides, paint);
    }
    mesh
}

/// A closed cylinder along x.
pub fn rod((back, front): (f32, f32), radius: f32, paint: impl Into<Paint>) -> Mesh {
    let sides = if radius < 1.0 { 6 } else { 12 };
    lathe(&[(back, 0.0), (back, radius), (front, radius), (front, 0.0)], sides, paint)
}

/// A ring about the x axis, of square section.
pub fn ring(radius: f32, thickness: f32, paint: impl Into<Paint>) -> Mesh {
    let (half, inner) = (thickness / 2.0, radius - thickness);
    lathe(&[(-half, inner), (-half, radius), (half, radius), (half, inner), (-half, inner)], 20, paint)
}

pub fn ball(radius: f32, paint: impl Into<Paint>) -> Mesh {
    let (mut mesh, paint) = (Mesh::default(), paint.into());
    let rows = if radius < 4.0 { 4 } else { 8 };
    let row = |row: usize| Vec2::from_angle(PI * row as f32 / rows as f32);
    (0..rows).for_each(|index| mesh.band([index, index + 1].map(|it| (row(it) * radius, row(it))), 2 * rows, paint));
    mesh
}

/// A square that shows a whole image, seen from both sides by a shader that does not cull.
pub fn card(middle: Vec3, right: Vec3, down: Vec3) -> Mesh {
    let vertex = |uv: Vec2| Vertex {
        position: middle + right * (2.0 * uv.x - 1.0) + down * (2.0 * uv.y - 1.0),
        normal: down.cross(right).normalize(),
        uv,
        color: Vec3::ONE,
        glows: true,
    };
    let vertices = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(vertex).into();
    Mesh { vertices, triangles: vec![[0, 1, 2], [0, 2, 3]] }
}

impl Mesh {
    fn vertex(&mut self, position: Vec3, normal: Vec3, paint: Paint, depth: f32) {
        let (uv, color) = (paint.uv(depth), paint.color(depth));
        self.vertices.push(Vertex { position, normal, uv, color, glows: paint.glows });
    }

    /// A convex polygon, wound to face the way that its normals do.
    fn face(&mut self, corners: &[usize]) {
        for pair in corners[1..].windows(2) {
            let [a, b, c] = [corners[0], pair[0], pair[1]].map(|index| self.vertices[index]);
            let facing = (c.position - a.position).cross(b.position - a.position).dot(a.normal + b.normal + c.normal);
            if facing.abs() > 1e-5 {
                let (second, third) = if facing > 0.0 { (pair[0], pair[1]) } else { (pair[1], pair[0]) };
                self.triangles.push([corners[0], second, third]);
            }
        }
    }

    /// Joins two circles about the x axis, each given as a point and a normal in (x, radius).
    fn band(&mut self, circles: [(Vec2, Vec2); 2], sides: usize, paint: Paint) {
        let first = self.vertices.len();
        for side in 0..sides {
            let around = Vec2::from_angle(TAU * (side as f32 + 0.5) / sides as f32);
            let turned = |flat: Vec2| vec3(flat.x, flat.y * around.x, flat.y * around.y);
            for (point, normal) in circles {
                self.vertex(turned(point), turned(normal), paint, 0.5 - 0.5 * turned(normal).z);
            }
        }
        for side in 0..sides {
            let (here, next) = (first + 2 * side, first + 2 * ((side + 1) % sides));
            self.face(&[here, here + 1, next + 1, next]);
        }
    }

    pub fn placed(mut self, place: Affine3A) -> Self {
        let normals = place.matrix3.inverse().transpose();
        for vertex in &mut self.vertices {
            vertex.position = place.transform_point3(vertex.position);
            vertex.normal = (normals * vertex.normal).normalize();
        }
        if place.matrix3.determinant() < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        }
        self
    }

    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.placed(Affine3A::from_translation(vec3(x, y, z)))
    }

    pub fn turned(self, axis: Vec3, degrees: f32) -> Self {
        self.placed(Affine3A::from_quat(Quat::from_axis_angle(axis, degrees.to_radians())))
    }

    pub fn scaled(self, factor: f32) -> Self {
        self.placed(Affine3A::from_scale(Vec3::splat(factor)))
    }

    /// With its x axis pointing up.
    pub fn upright(self) -> Self {
        self.turned(Vec3::Y, -90.0)
    }

    /// With its side view facing forward.
    pub fn frontal(self) -> Self {
        self.turned(Vec3::Z, 90.0)
    }

    /// Itself moved `y` to the left, and the mirror image of that.
    pub fn pair(self, y: f32) -> Self {
        let left = self.at(0.0, y, 0.0);
        left.clone().placed(Affine3A::from_scale(vec3(1.0, -1.0, 1.0))) + left
    }

    /// Copies spread evenly about the x axis.
    pub fn around(self, count: usize) -> Self {
        (0..count).map(|index| self.clone().turned(Vec3::X, 360.0 * index as f32 / count as f32)).sum()
    }

    /// Copies in a row along x.
    pub fn row(self, count: usize, step: f32) -> Self {
        (0..count).map(|index| self.clone().at(step * index as f32, 0.0, 0.0)).sum()
    }

    pub fn bounds(&self) -> (Vec3, Vec3) {
        let positions = self.vertices.iter().map(|vertex| vertex.position);
        positions.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
    }
}

/// The corners of a regular polygon with a flat top.
pub fn polygon(sides: usize, radius: f32) -> Vec<(f32, f32)> {
    let corner = |index| Vec2::from_angle(TAU * (index as f32 + 0.5) / sides as f32).rotate(vec2(0.0, radius));
    (0..sides).map(|index| corner(index).into()).collect()
}

impl Add for Mesh {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        let first = self.vertices.len();
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|corner| first + corner)));
        self.vertices.extend(other.vertices);
        self
    }
}

impl Sum for Mesh {
    fn sum<I: Iterator<Item = Self>>(meshes: I) -> Self {
        meshes.fold(Self::default(), Add::add)
    }
}
