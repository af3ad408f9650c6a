//! Planes and convex polygons, in double precision.

pub use brushfire_formats::DAabb;
use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// No coordinate may be further from the origin.
pub const WORLD_EXTENT: f64 = 65536.0;
/// A point this near to a plane is on it. Editors round what they save, so faces that are meant to meet only nearly do.
pub const ON_PLANE: f64 = 0.02;
/// For cuts that should be exact: it only absorbs the rounding of the arithmetic.
pub const EXACT: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: DVec3,
    pub distance: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, distance: normal.dot(point) }
    }

    /// Positive in front.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    pub fn flipped(&self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }

    pub fn is_axial(&self) -> bool {
        self.normal.abs().max_element() == 1.0
    }

    /// The least and the greatest distance of `points`.
    pub fn span(&self, points: &[DVec3]) -> (f64, f64) {
        let distances = points.iter().map(|&point| self.distance_to(point));
        distances.fold((f64::MAX, f64::MIN), |(least, most), it| (least.min(it), most.max(it)))
    }

    /// Which plane this is to within rounding, so that equal ones can be found by hashing.
    pub fn key(&self) -> [i64; 4] {
        (self.normal * 1e6).extend(self.distance * 1e3).round().as_i64vec4().to_array()
    }
}

/// Numbers each distinct plane. A plane's opposite is stored beside it, as the map format has it.
#[derive(Default)]
pub struct PlaneTable {
    pub planes: Vec<Plane>,
    numbers: FxHashMap<[i64; 4], usize>,
}

impl PlaneTable {
    pub fn number(&mut self, plane: Plane) -> usize {
        if !self.numbers.contains_key(&plane.key()) {
            let forward = if plane.normal.element_sum() > 0.0 { plane } else { plane.flipped() };
            for plane in [forward, forward.flipped()] {
                self.numbers.insert(plane.key(), self.planes.len());
                self.planes.push(plane);
            }
        }
        self.numbers[&plane.key()]
    }
}

/// Facing out, in the order -x, +x, -y, +y, -z, +z.
pub fn box_planes(bounds: DAabb) -> [Plane; 6] {
    std::array::from_fn(|side| match DVec3::AXES[side / 2] {
        axis if side % 2 == 0 => Plane::through(bounds.mins, -axis),
        axis => Plane::through(bounds.maxs, axis),
    })
}

/// Convex, and counter-clockwise as seen from its front.
#[derive(Clone, Debug, Default)]
pub struct Polygon(pub SmallVec<[DVec3; 6]>);

impl Polygon {
    /// All of `plane` that the world can hold.
    pub fn covering(plane: &Plane) -> Self {
        let up = if plane.normal.z.abs() > 0.7 { DVec3::X } else { DVec3::Z };
        let across = up.cross(plane.normal).normalize() * WORLD_EXTENT * 4.0;
        let (along, center) = (plane.normal.cross(across), plane.normal * plane.distance);
        Self([-across - along, across - along, across + along, along - across].iter().map(|&it| center + it).collect())
    }

    /// The smallest polygon that holds `points`, which lie in a plane that faces along `normal`.
    pub fn around(points: impl IntoIterator<Item = DVec3>, normal: DVec3) -> Self {
        // Not along an axis, so that no edge of a real map sorts as a tie.
        let direction = DVec3::new(0.8117, 0.5231, 0.2593).cross(normal);
        let mut points: Vec<DVec3> = points.into_iter().collect();
        points.sort_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
        let mut hull = Self::default();
        for _half in 0..2 {
            let floor = hull.0.len();
            for &point in &points {
                while let [.., a, b] = hull.0[floor..]
                    && (b - a).cross(point - a).dot(normal) <= 1e-4 * a.distance(point)
                {
                    hull.0.pop();
                }
                hull.0.push(point);
            }
            hull.0.pop();
            points.reverse();
        }
        hull
    }

    pub fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> + '_ {
        let corners = &self.0[..];
        (0..corners.len()).map(move |index| (corners[index], *corners.get(index + 1).unwrap_or(&corners[0])))
    }

    pub fn bounds(&self) -> DAabb {
        DAabb::of_points(self.0.iter().copied())
    }

    pub fn center(&self) -> DVec3 {
        self.0.iter().sum::<DVec3>() / self.0.len() as f64
    }

    /// Along the normal, and as long as the area is large.
    pub fn area_vector(&self) -> DVec3 {
        self.edges().map(|(from, to)| (from - self.0[0]).cross(to - self.0[0])).sum::<DVec3>() / 2.0
    }

    pub fn area(&self) -> f64 {
        self.area_vector().length()
    }

    /// Too narrow to be anything but an effect of rounding.
    pub fn is_sliver(&self) -> bool {
        self.area() <= ON_PLANE * self.edges().map(|(from, to)| from.distance(to)).sum::<f64>()
    }

    pub fn moved(&self, offset: DVec3) -> Self {
        Self(self.0.iter().map(|&point| point + offset).collect())
    }

    /// The part in front of `plane`, if any of it is further in front than `margin`.
    pub fn in_front(&self, plane: &Plane, margin: f64) -> Option<Self> {
        let (least, most) = plane.span(&self.0);
        if most <= margin {
            return None;
        } else if least >= -margin {
            return Some(self.clone());
        }
        let mut kept = Self::default();
        for (from, to) in self.edges() {
            let (here, there) = (plane.distance_to(from), plane.distance_to(to));
            if here >= -margin {
                kept.0.push(from);
            }
            if here.abs() > margin && there.abs() > margin && (here > 0.0) != (there > 0.0) {
                let crossing = from + (to - from) * (here / (here - there));
                kept.0.push(crossing - plane.normal * plane.distance_to(crossing));
            }
        }
        Some(kept)
    }

    /// The parts in front and behind. A polygon that lies on the plane has neither.
    pub fn split(&self, plane: &Plane, margin: f64) -> [Option<Self>; 2] {
        [self.in_front(plane, margin), self.in_front(&plane.flipped(), margin)]
    }

    /// The part behind all of `planes`.
    pub fn within<'a>(self, planes: impl IntoIterator<Item = &'a Plane>) -> Option<Self> {
        planes.into_iter().try_fold(self, |polygon, plane| polygon.in_front(&plane.flipped(), EXACT))
    }

    /// The pieces outside a convex volume and the piece inside it, or `None` if no part is inside.
    /// The volume's own surface counts as inside.
    pub fn carve<'a>(&self, volume: impl IntoIterator<Item = &'a Plane>) -> Option<(Vec<Self>, Self)> {
        let (mut outside, mut inside) = (Vec::new(), self.clone());
        for plane in volume {
            match inside.split(plane, ON_PLANE) {
                [Some(_), None] => return None,
                [Some(front), Some(back)] => {
                    outside.push(front);
                    inside = back;
                }
                [None, _] => {}
            }
        }
        (!inside.is_sliver()).then_some((outside, inside))
    }

    /// Cut along a grid of `size` units, wherever it is longer than that.
    pub fn diced(self, size: f64) -> Vec<Self> {
        let (mut pending, mut done) = (vec![self], Vec::new());
        while let Some(polygon) = pending.pop() {
            let bounds = polygon.bounds();
            let axis = bounds.size().max_position();
            if bounds.size()[axis] <= size + 1.0 {
                done.push(polygon);
                continue;
            }
            let cut = Plane { normal: DVec3::AXES[axis], distance: (bounds.center()[axis] / size).round() * size };
            pending.extend(polygon.split(&cut, ON_PLANE).into_iter().flatten());
        }
        done
    }

    /// Whether `point`, which is in its plane, is inside and more than `margin` from every edge.
    pub fn surrounds(&self, point: DVec3, normal: DVec3, margin: f64) -> bool {
        self.edges().all(|(from, to)| (to - from).cross(point - from).dot(normal) > margin * from.distance(to))
    }

    /// The polygon's nearest point to `point`, which is in its plane.
    pub fn nearest(&self, point: DVec3, normal: DVec3) -> DVec3 {
        let facing = self.edges().filter(|&(from, to)| (to - from).cross(point - from).dot(normal) < 0.0);
        let on_edges = facing.map(|(from, to)| {
            from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
        });
        on_edges.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
    }
}
