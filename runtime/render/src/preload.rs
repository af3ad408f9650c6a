//! Loads assets ahead of their first use, and builds the pipelines that drawing them will need, on threads of its own.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::assets::{MaterialRef, NameTable};
use crate::cache::{Assets, MaterialKey};
use crate::level::{Level, Shading};
use crate::material::{Material, TargetFormat, Variant};
use crate::task::Task;
use crate::{AssetId, MapId};

/// They take half the cores, and leave the rest to the game.
const MOST_WORKERS: usize = 4;

/// A way that something is likely to be drawn.
pub type WarmUp = (Arc<Material>, Variant);

/// What decides which pipelines an asset is drawn with, besides the asset itself.
#[derive(Default)]
pub struct Circumstances {
    /// Whose fog volumes things may move into.
    pub map: Option<MapId>,
    pub has_distance_fog: bool,
    /// Those that are tinted or fade out.
    pub fading: FxHashSet<AssetId>,
}

#[derive(Clone, Copy)]
struct Job {
    asset: AssetId,
    map: Option<MapId>,
    has_distance_fog: bool,
    fades: bool,
    output: TargetFormat,
}

enum PreloadEvent {
    /// Its pipelines are built.
    Ready(WarmUp),
    /// An asset has no more of those.
    Done(std::thread::Result<()>),
}

/// The channels are dropped first, which is what ends the workers.
pub struct Preloader {
    jobs: Sender<Job>,
    events: Receiver<PreloadEvent>,
    _workers: Vec<Task<()>>,
    /// The assets that are not done.
    pub left: usize,
    /// Those handed out since none was left, each with its material's address. Assets share materials.
    warmed_up: FxHashSet<(usize, Variant)>,
}

impl Preloader {
    pub fn new(assets: &Arc<Assets>) -> Self {
        let ((jobs, queue), (sender, events)) = (channel(), channel());
        let queue = Arc::new(Mutex::new(queue));
        let worker = |_| {
            let (assets, queue, sender) = (assets.clone(), queue.clone(), sender.clone());
            Task::spawn("preloader", move || work(&assets, &queue, &sender))
        };
        let count = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, MOST_WORKERS));
        Self { jobs, events, _workers: (0..count).map(worker).collect(), left: 0, warmed_up: FxHashSet::default() }
    }

    pub fn add(&mut self, asset: AssetId, circumstances: &Circumstances, output: TargetFormat) {
        let &Circumstances { map, has_distance_fog, ref fading } = circumstances;
        let job = Job { asset, map, has_distance_fog, fades: fading.contains(&asset), output };
        self.left += usize::from(self.jobs.send(job).is_ok());
    }

    /// `None` if all is done, or if nothing becomes ready within `timeout`.
    pub fn next(&mut self, timeout: Duration) -> Option<WarmUp> {
        let start = Instant::now();
        while self.left > 0 {
            match self.events.recv_timeout(timeout.saturating_sub(start.elapsed())).ok()? {
                PreloadEvent::Ready((material, variant)) => {
                    if self.warmed_up.insert((Arc::as_ptr(&material).addr(), variant)) {
                        return Some((material, variant));
                    }
                }
                PreloadEvent::Done(Ok(())) => self.left -= 1,
                PreloadEvent::Done(Err(panic)) => resume_unwind(panic),
            }
        }
        self.warmed_up.clear();
        None
    }
}

fn work(assets: &Assets, queue: &Mutex<Receiver<Job>>, sender: &Sender<PreloadEvent>) {
    let next_job = || queue.lock().recv();
    while let Ok(job) = next_job() {
        let prepare = || {
            under_circumstances(job, assets).into_iter().try_for_each(|(material, variant)| {
                let pipelines = material.passes.iter().filter_map(|pass| pass.pipelines.pick(variant, job.output));
                pipelines.for_each(|pipeline| _ = pipeline.get());
                sender.send(PreloadEvent::Ready((material, variant))).ok()
            })
        };
        let outcome = catch_unwind(AssertUnwindSafe(|| _ = assets.gpu.unless_lost(prepare)));
        if sender.send(PreloadEvent::Done(outcome)).is_err() {
            return;
        }
    }
}

fn under_circumstances(job: Job, assets: &Assets) -> Vec<WarmUp> {
    let mut all = warm_ups(job.asset, assets);
    let mut also = |flags| all.extend(all.clone().into_iter().map(|(material, variant)| (material, variant | flags)));
    if job.fades {
        also(Variant::TINTED | Variant::FADED);
    }
    let has_fog = |map| assets.level(map).is_some_and(|level| !level.fogs.is_empty());
    if !matches!(job.asset, AssetId::Map(_)) && job.map.is_some_and(has_fog) {
        also(Variant::FOG);
    }
    if assets.sources.snapshot().quality.is_detailed() && !matches!(job.asset, AssetId::Material(_)) {
        let lit = Vec::from_iter(all.iter().filter(|(material, _)| material.takes_light).cloned());
        for kind in [Variant::LONE_POINT, Variant::empty(), Variant::MUCH_SHADOWED] {
            let flags = Variant::LIT | Variant::SHADOWED | kind;
            all.extend(lit.iter().map(|(material, variant)| (material.clone(), *variant | flags)));
        }
    }
    all.iter_mut().for_each(|(_, variant)| variant.set(Variant::HAZE, job.has_distance_fog));
    all
}

/// Loads the asset.
fn warm_ups(asset: AssetId, assets: &Assets) -> Vec<WarmUp> {
    let (material_refs, variant): (Vec<MaterialRef>, _) = match asset {
        AssetId::Map(map) => {
            let mut all = assets.level(map).map_or(Vec::new(), |level| of_level(&level));
            all.push((assets.material(MaterialKey::Depth), Variant::empty()));
            all.push((assets.surface(NameTable::SHADOW), Variant::TINTED | Variant::DECAL));
            return all;
        }
        AssetId::Material(material) => (vec![MaterialRef::Named(material)], Variant::TINTED),
        AssetId::Skin(skin) => {
            let surfaces = assets.skin(skin).unwrap_or_default();
            (surfaces.iter().map(|&(_, material)| MaterialRef::Named(material)).collect(), Variant::KEYFRAMES)
        }
        AssetId::Model(model) => {
            let (model, snapshot) = (assets.model(model), assets.sources.snapshot());
            let own = model.iter().flat_map(|model| &model.surfaces).map(|surface| surface.material_ref.clone());
            // A model that is meant to wear a skin names materials that need not exist.
            let exists = |material_ref: &MaterialRef| match material_ref {
                MaterialRef::Named(id) => snapshot.scripts.resolves(&snapshot.files, &assets.sources.names.name(id.0)),
                MaterialRef::Own(_) => true,
            };
            let is_jointed = model.as_ref().is_some_and(|model| model.skeleton().is_some());
            (own.filter(exists).collect(), if is_jointed { Variant::JOINTED } else { Variant::KEYFRAMES })
        }
    };
    let mut all = Vec::new();
    let materials = material_refs.into_iter().map(|material_ref| assets.material_ref(material_ref));
    for material in materials.filter(|it| it.custom.is_none()) {
        let is_reflective = material.has_finish && assets.sources.snapshot().quality.is_detailed();
        let variant = if is_reflective { variant | Variant::REFLECTS } else { variant };
        // One that swells its vertices is probably a model's shell.
        if material.reach > 0.0 && material.facing.is_none() {
            all.push((material.clone(), Variant::KEYFRAMES));
        }
        let variant = if material.facing.is_some() { variant & Variant::TINTED } else { variant };
        all.push((material, variant));
    }
    all
}

/// Everything as it is, and then under a dynamic light.
fn of_level(level: &Level) -> Vec<WarmUp> {
    let mut uses: Vec<_> = level.surfaces.iter().flatten().map(|it| (it.shading, it.fog.is_some())).collect();
    uses.sort_unstable();
    uses.dedup();
    let (mut plain, mut lit) = (Vec::new(), Vec::new());
    for (shading, is_in_fog) in uses {
        let fog = if is_in_fog { Variant::FOG } else { Variant::empty() };
        match &level.shadings[shading] {
            Shading::Material { material, .. } => {
                plain.push((material.clone(), fog));
                lit.extend(material.takes_light.then(|| (material.clone(), fog | Variant::LIT)));
            }
            Shading::Sky(sky) => plain.extend(sky.parts.iter().map(|part| (part.material.clone(), Variant::empty()))),
        }
    }
    [plain, lit].concat()
}
