//! Loads what a world's actors refer to ahead of its first use, so that no first shot stutters.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use brushfire_audio::Audio;
use brushfire_content::{AssetKind, Kind, MediaType, Value};
use brushfire_render::{AssetCatalog, AssetId, Blend, Circumstances, Renderer};
use brushfire_sim::natives::Look;
use brushfire_sim::{Archetype, World};
use rustc_hash::FxHashSet;

use super::context::blend;
use super::meshes::Meshes;
use super::particles::glow;
use super::sounds::voice_folder;

/// How long loading may hold up one frame.
const LONGEST_SLICE: Duration = Duration::from_millis(100);
/// While the match plays, loading may add this share to a frame's time.
const SHARE_OF_A_FRAME: f32 = 0.25;

#[derive(Default)]
pub struct Preload {
    /// Until they are handed to the renderer.
    assets: Vec<AssetId>,
    circumstances: Circumstances,
    assets_left: usize,
    sounds: Vec<Arc<str>>,
    total: usize,
    is_holding: bool,
    last_catch_up: Option<Instant>,
}

impl Preload {
    /// Lists the assets of the world's actors, of the actors that their properties name, and so on. The map comes
    /// first, and then the newest actors: the players and what they hold.
    pub(crate) fn of(world: &World, assets: &AssetCatalog, meshes: &Meshes) -> Self {
        let mut preload = Self::default();
        let mut seen = FxHashSet::default();
        let mut archetypes: Vec<Rc<Archetype>> = world.actors().map(|live| live.archetype.clone()).collect();
        while let Some(archetype) = archetypes.pop() {
            if !seen.insert(Rc::as_ptr(&archetype)) {
                continue;
            }
            preload.add_look(&archetype.look, assets, meshes);
            let voice = voice_folder(world, &archetype).map(|folder| world.catalog().library.files.list(&folder, ""));
            preload.sounds.extend(voice.into_iter().flatten().filter(|it| MediaType::Sound.reads(it)).map(Arc::from));
            for component in &archetype.components {
                for (property, value) in component.schema.properties.iter().zip(&component.values) {
                    each_text(&property.kind, value, &mut |kind, text| match kind {
                        Kind::Actor => archetypes.extend(world.catalog().archetype(text)),
                        Kind::Asset(AssetKind::Sound) if !text.starts_with('*') => preload.sounds.push(text.clone()),
                        Kind::Asset(AssetKind::Model) if component.schema.owner.is_some() => {
                            preload.assets.extend(meshes.get(assets, text, None).assets());
                        }
                        _ => {}
                    });
                }
            }
        }
        let mut listed = FxHashSet::default();
        preload.assets.retain(|asset| listed.insert(*asset));
        preload.assets.sort_by_key(|asset| !matches!(asset, AssetId::Map(_)));
        preload.circumstances.map =
            if let Some(AssetId::Map(map)) = preload.assets.first() { Some(*map) } else { None };
        preload.circumstances.has_distance_fog = world.actors().any(|live| live.archetype.look.fog.is_some());
        preload.assets_left = preload.assets.len();
        preload.sounds.sort();
        preload.sounds.dedup();
        (preload.total, preload.is_holding) = (preload.left(), true);
        preload
    }

    fn add_look(&mut self, look: &Look, assets: &AssetCatalog, meshes: &Meshes) {
        let (mut textures, first) = (Vec::new(), self.assets.len());
        if let Some(it) = &look.mesh {
            let extras = it.extra.iter().map(|path| (path, None));
            for (path, owner) in it.mesh.iter().map(|path| (path, Some(&**it))).chain(extras) {
                self.assets.extend(meshes.get(assets, path, owner).assets());
            }
            textures.extend(it.shader.iter().chain(&it.shell).map(|name| (name, blend(it.material))));
        }
        textures.extend(look.billboard.iter().flat_map(|it| it.textures.iter().map(|name| (name, blend(it.material)))));
        textures.extend(look.cuboid.iter().filter_map(|it| Some((it.texture.as_ref()?, blend(it.material)))));
        textures.extend(look.sphere.iter().filter_map(|it| Some((it.texture.as_ref()?, blend(it.material)))));
        textures.extend(look.decal.iter().filter_map(|it| Some((it.texture.as_ref()?, Blend::Transparent))));
        self.assets.extend(textures.into_iter().map(|(name, blend)| AssetId::Material(assets.material(name, blend))));
        self.assets
            .extend(look.particles.iter().flat_map(|it| &it.mesh).map(|path| AssetId::Model(assets.model(path))));
        let is_fading = look.mesh.as_ref().is_some_and(|it| it.color.w < 1.0)
            || look.billboard.as_ref().is_some_and(|it| it.fade)
            || look.particles.is_some()
            || look.decal.is_some();
        self.circumstances.fading.extend(self.assets[first..].iter().filter(|_| is_fading));
        let glowing = [
            look.particles.as_ref().map(|it| &it.texture),
            look.beam.as_ref().map(|it| &it.texture),
            look.trail.as_ref().map(|it| &it.texture),
        ];
        let glows = glowing.into_iter().flatten().map(|texture| glow(assets, texture.as_ref()));
        self.assets.extend(glows.map(AssetId::Material));
    }

    /// Whether the match waits behind a progress bar.
    pub fn is_holding(&self) -> bool {
        self.is_holding
    }

    /// Call before each frame. While the match has to wait, it returns the share that is done. Unless the match waits
    /// `to_the_end`, that is for one frame, which stays up while the next loads what it shows.
    pub fn hold(&mut self, renderer: &mut Renderer, audio: Option<&mut Audio>, to_the_end: bool) -> Option<f32> {
        self.is_holding &= if to_the_end { self.left() > 0 } else { !self.assets.is_empty() };
        renderer.preload(self.assets.drain(..), &self.circumstances);
        if self.is_holding && to_the_end {
            self.work(LONGEST_SLICE, audio, |budget| renderer.await_preloading(budget));
        }
        self.is_holding.then(|| 1.0 - (self.left() as f32 / self.total as f32).min(1.0))
    }

    /// Call after each frame.
    pub fn catch_up(&mut self, renderer: &mut Renderer, audio: Option<&mut Audio>) {
        if !self.is_holding {
            let frame = self.last_catch_up.map_or(Duration::ZERO, |last| last.elapsed());
            let slice = frame.mul_f32(SHARE_OF_A_FRAME).min(LONGEST_SLICE);
            self.work(slice, audio, |budget| renderer.continue_preloading(budget));
            self.last_catch_up = Some(Instant::now());
        }
    }

    /// `assets` works within a budget, and returns how many are left.
    fn work(&mut self, budget: Duration, mut audio: Option<&mut Audio>, assets: impl FnOnce(Duration) -> usize) {
        let start = Instant::now();
        self.assets_left = assets(budget);
        while start.elapsed() < budget
            && let Some(sound) = self.sounds.pop()
        {
            audio.iter_mut().for_each(|audio| audio.preload(&sound));
        }
    }

    pub fn left(&self) -> usize {
        self.assets_left + self.sounds.len()
    }
}

/// Calls `found` with each piece of text in a value, and the kind that the schema gives it.
fn each_text(kind: &Kind, value: &Value, found: &mut impl FnMut(&Kind, &Arc<str>)) {
    match (kind, value) {
        (_, Value::Text(text)) if !text.is_empty() => found(kind, text),
        (Kind::List(kind), Value::List(items)) => items.iter().for_each(|item| each_text(kind, item, found)),
        (Kind::Records(_), Value::List(records)) => records.iter().for_each(|record| each_text(kind, record, found)),
        (Kind::Records(properties), Value::Record(fields)) => {
            for (property, value) in properties.iter().filter_map(|it| Some((it, fields.get(&it.name)?))) {
                each_text(&property.kind, value, found);
            }
        }
        _ => {}
    }
}
