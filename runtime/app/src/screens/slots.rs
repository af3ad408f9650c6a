//! Lays widgets out in the slots that a screen opens.

use std::cell::RefCell;
use std::sync::Arc;

use brushfire_content::{Severity, suggestion};
use brushfire_sim::script::{Fault, Finite};
use egui::Vec2;
use mlua::{FromLua, Lua};

use super::Screens;
use super::api::Context;
use super::layer::Role;

/// Widgets may open slots of their own, this many levels down.
const DEEPEST_SLOT: usize = 4;

/// Past this many warnings of slots with no widget, there are no more.
const MOST_UNFILLED: usize = 64;

/// A row or column of widgets, in canvas units.
pub struct Slot {
    pub name: Arc<str>,
    pub at: Vec2,
    /// The point of each widget that is put on the line, as shares of its size.
    pub anchor: Vec2,
    /// A unit step along the row or column.
    pub direction: Vec2,
    pub gap: f32,
}

impl Screens {
    /// Warns once if no widget goes in this slot, as when its name is misspelt.
    pub(super) fn warn_if_unfilled(&self, lua: &Lua, name: &Arc<str>) {
        let slots = self.layers.iter().filter_map(|layer| match &layer.role {
            Role::Widget { slot } => Some(&**slot),
            Role::Screen { .. } => None,
        });
        let mut unfilled = self.unfilled.borrow_mut();
        if slots.clone().all(|slot| *slot != **name) && !unfilled.contains(name) && unfilled.len() < MOST_UNFILLED {
            unfilled.push(name.clone());
            let fault = Fault::here(lua, &format!("no widget goes in the slot `{name}`{}", suggestion(name, slots)));
            self.errors.borrow_mut().push(fault.diagnostic(self.sandbox.library(), Severity::Warning, ""));
        }
    }

    /// Draws the widgets of the slots that the last `draw` opened. Each draws at (0, 0) and returns its size, and
    /// what it drew is then moved into place.
    pub(super) fn fill_slots(&self, context: &RefCell<Context>, depth: usize) {
        let slots = std::mem::take(&mut context.borrow_mut().slots);
        for Slot { name, mut at, anchor, direction, gap } in slots.into_iter().filter(|_| depth < DEEPEST_SLOT) {
            let in_slot = |role: &Role| matches!(role, Role::Widget { slot } if *slot == name);
            let mut widgets: Vec<_> = self.layers.iter().filter(|layer| in_slot(&layer.role)).collect();
            widgets.sort_by(|a, b| a.order.total_cmp(&b.order));
            for widget in widgets {
                if !context.borrow_mut().desk.canvas.spend() {
                    return;
                }
                let first_shape = context.borrow().desk.canvas.count();
                let mut answers = self.call(widget, "draw", ()).unwrap_or_default().into_iter();
                let mut length = || Finite::from_lua(answers.next()?, self.sandbox.lua()).ok().map(|it| it.0 as f32);
                let size = Vec2::new(length().unwrap_or(0.0), length().unwrap_or(0.0));
                self.fill_slots(context, depth + 1);
                context.borrow_mut().desk.canvas.shift(first_shape, at - anchor * size);
                if size != Vec2::ZERO {
                    at += direction * (size + Vec2::splat(gap));
                }
            }
        }
    }
}
