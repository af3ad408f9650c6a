//! The inspector's sliders and pickers, which apply a value while it is being chosen.

use brushfire_content::{AssetKind, Kind, MediaType, Value};
use brushfire_sim::Catalog;
use brushfire_view::theme::TEXT;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{DragValue, Id, PopupCloseBehavior, ScrollArea, Slider, SliderClamping, Ui};

use crate::style::{self, code};

/// Seconds between the writes of a drag, each of which is a reload.
const WRITE_INTERVAL: f64 = 0.1;
/// Seconds after its last write for which a value is shown in place of the one in play.
const RELOAD_WAIT: f64 = 1.0;
const SLIDER_WIDTH: f32 = 96.0;
const LIST_SIZE: [f32; 2] = [420.0, 260.0];

/// A value that is being dragged, or whose reload has yet to arrive.
struct Adjustment {
    property: String,
    /// What it was before, which a slider's range goes by.
    first: Value,
    value: Value,
    is_written: bool,
    written_at: f64,
}

#[derive(Default)]
pub struct Adjusters {
    current: Option<Adjustment>,
    /// Counts the presses of the button. Each is one step to undo.
    gesture: u64,
    search: String,
    /// What the open picker lists, and whose that is.
    choices: Option<(Id, Vec<String>)>,
}

impl Adjusters {
    pub fn has_one(kind: &Kind) -> bool {
        use Kind::*;
        matches!(kind, Number { .. } | Integer { .. } | Duration | Vector | Color | Asset(_) | Actor)
    }

    /// What to show for a property whose value in play is `value`.
    pub fn shown(&self, property: &str, value: &Value) -> Value {
        self.current.as_ref().filter(|it| it.property == property).map_or(value, |it| &it.value).clone()
    }

    pub fn show(&mut self, ui: &mut Ui, property: &str, kind: &Kind, value: &Value, catalog: &Catalog) {
        let earlier =
            self.current.as_ref().filter(|it| it.property == property).map(|it| (it.first.clone(), it.written_at));
        let (first, written_at) = earlier.unwrap_or((value.clone(), f64::MIN));
        let before = self.shown(property, value);
        let value = match (kind, &before) {
            (Kind::Asset(_) | Kind::Actor, _) => self.picker(ui, Id::unique(property), kind, &before, catalog),
            (Kind::Vector, Value::Vector(vector)) => vector_menu(ui, *vector),
            (Kind::Color, Value::Color(color)) => color_button(ui, *color),
            (_, Value::Number(number)) => slider(ui, kind, *number, first.as_number().unwrap_or_default()),
            _ => None,
        };
        if let Some(value) = value.filter(|value| *value != before) {
            self.current = Some(Adjustment { property: property.into(), first, value, is_written: false, written_at });
        }
    }

    /// Call once a frame. Returns a property to write, its value, and the gesture that it is part of.
    pub fn due(&mut self, gui: &egui::Context) -> Option<(String, Value, u64)> {
        let (now, is_down, is_pressed) = gui.input(|it| (it.time, it.pointer.any_down(), it.pointer.any_pressed()));
        self.gesture += u64::from(is_pressed);
        self.current.take_if(|it| it.is_written && !is_down && now > it.written_at + RELOAD_WAIT);
        let it =
            self.current.as_mut().filter(|it| !it.is_written && (!is_down || now > it.written_at + WRITE_INTERVAL))?;
        (it.is_written, it.written_at) = (true, now);
        Some((it.property.clone(), it.value.clone(), self.gesture))
    }

    /// Call when a value was set in another way.
    pub fn forget(&mut self) {
        self.current = None;
    }

    /// It stays open, so that one after another can be tried.
    fn picker(&mut self, ui: &mut Ui, id: Id, kind: &Kind, value: &Value, catalog: &Catalog) -> Option<Value> {
        let shown = menu(ui, |ui| {
            let field = ui.add(style::field(&mut self.search).hint_text("Find").desired_width(LIST_SIZE[0]));
            if self.choices.take_if(|(owner, _)| *owner != id).is_some() || self.choices.is_none() {
                self.search.clear();
            }
            field.request_focus();
            let (search, (_, choices)) =
                (self.search.to_lowercase(), self.choices.get_or_insert_with(|| (id, choices(kind, catalog))));
            let found =
                Vec::from_iter(choices.iter().filter(|it| search.split_whitespace().all(|word| it.contains(word))));
            let mut chosen = found.first().filter(|_| style::entered(&field)).copied();
            let list =
                ScrollArea::vertical().max_height(LIST_SIZE[1]).min_scrolled_height(LIST_SIZE[1]).auto_shrink(false);
            list.show_rows(ui, ui.spacing().interact_size.y, found.len(), |ui, rows| {
                for &name in &found[rows] {
                    let row = ui.selectable_label(value.as_text() == Some(name), code(name, TEXT));
                    chosen = chosen.or(row.clicked().then_some(name));
                }
            });
            chosen.map(|name| Value::Text(name.as_str().into()))
        });
        self.choices.take_if(|(owner, _)| *owner == id && shown.is_none());
        shown?
    }
}

/// `None` while it is closed.
fn menu<R>(ui: &mut Ui, fill: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new(code("…", TEXT)).config(config).ui(ui, fill).1.map(|shown| shown.inner)
}

fn choices(kind: &Kind, catalog: &Catalog) -> Vec<String> {
    let Kind::Asset(kind) = kind else {
        return catalog.definitions.actors().filter(|it| !it.is_abstract).map(|it| it.id.to_string()).collect();
    };
    let (files, media) = (&catalog.library.files, MediaType::of_kind(*kind));
    let mut names = files.list("", "");
    names.retain(|path| media.is_none_or(|media| media.reads(path)));
    if *kind == AssetKind::Texture {
        names.extend(files.shader_names().into_keys().chain(files.list("", "wgsl")));
        names.sort();
    }
    names
}

/// Where a property has no limit, the slider reaches four times as far as the value was.
fn slider(ui: &mut Ui, kind: &Kind, mut number: f64, first: f64) -> Option<Value> {
    let (min, max) = match *kind {
        Kind::Number { min, max } | Kind::Integer { min, max } => (min, max),
        _ => (Some(0.0), None),
    };
    let reach = if first == 0.0 { 10.0 } else { 4.0 * first.abs() };
    let low = min.unwrap_or(f64::MIN).max(if first < 0.0 { -reach } else { 0.0 });
    let range = match (min, max) {
        (Some(min), Some(max)) if max - min <= 10.0 * reach => min..=max,
        _ => low..=max.unwrap_or(f64::MAX).min(low.max(0.0) + reach),
    };
    ui.spacing_mut().slider_width = SLIDER_WIDTH;
    let slider = Slider::new(&mut number, range).show_value(false).clamping(SliderClamping::Edits).max_decimals(3);
    let slider = if matches!(kind, Kind::Integer { .. }) { slider.integer() } else { slider };
    ui.add(slider).changed().then_some(Value::Number(number))
}

fn vector_menu(ui: &mut Ui, mut vector: glam::Vec3) -> Option<Value> {
    let axes = |ui: &mut Ui| {
        let axis = |(at, name)| {
            let speed = (f32::abs(vector[at]) / 100.0).clamp(0.01, 1.0);
            ui.add(DragValue::new(&mut vector[at]).speed(speed).max_decimals(2).prefix(name)).changed()
        };
        ["x ", "y ", "z "].into_iter().enumerate().map(axis).fold(false, |any, it| any | it)
    };
    menu(ui, axes)?.then_some(Value::Vector(vector))
}

fn color_button(ui: &mut Ui, color: glam::Vec4) -> Option<Value> {
    let mut bytes = color.to_array().map(|part| (part * 255.0).round() as u8);
    let is_changed = ui.color_edit_button_srgba_unmultiplied(&mut bytes).changed();
    let part = |byte: u8| (f32::from(byte) / 255.0 * 1000.0).round() / 1000.0;
    is_changed.then(|| Value::Color(bytes.map(part).into()))
}
