//! The screens and widgets that the mods have declared, and which of the screens are showing.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{Diagnostic, Severity, suggestion};
use brushfire_luau::{Sandbox, ScriptError};
use mlua::Lua;

use super::layer::{Layer, Role};

/// Past this many warnings of slots with no widget, there are no more.
const MOST_UNFILLED: usize = 64;

pub struct LayerStack {
    /// In the order that they were declared.
    pub layers: Vec<Layer>,
    /// The visible screens, bottom first: by z, and then by when they were shown.
    pub visible: RefCell<Vec<usize>>,
    /// The mod whose hook is running.
    pub running: Cell<usize>,
    pub errors: RefCell<Vec<Diagnostic>>,
    /// The required slots that have been reported as having no widget.
    unfilled: RefCell<Vec<Arc<str>>>,
    pub sandbox: Rc<Sandbox>,
}

impl LayerStack {
    pub fn new(layers: Vec<Layer>, sandbox: Rc<Sandbox>) -> Self {
        let (visible, running, errors, unfilled) = Default::default();
        let stack = Self { layers, visible, running, errors, unfilled, sandbox };
        for (index, layer) in stack.layers.iter().enumerate() {
            stack.put(index, matches!(layer.role, Role::Screen { visible: true, .. }));
        }
        stack
    }

    pub fn report(&self, error: &ScriptError, severity: Severity, context: &str) {
        self.errors.borrow_mut().push(error.diagnostic(self.sandbox.library(), severity, context));
    }

    pub fn showing(&self) -> Vec<&Layer> {
        let stack = self.visible.borrow();
        stack.iter().map(|index| &self.layers[*index]).filter(|layer| !layer.suspended.get()).collect()
    }

    pub fn is_modal(&self) -> bool {
        self.showing().iter().any(|layer| matches!(layer.role, Role::Screen { modal: true, .. }))
    }

    /// Shows a screen on top of those with its z, or hides it. Returns whether it was showing.
    pub fn put(&self, index: usize, visible: bool) -> bool {
        let Role::Screen { .. } = self.layers[index].role else { return false };
        let mut stack = self.visible.borrow_mut();
        let was_showing = stack.contains(&index);
        stack.retain(|other| *other != index);
        if visible {
            stack.push(index);
            stack.sort_by(|a, b| self.layers[*a].order.total_cmp(&self.layers[*b].order));
        }
        was_showing
    }

    /// Warns once if no widget goes in this slot, as when its name is misspelt.
    pub fn warn_if_unfilled(&self, lua: &Lua, name: &Arc<str>) {
        let slots = self.layers.iter().filter_map(|layer| match &layer.role {
            Role::Widget { slot } => Some(&**slot),
            Role::Screen { .. } => None,
        });
        let mut unfilled = self.unfilled.borrow_mut();
        if slots.clone().all(|slot| *slot != **name) && !unfilled.contains(name) && unfilled.len() < MOST_UNFILLED {
            unfilled.push(name.clone());
            let error =
                ScriptError::here(lua, &format!("no widget goes in the slot `{name}`{}", suggestion(name, slots)));
            self.report(&error, Severity::Warning, "");
        }
    }
}
