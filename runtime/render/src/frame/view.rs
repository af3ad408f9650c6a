//! A camera as matrices and planes: the main one, or the one behind a mirror or a portal.

use brushfire_formats::Aabb;
use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::Camera;
use crate::geometry::{height_above, plane_through};
use crate::level::PortalView;

/// The near plane's distance. There is no far plane: depth is this over the distance.
const NEAR: f32 = 4.0;

/// A part of the picture, from -1 to 1 with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub mins: Vec2,
    pub maxs: Vec2,
}

impl Rect {
    pub const WHOLE: Self = Self { mins: Vec2::NEG_ONE, maxs: Vec2::ONE };
    pub const EMPTY: Self = Self { mins: Vec2::MAX, maxs: Vec2::MIN };

    pub fn union(self, other: Self) -> Self {
        Self { mins: self.mins.min(other.mins), maxs: self.maxs.max(other.maxs) }
    }

    /// One of a grid's cells, counted from the top left. It is a hair smaller, so that it touches no pixel of the next.
    pub fn cell(place: Vec2, side: f32, grid: Vec2) -> Self {
        let [first, last] =
            [1e-4, side - 1e-4].map(|along| ((place + along) / grid * 2.0 - 1.0) * Vec2::new(1.0, -1.0));
        Self { mins: first.min(last), maxs: first.max(last) }
    }

    pub fn is_empty(&self) -> bool {
        !self.mins.cmplt(self.maxs).all()
    }

    /// The left, top, width and height of the pixels that it touches.
    pub fn pixels(&self, size: [u32; 2]) -> [u32; 4] {
        let size = glam::UVec2::from(size);
        let place = |x: f32, y: f32| Vec2::new(1.0 + x, 1.0 - y) / 2.0 * size.as_vec2();
        let first = place(self.mins.x, self.maxs.y).as_uvec2().min(size);
        let span = place(self.maxs.x, self.mins.y).ceil().as_uvec2().min(size).saturating_sub(first);
        [first.x, first.y, span.x, span.y]
    }
}

#[derive(Clone, Copy)]
pub struct View {
    pub eye: Vec3,
    /// Forward, left and up.
    pub axes: Mat3,
    /// The tangents of half the view's width and height.
    spread: Vec2,
    /// The pixels across a right angle in the middle of the view.
    pub resolution: f32,
    /// Takes a point's offset from the eye, which keeps precision far from the origin.
    pub clip_from_offset: Mat4,
    pub rect: Rect,
    /// Planes in the world, positive inside. The four sides are the rows, so that a box meets them all at once.
    sides: Mat4,
    near: Vec4,
    /// Where the map's visibility data is looked up.
    pub pvs_origin: Vec3,
    pub is_through_portal: bool,
    /// It is not from the viewer's eyes, so their body shows in it.
    pub shows_viewer: bool,
    /// Nothing farther than this is seen.
    pub reach: f32,
    /// Of the target.
    pub size: [u32; 2],
}

/// How much wider than it needs to be a tile's view is, so that no sample of it strays into the next tile.
pub const TILE_MARGIN: f32 = 1.05;

impl View {
    pub fn new(camera: &Camera, size: [u32; 2]) -> Self {
        let half_width = (camera.fov.clamp(1.0, 175.0).to_radians() / 2.0).tan();
        let spread = Vec2::new(half_width, half_width * size[1] as f32 / size[0] as f32);
        let axes = Mat3::from_quat(camera.rotation.normalize());
        Self {
            size,
            ..Self::build(camera.position, axes, (spread, size[0] as f32 / half_width), Rect::WHOLE, Vec4::W * NEAR)
        }
    }

    /// A square view that fills one `tile` of a target. `spread` is the tangent of half its width.
    pub fn of_tile(eye: Vec3, axes: Mat3, spread: f32, tile: Rect, size: [u32; 2]) -> Self {
        let whole = Self::build(eye, axes, (Vec2::splat(spread * TILE_MARGIN), 0.0), Rect::WHOLE, Vec4::W * NEAR);
        let (half, middle) = ((tile.maxs - tile.mins) / 2.0, (tile.maxs + tile.mins) / 2.0);
        let into_tile = Mat4::from_translation(middle.extend(0.0)) * Mat4::from_scale(half.extend(1.0));
        Self {
            clip_from_offset: into_tile * whole.clip_from_offset,
            rect: tile,
            is_through_portal: true,
            size,
            ..whole
        }
    }

    /// One of six that see all around. `cube.wgsl` finds a direction among them.
    pub fn of_cube(eye: Vec3, face: usize, tile: Rect, size: [u32; 2]) -> Self {
        let (forward, left) = (Vec3::AXES[face / 2] * [1.0, -1.0][face % 2], Vec3::AXES[(face / 2 + 1) % 3]);
        Self::of_tile(eye, Mat3::from_cols(forward, left, forward.cross(left)), 1.0, tile, size)
    }

    /// Without what is behind a plane.
    pub fn clipped(&self, point: Vec3, normal: Vec3) -> Self {
        let portal = PortalView {
            transform: Affine3A::IDENTITY,
            near_plane: plane_through(point, normal),
            pvs_origin: point + normal * NEAR,
        };
        self.through(&portal, self.rect)
    }

    /// What is seen through a portal that covers `rect`.
    pub fn through(&self, portal_view: &PortalView, rect: Rect) -> Self {
        let eye = portal_view.transform.transform_point3(self.eye);
        let axes = Mat3::from(portal_view.transform.matrix3) * self.axes;
        // The near plane is tilted onto the portal's. This scale keeps the far plane out of even the view's corners.
        let near_plane =
            portal_view.near_plane.xyz().extend(height_above(portal_view.near_plane, eye).min(-NEAR / 2.0));
        let depth = axes.x_axis.extend(0.0) - near_plane / self.spread.extend(1.0).length();
        Self {
            pvs_origin: portal_view.pvs_origin,
            is_through_portal: true,
            shows_viewer: true,
            size: self.size,
            ..Self::build(eye, axes, (self.spread, self.resolution), rect, depth)
        }
    }

    fn build(eye: Vec3, axes: Mat3, (spread, resolution): (Vec2, f32), rect: Rect, z: Vec4) -> Self {
        let [x, y, w] = [-axes.y_axis / spread.x, axes.z_axis / spread.y, axes.x_axis].map(|row| row.extend(0.0));
        let planes = [x - w * rect.mins.x, w * rect.maxs.x - x, y - w * rect.mins.y, w * rect.maxs.y - y, w - z];
        let [left, right, bottom, top, near] = planes.map(|plane| plane.with_w(plane.w - plane.xyz().dot(eye)));
        Self {
            eye,
            axes,
            spread,
            resolution,
            clip_from_offset: Mat4::from_cols(x, y, z, w).transpose(),
            rect,
            sides: Mat4::from_cols(left, right, bottom, top).transpose(),
            near,
            pvs_origin: eye,
            is_through_portal: false,
            shows_viewer: false,
            reach: f32::INFINITY,
            size: [1; 2],
        }
    }

    pub fn is_mirrored(&self) -> bool {
        self.axes.determinant() < 0.0
    }

    pub fn sees(&self, bounds: &Aabb) -> bool {
        let (center, half) = (bounds.center(), bounds.half_size());
        (self.sides * center.extend(1.0) + self.sides.abs() * half.extend(0.0)).cmpge(Vec4::ZERO).all()
            && height_above(self.near, center) + self.near.xyz().abs().dot(half) >= 0.0
            && (self.reach == f32::INFINITY || bounds.distance_to(self.eye) < self.reach)
    }

    pub fn offset_from(&self, transform: &Affine3A) -> Mat4 {
        Mat4::from(Affine3A::from_translation(-self.eye) * *transform)
    }

    /// The part of this view that a box may cover.
    pub fn cover(&self, bounds: &Aabb) -> Rect {
        const NEAREST: f32 = 0.01;
        let corner = |at: usize| Vec3::select([1, 2, 4].map(|axis| at & axis != 0).into(), bounds.maxs, bounds.mins);
        let corners: [Vec4; 8] = std::array::from_fn(|at| self.clip_from_offset * (corner(at) - self.eye).extend(1.0));
        let mut cover = Rect::EMPTY;
        for (index, &corner) in corners.iter().enumerate().filter(|(_, corner)| corner.w >= NEAREST) {
            let behind = [1, 2, 4].into_iter().map(|axis| corners[index ^ axis]).filter(|other| other.w < NEAREST);
            let crossings = behind.map(|other| corner.lerp(other, (corner.w - NEAREST) / (corner.w - other.w)));
            for point in crossings.chain([corner]).map(|point| point.xy() / point.w.max(NEAREST)) {
                cover = cover.union(Rect { mins: point, maxs: point });
            }
        }
        Rect { mins: cover.mins.max(self.rect.mins), maxs: cover.maxs.min(self.rect.maxs) }
    }
}
