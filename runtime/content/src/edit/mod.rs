//! Writes a value that was changed in the running game back to XML.

mod property;
mod splice;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use self::property::Change;
use self::splice::{OpenFile, escape};
use crate::mods::package::FileRole;
use crate::xml::{Document, Element};
use crate::{ActorDef, ComponentSchema, Definitions, Kind, Library, Mod, Origin, Source, suggestion};

/// A new value for one property.
#[derive(Clone, Copy, Debug)]
pub struct PropertyEdit<'a> {
    /// The id of an actor or of a world's instance.
    pub actor: &'a str,
    /// Bare or qualified.
    pub component: &'a str,
    pub property: &'a str,
    /// As XML spells it: see [`Kind::spell`].
    pub text: &'a str,
}

impl Library {
    /// The mods that the user is working on: the folders named with `--mod`, or else `base` if it is a checkout.
    pub fn own_mods(&self) -> Vec<&Mod> {
        let folders = |origin| {
            self.mods.iter().filter(|each| each.origin == origin && each.folder().is_some()).collect::<Vec<_>>()
        };
        Some(folders(Origin::Requested)).filter(|own| !own.is_empty()).unwrap_or_else(|| folders(Origin::Base))
    }
}

/// Saves `edit`, keeping the file's comments, layout, encoding and line ends, and returns the file.
///
/// A value that one of the user's [own mods](Library::own_mods) sets is changed there. Otherwise it is added to the
/// actor if that is theirs, or else to a patch in their last mod, which then declares what the patch depends on.
pub fn write_back(library: &Library, definitions: &Definitions, edit: PropertyEdit) -> Result<PathBuf, String> {
    let actor = definitions.actor(edit.actor).ok_or_else(|| format!("there is no actor `{}`", edit.actor))?;
    let component =
        actor.component(edit.component).ok_or_else(|| format!("`{}` has no `{}`", edit.actor, edit.component))?;
    let schema = &*component.schema;
    let index = schema.index_of(edit.property).ok_or_else(|| {
        let hint = suggestion(edit.property, schema.properties.iter().map(|known| &*known.name));
        format!("`{}` has no property `{}`{hint}", schema.name, edit.property)
    })?;
    let (property, setting) = (&schema.properties[index], &component.values[index]);
    if matches!(property.kind, Kind::Records(_)) {
        return Err(format!("`{}` is a list of elements; edit it in its file", property.name));
    }
    let own = library.own_mods();
    let last = *own
        .last()
        .ok_or("no mod of yours is in play to save this in; start one with `brushfire new`, and play with --mod")?;
    let setter = setting.source.as_ref().and_then(|source| library.owner_of(&source.file));
    let own_layer = |source: &Source| own.iter().find_map(|owner| Layer::around(owner, source));
    // Only a later patch overrides a patch.
    let patcher = setter.filter(|setter| {
        setting.source.iter().any(|source| Layer::around(setter, source).is_some_and(|layer| layer.is_patch()))
    });
    let mut needs = vec![(schema.owner.as_deref(), false)];
    let own_setter = setting.source.as_ref().and_then(own_layer);
    let layer = match own_setter.or_else(|| own_layer(&actor.source).filter(|_| patcher.is_none())) {
        Some(layer) => layer,
        None => {
            let target = patchable(definitions, actor, setting.source.as_ref())?;
            needs.extend([(Some(&*target.owner), false), (patcher.map(|patcher| &*patcher.id), true)]);
            Layer::patch_of(last, target, definitions)
        }
    };

    let new = definitions.parse_value(&property.kind, edit.text, Some(&layer.owner.id))?;
    let change = Change { property, text: edit.text.trim(), new: &new, old: &setting.value };
    let file = layer.set(definitions, schema, &change)?;
    declare(library, layer.owner, &needs)?;
    file.save()
}

/// The actor to patch for a change to `actor`, which may be an instance in someone else's world.
fn patchable<'a>(
    definitions: &'a Definitions,
    actor: &'a ActorDef,
    set_at: Option<&Source>,
) -> Result<&'a ActorDef, String> {
    if !actor.is_instance() {
        return Ok(actor);
    }
    let placed = actor.ancestors.first().and_then(|id| definitions.actor(id)).map(|placed| &**placed);
    placed
        .filter(|_| set_at.is_none_or(|at| at.file != actor.source.file))
        .ok_or_else(|| format!("{} sets this, and a patch cannot reach into a world", actor.source.file))
}

/// Adds to `owner`'s manifest each of `needs` (an id, and whether it is optional) that it lacks.
fn declare(library: &Library, owner: &Mod, needs: &[(Option<&str>, bool)]) -> Result<(), String> {
    let mut manifest = OpenFile::read(PathBuf::from(&*owner.manifest.source.file))?;
    let before = manifest.document.text.clone();
    for (id, optional) in needs.iter().filter_map(|(id, optional)| Some((id.filter(|id| *id != owner.id)?, optional))) {
        let root = &manifest.document.root;
        let mut required = root.children.iter().filter(|child| &*child.name == "Requires");
        if required.any(|child| child.get("mod").is_some_and(|known| known.eq_ignore_ascii_case(id))) {
            continue;
        } else if depends_on(library, id, &owner.id) {
            let fix = format!("name `{id}`'s folder with --mod");
            return Err(format!("`{id}` builds on `{}`, which therefore cannot patch it; {fix}", owner.id));
        }
        let splice = manifest
            .add_child(root, &format!("<Requires mod=\"{id}\"{}/>", if *optional { " optional=\"true\"" } else { "" }));
        manifest = manifest.spliced(vec![splice])?;
    }
    if manifest.document.text == before { Ok(()) } else { manifest.save().map(drop) }
}

fn depends_on(library: &Library, id: &str, other: &str) -> bool {
    // A mod comes after its dependencies, so one pass finds all that build on `other`.
    let mut builders = vec![other];
    for each in &library.mods {
        if other == crate::BASE || each.dependencies.iter().any(|needed| builders.contains(&&**needed)) {
            builders.push(&each.id);
        }
    }
    builders.contains(&id)
}

/// An `<Actor>` or `<Patch>`, found by structure, since an earlier edit may have moved its lines since the scan.
struct Layer<'a> {
    owner: &'a Mod,
    file: PathBuf,
    /// The child to take at each step from the root.
    steps: Vec<usize>,
    /// The attributes that say what it is for, which must be the same on disk.
    identity: Identity,
}

type Identity = (String, [Option<String>; 3]);

fn identity(element: &Element) -> Identity {
    (element.name.to_string(), ["actor", "with", "resource"].map(|name| element.get(name).map(str::to_owned)))
}

/// Each `<Actor>` and `<Patch>` of a document, in order, with its steps from the root.
fn layers(element: &Element) -> Vec<(Vec<usize>, &Element)> {
    if matches!(&*element.name, "Actor" | "Patch") {
        return vec![(Vec::new(), element)];
    }
    let below =
        |(index, child)| layers(child).into_iter().map(move |(steps, layer)| ([vec![index], steps].concat(), layer));
    element.children.iter().enumerate().flat_map(below).collect()
}

fn documents(owner: &Mod) -> impl Iterator<Item = &Document> {
    let texts = owner.package.texts.iter().filter(|(path, _)| FileRole::of(path) != FileRole::Manifest);
    texts.filter_map(|(_, text)| text.document())
}

impl<'a> Layer<'a> {
    fn new(owner: &'a Mod, document: &Document, (steps, element): (Vec<usize>, &Element)) -> Self {
        Self { owner, file: PathBuf::from(&*document.file), steps, identity: identity(element) }
    }

    /// The layer of `owner`'s in which `source` lies.
    fn around(owner: &'a Mod, source: &Source) -> Option<Self> {
        let document = documents(owner).find(|document| document.file == source.file)?;
        let found = layers(&document.root)
            .into_iter()
            .rfind(|(_, layer)| (layer.at.line, layer.at.column) <= (source.line, source.column));
        Some(Self::new(owner, document, found?))
    }

    /// `owner`'s last patch of `target`, or a new one.
    fn patch_of(owner: &'a Mod, target: &ActorDef, definitions: &Definitions) -> Self {
        let names_target = |patch: &Element| {
            patch.get("actor").is_some_and(|name| {
                definitions.find_actor(name, Some(&owner.id)).is_ok_and(|found| found.id == target.id)
            })
        };
        let existing = documents(owner).flat_map(|document| {
            let patches = layers(&document.root).into_iter().filter(|(_, layer)| names_target(layer));
            patches.map(|found| Self::new(owner, document, found))
        });
        existing.last().unwrap_or_else(|| {
            let mut entries = owner.package.tree.entries.iter().filter(|(path, _)| path.starts_with("actors/"));
            let folder = entries.find_map(|(_, entry)| entry.name.split('/').next()).unwrap_or("actors");
            let file =
                owner.package.tree.root.join(format!("{folder}/patches/{}.xml", target.id.replacen(':', "/", 1)));
            let identity = ("Patch".into(), [Some(target.id.to_string()), None, None]);
            Self { owner, file, steps: Vec::new(), identity }
        })
    }

    fn is_patch(&self) -> bool {
        self.identity.0 == "Patch"
    }

    fn element<'f>(&self, file: &'f OpenFile) -> Result<&'f Element, String> {
        let element = self.steps.iter().try_fold(&file.document.root, |element, &step| element.children.get(step));
        element
            .filter(|element| identity(element) == self.identity)
            .ok_or_else(|| format!("{} has changed; try again", self.file.display()))
    }

    /// The file with the change made.
    fn set(&self, definitions: &Definitions, schema: &ComponentSchema, change: &Change) -> Result<OpenFile, String> {
        let mut file = match &self.identity.1[0] {
            Some(actor) if !self.file.exists() => {
                OpenFile::new(self.file.clone(), format!("<Patch actor=\"{}\">\n</Patch>\n", escape(actor)))?
            }
            _ => OpenFile::read(self.file.clone())?,
        };
        let qualified = schema.qualified_name();
        let find_schema = |name: &str| definitions.find_schema(name, Some(&self.owner.id));
        let means_it =
            |name: &str| name == qualified || find_schema(name).is_ok_and(|it| it.qualified_name() == qualified);
        let is_it = |element: &&Element| means_it(&element.name) && element.attribute("remove").is_none();
        if !self.element(&file)?.children.iter().any(|child| is_it(&child)) {
            let name = if means_it(&schema.name) { &schema.name } else { &qualified };
            let splice = file.add_child(self.element(&file)?, &format!("<{name}/>"));
            file = file.spliced(vec![splice])?;
        }
        let mut components = self.element(&file)?.children.iter().rev().filter(is_it);
        let replaced = components.clone().find_map(|component| change.replace(&file, component));
        let splices = replaced.unwrap_or_else(|| {
            components.next().map(|last| change.add(&file, last, &change.property.name)).into_iter().collect()
        });
        file.spliced(splices)
    }
}
