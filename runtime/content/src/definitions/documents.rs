//! The kinds of XML file: actors, patches, worlds and layers.

use std::sync::Arc;

use super::bind::{Binder, PropertyPaths};
use super::layers::EntityChange;
use super::merge::{MergeLayer, Rank};
use super::names::NameResolver;
use crate::xml::{Document, Element, LineColumn, Report};
use crate::{Diagnostic, scalars};

pub(super) enum Parent {
    None,
    Actor(Arc<str>, LineColumn),
    /// It is in an optional dependency that is not in play, so its children are not either.
    Absent,
    /// It names no actor, which has been reported.
    Unknown,
}

/// An `<Actor>`, in a file of its own or in a world.
pub(super) struct ActorElement<'a> {
    pub element: &'a Element,
    pub parent: Parent,
    pub is_abstract: bool,
    pub is_predicted: Option<bool>,
    pub layer: MergeLayer<'a>,
}

pub(super) enum PatchTarget {
    Actor(Arc<str>),
    /// Every actor with the component at this position among the schemas.
    With(usize),
}

pub(super) struct Patch<'a> {
    pub target: PatchTarget,
    pub layer: MergeLayer<'a>,
    /// Components that do not exist. They are reported during the merge, which can say what the actor has instead.
    pub unknown: Vec<Diagnostic>,
}

pub(super) enum FileContents<'a> {
    Actor(ActorElement<'a>),
    Patches(Vec<Patch<'a>>),
    World(Vec<ActorElement<'a>>),
    Layer(LayerElement<'a>),
}

#[derive(Default)]
pub(super) struct LayerElement<'a> {
    pub map: String,
    pub instances: Vec<ActorElement<'a>>,
    pub changes: Vec<InstanceChange<'a>>,
    pub entities: Vec<EntityChange>,
}

/// A `<ChangeActor>` or a `<RemoveActor>`.
pub(super) struct InstanceChange<'a> {
    pub element: &'a Element,
    /// The id of an instance, or what follows its `#`.
    pub instance: &'a str,
    pub layer: MergeLayer<'a>,
}

/// An XML file of a mod.
pub(super) struct XmlFile<'a> {
    /// The mod's position in load order.
    pub owner: usize,
    /// The file's position in the mod.
    pub position: usize,
    /// The path in its id.
    pub stem: &'a str,
    pub is_world: bool,
    pub document: &'a Document,
}

pub(super) fn read<'a>(
    file: &XmlFile<'a>,
    names: &'a NameResolver,
    spellings: &'a [PropertyPaths],
) -> (Option<FileContents<'a>>, Vec<Diagnostic>) {
    let mut report = Report::new(file.document);
    let mut binder = Binder { names, spellings, owner: file.owner, report: &mut report };
    let root = &file.document.root;
    let rank = |index| Rank::Patch(file.owner, file.position, index);
    let contents = match (&*root.name, file.is_world) {
        ("Actor", false) => Some(FileContents::Actor(binder.actor(root))),
        ("Patch", false) => Some(FileContents::Patches(binder.patch(root, rank(0)).into_iter().collect())),
        ("Patches", false) => {
            binder.report.allow_only(root, &[]);
            let (patches, others): (Vec<_>, Vec<_>) = root.children.iter().partition(|child| &*child.name == "Patch");
            others.iter().for_each(|other| binder.report.unknown_element(other, "in `<Patches>`", &["Patch"]));
            let patches = patches.iter().enumerate().filter_map(|(index, patch)| binder.patch(patch, rank(index)));
            Some(FileContents::Patches(patches.collect()))
        }
        ("World", true) => Some(FileContents::World(binder.world(root))),
        ("Layer", true) => Some(FileContents::Layer(binder.map_layer(root))),
        (_, true) => {
            binder.report.unknown_element(root, "at the top of a file under maps/", &["World", "Layer"]);
            None
        }
        (_, false) => {
            binder.report.unknown_element(root, "at the top of a file under actors/", &["Actor", "Patch", "Patches"]);
            None
        }
    };
    (contents, report.diagnostics)
}

impl<'a> Binder<'a, '_> {
    fn layer(&mut self, element: &Element, rank: Rank, unknown: &mut Vec<Diagnostic>) -> MergeLayer<'a> {
        MergeLayer { document: self.report.document, owner: self.owner, rank, edits: self.components(element, unknown) }
    }

    /// The actor that an attribute names.
    fn reference(&mut self, element: &Element, attribute: &str) -> Parent {
        let Some(attribute) = element.attribute(attribute) else { return Parent::None };
        match self.names.actor(&attribute.value, Some(self.owner)) {
            Ok(id) => Parent::Actor(id.clone(), attribute.at),
            Err(error) if error.absent => Parent::Absent,
            Err(error) => {
                self.report.error(attribute.at, error.message);
                Parent::Unknown
            }
        }
    }

    fn declaration(&mut self, element: &'a Element, parent_attribute: &str, rank: Rank) -> ActorElement<'a> {
        let parent = self.reference(element, parent_attribute);
        let is_abstract = self.report.optional(element, "abstract", scalars::boolean).unwrap_or(false);
        let is_predicted = self.report.optional(element, "predicted", scalars::boolean);
        let (mut unknown, document) = (Vec::new(), self.report.document);
        let layer = match parent {
            // It may use the absent mod's behaviours by their bare names.
            Parent::Absent => MergeLayer { document, owner: self.owner, rank, edits: Vec::new() },
            _ => self.layer(element, rank, &mut unknown),
        };
        unknown.into_iter().for_each(|error| self.report.add(error));
        ActorElement { element, parent, is_abstract, is_predicted, layer }
    }

    fn actor(&mut self, element: &'a Element) -> ActorElement<'a> {
        self.report.allow_only(element, &["extends", "type", "classname", "abstract", "predicted", "resource"]);
        self.declaration(element, "extends", Rank::Definition)
    }

    fn patch(&mut self, element: &Element, rank: Rank) -> Option<Patch<'a>> {
        if self.report.is_full() {
            return None;
        }
        self.report.allow_only(element, &["actor", "with"]);
        let target = match (element.attribute("actor"), element.attribute("with")) {
            (Some(_), None) => match self.reference(element, "actor") {
                Parent::Actor(id, _) => Some(PatchTarget::Actor(id)),
                Parent::None | Parent::Unknown => None,
                Parent::Absent => return None,
            },
            (None, Some(with)) => match self.names.schema(with.value.trim(), Some(self.owner)) {
                Ok(schema) => Some(PatchTarget::With(schema)),
                Err(error) if error.absent => return None,
                Err(error) => {
                    self.report.add(error.diagnostic(self.report.document, with.at));
                    None
                }
            },
            _ => {
                self.report.error(element.at, "`<Patch>` needs either `actor=\"mod:path\"` or `with=\"Component\"`");
                None
            }
        };
        let mut unknown = Vec::new();
        let layer = self.layer(element, rank, &mut unknown);
        if !matches!(target, Some(PatchTarget::Actor(_))) {
            unknown.drain(..).for_each(|error| self.report.add(error));
        }
        Some(Patch { target: target?, layer, unknown })
    }

    fn instance(&mut self, element: &'a Element) -> ActorElement<'a> {
        self.report.allow_only(element, &["resource", "name", "type"]);
        self.declaration(element, "resource", Rank::Instance)
    }

    fn map_layer(&mut self, root: &'a Element) -> LayerElement<'a> {
        self.report.allow_only(root, &["map"]);
        let map = self.report.required(root, "map", |name| Ok(crate::fold_name(name.replace('\\', "/"))));
        let mut found = LayerElement { map: map.unwrap_or_default(), ..LayerElement::default() };
        for element in &root.children {
            match &*element.name {
                _ if self.report.is_full() => break,
                "Actor" => found.instances.push(self.instance(element)),
                "ChangeActor" | "RemoveActor" => found.changes.extend(self.instance_change(element)),
                name if EntityChange::ELEMENTS.contains(&name) => {
                    found.entities.push(EntityChange::read(element, self.report));
                }
                _ => {
                    let known = [["Actor", "ChangeActor", "RemoveActor"], EntityChange::ELEMENTS];
                    self.report.unknown_element(element, "in `<Layer>`", known.as_flattened());
                }
            }
        }
        found
    }

    fn instance_change(&mut self, element: &'a Element) -> Option<InstanceChange<'a>> {
        let removes = &*element.name == "RemoveActor";
        self.report.allow_only(element, if removes { &["instance"] } else { &["instance", "name"] });
        self.report.required(element, "instance", |_| Ok(()))?;
        if let Some(first) = element.children.first().filter(|_| removes) {
            self.report.error(first.at, "an actor that is being removed takes no components");
        }
        let mut unknown = Vec::new();
        let layer = self.layer(element, Rank::Instance, &mut unknown);
        unknown.into_iter().for_each(|error| self.report.add(error));
        Some(InstanceChange { element, instance: element.get("instance")?, layer })
    }

    fn world(&mut self, root: &'a Element) -> Vec<ActorElement<'a>> {
        const GROUPS: [&str; 2] = ["StaticActors", "DynamicActors"];
        self.report.allow_only(root, &["name"]);
        let mut instances = Vec::new();
        for child in &root.children {
            let is_group = GROUPS.contains(&&*child.name);
            if is_group {
                self.report.allow_only(child, &[]);
            }
            for element in if is_group { &child.children[..] } else { std::slice::from_ref(child) } {
                if self.report.is_full() {
                    return instances;
                } else if &*element.name == "Actor" {
                    instances.push(self.instance(element));
                } else {
                    let known: &[&str] = if is_group { &["Actor"] } else { &["Actor", GROUPS[0], GROUPS[1]] };
                    self.report.unknown_element(element, "here", known);
                }
            }
        }
        instances
    }
}
