//! The element of an XML file that an edit goes into.

use std::path::PathBuf;

use super::draft::Draft;
use super::property::Change;
use super::splice::{OpenFile, escape};
use crate::mods::package::FileRole;
use crate::xml::{Document, Element};
use crate::{ActorDef, ComponentSchema, Definitions, Mod, Source};

/// It is found by structure, since an earlier edit may have moved its lines since the scan.
#[derive(Clone)]
pub(super) struct Site<'a> {
    pub owner: &'a Mod,
    pub file: PathBuf,
    /// What the file starts as, if it may be new.
    blank: Option<String>,
    /// The child to take at each step from the root.
    pub steps: Vec<usize>,
    /// The attributes that say what it is for, which must be the same on disk.
    identity: Identity,
}

const IDENTIFYING: [&str; 5] = ["actor", "with", "resource", "instance", "map"];

type Identity = (String, [Option<String>; IDENTIFYING.len()]);

fn identity(element: &Element) -> Identity {
    (element.name.to_string(), IDENTIFYING.map(|name| element.get(name).map(str::to_owned)))
}

/// Each element of a document that stands for an actor or an entity, in order, with its steps from the root.
fn sites(element: &Element) -> Vec<(Vec<usize>, &Element)> {
    if matches!(&*element.name, "Actor" | "Patch" | "ChangeActor" | "AddEntity") {
        return vec![(Vec::new(), element)];
    }
    let below = |(index, child)| sites(child).into_iter().map(move |(steps, it)| ([vec![index], steps].concat(), it));
    element.children.iter().enumerate().flat_map(below).collect()
}

fn documents(owner: &Mod) -> impl Iterator<Item = &Document> {
    let texts = owner.package.texts.iter().filter(|(path, _)| FileRole::of(path) != FileRole::Manifest);
    texts.filter_map(|(_, text)| text.document())
}

/// What an element says, whatever its layout.
fn contents(element: &Element) -> impl Iterator<Item = &str> {
    element.descendants().into_iter().flat_map(|it| {
        let attributes = it.attributes.iter().flat_map(|attribute| [&*attribute.name, &*attribute.value]);
        [&*it.name, &*it.text].into_iter().chain(attributes).flat_map(str::split_whitespace)
    })
}

impl<'a> Site<'a> {
    fn new(owner: &'a Mod, document: &Document, (steps, element): (Vec<usize>, &Element)) -> Self {
        Self { owner, file: PathBuf::from(&*document.file), blank: None, steps, identity: identity(element) }
    }

    /// The site of `owner`'s in which `source` lies.
    pub fn around(owner: &'a Mod, source: &Source) -> Option<Self> {
        let document = documents(owner).find(|document| document.file == source.file)?;
        let is_before = |it: &Element| (it.at.line, it.at.column) <= (source.line, source.column);
        Some(Self::new(owner, document, sites(&document.root).into_iter().rfind(|(_, it)| is_before(it))?))
    }

    /// The root of `owner`'s file in which `source` lies.
    pub fn root(owner: &'a Mod, source: &Source) -> Option<Self> {
        let document = documents(owner).find(|document| document.file == source.file)?;
        Some(Self::new(owner, document, (Vec::new(), &document.root)))
    }

    /// The root of a file that may not exist yet, at `path` under `folder`, whose case the mod may have settled.
    pub fn in_new_file(owner: &'a Mod, (folder, path): (&str, &str), name: &str, (key, value): (&str, &str)) -> Self {
        let mut entries =
            owner.package.tree.entries.iter().filter(|(known, _)| known.split('/').next() == Some(folder));
        let folder = entries.find_map(|(_, entry)| entry.name.split('/').next()).unwrap_or(folder);
        let blank = format!("<{name} {key}=\"{}\">\n</{name}>\n", escape(value));
        let identity = (name.into(), IDENTIFYING.map(|known| (known == key).then(|| value.to_owned())));
        let file = owner.package.tree.root.join(folder).join(path);
        Self { owner, file, blank: Some(blank), steps: Vec::new(), identity }
    }

    /// `owner`'s last patch of `target`, or a new one.
    pub fn patch_of(owner: &'a Mod, target: &ActorDef, definitions: &Definitions) -> Self {
        let names_target = |patch: &Element| {
            patch.get("actor").is_some_and(|name| {
                definitions.find_actor(name, Some(&owner.id)).is_ok_and(|found| found.id == target.id)
            })
        };
        let existing = documents(owner).flat_map(|document| {
            let patches = sites(&document.root).into_iter().filter(|(_, site)| names_target(site));
            patches.map(|found| Self::new(owner, document, found))
        });
        existing.last().unwrap_or_else(|| {
            let path = format!("patches/{}.xml", target.id.replacen(':', "/", 1));
            Self::in_new_file(owner, ("actors", &path), "Patch", ("actor", &target.id))
        })
    }

    pub fn is_patch(&self) -> bool {
        self.identity.0 == "Patch"
    }

    pub fn open<'d>(&self, draft: &'d mut Draft) -> Result<&'d mut OpenFile, String> {
        draft.open(&self.file, self.blank.as_deref())
    }

    fn find<'e>(&self, root: &'e Element) -> Option<&'e Element> {
        self.steps.iter().try_fold(root, |element, &step| element.children.get(step))
    }

    fn changed(&self) -> String {
        format!("{} has changed since the game last loaded it; try again", self.file.display())
    }

    pub fn element<'f>(&self, file: &'f OpenFile) -> Result<&'f Element, String> {
        self.find(&file.document.root).filter(|it| identity(it) == self.identity).ok_or_else(|| self.changed())
    }

    /// Refuses an element that is not the one of the scan, as one of several alike might be by now.
    pub fn verified(self, draft: &mut Draft) -> Result<Self, String> {
        let scanned = documents(self.owner).find(|it| self.file.as_os_str() == &*it.file);
        let (scanned, now) = (scanned.and_then(|it| self.find(&it.root)), self.element(self.open(draft)?)?);
        let is_same = scanned.is_some_and(|scanned| match scanned.get("name") {
            Some(name) => now.get("name") == Some(name),
            None => contents(scanned).eq(contents(now)),
        });
        if is_same { Ok(self) } else { Err(self.changed()) }
    }

    /// Its last child that `is_it`, or else `xml`, added as a new one.
    pub fn child(&self, draft: &mut Draft, is_it: impl Fn(&Element) -> bool, xml: &str) -> Result<Self, String> {
        let file = self.open(draft)?;
        let known = self.element(file)?.children.iter().rposition(is_it);
        if known.is_none() {
            file.splice(vec![file.add_child(self.element(file)?, xml)])?;
        }
        let children = &self.element(file)?.children;
        let at = known.unwrap_or(children.len() - 1);
        Ok(Self { steps: [&self.steps[..], &[at]].concat(), identity: identity(&children[at]), ..self.clone() })
    }

    pub fn set_attribute(&self, draft: &mut Draft, name: &str, value: &str) -> Result<(), String> {
        let file = self.open(draft)?;
        file.splice(vec![file.set_attribute(self.element(file)?, name, value)])
    }

    pub fn set(
        &self,
        draft: &mut Draft,
        definitions: &Definitions,
        schema: &ComponentSchema,
        change: &Change,
    ) -> Result<(), String> {
        let qualified = schema.qualified_name();
        let find_schema = |name: &str| definitions.find_schema(name, Some(&self.owner.id));
        let means_it =
            |name: &str| name == qualified || find_schema(name).is_ok_and(|it| it.qualified_name() == qualified);
        let is_it = |element: &Element| means_it(&element.name) && element.attribute("remove").is_none();
        let last = self.child(
            draft,
            is_it,
            &format!("<{}/>", if means_it(&schema.name) { &schema.name } else { &qualified }),
        )?;
        let file = self.open(draft)?;
        let mut components = self.element(file)?.children.iter().rev().filter(|it| is_it(it));
        let splices = match components.find_map(|component| change.replace(file, component)) {
            Some(splices) => splices,
            None => vec![change.add(file, last.element(file)?, &change.property.name)],
        };
        file.splice(splices)
    }
}
