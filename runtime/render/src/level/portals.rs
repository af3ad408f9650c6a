//! Mirrors, and portals that show the view from a camera elsewhere in the map.

use std::sync::LazyLock;

use brushfire_formats::bsp::Bsp;
use brushfire_formats::entities::Entity;
use brushfire_formats::shader::sort;
use glam::{Affine3A, Mat3, Vec3, Vec4};

use super::{Level, Shading};
use crate::Camera;
use crate::geometry::{height_above, plane_through};

/// A marker this near a surface's plane brings it to life.
const MARKER_REACH: f32 = 64.0;
/// A camera's spawn flags.
const SLOW_SPIN: u32 = 1;
const FAST_SPIN: u32 = 2;
const NO_SWAY: u32 = 4;

pub struct Portal {
    /// Positive in front.
    pub plane: Vec4,
    /// The point of the plane that is nearest the marker.
    origin: Vec3,
    /// `None` for a mirror.
    camera: Option<RemoteCamera>,
}

struct RemoteCamera {
    position: Vec3,
    forward: Vec3,
    /// Degrees.
    roll: f32,
    flags: u32,
}

/// What is seen through a portal.
pub struct PortalView {
    /// Takes the viewer to where the view is from.
    pub transform: Affine3A,
    /// Only what is on its positive side is seen.
    pub near_plane: Vec4,
    /// A point in the open, to look up what may be visible from.
    pub pvs_origin: Vec3,
}

impl Portal {
    pub fn is_mirror(&self) -> bool {
        self.camera.is_none()
    }

    /// `middle` is that of the visible surface.
    pub fn portal_view(&self, middle: Vec3, time: f32) -> PortalView {
        let normal = self.plane.truncate();
        let Some(camera) = &self.camera else {
            let flip = Mat3::IDENTITY - Mat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z) * 2.0;
            let transform = Affine3A::from_mat3_translation(flip, normal * -2.0 * self.plane.w);
            let pvs_origin = middle + normal * (1.0 - height_above(self.plane, middle));
            return PortalView { transform, near_plane: self.plane, pvs_origin };
        };
        let roll = match camera.flags {
            flags if flags & NO_SWAY != 0 => camera.roll,
            flags if flags & SLOW_SPIN != 0 => time * 25.0,
            flags if flags & FAST_SPIN != 0 => time * 75.0,
            _ => camera.roll + (time * 3.0).sin() * 4.0,
        };
        let frame = |first: Vec3, second: Vec3, origin| {
            Affine3A::from_mat3_translation(Mat3::from_cols(first, second, first.cross(second)), origin)
        };
        let side = Mat3::from_axis_angle(-camera.forward, roll.to_radians()) * perpendicular(camera.forward);
        PortalView {
            transform: frame(-camera.forward, side, camera.position)
                * frame(normal, perpendicular(normal), self.origin).inverse(),
            near_plane: plane_through(camera.position, camera.forward),
            pvs_origin: camera.position,
        }
    }
}

/// Gives each surface that is drawn as a portal the view that its nearest marker asks for.
pub fn attach(level: &mut Level) {
    let bsp = level.bsp.clone();
    let markers = bsp.entities.iter().filter(|entity| entity.classname() == Some("misc_portal_surface"));
    let markers: Vec<_> = markers.filter_map(|marker| Some((marker, marker.vector("origin")?))).collect();
    for index in bsp.models[0].surfaces.clone() {
        let Some(surface) = &level.surfaces[index] else { continue };
        let Shading::Material { material, .. } = &level.shadings[surface.shading] else { continue };
        if material.order != sort::PORTAL {
            continue;
        }
        let plane = |[a, b, c]: [Vec3; 3]| Some(plane_through(a, (c - a).cross(b - a).try_normalize()?));
        let Some(plane) = level.triangles(surface.indices.clone()).find_map(plane) else { continue };
        let near = markers.iter().filter(|(_, at)| height_above(plane, *at).abs() <= MARKER_REACH);
        let distance = |at: Vec3| surface.bounds.distance_to(at);
        let Some(&(marker, at)) = near.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))) else { continue };
        let origin = at - plane.truncate() * height_above(plane, at);
        let portal =
            Portal { plane, origin, camera: target_of(&bsp, marker).map(|camera| remote_camera(&bsp, camera)) };
        let same = |other: &Portal| {
            other.plane.abs_diff_eq(plane, 0.01)
                && (other.origin.abs_diff_eq(origin, 0.1) || other.is_mirror() && portal.is_mirror())
        };
        let number = level.portals.iter().position(same).unwrap_or(level.portals.len());
        if number == level.portals.len() {
            level.portals.push(portal);
        }
        level.surfaces[index].iter_mut().for_each(|surface| surface.portal = Some(number));
    }
}

fn target_of<'a>(bsp: &'a Bsp, entity: &Entity) -> Option<&'a Entity> {
    let name = entity.get("target")?;
    bsp.entities.iter().find(|other| other.get("targetname").is_some_and(|it| it.eq_ignore_ascii_case(name)))
}

fn remote_camera(bsp: &Bsp, camera: &Entity) -> RemoteCamera {
    let position = camera.vector("origin").unwrap_or_default();
    let angles = camera.vector("angles").unwrap_or(Vec3::Y * camera.number("angle").unwrap_or(0.0));
    let facing = match (angles.x, angles.y) {
        (0.0, -1.0) => Vec3::Z,
        (0.0, -2.0) => Vec3::NEG_Z,
        (pitch, yaw) => Camera::from_angles(position, pitch, yaw, 0.0).rotation * Vec3::X,
    };
    let aim = target_of(bsp, camera).and_then(|target| target.vector("origin")).map_or(facing, |at| at - position);
    let forward = DIRECTIONS.iter().copied().max_by(|a, b| a.dot(aim).total_cmp(&b.dot(aim))).unwrap_or(Vec3::X);
    let roll = camera.number("roll").unwrap_or(0.0);
    RemoteCamera { position, forward, roll, flags: camera.number("spawnflags").unwrap_or(0.0) as u32 }
}

/// The axis that `direction` has least of, made square to it. This choice decides which way up a portal's view is.
fn perpendicular(direction: Vec3) -> Vec3 {
    Vec3::AXES[direction.abs().min_position()].reject_from(direction).normalize()
}

/// The 162 ways that a camera can point in Quake III: the corners of an icosahedron, subdivided twice.
static DIRECTIONS: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    let golden = (1.0 + 5.0_f32.sqrt()) / 2.0;
    let pairs = [(1.0, golden), (1.0, -golden), (-1.0, golden), (-1.0, -golden)];
    let corners =
        pairs.into_iter().flat_map(|(a, b)| [Vec3::new(a, 0.0, b), Vec3::new(b, a, 0.0), Vec3::new(0.0, b, a)]);
    let mut directions: Vec<_> = corners.map(Vec3::normalize).collect();
    for least_cosine_of_an_edge in [0.4, 0.8] {
        let ends = directions.iter().enumerate().flat_map(|(at, &a)| directions[..at].iter().map(move |&b| (a, b)));
        let middles: Vec<_> =
            ends.filter(|(a, b)| a.dot(*b) > least_cosine_of_an_edge).map(|(a, b)| (a + b).normalize()).collect();
        directions.extend(middles);
    }
    directions
});
