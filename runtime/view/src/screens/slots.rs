//! Lays widgets out in the slots that a screen opens.

use std::cell::RefCell;

use brushfire_luau::Finite;
use egui::Vec2;
use mlua::FromLua;

use super::Screens;
use super::context::{HookContext, Slot};
use super::layer::Role;

/// Widgets may open slots of their own, this many levels down.
const DEEPEST_SLOT: usize = 4;

impl Screens {
    /// Draws the widgets of the slots that the last `draw` opened. Each draws at (0, 0) and returns its size, and
    /// what it drew is then moved into place.
    pub(super) fn fill_slots(&self, context: &RefCell<HookContext>, depth: usize) {
        let slots = std::mem::take(&mut context.borrow_mut().slots);
        for Slot { name, mut at, anchor, direction, gap } in slots.into_iter().filter(|_| depth < DEEPEST_SLOT) {
            let in_slot = |role: &Role| matches!(role, Role::Widget { slot } if *slot == name);
            let mut widgets: Vec<_> = self.stack.layers.iter().filter(|layer| in_slot(&layer.role)).collect();
            widgets.sort_by(|a, b| a.order.total_cmp(&b.order));
            for widget in widgets {
                if !context.borrow_mut().app.canvas.spend() {
                    return;
                }
                let first_shape = context.borrow().app.canvas.count();
                let mut answers = self.call(widget, "draw", ()).unwrap_or_default().into_iter();
                let mut length =
                    || Finite::from_lua(answers.next()?, self.stack.sandbox.lua()).ok().map(|it| it.0 as f32);
                let size = Vec2::new(length().unwrap_or(0.0), length().unwrap_or(0.0));
                self.fill_slots(context, depth + 1);
                context.borrow_mut().app.canvas.shift(first_shape, at - anchor * size);
                if size != Vec2::ZERO {
                    at += direction * (size + Vec2::splat(gap));
                }
            }
        }
    }
}
