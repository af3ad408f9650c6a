//! The handles that move, turn and scale the selection.

use brushfire_render::Transform;
use egui::epaint::Vertex;
use egui::{Context, LayerId, Mesh, Pos2, Rgba};
use glam::{DQuat, DVec3};
use transform_gizmo::math::{self, DMat4};
use transform_gizmo::{GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals};

use crate::Picker;

const SIZE: f32 = 90.0;
const DEPTHS: [f64; 2] = [4.0, 65_536.0];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Move,
    Turn,
    Scale,
}

#[derive(Clone, Copy)]
pub struct Snapping {
    pub is_on: bool,
    pub units: f32,
    pub degrees: f32,
    pub scale: f32,
}

impl Default for Snapping {
    fn default() -> Self {
        Self { is_on: true, units: 8.0, degrees: 15.0, scale: 0.25 }
    }
}

#[derive(Default)]
pub struct Gizmo {
    pub tool: Tool,
    inner: transform_gizmo::Gizmo,
    /// Where the drag under way has brought its targets.
    pub dragged: Option<Vec<Transform>>,
}

fn to_gizmo(it: &Transform) -> math::Transform {
    let [scale, position] = [it.scale, it.position].map(|it| it.as_dvec3().to_array());
    math::Transform::from_scale_rotation_translation(scale, it.rotation.as_dquat().to_array(), position)
}

fn from_gizmo(it: math::Transform) -> Transform {
    let [scale, position] = [it.scale, it.translation].map(|it| DVec3::from_array(it.into()).as_vec3());
    Transform { position, rotation: DQuat::from_array(it.rotation.into()).as_quat(), scale }
}

impl Gizmo {
    /// Whether the pointer is on a handle.
    pub fn has_pointer(&self) -> bool {
        self.inner.is_focused()
    }

    /// Returns the new transforms when a drag ends.
    pub fn show(
        &mut self,
        gui: &Context,
        picker: &Picker,
        snapping: Snapping,
        targets: &[Transform],
    ) -> Option<Vec<Transform>> {
        self.dragged.take_if(|dragged| dragged.len() != targets.len());
        if targets.is_empty() {
            self.inner = Default::default();
            return None;
        }
        self.inner.update_config(self.config(picker, snapping, gui.pixels_per_point()));
        let hovered = gui.pointer_latest_pos().is_some_and(|pixel| !crate::style::is_over_panel(gui, pixel));
        let interaction = gui.input(|input| GizmoInteraction {
            cursor_pos: input.pointer.latest_pos().unwrap_or_default().into(),
            hovered,
            drag_started: input.pointer.primary_pressed(),
            // The frame that lets go may also be the one that moves.
            dragging: input.pointer.primary_down() || input.pointer.primary_released() && self.dragged.is_some(),
        });
        let targets = Vec::from_iter(self.dragged.as_deref().unwrap_or(targets).iter().map(to_gizmo));
        if let Some((_, moved)) = self.inner.update(interaction, &targets) {
            self.dragged = Some(moved.into_iter().map(from_gizmo).collect());
        }
        self.paint(gui);
        self.dragged.take_if(|_| !gui.input(|input| input.pointer.primary_down()))
    }

    fn config(
        &self,
        Picker { camera, picture, .. }: &Picker,
        snapping: Snapping,
        pixels_per_point: f32,
    ) -> GizmoConfig {
        let [eye, ahead, up] = [camera.position, camera.rotation * glam::Vec3::X, camera.rotation * glam::Vec3::Z]
            .map(|it| math::DVec3::from_array(it.as_dvec3().to_array()));
        let aspect = f64::from(picture.aspect_ratio());
        let vertical_fov = 2.0 * ((f64::from(camera.fov).to_radians() / 2.0).tan() / aspect).atan();
        let (modes, orientation) = match self.tool {
            Tool::Move => (GizmoMode::all_translate() - GizmoMode::TranslateView, GizmoOrientation::Global),
            Tool::Turn => (GizmoMode::all_rotate() - GizmoMode::RotateView, GizmoOrientation::Global),
            Tool::Scale => (GizmoMode::all_scale(), GizmoOrientation::Local),
        };
        let [min, max] = [picture.min, picture.max].map(|corner| math::Pos2::new(corner.x, corner.y));
        GizmoConfig {
            view_matrix: DMat4::look_to_rh(eye, ahead, up).into(),
            projection_matrix: DMat4::perspective_rh_gl(vertical_fov, aspect, DEPTHS[0], DEPTHS[1]).into(),
            viewport: math::Rect { min, max },
            modes,
            orientation,
            snapping: snapping.is_on,
            snap_angle: snapping.degrees.to_radians(),
            snap_distance: snapping.units,
            snap_scale: snapping.scale,
            visuals: GizmoVisuals { gizmo_size: SIZE, ..GizmoVisuals::default() },
            pixels_per_point,
            ..GizmoConfig::default()
        }
    }

    fn paint(&self, gui: &Context) {
        let drawn = self.inner.draw();
        let vertex = |(place, [r, g, b, a]): ([f32; 2], [f32; 4])| Vertex {
            pos: place.into(),
            uv: Pos2::ZERO,
            color: Rgba::from_rgba_premultiplied(r, g, b, a).into(),
        };
        let vertices = drawn.vertices.into_iter().zip(drawn.colors).map(vertex).collect();
        gui.layer_painter(LayerId::background()).add(Mesh { indices: drawn.indices, vertices, ..Mesh::default() });
    }
}
