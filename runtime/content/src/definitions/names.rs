//! What a name means to the mod that wrote it: its own things first, then those of its declared dependencies.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::diagnostic::{Cause, quoted};
use crate::xml::{Document, LineColumn};
use crate::{ComponentSchema, Diagnostic, Library, NameIndex, Property, Severity, did_you_mean, normalize_path};

/// The position in load order of the mod that uses a name; `None` sees everything.
pub(super) type Referrer = Option<usize>;

/// Why a name means nothing.
pub(super) struct LookupError {
    pub message: String,
    /// It names something in an optional dependency that is not in play, which is no mistake.
    pub absent: bool,
    cause: Option<Cause>,
}

impl LookupError {
    pub fn diagnostic(&self, document: &Document, at: LineColumn) -> Diagnostic {
        document.diagnostic(Severity::Error, at, &self.message).caused_by(self.cause.clone())
    }
}

impl From<String> for LookupError {
    fn from(message: String) -> Self {
        Self { message, absent: false, cause: None }
    }
}

pub(super) struct ModNames {
    pub id: String,
    dependencies: Vec<usize>,
    /// Optional dependencies that are not in play.
    absent: Vec<String>,
    /// Ids by their path.
    pub actors: NameTable<Arc<str>>,
    /// Positions in [`NameResolver::schemas`] by name.
    schemas: NameTable<usize>,
}

/// One mod's things of one kind.
pub(super) struct NameTable<T> {
    pub by_name: Arc<FxHashMap<String, T>>,
    /// Made at the first mistake.
    spellings: OnceLock<SpellingIndex>,
}

/// One mod's names of one kind, to find a misspelt one among.
struct SpellingIndex {
    paths: NameIndex,
    /// Their last steps.
    files: NameIndex,
    /// For each of those, the first path that ends in it.
    first_paths: FxHashMap<String, String>,
}

impl<T> NameTable<T> {
    fn new(by_name: Arc<FxHashMap<String, T>>) -> Self {
        Self { by_name, spellings: OnceLock::new() }
    }

    fn spellings(&self) -> &SpellingIndex {
        self.spellings.get_or_init(|| {
            let paths: NameIndex = self.by_name.keys().cloned().collect();
            let mut first_paths = FxHashMap::default();
            for path in paths.starting_with("") {
                first_paths.entry(last_step(path).to_owned()).or_insert_with(|| path.to_owned());
            }
            SpellingIndex { files: first_paths.keys().cloned().collect(), paths, first_paths }
        })
    }
}

fn last_step(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, file)| file)
}

pub(super) struct NameResolver {
    pub mods: Vec<ModNames>,
    pub schemas: Vec<Arc<ComponentSchema>>,
    /// Each schema's properties, with the actors in their defaults qualified.
    pub properties: Vec<Vec<Property>>,
    natives: FxHashMap<String, usize>,
    /// In load order; the last of a name wins.
    pub densities: Vec<(String, f64)>,
    pub materials: Vec<(String, f64, f64)>,
}

/// An id's mod, if it names one, and its path. The path may be spelt as a file's: `actors\A\B.xml`.
pub(super) fn split_id(id: &str, folder: &str) -> Option<(Option<String>, String)> {
    let (owner, path) = id.trim().split_once(':').map_or((None, id.trim()), |(owner, path)| (Some(owner), path));
    let path = normalize_path(path)?;
    let bare = path.strip_suffix(".xml").map_or(&*path, |file| file.strip_prefix(folder).unwrap_or(file));
    Some((owner.map(str::to_ascii_lowercase), bare.to_owned()))
}

/// A kind of thing that mods define and name.
struct Namespace<T> {
    noun: &'static str,
    /// Between the mod and the name.
    separator: char,
    table: fn(&ModNames) -> &NameTable<T>,
}

const ACTORS: Namespace<Arc<str>> = Namespace { noun: "actor", separator: ':', table: |each| &each.actors };
const SCHEMAS: Namespace<usize> = Namespace { noun: "behaviour", separator: '.', table: |each| &each.schemas };

impl NameResolver {
    pub fn new(library: &Library, schemas: &[Arc<ComponentSchema>]) -> Self {
        let schemas_of = |owner: Option<&str>| {
            let own = schemas.iter().enumerate().filter(|(_, schema)| schema.owner.as_deref() == owner);
            own.map(|(index, schema)| (schema.name.clone(), index)).collect()
        };
        let mods = library.mods.iter().map(|each| {
            let declared = each.manifest.requires.iter().map(|need| &need.id);
            let position = |id: &String| library.mods.iter().position(|other| other.id == *id);
            ModNames {
                id: each.id.clone(),
                dependencies: each.dependencies.iter().filter_map(position).collect(),
                absent: declared.filter(|id| !each.dependencies.contains(id)).cloned().collect(),
                actors: NameTable::new(each.package.actor_ids().clone()),
                schemas: NameTable::new(Arc::new(schemas_of(Some(&each.id)))),
            }
        });
        let manifests = || library.mods.iter().map(|each| &each.manifest);
        Self {
            mods: mods.collect(),
            schemas: schemas.to_vec(),
            properties: Vec::new(),
            natives: schemas_of(None),
            densities: manifests().flat_map(|manifest| manifest.densities.clone()).collect(),
            materials: manifests().flat_map(|manifest| manifest.materials.clone()).collect(),
        }
    }

    pub fn referrer(&self, id: Option<&str>) -> Referrer {
        id.and_then(|id| self.mods.iter().position(|each| each.id == id))
    }

    /// Whether the mod at `referrer` is the one at `other`, or declares it as a dependency.
    pub fn sees(&self, referrer: usize, other: usize) -> bool {
        referrer == other || self.mods[referrer].dependencies.contains(&other)
    }

    pub fn actor(&self, name: &str, referrer: Referrer) -> Result<&Arc<str>, LookupError> {
        let (owner, path) = split_id(name, "actors/").unwrap_or_default();
        let unknown = || {
            let hint = self.nearest(&ACTORS, owner.as_deref(), &path, referrer, &[]);
            let hint = hint.unwrap_or_else(|| self.neighbours(owner.as_deref(), &path));
            format!("there is no actor {}{hint}", quoted(name)).into()
        };
        self.find(&ACTORS, owner.as_deref(), &path, referrer).map_err(|error| error.unwrap_or_else(unknown))
    }

    pub fn schema(&self, name: &str, referrer: Referrer) -> Result<usize, LookupError> {
        if let Some(&native) = self.natives.get(name) {
            return Ok(native);
        }
        let (owner, bare) =
            name.split_once(['.', ':']).map_or((None, name), |(owner, bare)| (Some(owner.to_ascii_lowercase()), bare));
        let unknown = || {
            let natives: Vec<&str> = self.natives.keys().map(String::as_str).collect();
            let hint = self.nearest(&SCHEMAS, owner.as_deref(), bare, referrer, &natives).unwrap_or_default();
            let message = format!("there is no component or behaviour {}{hint}", quoted(name));
            LookupError { cause: Some(Cause::UnknownComponent { name: bare.to_owned() }), ..message.into() }
        };
        self.find(&SCHEMAS, owner.as_deref(), bare, referrer).copied().map_err(|error| error.unwrap_or_else(unknown))
    }

    fn in_reach(&self, referrer: Referrer) -> impl Iterator<Item = &ModNames> {
        let is_seen = move |index: &usize| referrer.is_none_or(|referrer| self.sees(referrer, *index));
        (0..self.mods.len()).filter(is_seen).map(|index| &self.mods[index])
    }

    /// Fails with `None` if no mod has such a thing.
    fn find<'a, T>(
        &'a self,
        space: &Namespace<T>,
        owner: Option<&str>,
        name: &str,
        referrer: Referrer,
    ) -> Result<&'a T, Option<LookupError>> {
        let own = referrer.map(|referrer| &self.mods[referrer]);
        if let Some(found) = own.filter(|_| owner.is_none()).and_then(|own| (space.table)(own).by_name.get(name)) {
            return Ok(found);
        }
        let has_it = |each: &&'a ModNames| {
            owner.is_none_or(|owner| each.id == owner) && (space.table)(each).by_name.contains_key(name)
        };
        let full = |owner: &str| format!("`{owner}{}{name}`", space.separator);
        // A behaviour that `base` gains must not make a name ambiguous that a mod already has from another.
        let is_hidden = |each: &&ModNames| {
            each.id == crate::BASE && space.noun == SCHEMAS.noun && self.in_reach(referrer).filter(has_it).count() > 1
        };
        let mut holders = self.in_reach(referrer).filter(has_it).filter(|each| !is_hidden(each));
        match (holders.next(), holders.next()) {
            (Some(only), None) => return Ok(&(space.table)(only).by_name[name]),
            (Some(first), Some(second)) => {
                let (noun, first, second) = (space.noun, full(&first.id), full(&second.id));
                return Err(Some(format!("two mods have the {noun} `{name}`; write {first} or {second}").into()));
            }
            (None, _) => {}
        }
        let undeclared = |other: &str| {
            let user = own.map_or("", |own| &own.id);
            format!(
                "{} belongs to `{other}`, which `{user}` does not declare; add <Requires mod=\"{other}\"/> to its mod.xml",
                full(other)
            )
        };
        let Some(owner) = owner else {
            return Err(self.mods.iter().find(has_it).map(|holder| undeclared(&holder.id).into()));
        };
        let in_reach = || self.in_reach(referrer).map(|each| &*each.id);
        if own.is_some_and(|own| own.absent.iter().any(|absent| absent == owner)) {
            let message = format!("{} is not there: the optional mod `{owner}` is not in play", full(owner));
            return Err(Some(LookupError { absent: true, ..message.into() }));
        } else if in_reach().any(|id| id == owner) {
            return Err(None);
        }
        Err(Some(LookupError::from(match did_you_mean(owner, in_reach()) {
            Some(nearest) if self.referrer(Some(owner)).is_none() => {
                format!("there is no mod `{owner}`; did you mean {}?", full(nearest))
            }
            _ if own.is_none() => format!("there is no mod `{owner}` in play"),
            _ => undeclared(owner),
        })))
    }

    /// A did-you-mean for a name that no mod has.
    fn nearest<T>(
        &self,
        space: &Namespace<T>,
        owner: Option<&str>,
        name: &str,
        referrer: Referrer,
        extra: &[&str],
    ) -> Option<String> {
        let spellings = || self.in_reach(referrer).map(|each| (space.table)(each).spellings());
        let paths = spellings().flat_map(|each| each.paths.near(name));
        let nearest = did_you_mean(name, paths.chain(extra.iter().copied())).or_else(|| {
            // The right file, in a folder that was mistaken or left off.
            let file = did_you_mean(last_step(name), spellings().flat_map(|each| each.files.near(last_step(name))))?;
            spellings().filter_map(|each| each.first_paths.get(file)).min().map(String::as_str)
        })?;
        let holders = self.in_reach(referrer).filter(|each| (space.table)(each).by_name.contains_key(nearest));
        let holders = holders.map(|each| &*each.id);
        Some(match holders.min_by_key(|holder| Some(*holder) != owner).filter(|_| owner.is_some()) {
            Some(holder) => format!("; did you mean `{holder}{}{nearest}`?", space.separator),
            None => format!("; did you mean `{nearest}`?"),
        })
    }

    /// What a mod has in the folder where an actor was sought.
    fn neighbours(&self, owner: Option<&str>, path: &str) -> String {
        const MOST: usize = 12;
        let Some(holder) = self.referrer(owner).map(|index| &self.mods[index]) else { return String::new() };
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let paths = &holder.actors.spellings().paths;
        let folder = if paths.starting_with(folder).next().is_some() { folder } else { "" };
        let mut others: Vec<&str> = paths.starting_with(folder).take(MOST + 1).collect();
        let more = if others.len() > MOST { ", …" } else { "" };
        others.truncate(MOST);
        let listed = if others.is_empty() { "no actors".into() } else { others.join(", ") };
        format!("; `{}` has {listed}{more}", holder.id)
    }
}
