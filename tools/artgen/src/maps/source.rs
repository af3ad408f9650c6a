//! Brushes and entities, and their text in the Valve 220 form of `.map`.

use glam::{I64Vec3, IVec2, IVec3, Vec2, Vec3, ivec3, vec2};

use super::materials::{FaceMaterials, Fit, Material};

/// Map units in a pixel of a texture.
const TEXEL: f32 = 0.25;
const DETAIL: u32 = 0x0800_0000;

pub type Point = (i32, i32, i32);
pub type Span = (i32, i32);
pub type Keys<'a> = &'a [(&'a str, &'a str)];

/// A box of air.
pub struct Room {
    pub low: IVec3,
    pub high: IVec3,
    pub faces: FaceMaterials,
}

#[derive(Default)]
pub struct Map {
    settings: String,
    /// The text of each brush and patch of the entity being built, which is usually the world.
    pub shapes: Vec<String>,
    entities: Vec<String>,
    pub rooms: Vec<Room>,
    /// Whatever is added is first given this many quarter turns about the z axis.
    quarters: i32,
    names: u32,
}

impl Map {
    pub fn new(settings: Keys) -> Self {
        let header = pairs(&[("classname", "worldspawn"), ("mapversion", "220")]);
        Self { settings: header + &pairs(settings), ..Self::default() }
    }

    pub fn text(&self) -> String {
        let world = format!("{{\n{}{}}}\n", self.settings, self.shapes.concat());
        format!("// Game: Quake 3\n// Format: Quake3 (Valve)\n{world}{}", self.entities.concat())
    }

    /// Builds something once for each of these counts of quarter turns.
    pub fn turned<const N: usize>(&mut self, quarters: [i32; N], mut build: impl FnMut(&mut Self)) {
        for turn in quarters {
            self.quarters += turn;
            build(self);
            self.quarters -= turn;
        }
    }

    pub fn place(&self, point: Vec3) -> Vec3 {
        // Adding zero turns -0 into 0.
        (0..self.quarters % 4).fold(point.truncate(), |flat, _| flat.perp()).extend(point.z) + 0.0
    }

    pub fn place_point(&self, point: Point) -> IVec3 {
        self.place(IVec3::from(point).as_vec3()).as_ivec3()
    }

    /// A `targetname` that nothing else has.
    pub fn name(&mut self, kind: &str) -> String {
        self.names += 1;
        format!("{kind}{}", self.names)
    }

    pub fn entity(&mut self, class: &str, at: Point, keys: Keys) {
        let IVec3 { x, y, z } = self.place_point(at);
        let own = pairs(&[("classname", class), ("origin", &format!("{x} {y} {z}"))]);
        self.entities.push(format!("{{\n{own}{}}}\n", pairs(keys)));
    }

    /// The value of an `angle` key.
    pub fn yaw(&self, degrees: i32) -> String {
        (degrees + 90 * self.quarters).rem_euclid(360).to_string()
    }

    /// An entity made of whatever `build` adds.
    pub fn brush_entity(&mut self, class: &str, keys: Keys, build: impl FnOnce(&mut Self)) {
        let world = std::mem::take(&mut self.shapes);
        build(self);
        let shapes = std::mem::replace(&mut self.shapes, world).concat();
        self.entities.push(format!("{{\n{}{}{shapes}}}\n", pairs(&[("classname", class)]), pairs(keys)));
    }

    /// A detail brush: the convex hull of some points.
    pub fn solid(&mut self, points: impl IntoIterator<Item = Point>, faces: impl Into<FaceMaterials>) {
        let (points, faces) = (Vec::from_iter(points.into_iter().map(|it| self.place_point(it))), faces.into());
        self.shapes.push(brush(&points, DETAIL, |normal| faces.facing(normal.z)));
    }

    pub fn prism(&mut self, outline: &[(i32, i32)], (low, high): Span, faces: impl Into<FaceMaterials>) {
        self.solid(outline.iter().flat_map(|&(x, y)| [(x, y, low), (x, y, high)]), faces);
    }

    pub fn block(&mut self, x: Span, y: Span, z: Span, faces: impl Into<FaceMaterials>) {
        self.prism(&[(x.0, y.0), (x.1, y.0), (x.1, y.1), (x.0, y.1)], z, faces);
    }

    /// A block with `front` on its face toward -x, and `rest` on the others.
    pub fn panel(&mut self, x: Span, y: Span, z: Span, front: Material, rest: Material) {
        let points = corners(self.place_point((x.0, y.0, z.0)), self.place_point((x.1, y.1, z.1)));
        let facing = self.place(Vec3::NEG_X);
        self.shapes.push(brush(&points, DETAIL, |normal| if normal == facing { front } else { rest }));
    }

    /// Eight-sided, and `radii` from its middle to its sides at the bottom and at the top. Its corners are exact, and so
    /// its sides flat, when the radii are equal or multiples of 12.
    pub fn taper(&mut self, middle: (i32, i32), radii: Span, z: Span, faces: impl Into<FaceMaterials>) {
        let end = |radius, z| octagon(middle, radius).map(|(x, y)| (x, y, z));
        self.solid([end(radii.0, z.0), end(radii.1, z.1)].concat(), faces);
    }

    pub fn drum(&mut self, middle: (i32, i32), radius: i32, z: Span, faces: impl Into<FaceMaterials>) {
        self.taper(middle, (radius, radius), z, faces);
    }
}

fn octagon((x, y): (i32, i32), radius: i32) -> [(i32, i32); 8] {
    let (far, near) = (radius, radius * 5 / 12);
    let offsets = [(far, near), (near, far), (-near, far), (-far, near)];
    std::array::from_fn(|index| {
        (IVec2::new(x, y) + IVec2::from(offsets[index % 4]) * if index < 4 { 1 } else { -1 }).into()
    })
}

pub fn corners(a: IVec3, b: IVec3) -> [IVec3; 8] {
    std::array::from_fn(|bits| a + (b - a) * ivec3(bits as i32 & 1, bits as i32 >> 1 & 1, bits as i32 >> 2))
}

fn pairs(keys: Keys) -> String {
    keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect()
}

/// With no more digits than a map needs.
pub fn number(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4 + 0.0
}

/// The ways that a texture's right and bottom point on a surface.
pub fn axes(normal: Vec3) -> (Vec3, Vec3) {
    let right = Vec3::Z.cross(normal).normalize_or(Vec3::X);
    (right, right.cross(normal))
}

/// The convex hull of `points`. `material` is given each face's normal.
pub fn brush(points: &[IVec3], contents: u32, material: impl Fn(Vec3) -> Material) -> String {
    let (mut text, mut known) = (String::from("{\n"), Vec::<I64Vec3>::new());
    for (index, &a) in points.iter().enumerate() {
        let later = &points[index + 1..];
        for (&b, &c) in later.iter().flat_map(|b| later.iter().map(move |c| (b, c))) {
            let outward = (c - a).as_i64vec3().cross((b - a).as_i64vec3());
            let height = |point: &IVec3| (*point - a).as_i64vec3().dot(outward);
            let is_known = |other: &I64Vec3| other.cross(outward) == I64Vec3::ZERO && other.dot(outward) > 0;
            if outward == I64Vec3::ZERO || points.iter().any(|it| height(it) > 0) || known.iter().any(is_known) {
                continue;
            }
            known.push(outward);
            let face: Vec<_> = points.iter().filter(|it| height(it) == 0).map(|it| it.as_vec3()).collect();
            let normal = outward.as_dvec3().normalize().as_vec3();
            let plane = [a, b, c].map(|IVec3 { x, y, z }| format!("( {x} {y} {z} )")).join(" ");
            text += &format!("{plane} {} {contents} 0 0\n", mapping(material(normal), normal, &face));
        }
    }
    text + "}\n"
}

fn mapping(material: Material, normal: Vec3, face: &[Vec3]) -> String {
    let bounds = |(right, down): (Vec3, Vec3)| {
        let flat = face.iter().map(|point| vec2(point.dot(right), point.dot(down)));
        let low = flat.clone().fold(Vec2::MAX, Vec2::min);
        (low, flat.fold(Vec2::MIN, Vec2::max) - low)
    };
    let (mut right, mut down) = axes(normal);
    let extent = bounds((right, down)).1;
    if material.size.x > material.size.y && extent.y > 1.5 * extent.x {
        (right, down) = (down, -right);
    }
    let (low, extent) = bounds((right, down));
    let (start, size) = match material.fit {
        Fit::Tiled => (Vec2::ZERO, material.size),
        Fit::Strip => (low, extent.with_x(material.size.x)),
        Fit::Whole => (low, extent),
    };
    let scale = (TEXEL * size / material.size).map(|part| number(part) as f32);
    let shift = (-start / scale).rem_euclid(material.size / TEXEL);
    let axis =
        |way: Vec3, shift: f32| format!("[ {} {} {} {} ]", way.x + 0.0, way.y + 0.0, way.z + 0.0, shift.round() + 0.0);
    format!("{} {} {} 0 {} {}", material.name, axis(right, shift.x), axis(down, shift.y), scale.x, scale.y)
}
