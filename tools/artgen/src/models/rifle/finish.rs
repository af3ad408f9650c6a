//! What the rifle is made of. The stock palette has no tan, so these colours go in the vertices.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::Add;

use glam::{Vec3, vec3};

use crate::images::canvas::rgb;
use crate::models::mesh::{Mesh, Vertex, bevelled, lathe};
use crate::models::paint::Hue;
use crate::models::rigid::Material;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finish {
    name: &'static str,
    color: u32,
}

pub const GUNMETAL: Finish = Finish { name: "gunmetal", color: 0x5a626e };
pub const STEEL: Finish = Finish { name: "steel", color: 0xa4abb4 };
pub const DARK: Finish = Finish { name: "dark", color: 0x30343b };
pub const TAN: Finish = Finish { name: "tan", color: 0xb89c70 };
pub const ORANGE: Finish = Finish { name: "orange", color: 0xff7a1c };
pub const BRASS: Finish = Finish { name: "brass", color: 0xe6b84a };

/// The share of a colour that shows in the dark.
const SELF_LIT: f32 = 0.16;
/// How much brighter a bevel is, as worn edges are.
const WEAR: f32 = 1.22;
/// A lamp that is painted in, above and to the left, so that faces differ even in flat light.
const LAMP: Vec3 = vec3(-0.15, 0.3, 0.94);
/// The mesh builders need a paint, which [`Finish::shaded`] replaces.
const PRIMER: Hue = Hue::Ivory;

/// Solids, each with its finish.
#[derive(Clone, Default)]
pub struct Pieces(Vec<(Finish, Mesh)>);

impl Finish {
    /// A convex side view, as (x, z), given a width across y.
    pub fn slab(self, outline: &[(f32, f32)], width: f32, bevel: f32) -> Pieces {
        Pieces(vec![(self, bevelled(outline, width, bevel, PRIMER))])
    }

    pub fn bar(self, (back, front): (f32, f32), (low, high): (f32, f32), width: f32, bevel: f32) -> Pieces {
        self.slab(&[(back, low), (front, low), (front, high), (back, high)], width, bevel)
    }

    pub fn lathe(self, profile: &[(f32, f32)], sides: usize) -> Pieces {
        Pieces(vec![(self, lathe(profile, sides, PRIMER))])
    }

    pub fn rod(self, (back, front): (f32, f32), radius: f32, sides: usize) -> Pieces {
        self.lathe(&[(back, 0.0), (back, radius), (front, radius), (front, 0.0)], sides)
    }

    /// A rod across y, at (x, z).
    pub fn pin(self, (x, z): (f32, f32), radius: f32, width: f32) -> Pieces {
        self.rod((-width / 2.0, width / 2.0), radius, 8).map(Mesh::frontal).at(x, 0.0, z)
    }

    pub fn material(self) -> Material {
        let (metallic, roughness) = match self {
            STEEL | BRASS => (1.0, 0.3),
            GUNMETAL => (0.7, 0.38),
            _ => (0.0, 0.5),
        };
        Material::Solid { name: self.name, glow: rgb(self.color) * SELF_LIT, metallic, roughness }
    }

    /// A bevel gets vertices of its own, so that its colour stops at the faces beside it.
    fn shaded(self, mesh: &Mesh) -> Mesh {
        let (mut shaded, mut copies) = (Mesh::default(), BTreeMap::new());
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|corner| mesh.vertices[corner].normal);
            let is_bevel = a.dot(b).min(b.dot(c)).min(c.dot(a)) < 0.3;
            let corners = triangle.map(|corner| {
                *copies.entry((corner, is_bevel)).or_insert_with(|| {
                    let vertex = mesh.vertices[corner];
                    // The palette's v runs from the top of each solid to its bottom.
                    let light = (0.9 + 0.14 * vertex.normal.dot(LAMP)) * (1.0 - 0.18 * vertex.uv.y);
                    let color = rgb(self.color) * light * if is_bevel { WEAR } else { 1.0 };
                    shaded.vertices.push(Vertex { color, ..vertex });
                    shaded.vertices.len() - 1
                })
            });
            shaded.triangles.push(corners);
        }
        shaded
    }
}

impl Pieces {
    pub fn map(self, change: impl Fn(Mesh) -> Mesh) -> Self {
        Self(self.0.into_iter().map(|(finish, mesh)| (finish, change(mesh))).collect())
    }

    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.map(|mesh| mesh.at(x, y, z))
    }

    pub fn turned(self, axis: Vec3, degrees: f32) -> Self {
        self.map(|mesh| mesh.turned(axis, degrees))
    }

    pub fn row(self, count: usize, step: f32) -> Self {
        self.map(|mesh| mesh.row(count, step))
    }

    /// One coloured mesh for each finish.
    pub fn surfaces(&self) -> BTreeMap<Finish, Mesh> {
        let mut surfaces = BTreeMap::<Finish, Mesh>::new();
        for (finish, mesh) in &self.0 {
            let surface = surfaces.entry(*finish).or_default();
            *surface = std::mem::take(surface) + finish.shaded(mesh);
        }
        surfaces
    }
}

impl Add for Pieces {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl Sum for Pieces {
    fn sum<I: Iterator<Item = Self>>(pieces: I) -> Self {
        pieces.fold(Self::default(), Add::add)
    }
}
