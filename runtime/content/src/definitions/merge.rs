//! The one merge rule: components merge by name, properties by name, and the later layer wins.

use std::sync::{Arc, OnceLock};

use super::bind::{Assignment, ComponentEdit};
use super::names::NameResolver;
use super::{ComponentDef, Setting};
use crate::xml::{Document, LineColumn};
use crate::{Diagnostic, DiagnosticCause, Severity};

/// What kind of element a layer is. A patch for all actors gives way to whatever is greater than it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Definition,
    /// By the mod's position in load order, then the file's in the mod, then the patch's in the file.
    Patch(usize, usize, usize),
    Instance,
}

/// One `<Actor>` or `<Patch>`.
pub(super) struct MergeLayer<'a> {
    pub document: &'a Document,
    /// Its mod's position in load order.
    pub owner: usize,
    pub rank: Rank,
    pub edits: Vec<ComponentEdit>,
}

impl MergeLayer<'_> {
    fn is_patch(&self) -> bool {
        matches!(self.rank, Rank::Patch(..))
    }
}

#[derive(Clone)]
struct Part<'a> {
    schema: usize,
    /// In the order in which they apply, without those that a later one hides.
    assignments: Vec<(&'a MergeLayer<'a>, &'a Assignment)>,
    resolved: OnceLock<Arc<ComponentDef>>,
}

impl Part<'_> {
    /// Every value, with defaults filled in.
    fn resolve(&self, names: &NameResolver) -> ComponentDef {
        let schema = names.schemas[self.schema].clone();
        let defaults = names.properties[self.schema].iter().map(|property| property.default.clone());
        let mut values: Vec<_> = defaults.map(|value| Setting { value, source: None }).collect();
        for (layer, Assignment { property, change, at }) in &self.assignments {
            change.apply(&schema.properties[*property].kind, &mut values[*property].value);
            values[*property].source = Some(layer.document.source(*at));
        }
        ComponentDef::new(schema, values)
    }
}

/// An actor part of the way through its layers.
#[derive(Clone, Default)]
pub(super) struct Merged<'a> {
    /// Shared with the actor's parent until a layer edits them.
    parts: Vec<Arc<Part<'a>>>,
    /// The components that have been removed, and by whom.
    removals: Vec<(&'a MergeLayer<'a>, &'a ComponentEdit)>,
}

/// What is needed to say what went wrong in a merge.
pub(super) struct MergeContext<'a> {
    pub names: &'a NameResolver,
    /// The id of the actor being merged.
    pub actor: &'a str,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl MergeContext<'_> {
    /// Whether `later` comes from a mod that knows nothing of the patch `earlier`, so cannot mean to override it.
    fn are_unrelated(&self, earlier: &MergeLayer, later: &MergeLayer) -> bool {
        earlier.is_patch() && !self.names.sees(later.owner, earlier.owner)
    }

    fn clash_between(&self, layers: [&MergeLayer; 2]) -> DiagnosticCause {
        DiagnosticCause::Clash { mods: layers.map(|layer| self.names.mods[layer.owner].id.clone()) }
    }

    fn clash(&mut self, schema: usize, loser: (&MergeLayer, &Assignment), winner: (&MergeLayer, &Assignment)) {
        if !winner.0.is_patch() || !self.are_unrelated(loser.0, winner.0) || loser.1.change == winner.1.change {
            return;
        }
        let schema = &self.names.schemas[schema];
        let property = &schema.properties[winner.1.property];
        let shown = |(layer, assignment): (&MergeLayer, &Assignment)| {
            let value = match &assignment.change {
                super::bind::ValueChange::Whole(value) => property.kind.spell(value),
                super::bind::ValueChange::Axis(_, number) => number.to_string(),
            };
            format!("`{}` sets {value} at {}", self.names.mods[layer.owner].id, layer.document.source(assignment.at))
        };
        let message = format!(
            "two mods set `{}.{}` of `{}`: {}, and {}; `{}` wins, as it loads later",
            schema.name,
            property.name,
            self.actor,
            shown(loser),
            shown(winner),
            self.names.mods[winner.0.owner].id
        );
        let cause = self.clash_between([loser.0, winner.0]);
        self.diagnostics.push(winner.0.document.diagnostic(Severity::Warning, winner.1.at, message).caused_by(cause));
    }

    fn use_of_removed(&mut self, (remover, removal): (&MergeLayer, &ComponentEdit), user: &MergeLayer, at: LineColumn) {
        let mods = &self.names.mods;
        let (component, place) = (&self.names.schemas[removal.schema].name, remover.document.source(removal.at));
        let usage = format!("`{}` uses the `{component}` of `{}` here", mods[user.owner].id, self.actor);
        let message =
            format!("{usage}, but `{}` removes it at {place}; disable one of the two", mods[remover.owner].id);
        let cause = self.clash_between([remover, user]);
        self.diagnostics.push(user.document.diagnostic(Severity::Error, at, message).caused_by(cause));
    }
}

impl<'a> Merged<'a> {
    pub fn has(&self, schema: usize) -> bool {
        self.parts.iter().any(|part| part.schema == schema)
    }

    /// The end of a message about a component that is not there.
    pub fn list_components(&self, context: &MergeContext) -> String {
        let names: Vec<&str> = self.parts.iter().map(|part| &*context.names.schemas[part.schema].name).collect();
        format!("`{}` has {}", context.actor, if names.is_empty() { "no components".into() } else { names.join(", ") })
    }

    /// Applies a layer that was written for this actor or an ancestor.
    pub fn apply(&mut self, layer: &'a MergeLayer<'a>, context: &mut MergeContext) {
        for edit in &layer.edits {
            let removed = self.removals.iter().any(|(_, removal)| removal.schema == edit.schema);
            if edit.remove && !removed && !self.has(edit.schema) {
                let name = &context.names.schemas[edit.schema].name;
                let message = format!("there is no `{name}` to remove: {}", self.list_components(context));
                context.diagnostics.push(layer.document.diagnostic(Severity::Error, edit.at, message));
            }
            self.edit(layer, edit, false, context);
        }
    }

    /// Applies a `<Patch with>`. It overrides any definition, but not a later patch or an instance.
    pub fn apply_to_all(&mut self, layer: &'a MergeLayer<'a>, context: &mut MergeContext) {
        for edit in &layer.edits {
            // An actor that dropped the component, whoever did it, is not given it back.
            let mut removals = self.removals.iter().filter(|(_, removal)| removal.schema == edit.schema);
            if removals.all(|(remover, _)| remover.rank == Rank::Definition) {
                self.edit(layer, edit, true, context);
            }
        }
    }

    fn edit(&mut self, layer: &'a MergeLayer<'a>, edit: &'a ComponentEdit, broadly: bool, context: &mut MergeContext) {
        let position = self.parts.iter().position(|part| part.schema == edit.schema);
        if edit.remove {
            let removed = position.map(|position| self.parts.remove(position));
            let mut users = removed.iter().flat_map(|part| &part.assignments).filter(|(user, _)| {
                layer.is_patch() && context.are_unrelated(user, layer) && context.are_unrelated(layer, user)
            });
            if let Some((user, assignment)) = users.next() {
                context.use_of_removed((layer, edit), user, assignment.at);
            }
            self.removals.retain(|(_, removal)| removal.schema != edit.schema);
            self.removals.push((layer, edit));
            return;
        }
        for removal in self.removals.extract_if(.., |(_, removal)| removal.schema == edit.schema) {
            if context.are_unrelated(removal.0, layer) {
                context.use_of_removed(removal, layer, edit.at);
            }
        }
        let position = position.unwrap_or_else(|| {
            let assignments = Vec::with_capacity(edit.assignments.len());
            self.parts.push(Arc::new(Part { schema: edit.schema, assignments, resolved: OnceLock::new() }));
            self.parts.len() - 1
        });
        let Part { assignments, resolved, .. } = Arc::make_mut(&mut self.parts[position]);
        resolved.take();
        for assignment in &edit.assignments {
            let new = (layer, assignment);
            let Some(rival) = assignments.iter().rfind(|(_, other)| other.overlaps(assignment)).copied() else {
                assignments.push(new);
                continue;
            };
            let outranks = |(other, set): &(&MergeLayer, &Assignment)| {
                broadly && other.rank > layer.rank && set.overlaps(assignment)
            };
            if outranks(&rival) {
                context.clash(edit.schema, new, rival);
                // It still gives the axes that the later layer leaves out.
                assignments.retain(|other| outranks(other) || !assignment.hides(other.1));
                assignments.insert(assignments.iter().position(outranks).unwrap_or(0), new);
            } else {
                context.clash(edit.schema, rival, new);
                assignments.retain(|(_, other)| !assignment.hides(other));
                assignments.push(new);
            }
        }
    }

    /// How many properties its components have.
    pub fn size(&self, names: &NameResolver) -> usize {
        self.parts.iter().map(|part| names.properties[part.schema].len() + 1).sum()
    }

    pub fn components(&self, names: &NameResolver) -> Vec<Arc<ComponentDef>> {
        self.parts.iter().map(|part| part.resolved.get_or_init(|| part.resolve(names).into()).clone()).collect()
    }
}
