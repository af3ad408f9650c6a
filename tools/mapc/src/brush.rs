//! Turns a brush's planes into a solid with faces.

use glam::{DVec3, DVec4};

use crate::geometry::{DAabb, ON_PLANE, Plane, Polygon, WORLD_EXTENT, box_planes};
use crate::job::Problem;
use crate::material::{Material, contents, flags};
use crate::options::SurfaceOptions;
use crate::source::{SourceBrush, SourceFace};

/// Behind a solid model's face.
const MODEL_THICKNESS: f64 = 2.0;

/// What an entity's class makes of its brushes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Structural,
    Detail,
    /// Detail that hides no faces.
    Fence,
    /// A fence that can be walked through.
    Illusion,
}

impl Role {
    /// `None` for a class whose brushes are not part of the level.
    pub fn in_level(class: &str) -> Option<Self> {
        Some(match &*class.to_ascii_lowercase() {
            "worldspawn" | "func_group" => Self::Structural,
            "func_detail" | "func_detail_wall" => Self::Detail,
            "func_detail_fence" => Self::Fence,
            "func_detail_illusionary" | "func_illusionary_visblocker" => Self::Illusion,
            _ => return None,
        })
    }
}

#[derive(Debug)]
pub struct Side {
    pub plane: Plane,
    pub polygon: Polygon,
    pub material: usize,
    /// Dotted with (x, y, z, 1), these give s and t.
    pub uv_rows: [DVec4; 2],
}

#[derive(Debug)]
pub struct Brush {
    pub sides: Vec<Side>,
    pub bounds: DAabb,
    pub contents: u32,
    /// Of the side that gives it its contents.
    pub material: usize,
    /// It parts the inside of the map from the void, and blocks visibility.
    pub seals: bool,
    /// Nothing inside it can be seen.
    pub opaque: bool,
    /// It is not smoke or water, whether or not it can be walked through.
    pub is_dense: bool,
    pub options: SurfaceOptions,
}

impl Brush {
    /// `used` has an index into `materials` for each face. A brush that is not a solid is a problem.
    pub fn new(
        source: &SourceBrush,
        used: &[usize],
        materials: &[Material],
        role: Role,
        options: SurfaceOptions,
    ) -> Result<Self, Problem> {
        let left_out = |line, why: &str| Problem::new(line, format!("{why}, so the brush is left out"));
        let mut faces: Vec<(Plane, &SourceFace, usize)> = Vec::new();
        for (face, &material) in source.faces.iter().zip(used) {
            let plane = plane_of(face).ok_or_else(|| left_out(face.line, "this face's three points are in a line"))?;
            let repeats = |other: &Plane| {
                other.normal.abs_diff_eq(plane.normal, 1e-5) && other.distance_to(face.points[1]).abs() < 0.01
            };
            if !faces.iter().any(|(other, ..)| repeats(other)) {
                faces.push((plane, face, material));
            }
        }
        let side = |&(plane, face, material): &(Plane, &SourceFace, usize)| {
            let others = faces.iter().map(|(other, ..)| other).filter(|other| **other != plane);
            let polygon = Polygon::covering(&plane).within(others)?;
            let from_editor = || face.projection.rows(plane.normal, materials[material].pixels.max([1.0; 2].into()));
            let uv_rows =
                materials[material].projection.map_or_else(from_editor, |rows| rows.map(|row| row.extend(0.0)));
            Some(Side { plane, polygon, material, uv_rows })
        };
        let sides: Vec<Side> = faces.iter().filter_map(side).collect();
        let corners: Vec<DVec3> = sides.iter().flat_map(|side| side.polygon.0.iter().copied()).collect();
        let bounds = DAabb::of_points(corners.iter().copied());
        if sides.is_empty() || sides.iter().any(|side| side.plane.span(&corners).0 > -ON_PLANE) {
            return Err(left_out(source.line, "these faces enclose no volume"));
        } else if bounds.mins.min(-bounds.maxs).min_element() < -WORLD_EXTENT {
            let why = format!("these faces do not close within {WORLD_EXTENT} of the origin");
            return Err(left_out(source.line, &why));
        }

        let all = || used.iter().map(|&material| &materials[material]);
        // The first face decides, as Quake III's maps expect. But a pool stays one with caulk on its hidden faces,
        // and a hint never blocks the way.
        let is_fluid = |it: &Material| it.contents & (contents::LIQUID | contents::FOG) != 0;
        let is_pool = all().all(|it| is_fluid(it) || !it.is_drawn());
        let decides = |it: &Material| it.has(flags::HINT) || (is_pool && is_fluid(it));
        let material = used.iter().copied().find(|&it| decides(&materials[it])).unwrap_or(used[0]);
        let from_any_face = contents::TRANSLUCENT | contents::ORIGIN;
        let mut contents = all().fold(materials[material].contents, |sum, it| sum | it.contents & from_any_face);
        if role != Role::Structural || source.faces[0].detail {
            contents |= contents::DETAIL;
        }
        let (is_dense, hides) = (contents & contents::SOLID != 0, matches!(role, Role::Structural | Role::Detail));
        if role == Role::Illusion {
            contents &= !contents::SOLID;
        }
        let walled = hides && contents & (contents::SOLID | contents::TRANSLUCENT) == contents::SOLID;
        let seals = walled && contents & contents::DETAIL == 0;
        let opaque = seals || (walled && all().all(Material::blocks_light) && all().any(Material::is_drawn));
        Ok(Self { sides, bounds, contents, material, seals, opaque, is_dense, options })
    }

    /// A thin solid behind a model's clockwise triangle. `None` for a sliver, which its neighbours cover.
    pub fn behind(corners: [DVec3; 3], material: usize, contents: u32, options: SurfaceOptions) -> Option<Self> {
        let front = Some(Polygon(corners.into_iter().rev().collect())).filter(|front| !front.is_sliver())?;
        let normal = front.area_vector().normalize();
        let depth = -normal * MODEL_THICKNESS;
        let back = Polygon(corners.into_iter().map(|corner| corner + depth).collect());
        let walls = Vec::from_iter(
            front.edges().map(|(from, to)| Polygon([to, from, from + depth, to + depth].into_iter().collect())),
        );
        let side = |polygon: Polygon| {
            let normal = polygon.area_vector().normalize();
            let normal = if normal.abs_diff_eq(normal.round(), 1e-5) { normal.round() } else { normal };
            Side { plane: Plane::through(polygon.0[0], normal), polygon, material, uv_rows: [DVec4::ZERO; 2] }
        };
        let bounds = front.bounds().union(back.bounds());
        let sides = [front, back].into_iter().chain(walls).map(side).collect();
        Some(Self { sides, bounds, contents, material, seals: false, opaque: false, is_dense: true, options })
    }

    pub fn planes(&self) -> impl Iterator<Item = &Plane> {
        self.sides.iter().map(|side| &side.plane)
    }

    pub fn corners(&self) -> Vec<DVec3> {
        self.sides.iter().flat_map(|side| side.polygon.0.iter().copied()).collect()
    }

    pub fn holds(&self, point: DVec3, margin: f64) -> bool {
        self.planes().all(|plane| plane.distance_to(point) <= margin)
    }

    /// The planes that a moving box is tested against, each with its material: the six of the bounds, which the map
    /// format wants first, the other sides, then bevels that stop a box from catching on the air beyond a sharp edge.
    pub fn collision_sides(&self) -> Vec<(Plane, usize)> {
        let mut planes = box_planes(self.bounds).to_vec();
        planes.extend(self.planes().filter(|plane| !plane.is_axial()));
        let corners = if planes.len() > 6 { self.corners() } else { Vec::new() };
        for (from, to) in self.sides.iter().flat_map(|side| side.polygon.edges()) {
            let edge = (to - from).normalize_or_zero();
            let across = DVec3::AXES.into_iter().map(|axis| edge.cross(axis)).filter(|it| it.length() > 0.01);
            for normal in across.flat_map(|across| [across.normalize(), -across.normalize()]) {
                let bevel = Plane::through(from, normal);
                let is_new = !planes.iter().any(|known| known.normal.abs_diff_eq(normal, 1e-4));
                if is_new && from.distance(to) > 0.1 && bevel.span(&corners).1 < 1e-3 {
                    planes.push(bevel);
                }
            }
        }
        let material = |plane: &Plane| {
            let likeness = |side: &Side| side.plane.normal.dot(plane.normal);
            self.sides.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).map_or(0, |side| side.material)
        };
        planes.into_iter().map(|plane| (plane, material(&plane))).collect()
    }
}

/// A plane that only rounding keeps off an axis or the grid is put on it.
fn plane_of(face: &SourceFace) -> Option<Plane> {
    let [a, b, c] = face.points;
    let normal = (a - b).cross(c - b);
    let normal = (normal.length() > 1e-6).then(|| normal.normalize())?;
    if !normal.abs_diff_eq(normal.round(), 1e-5) {
        return Some(Plane::through(b, normal));
    }
    let Plane { normal, distance } = Plane::through(b, normal.round());
    let is_on_grid = (distance - distance.round()).abs() < 0.01;
    Some(Plane { normal, distance: if is_on_grid { distance.round() } else { distance } })
}
