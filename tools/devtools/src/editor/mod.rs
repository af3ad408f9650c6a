//! The world editor: places, moves and removes a level's actors by hand, and writes each change to its file.

mod dropping;
mod edits;
mod gizmo;
mod level;
mod palette;
#[cfg(test)]
mod tests;
mod toolbar;

use brushfire_content::{History, Revision};
use brushfire_physics::Aabb;
use brushfire_render::{Renderer, Transform};
use brushfire_sim::{ActorId, Sim, World};
use brushfire_view::theme::ACCENT;
use brushfire_view::{Previewer, Subject};
use egui::{Color32, Context, LayerId, Pos2, Rect, StrokeKind};
use glam::{Vec3, Vec4};

pub use self::edits::LevelEdit;
use self::gizmo::{Gizmo, Snapping};
use self::level::{Handle, Item, Placements};
use self::palette::{Held, Palette, with_subject};
pub use self::toolbar::EditorRequest;
use self::toolbar::Toolbar;
use crate::Picker;
use crate::overlays::DebugDraw;
use crate::picking::{bounds_as_drawn, target};
use crate::style::{self, is_over_panel};

pub const WIDTH: f32 = 270.0;
const GHOST: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.7);
const UNSEEN: Color32 = Color32::from_rgb(232, 110, 255);
const LINK: Color32 = Color32::from_rgb(96, 200, 255);
/// Seconds for which a finished drag is still shown, unless its reload comes first.
const RELOAD_WAIT: f64 = 2.0;

#[derive(Default)]
pub struct WorldEditor {
    pub is_open: bool,
    /// The mouse and the keys steer the camera.
    pub is_flying: bool,
    placements: Placements,
    selection: Vec<Handle>,
    palette: Palette,
    held: Option<Held>,
    /// Of what is held.
    yaw: f32,
    gizmo: Gizmo,
    snapping: Snapping,
    /// Where a press on empty space began, which a drag makes the corner of a box.
    pressed_at: Option<Pos2>,
    /// The end of the last drag, and when to stop waiting for it to arrive.
    awaited: Option<(Vec<Transform>, f64)>,
}

/// What one frame of the editor works with.
pub struct EditorContext<'a> {
    pub sim: &'a Sim,
    pub picker: &'a Picker,
    pub scene: &'a mut brushfire_render::Scene,
    pub previewer: &'a Previewer,
    pub renderer: &'a mut Renderer,
    pub history: &'a History,
    pub outcome: Option<&'a Result<String, String>>,
}

impl WorldEditor {
    /// Puts down what is held, or else selects nothing. False if there was nothing left to give up.
    pub fn step_back(&mut self) -> bool {
        self.held.take().is_some() || !std::mem::take(&mut self.selection).is_empty()
    }

    /// The actor that was selected last.
    pub fn active(&mut self, sim: &Sim) -> Option<ActorId> {
        self.placements.resolve(&sim.world(), &mut self.selection).last().map(|item| item.live.id)
    }

    /// Returns a description of the edit too.
    pub fn save(&mut self, sim: &Sim, edit: LevelEdit) -> Result<(String, Revision), String> {
        self.placements.refresh(sim);
        let saved = edits::save(sim, &self.placements, &mut self.selection, edit);
        self.awaited.take_if(|_| !saved.as_ref().is_ok_and(|(_, revision)| revision.file().is_some()));
        saved
    }

    pub fn show(&mut self, gui: &Context, at: Rect, mut context: EditorContext) -> Vec<EditorRequest> {
        let (has_reloaded, now) = (self.placements.refresh(context.sim), gui.input(|input| input.time));
        self.awaited.take_if(|(_, until)| has_reloaded || now > *until);
        let mut asked = Vec::new();
        if self.is_flying {
            gui.memory_mut(|memory| memory.stop_text_input());
        } else if !gui.text_edit_focused() {
            asked.extend(toolbar::keys(gui, &mut self.gizmo.tool, &mut self.snapping));
        }
        style::panel(gui, "editor", at.min, WIDTH, |ui| {
            let (tool, snapping, selected) = (&mut self.gizmo.tool, &mut self.snapping, self.selection.len());
            asked.extend(
                Toolbar { tool, snapping, selected, history: context.history, outcome: context.outcome }.show(ui),
            );
            let sources = (&**context.sim.catalog(), context.previewer, &mut *context.renderer);
            self.palette.show(ui, at.bottom() - ui.cursor().top() - 10.0, &mut self.held, sources);
        });
        let edit =
            if self.held.is_some() { self.hold(gui, &mut context) } else { self.arrange(gui, &mut context, now) };
        asked.extend(edit.map(EditorRequest::Edit));
        self.draw_marks(gui, &mut context);
        asked
    }

    /// Shows what is held where it would go, until it is dropped.
    fn hold(&mut self, gui: &Context, context: &mut EditorContext) -> Option<LevelEdit> {
        let (world, catalog, picker) = (&*context.sim.world(), &**context.sim.catalog(), context.picker);
        let (pointer, keeps, wheel) = gui.input(|it| (it.pointer.clone(), it.modifiers.shift, wheel_notches(it)));
        let Held { piece, is_dragged } = self.held.as_ref()?;
        let (piece, is_dragged) = (piece.clone(), *is_dragged);
        let is_dropped = if is_dragged { pointer.primary_released() } else { pointer.primary_pressed() };
        let pixel = pointer.latest_pos().filter(|&pixel| !self.is_flying && !is_over_panel(gui, pixel));
        self.held.take_if(|_| is_dropped && (is_dragged || pixel.is_some() && !keeps));
        let surface = picker.surface(world, picker.through(pixel?));
        self.yaw = (self.yaw + wheel * self.snapping.degrees).rem_euclid(360.0);
        let (transform, bounds) =
            dropping::rest_on(surface, (&piece, self.yaw), self.snapping, (catalog, context.previewer));
        with_subject(catalog, &piece, |subject| context.previewer.draw(context.scene, subject, transform, GHOST));
        DebugDraw::new(world, picker, &mut context.scene.lines).frame(
            bounds,
            transform.position,
            Default::default(),
            ACCENT,
        );
        is_dropped.then_some(LevelEdit::Place(piece, transform))
    }

    /// Runs the gizmo, or else selects.
    fn arrange(&mut self, gui: &Context, context: &mut EditorContext, now: f64) -> Option<LevelEdit> {
        let world = &*context.sim.world();
        let items = self.placements.resolve(world, &mut self.selection);
        let pivots = Vec::from_iter(items.iter().map(|item| pivot(world, item)));
        let targets = if self.is_flying || self.awaited.is_some() { &[][..] } else { &pivots };
        let finished = self.gizmo.show(gui, context.picker, self.snapping, targets);
        let shown = finished.as_ref().or(self.gizmo.dragged.as_ref()).or(self.awaited.as_ref().map(|it| &it.0));
        let mut transforms = Vec::new();
        for ((item, from), to) in items.iter().zip(&pivots).zip(shown.into_iter().flatten()) {
            let moved = Transform::at(item.placed.position + to.position - from.position);
            let transform = if item.is_brush_model() { moved } else { *to };
            let (subject, scene) = (Subject::Actor(&item.live.archetype.look), &mut *context.scene);
            context.previewer.draw(scene, subject, transform, GHOST);
            let bounds = bounds_as_drawn(world, item.live, context.previewer);
            let half = bounds.half_size() * transform.scale / item.transform().scale;
            let bounds = Aabb::around(bounds.center() - world.position(item.live), half);
            DebugDraw::new(world, context.picker, &mut scene.lines).frame(
                bounds,
                transform.position,
                Default::default(),
                ACCENT,
            );
            transforms.push((item.handle(), transform));
        }
        if let Some(finished) = finished {
            self.awaited = Some((finished, now + RELOAD_WAIT));
            return Some(LevelEdit::Transform(transforms));
        }
        self.select(gui, world, context);
        None
    }

    fn select(&mut self, gui: &Context, world: &World, EditorContext { picker, previewer, .. }: &EditorContext) {
        let (pointer, adds) = gui.input(|input| (input.pointer.clone(), input.modifiers.shift));
        if pointer.primary_pressed() {
            let is_free = |&pixel: &Pos2| !is_over_panel(gui, pixel) && !self.gizmo.has_pointer() && !self.is_flying;
            self.pressed_at = pointer.press_origin().or(pointer.interact_pos()).filter(is_free);
        }
        let (Some(start), Some(end)) = (self.pressed_at, pointer.latest_pos()) else { return };
        let area = Some(Rect::from_two_pos(start, end)).filter(|area| area.size().length() > 8.0);
        if pointer.primary_down() {
            if let Some(area) = area {
                gui.layer_painter(LayerId::background()).rect_stroke(area, 0, (1.0, ACCENT), StrokeKind::Middle);
            }
            return;
        }
        let items = self.placements.items(world);
        let found = match area {
            Some(area) => {
                let is_inside = |point: Vec3| {
                    picker.project(point).is_some_and(|it| area.contains(it)) && picker.sees(world, point)
                };
                Vec::from_iter(items.filter(|item| is_inside(target(world, item.live).center())))
            }
            None => {
                let boxes = items.map(|item| (item, item.live, bounds_as_drawn(world, item.live, previewer)));
                Vec::from_iter(picker.pick_among(world, picker.through(end), boxes))
            }
        };
        self.pressed_at = None;
        self.selection.retain(|_| adds);
        for handle in found.iter().map(Item::handle) {
            match self.selection.iter().position(|it| *it == handle) {
                Some(at) if area.is_none() => drop(self.selection.remove(at)),
                Some(_) => {}
                None => self.selection.push(handle),
            }
        }
    }

    /// Boxes around what is selected and what cannot be seen, and a line from each trigger to its targets.
    fn draw_marks(&mut self, gui: &Context, context: &mut EditorContext) {
        let world = &*context.sim.world();
        let mut draw = DebugDraw::new(world, context.picker, &mut context.scene.lines);
        let selected = self.placements.resolve(world, &mut self.selection);
        let middle = |item: &Item| target(world, item.live).center();
        let mut named = rustc_hash::FxHashMap::<_, Vec<_>>::default();
        self.placements.items(world).for_each(|item| {
            item.live.actor.name.iter().for_each(|name| named.entry(&**name).or_default().push(middle(&item)))
        });
        for item in self.placements.items(world) {
            let is_selected = selected.iter().any(|it| it.live.id == item.live.id);
            if !is_selected && !draw.is_in_sight(middle(&item)) {
                continue;
            }
            if is_selected {
                draw.frame(
                    bounds_as_drawn(world, item.live, context.previewer),
                    Vec3::ZERO,
                    Default::default(),
                    Color32::WHITE,
                );
                draw.line(pivot(world, &item).position, middle(&item), Color32::GRAY);
            } else if !(item.live.actor.visible && item.live.archetype.look.has_body()) {
                draw.frame(target(world, item.live), Vec3::ZERO, Default::default(), UNSEEN.gamma_multiply(0.6));
            }
            let targets = item.target().and_then(|(.., name)| named.get(name?));
            targets.into_iter().flatten().for_each(|to| draw.line(middle(&item), *to, LINK));
        }
        selected.last().into_iter().for_each(|item| draw.label(item.live, item.live.describe(), Color32::WHITE));
        draw.write_labels(&gui.layer_painter(LayerId::background()));
    }
}

/// Where an item's handles are.
fn pivot(world: &World, item: &Item) -> Transform {
    let middle = item.placed.position + world.bounds(item.live).center() - world.position(item.live);
    if item.is_brush_model() { Transform::at(middle) } else { item.transform() }
}

fn wheel_notches(input: &egui::InputState) -> f32 {
    let notch = |event: &egui::Event| {
        if let egui::Event::MouseWheel { delta, .. } = event { delta.y.clamp(-1.0, 1.0) } else { 0.0 }
    };
    input.events.iter().map(notch).sum()
}
