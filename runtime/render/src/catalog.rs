//! What making a scene needs of its assets: their ids, and the tags, clips and sizes of models. It needs no device.

use std::sync::Arc;

use brushfire_content::{Files, same_name};
use brushfire_formats::glb::Skeleton;
use brushfire_formats::md3::Md3;
use brushfire_formats::model::Model as File;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::assets::{AssetSources, tags};
use crate::cache::Assets;
use crate::{Blend, Image, MapId, MaterialId, ModelId, ModelInfo, ModelPose, SkinId, Transform};

/// Making an id is one lookup, and loads nothing.
#[derive(Clone)]
pub struct AssetCatalog {
    pub(crate) sources: Arc<AssetSources>,
    models: Models,
}

#[derive(Clone)]
enum Models {
    /// A renderer's, so that each file is read once.
    Uploaded(Arc<Assets>),
    /// None for one that does not load.
    Parsed(Arc<Mutex<FxHashMap<ModelId, Option<Arc<Parsed>>>>>),
}

struct Parsed {
    body: Body,
    info: ModelInfo,
    surfaces: Vec<String>,
}

enum Body {
    Keyframed(Md3),
    Jointed(Arc<Skeleton>),
}

impl Parsed {
    fn of(file: File) -> Self {
        match file {
            File::Md3(md3) => Self {
                info: ModelInfo { frames: md3.frames.len(), mins: md3.frames[0].mins, maxs: md3.frames[0].maxs },
                surfaces: md3.surfaces.iter().map(|it| it.name.clone()).collect(),
                body: Body::Keyframed(md3),
            },
            File::Glb(glb) => {
                let ((mins, maxs), surfaces) =
                    (glb.bounds(), glb.surfaces.into_iter().map(|it| it.material.name).collect());
                Self { info: ModelInfo { frames: 1, mins, maxs }, surfaces, body: Body::Jointed(glb.skeleton.into()) }
            }
        }
    }
}

impl AssetCatalog {
    /// Of files that do not change. [`crate::Renderer::offscreen_for`] draws the scenes that are made with it.
    pub fn new(files: Arc<Files>) -> Self {
        Self { sources: Arc::new(AssetSources::new(files)), models: Models::Parsed(Arc::default()) }
    }

    pub(crate) fn of(assets: &Arc<Assets>) -> Self {
        Self { sources: assets.sources.clone(), models: Models::Uploaded(assets.clone()) }
    }

    /// Takes whatever [`Files::map`] does.
    pub fn map(&self, mesh: &str) -> MapId {
        MapId(self.sources.names.number(mesh))
    }

    pub fn model(&self, path: &str) -> ModelId {
        self.model_with_clips(path, &[])
    }

    /// A glTF model that also has the clips of other files, which were made on the same skeleton.
    pub fn model_with_clips(&self, path: &str, clip_files: &[Arc<str>]) -> ModelId {
        let names = &self.sources.names;
        ModelId(names.number(path), (!clip_files.is_empty()).then(|| names.number(&clip_files.join("\n"))))
    }

    pub fn skin(&self, path: &str) -> SkinId {
        SkinId(self.sources.names.number(path))
    }

    /// A shader's name or an image's path. `*white` is plain white, and `*dot` a soft round dot.
    pub fn material(&self, name: &str, blend: Blend) -> MaterialId {
        self.sources.names.material(name, blend)
    }

    /// A mod's shader, with an image for each of its textures by name. With any other material, `images` must be empty.
    pub fn shader(&self, path: &str, images: &[(Arc<str>, Arc<str>)], blend: Blend) -> MaterialId {
        if images.is_empty() {
            return self.material(path, blend);
        }
        let lines = images.iter().map(|(name, image)| format!("\n{name}={image}"));
        self.material(&[path.to_owned()].into_iter().chain(lines).collect::<String>(), blend)
    }

    pub fn quality(&self) -> crate::Quality {
        self.sources.snapshot().quality
    }

    /// An image, or a shader's main image. It is read anew each time.
    pub fn picture(&self, name: &str) -> Option<Image> {
        let snapshot = self.sources.snapshot();
        snapshot.scripts.picture(&snapshot.files, name)
    }

    /// `None` if the model is missing.
    pub fn model_info(&self, model: ModelId) -> Option<ModelInfo> {
        let Models::Uploaded(assets) = &self.models else { return Some(self.parsed(model)?.info) };
        let model = assets.model(model)?;
        let bounds = model.posed(&ModelPose::default()).bounds();
        Some(ModelInfo { frames: model.frame_count(), mins: bounds.mins, maxs: bounds.maxs })
    }

    /// In the model's own space: what hangs from it goes at `instance.transform.then(&tag)`.
    pub fn tag(&self, model: ModelId, name: &str, pose: &ModelPose) -> Option<Transform> {
        if let Models::Uploaded(assets) = &self.models {
            return assets.model(model)?.tag(name, pose);
        }
        match &self.parsed(model)?.body {
            Body::Keyframed(md3) => tags::of_md3(md3, name, pose.frames),
            Body::Jointed(skeleton) => tags::of_skeleton(skeleton, name, pose),
        }
    }

    /// A glTF model's nodes and clips, which a pose refers to by number. It is a new one after a reload.
    pub fn skeleton(&self, model: ModelId) -> Option<Arc<Skeleton>> {
        if let Models::Uploaded(assets) = &self.models {
            return assets.model(model)?.skeleton().cloned();
        }
        if let Body::Jointed(skeleton) = &self.parsed(model)?.body { Some(skeleton.clone()) } else { None }
    }

    /// A glTF model's surfaces have the names of their materials.
    pub fn has_surface(&self, model: ModelId, name: &str) -> bool {
        match &self.models {
            Models::Uploaded(assets) => {
                assets.model(model).is_some_and(|it| it.surfaces.iter().any(|it| same_name(&it.name, name)))
            }
            Models::Parsed(_) => self.parsed(model).is_some_and(|it| it.surfaces.iter().any(|it| same_name(it, name))),
        }
    }

    fn parsed(&self, model: ModelId) -> Option<Arc<Parsed>> {
        let Models::Parsed(known) = &self.models else { return None };
        let parse = || {
            let (files, names) = (self.sources.snapshot().files, &self.sources.names);
            let (asset, list) = (files.asset(&names.name(model.0))?, model.1.map(|list| names.name(list)));
            let clip_files = Vec::from_iter(list.iter().flat_map(|list| list.lines()));
            Some(Arc::new(Parsed::of(files.model_with_clips(&asset, &clip_files, &|_| {}).ok()?)))
        };
        known.lock().entry(model).or_insert_with(parse).clone()
    }
}
