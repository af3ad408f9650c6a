//! Resolves the actors that worlds and layers place.

use std::hash::Hasher;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::Resolver;
use crate::definitions::documents::{ActorElement, InstanceChange, LayerElement, Parent, XmlFile};
use crate::definitions::merge::MergeContext;
use crate::definitions::names::NameResolver;
use crate::definitions::{Instance, LayerDef, WorldDef, hash_value};
use crate::{Diagnostic, Severity, Value};

pub(super) struct Placer<'r, 'a> {
    resolver: &'r Resolver<'a>,
    /// In load order, each with whether it has found its instance.
    changes: Vec<(&'a InstanceChange<'a>, bool)>,
    /// Positions in `changes`, by the map and by what they call the instance.
    index: FxHashMap<(String, String), Vec<usize>>,
    diagnostics: &'r mut Vec<Diagnostic>,
}

impl<'r, 'a> Placer<'r, 'a> {
    pub fn new(
        resolver: &'r Resolver<'a>,
        layers: impl Iterator<Item = &'a LayerElement<'a>>,
        diagnostics: &'r mut Vec<Diagnostic>,
    ) -> Self {
        let (mut changes, mut index) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for layer in layers {
            for change in &layer.changes {
                index.entry((layer.map.clone(), change.instance.to_owned())).or_default().push(changes.len());
                changes.push((change, false));
            }
        }
        Self { resolver, changes, index, diagnostics }
    }

    pub fn world(&mut self, file: &XmlFile, declarations: &'a [ActorElement<'a>]) -> WorldDef {
        let root = &file.document.root;
        WorldDef {
            name: file.stem.to_owned(),
            title: root.get("name").unwrap_or(file.stem).to_owned(),
            owner: self.resolver.names.mods[file.owner].id.clone(),
            instances: self.instances(file, file.stem, declarations),
            source: file.document.source(root.at),
        }
    }

    pub fn layer(&mut self, file: &XmlFile, layer: &'a LayerElement<'a>) -> LayerDef {
        LayerDef {
            map: layer.map.clone(),
            owner: self.resolver.names.mods[file.owner].id.clone(),
            instances: self.instances(file, &layer.map, &layer.instances),
            entities: layer.entities.clone(),
            source: file.document.source(file.document.root.at),
        }
    }

    pub fn report_unused_changes(self) {
        for (InstanceChange { element, instance, layer }, _) in self.changes.into_iter().filter(|it| !it.1) {
            let message = format!("this map has no instance `{instance}`, so this does nothing");
            self.diagnostics.push(layer.document.diagnostic(Severity::Warning, element.at, message));
        }
    }

    /// Those that name an instance in either way, in load order.
    fn take_changes(&mut self, map: &str, names: [&str; 2]) -> Vec<&'a InstanceChange<'a>> {
        let found = names.into_iter().filter_map(|name| self.index.get(&(map.to_owned(), name.to_owned())));
        let mut found = Vec::from_iter(found.flatten().copied());
        found.sort_unstable();
        found.iter().for_each(|&at| self.changes[at].1 = true);
        found.into_iter().map(|at| self.changes[at].0).collect()
    }

    fn instances(&mut self, file: &XmlFile, map: &str, declarations: &'a [ActorElement<'a>]) -> Vec<Instance> {
        let (resolver, names) = (self.resolver, self.resolver.names);
        let label = format!("{}:maps/{}", names.mods[file.owner].id, file.stem);
        let (mut counts, mut instances) = (FxHashMap::<String, usize>::default(), Vec::new());
        for declaration in declarations {
            let error = |at, message| file.document.diagnostic(Severity::Error, at, message);
            if let Parent::Actor(id, at) = &declaration.parent
                && resolver.declared.get(id).is_some_and(|placed| placed.is_abstract)
            {
                self.diagnostics.push(error(*at, format!("`{id}` is abstract: it can be extended, but not placed")));
            }
            // Stands in for the id in messages, and is no actor's, so no patch names it.
            let placed = format!("{label}#{}", declaration.element.get("resource").unwrap_or_default()).into();
            let Some(mut lineage) = resolver.descend(&placed, declaration, self.diagnostics) else { continue };
            let mut name = declaration.element.get("name").filter(|name| !name.is_empty());
            let key = name.map_or_else(|| unnamed_key(&lineage.ancestors, declaration, names), str::to_owned);
            let count = *counts.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1);
            if let Some(name) = name.filter(|_| count > 1) {
                let message = format!("this world already has an actor named `{name}`");
                self.diagnostics.push(error(declaration.element.at, message));
            }
            let key = if count == 1 { key } else { format!("{key}~{count}") };
            let id: Arc<str> = format!("{label}#{key}").into();
            let changes = self.take_changes(map, [&id, &key]);
            if changes.iter().any(|change| &*change.element.name == "RemoveActor") {
                continue;
            }
            for change in &changes {
                let context = &mut MergeContext { names, actor: &id, diagnostics: self.diagnostics };
                lineage.merged.apply(&change.layer, context);
                name = change.element.get("name").or(name);
            }
            let mut actor = resolver.finish(&placed, declaration, &lineage, self.diagnostics);
            actor.id = id;
            let (name, is_changed) = (name.map(str::to_owned), !changes.is_empty());
            instances.push(Instance { actor: Arc::new(actor), name, is_changed });
        }
        instances
    }
}

/// Tells an unnamed instance from the others: what it places, and a hash of the starting values that it sets.
fn unnamed_key(ancestors: &[Arc<str>], declaration: &ActorElement, names: &NameResolver) -> String {
    let mut hasher = Xxh3Default::new();
    for edit in &declaration.layer.edits {
        let schema = &names.schemas[edit.schema];
        if ancestors.is_empty() {
            hasher.write(schema.name.as_bytes());
        }
        for assignment in edit.assignments.iter().filter(|assignment| schema.properties[assignment.property].starting) {
            let mut value = Value::None;
            assignment.change.apply(&schema.properties[assignment.property].kind, &mut value);
            hash_value(&value, &mut hasher);
        }
    }
    format!("{}@{:08x}", ancestors.first().map_or("", |placed| placed), hasher.finish() as u32)
}
