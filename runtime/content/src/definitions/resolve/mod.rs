//! Puts each actor's layers in order, and merges them.

mod instances;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::instances::Placer;
use super::bind::PropertyPaths;
use super::documents::{self, ActorElement, FileContents, Parent, Patch, PatchTarget, XmlFile};
use super::merge::{MergeContext, Merged};
use super::names::NameResolver;
use super::{ActorDef, Definitions};
use crate::diagnostic::DiagnosticLimit;
use crate::mods::package::{FileRole, stem};
use crate::{ComponentSchema, Diagnostic, Library, Severity, Value, limits, sort_diagnostics};

pub(super) fn resolve(library: &Library, schemas: &[Arc<ComponentSchema>]) -> (Definitions, Vec<Diagnostic>) {
    let (mut names, mut diagnostics) = (NameResolver::new(library, schemas), Vec::new());
    for schema in schemas {
        let (mut properties, referrer) = (schema.properties.clone(), names.referrer(schema.owner.as_deref()));
        for property in properties.iter_mut().filter(|property| property.default != Value::None) {
            if let (Err(why), Some(source)) = (names.qualify_defaults(property, referrer), &schema.source) {
                diagnostics.push(library.diagnostic(Severity::Error, source, why));
            }
        }
        names.properties.push(properties);
    }
    let spellings: Vec<PropertyPaths> =
        schemas.par_iter().map(|schema| PropertyPaths::of(&schema.properties)).collect();
    let files = xml_files(library);
    let (contents, found): (Vec<_>, Vec<_>) =
        files.par_iter().map(|file| documents::read(file, &names, &spellings)).unzip();
    diagnostics.extend(found.into_iter().flatten());

    let mut resolver = Resolver {
        names: &names,
        declared: FxHashMap::default(),
        patches: FxHashMap::default(),
        broad: Vec::new(),
        lineages: FxHashMap::default(),
        broad_size: 0,
        sizes: library.mods.iter().map(|_| AtomicUsize::new(0)).collect(),
    };
    let (mut ids, mut worlds, mut layers) = (Vec::new(), Vec::new(), Vec::new());
    for (file, contents) in files.iter().zip(&contents) {
        match contents {
            Some(FileContents::Actor(declaration)) => {
                let id = &names.mods[file.owner].actors.by_name[file.stem];
                resolver.declared.insert(id, declaration);
                ids.push((file.owner, id));
            }
            Some(FileContents::Patches(patches)) => patches.iter().for_each(|patch| match &patch.target {
                PatchTarget::Actor(id) => resolver.patches.entry(id).or_default().push(patch),
                PatchTarget::With(schema) => resolver.broad.push((*schema, patch)),
            }),
            Some(FileContents::World(instances)) => worlds.push((file, instances)),
            Some(FileContents::Layer(layer)) => layers.push((file, layer)),
            None => {}
        }
    }
    resolver.limit_broad_patches(&mut diagnostics);
    ids.sort_unstable();
    ids.iter().for_each(|(_, id)| resolver.inherit(id, &mut diagnostics));

    let finish = |(_, id): &(usize, &Arc<str>)| {
        let mut diagnostics = Vec::new();
        let lineage = resolver.lineages.get(id)?.as_ref()?;
        Some((Arc::new(resolver.finish(id, resolver.declared[id], lineage, &mut diagnostics)), diagnostics))
    };
    let (actors, found): (Vec<Arc<ActorDef>>, Vec<_>) = ids.par_iter().filter_map(finish).unzip();
    diagnostics.extend(found.into_iter().flatten());
    let mut placer = Placer::new(&resolver, layers.iter().map(|(_, layer)| *layer), &mut diagnostics);
    let worlds = Vec::from_iter(worlds.into_iter().map(|(file, instances)| placer.world(file, instances)));
    let layers = Vec::from_iter(layers.into_iter().map(|(file, layer)| placer.layer(file, layer)));
    placer.report_unused_changes();

    let instances = worlds.iter().flat_map(|it| &it.instances).chain(layers.iter().flat_map(|it| &it.instances));
    let instances = instances.map(|instance| &instance.actor);
    let by_id = actors.iter().chain(instances).map(|actor| (actor.id.clone(), actor.clone())).collect();
    let classes = actors.iter().flat_map(|actor| actor.classnames.iter().map(|class| (class.clone(), actor.clone())));
    let by_classname = classes.collect();

    drop(resolver);
    drop(contents);

    let definitions = Definitions { names, actors, by_id, by_classname, worlds, layers, fingerprint: OnceLock::new() };
    let diagnostics = worth_showing(diagnostics).into_iter().map(|it| library.with_excerpt(it)).collect();
    (definitions, diagnostics)
}

fn worth_showing(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    // Warnings must not crowd an error out.
    diagnostics.sort_by_key(|found| found.severity);
    let (mut places, mut limit) = (FxHashSet::default(), DiagnosticLimit::default());
    // One line of a patch for all actors goes wrong in the same way for each of them.
    diagnostics
        .retain(|it| places.insert((it.file.clone(), it.line, it.column, it.severity)) && limit.admits(&it.file));
    sort_diagnostics(&mut diagnostics);
    diagnostics
}

fn xml_files(library: &Library) -> Vec<XmlFile<'_>> {
    let mut files = Vec::new();
    for (owner, each) in library.mods.iter().enumerate() {
        for (position, (path, text)) in each.package.texts.iter().enumerate() {
            if let (role @ (FileRole::Actor | FileRole::World), Some(document)) = (FileRole::of(path), text.document())
            {
                files.push(XmlFile { owner, position, stem: stem(path), is_world: role == FileRole::World, document });
            }
        }
    }
    files
}

/// What an actor hands down: its layers and its ancestors', with the patches that name any of them.
#[derive(Clone, Default)]
struct Inherited<'a> {
    merged: Merged<'a>,
    tag: Option<&'a str>,
    is_predicted: bool,
    ancestors: Vec<Arc<str>>,
    /// An ancestor has an error, so some components may be missing through no fault of this actor's.
    incomplete: bool,
}

struct Resolver<'a> {
    names: &'a NameResolver,
    declared: FxHashMap<&'a Arc<str>, &'a ActorElement<'a>>,
    /// In load order, by the actor that they name.
    patches: FxHashMap<&'a Arc<str>, Vec<&'a Patch<'a>>>,
    /// In load order, each with the component that it looks for.
    broad: Vec<(usize, &'a Patch<'a>)>,
    /// `None` for an actor that descends from an absent mod's, or is past its mod's limit.
    lineages: FxHashMap<&'a Arc<str>, Option<Inherited<'a>>>,
    /// The most properties that the patches for all actors can add to one.
    broad_size: usize,
    /// For each mod, the properties in its actors so far.
    sizes: Vec<AtomicUsize>,
}

impl<'a> Resolver<'a> {
    fn limit_broad_patches(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        let mut counts = vec![0; self.names.mods.len()];
        self.broad.retain(|(_, Patch { layer, .. })| {
            counts[layer.owner] += 1;
            if counts[layer.owner] == limits::BROAD_PATCHES + 1 {
                let message = format!("a mod may have {} `<Patch with>` elements at most", limits::BROAD_PATCHES);
                diagnostics.push(layer.document.diagnostic(Severity::Error, layer.document.root.at, message));
            }
            counts[layer.owner] <= limits::BROAD_PATCHES
        });
        let edited: FxHashSet<usize> =
            self.broad.iter().flat_map(|(_, patch)| &patch.layer.edits).map(|edit| edit.schema).collect();
        self.broad_size = edited.into_iter().map(|schema| self.names.properties[schema].len()).sum();
    }

    /// Counts an actor toward its mod's limit. False once that is passed.
    fn admits(&self, declaration: &ActorElement, lineage: &Inherited, diagnostics: &mut Vec<Diagnostic>) -> bool {
        /// What an actor with no properties takes up, in properties.
        const OVERHEAD: usize = 8;
        let size = OVERHEAD + self.broad_size + lineage.merged.size(self.names);
        if self.sizes[declaration.layer.owner].fetch_add(size, Relaxed) + size <= limits::MOD_VALUES {
            return true;
        }
        let message =
            format!("a mod's actors may have {} properties in all, and this one passes that", limits::MOD_VALUES);
        diagnostics.push(declaration.layer.document.diagnostic(Severity::Error, declaration.element.at, message));
        false
    }

    /// Works out the lineage of `id`, and first those of its ancestors.
    fn inherit(&mut self, id: &'a Arc<str>, diagnostics: &mut Vec<Diagnostic>) {
        let mut chain: Vec<&Arc<str>> = Vec::new();
        let mut on_chain = FxHashSet::default();
        let mut next = id;
        while !self.lineages.contains_key(next)
            && let Some(declaration) = self.declared.get(next)
        {
            chain.push(next);
            on_chain.insert(next);
            let Parent::Actor(parent, at) = &declaration.parent else { break };
            if on_chain.contains(parent) {
                let ring: Vec<&str> = chain.iter().skip_while(|id| **id != parent).map(|id| &***id).collect();
                let message = format!("`extends` goes in a cycle: {} -> {parent}", ring.join(" -> "));
                diagnostics.push(declaration.layer.document.diagnostic(Severity::Error, *at, message));
                break;
            }
            next = parent;
        }
        for id in chain.into_iter().rev() {
            let lineage = self.descend(id, self.declared[id], diagnostics);
            self.lineages.insert(id, lineage);
        }
    }

    /// The lineage of `id`, whose parent's is already known.
    fn descend(
        &self,
        id: &Arc<str>,
        declaration: &'a ActorElement<'a>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Inherited<'a>> {
        let broken = || Inherited { incomplete: true, ..Inherited::default() };
        let mut lineage = match &declaration.parent {
            _ if self.sizes[declaration.layer.owner].load(Relaxed) > limits::MOD_VALUES => return None,
            Parent::Absent => return None,
            Parent::Unknown => broken(),
            Parent::None => Inherited::default(),
            Parent::Actor(parent, at) => match self.lineages.get(parent) {
                Some(None) => return None,
                Some(Some(inherited)) if inherited.ancestors.len() + 1 >= limits::INHERITANCE_DEPTH => {
                    let message =
                        format!("a chain of `extends` may be {} actors long at most", limits::INHERITANCE_DEPTH);
                    diagnostics.push(declaration.layer.document.diagnostic(Severity::Error, *at, message));
                    broken()
                }
                Some(Some(inherited)) => {
                    let mut lineage = inherited.clone();
                    lineage.ancestors.insert(0, parent.clone());
                    lineage
                }
                None => broken(),
            },
        };
        lineage.tag = declaration.element.get("type").or(lineage.tag);
        lineage.is_predicted = declaration.is_predicted.unwrap_or(lineage.is_predicted);
        let mut ignored = Vec::new();
        let reported = if lineage.incomplete { &mut ignored } else { &mut *diagnostics };
        let context = &mut MergeContext { names: self.names, actor: id, diagnostics: reported };
        lineage.merged.apply(&declaration.layer, context);
        let mut unknown = Vec::new();
        for patch in self.patches.get(id).into_iter().flatten() {
            for mut error in patch.unknown.iter().cloned() {
                let separator = if error.message.ends_with('?') { " " } else { "; " };
                error.message.extend([separator, &lineage.merged.list_components(context)]);
                unknown.push(error);
            }
            lineage.merged.apply(&patch.layer, context);
        }
        diagnostics.append(&mut unknown);
        self.admits(declaration, &lineage, diagnostics).then_some(lineage)
    }

    /// Applies the patches for all actors, and fills in the defaults.
    fn finish(
        &self,
        id: &Arc<str>,
        declaration: &ActorElement,
        lineage: &Inherited<'a>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> ActorDef {
        let mut merged = std::borrow::Cow::Borrowed(&lineage.merged);
        for (schema, patch) in &self.broad {
            if merged.has(*schema) {
                let context = &mut MergeContext { names: self.names, actor: id, diagnostics };
                merged.to_mut().apply_to_all(&patch.layer, context);
            }
        }
        let classnames = crate::scalars::words(declaration.element.get("classname").unwrap_or_default());
        ActorDef {
            id: id.clone(),
            owner: self.names.mods[declaration.layer.owner].id.clone(),
            tag: lineage.tag.map(str::to_owned),
            is_abstract: declaration.is_abstract,
            is_predicted: lineage.is_predicted,
            classnames: classnames.map(str::to_ascii_lowercase).collect(),
            ancestors: lineage.ancestors.clone(),
            components: merged.components(self.names),
            source: declaration.layer.document.source(declaration.element.at),
        }
    }
}
