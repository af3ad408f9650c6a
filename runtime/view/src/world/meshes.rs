//! What a `Mesh` path stands for, with the files that convention puts beside it.

use std::cell::RefCell;
use std::sync::Arc;

use brushfire_content::{AssetCache, Diagnostic, Files, decode_leniently, is_level, suggestion};
use brushfire_formats::animation::{self, Animations};
use brushfire_render::{AssetCatalog, AssetId, MapId, ModelId, SkinId};
use brushfire_sim::natives::{self, Look};
use rustc_hash::FxHashSet;

/// A script can ask for any number of names.
const MOST_MISSED_NAMES: usize = 100;

#[derive(Clone, Copy)]
pub struct Skinned {
    pub model: ModelId,
    pub skin: Option<SkinId>,
}

pub enum Mesh {
    Map(MapId),
    /// An inline model of the level.
    Brush(usize),
    /// `NAME.md3`, with `NAME_barrel.md3` that spins on it and `NAME_hand.md3` that holds it in first person.
    /// A `.glb` has the same.
    Model {
        body: Skinned,
        barrel: Option<Skinned>,
        hand: Option<ModelId>,
    },
    /// A `lower.md3` and the rest of its folder.
    Figure {
        legs: Skinned,
        torso: Skinned,
        head: Skinned,
        animations: Animations,
    },
}

impl Mesh {
    /// The models that it is drawn with.
    pub fn parts(&self) -> impl Iterator<Item = ModelId> + use<> {
        let parts = match *self {
            Self::Map(_) | Self::Brush(_) => [None; 3],
            Self::Model { body, barrel, .. } => [Some(body), barrel, None],
            Self::Figure { legs, torso, head, .. } => [torso, legs, head].map(Some),
        };
        parts.into_iter().flatten().map(|part| part.model)
    }

    /// In seconds, if it has the clip.
    pub fn clip_length(&self, assets: &AssetCatalog, name: &str) -> Option<f32> {
        match self {
            Self::Model { body, .. } => {
                assets.skeleton(body.model).and_then(|it| Some(it.clips[it.clip(name)?].duration))
            }
            Self::Figure { animations, .. } => Some(animations.get(name)?.duration()),
            _ => None,
        }
    }

    pub fn clip_names(&self, assets: &AssetCatalog) -> Vec<String> {
        match self {
            Self::Model { body, .. } => {
                assets.skeleton(body.model).iter().flat_map(|it| &it.clips).map(|clip| clip.name.clone()).collect()
            }
            Self::Figure { .. } => animation::NAMES.map(String::from).into(),
            _ => Vec::new(),
        }
    }

    pub fn assets(&self) -> Vec<AssetId> {
        let of = |part: &Skinned| [Some(AssetId::Model(part.model)), part.skin.map(AssetId::Skin)];
        match self {
            Self::Map(map) => vec![AssetId::Map(*map)],
            Self::Brush(_) => Vec::new(),
            Self::Model { body, barrel, hand } => {
                barrel.iter().chain([body]).flat_map(of).flatten().chain(hand.map(AssetId::Model)).collect()
            }
            Self::Figure { legs, torso, head, .. } => [legs, torso, head].into_iter().flat_map(of).flatten().collect(),
        }
    }
}

/// A mesh's path, its skin's name, and the files that it takes more clips from.
type Key = (Arc<str>, Option<Arc<str>>, Vec<Arc<str>>);

pub struct Meshes {
    files: Arc<Files>,
    known: RefCell<AssetCache<Key, Mesh>>,
    pub warnings: RefCell<Vec<Diagnostic>>,
    /// The models that have been warned of, each with a clip or tag that it lacks.
    missed: RefCell<FxHashSet<(Arc<str>, String)>>,
}

impl Meshes {
    pub fn new(files: Arc<Files>) -> Self {
        Self { files, known: RefCell::default(), warnings: RefCell::default(), missed: RefCell::default() }
    }

    /// `owner` is the component whose main mesh it is.
    pub fn get(&self, assets: &AssetCatalog, path: &Arc<str>, owner: Option<&natives::Mesh>) -> Arc<Mesh> {
        let key = (
            path.clone(),
            owner.and_then(|it| it.skin.clone()),
            owner.map(|it| it.clip_files.clone()).unwrap_or_default(),
        );
        // It has no stamps and no clock: it holds only ids, and the view makes a new one when the files change.
        let mesh = self
            .known
            .borrow_mut()
            .get(&key, 0, || (Some(resolve(&self.files, &mut self.warnings.borrow_mut(), assets, &key)), ()));
        mesh.expect("resolving cannot fail")
    }

    /// `noun` is "clip" or "tag", and `known` what the model has instead.
    pub fn warn_of_missing<'a>(
        &self,
        path: &Arc<str>,
        noun: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        let mut missed = self.missed.borrow_mut();
        if missed.len() < MOST_MISSED_NAMES && missed.insert((path.clone(), name.to_owned())) {
            let (file, hint) = (self.files.origin(path).unwrap_or_else(|| path.to_string()), suggestion(name, known));
            self.warnings
                .borrow_mut()
                .push(Diagnostic::warning(file, format!("the model has no {noun} `{name}`{hint}")));
        }
    }

    /// Call when a tag was not found on what is drawn of `look`.
    pub fn warn_of_missing_tag(&self, look: &Look, tag: &str) {
        if let Some(path) = look.mesh.as_ref().and_then(|it| it.mesh.as_ref()).filter(|path| self.files.exists(path)) {
            self.warn_of_missing(path, "tag", tag, []);
        }
    }
}

fn resolve(
    files: &Files,
    warnings: &mut Vec<Diagnostic>,
    assets: &AssetCatalog,
    (path, skin, clip_files): &Key,
) -> Mesh {
    let (path, skin) = (&**path, skin.as_deref().filter(|skin| !skin.is_empty()));
    if let Some(number) = path.strip_prefix('*').and_then(|number| number.parse().ok()) {
        return Mesh::Brush(number);
    }
    if is_level(path) {
        return Mesh::Map(assets.map(path));
    }
    let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
    let existing = |part: String| files.accompanies(&part, path).then_some(part);
    let mut skinned = |stem: &str| {
        // A skin that was asked for by name is handed on even if it is missing, so that the renderer says so.
        let mut skin =
            skin.map(|name| format!("{stem}_{name}.skin")).or_else(|| existing(format!("{stem}_default.skin")));
        if let Some(skin) = skin.take_if(|skin| files.is_withheld(skin, path)) {
            warnings.push(Diagnostic::warning(skin, "there is no such skin"));
        }
        Skinned {
            model: assets.model_with_clips(&format!("{stem}.{extension}"), clip_files),
            skin: skin.map(|path| assets.skin(&path)),
        }
    };
    if let Some(folder) = figure_folder(path) {
        let [legs, torso, head] = ["lower", "upper", "head"].map(|part| skinned(&format!("{folder}{part}")));
        let animations = animations(files, warnings, &format!("{folder}animation.cfg"));
        return Mesh::Figure { legs, torso, head, animations };
    }
    let body = skinned(stem);
    let beside = |part| existing(format!("{stem}_{part}.{extension}")).map(|path| assets.model(&path));
    Mesh::Model { body, barrel: beside("barrel").map(|model| Skinned { model, ..body }), hand: beside("hand") }
}

fn animations(files: &Files, warnings: &mut Vec<Diagnostic>, path: &str) -> Animations {
    let text = files.read(path).map_err(|error| error.to_string()).map(|bytes| decode_leniently(&bytes));
    text.and_then(|text| Animations::parse(&text).map_err(|error| error.to_string())).unwrap_or_else(|why| {
        let file = files.origin(path).unwrap_or_else(|| path.into());
        warnings.push(Diagnostic::warning(file, format!("{why}; the model will not be animated")));
        Animations::default()
    })
}

/// The folder of a `lower.md3`, with its last separator.
pub fn figure_folder(path: &str) -> Option<&str> {
    let (folder, name) = path.split_at(path.rfind(['/', '\\']).map_or(0, |separator| separator + 1));
    name.eq_ignore_ascii_case("lower.md3").then_some(folder)
}
