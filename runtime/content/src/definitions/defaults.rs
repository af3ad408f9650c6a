//! `<Defaults>` in `mod.xml`, with which a game says what native components' properties start as.

use std::sync::Arc;

use super::bind::{Assignment, Binder, PropertyPaths};
use super::names::NameResolver;
use crate::diagnostic::quoted;
use crate::xml::Report;
use crate::{ComponentSchema, Diagnostic, Library, suggestion};

impl Library {
    /// Replaces the defaults of the native components among `schemas`, mod by mod in load order.
    pub fn apply_defaults(&self, schemas: &mut [Arc<ComponentSchema>]) -> Vec<Diagnostic> {
        let mut natives = Vec::from_iter(schemas.iter_mut().filter(|schema| schema.owner.is_none()));
        let mut names = NameResolver::new(self, &[]);
        names.properties = natives.iter().map(|schema| schema.properties.clone()).collect();
        let spellings = Vec::from_iter(natives.iter().map(|schema| PropertyPaths::of(&schema.properties)));
        let mut diagnostics = Vec::new();
        for (owner, each) in self.mods.iter().enumerate() {
            let Some(document) = each.package.text("mod.xml").and_then(|text| text.document()) else { continue };
            let mut report = Report::new(document);
            let groups = document.root.children.iter().filter(|child| &*child.name == "Defaults");
            for element in groups.flat_map(|group| &group.children) {
                let Some(index) = natives.iter().position(|schema| schema.name == *element.name) else {
                    let hint = suggestion(&element.name, natives.iter().map(|schema| &*schema.name));
                    report.error(element.at, format!("there is no native component {}{hint}", quoted(&element.name)));
                    continue;
                };
                let mut binder = Binder { names: &names, spellings: &spellings, owner, report: &mut report };
                let edit = binder.component(element, index);
                if edit.remove {
                    report.error(element.at, "`<Defaults>` cannot remove a component; use `<Patch with>`");
                }
                for Assignment { property, change, .. } in edit.assignments {
                    let property = &mut Arc::make_mut(natives[index]).properties[property];
                    change.apply(&property.kind, &mut property.default);
                }
            }
            diagnostics.append(&mut report.diagnostics);
        }
        diagnostics
    }
}
