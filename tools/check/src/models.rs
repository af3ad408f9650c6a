//! The tags, clips and skins that models have.

use std::sync::{Arc, Mutex, PoisonError};

use brushfire_content::{ActorDef, Asset, Files, Value, is_level, sets};
use brushfire_formats::animation;
use brushfire_formats::model::Model;
use rustc_hash::FxHashMap;

/// A player model has these beyond those of its `animation.cfg`.
const BACKWARD_WALKS: [&str; 2] = ["LEGS_BACKWALK", "LEGS_BACKCR"];

#[derive(Default)]
struct Names {
    tags: Vec<String>,
    clips: Vec<String>,
}

/// Each file is read again only when it has changed.
#[derive(Default)]
pub(crate) struct Models(Mutex<FxHashMap<String, Stamped>>);

/// The names are `None` if the file cannot be read.
type Stamped = (u64, Option<Arc<Names>>);

/// The paths of the model that an actor's tags and clips are those of, and of the files that lend it more clips.
pub(crate) fn models_of(actor: &ActorDef) -> impl Iterator<Item = &str> {
    let value = |name| Some(&actor.component("MeshRenderComponent")?.get(name)?.value);
    let lenders = if let Some(Value::List(paths)) = value("Clips") { &paths[..] } else { &[] };
    value("Mesh")
        .into_iter()
        .chain(lenders)
        .filter_map(Value::as_text)
        .filter(|it| !it.starts_with('*') && !is_level(it))
}

impl Models {
    /// Of the set of tags, clips or skins. `None` if the model cannot be read, which is reported elsewhere.
    pub fn names(&self, files: &Files, path: &str, set: &str) -> Option<Vec<String>> {
        let model = files.asset(path)?;
        let (stem, extension) = model.path.rsplit_once('.')?;
        let folder = model.path.strip_suffix("lower.md3").filter(|it| it.is_empty() || it.ends_with('/'));
        if set == sets::SKIN {
            let skin =
                |path: String| Some(path.strip_prefix(stem)?.strip_prefix('_')?.strip_suffix(".skin")?.to_owned());
            return Some(files.list(stem, "skin").into_iter().filter_map(skin).collect());
        } else if set == sets::CLIP && folder.is_some() {
            return Some(animation::NAMES.into_iter().chain(BACKWARD_WALKS).map(str::to_owned).collect());
        }
        let own = self.read(files, &model)?;
        if set == sets::CLIP {
            // When a file lends its one clip, that also goes by the file's name.
            let alias = stem.rsplit('/').next().filter(|_| own.clips.len() == 1).map(str::to_owned);
            return Some(own.clips.iter().cloned().chain(alias).collect());
        }
        let parts = match folder {
            Some(folder) => vec![format!("{folder}upper.md3"), format!("{folder}head.md3")],
            None => vec![format!("{stem}_barrel.{extension}")],
        };
        let parts = parts.iter().filter_map(|part| self.read(files, &files.asset(part)?));
        Some(parts.chain([own]).flat_map(|part| part.tags.clone()).collect())
    }

    fn read(&self, files: &Files, model: &Asset) -> Option<Arc<Names>> {
        let cache = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, names)) = cache().get(&model.origin()).filter(|(stamp, _)| *stamp == model.stamp()) {
            return names.clone();
        }
        let names = files.model(model, &|_| {}).ok().map(|model| match model {
            Model::Md3(model) => Names { tags: model.tag_names, clips: Vec::new() },
            Model::Glb(model) => Names {
                tags: model.skeleton.node_names().map(str::to_owned).collect(),
                clips: model.skeleton.clips.iter().map(|clip| clip.name.clone()).collect(),
            },
        });
        cache().entry(model.origin()).insert_entry((model.stamp(), names.map(Arc::new))).get().1.clone()
    }
}
