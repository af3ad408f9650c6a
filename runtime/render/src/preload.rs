//! Loads assets ahead of their first use, and builds the pipelines that drawing them will need, on threads of its own.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::Asset;
use crate::assets::{Finish, Names};
use crate::cache::{Assets, Usage};
use crate::level::{Level, Look};
use crate::material::{Material, Output, Variant};
use crate::task::Task;

/// They take half the cores, and leave the rest to the game.
const MOST_WORKERS: usize = 4;

/// A way that something is likely to be drawn.
pub type Rehearsal = (Arc<Material>, Variant);

type Job = (Asset, Output);

enum News {
    /// Its pipelines are built.
    Ready(Rehearsal),
    /// An asset has no more of those.
    Done(std::thread::Result<()>),
}

/// The channels are dropped first, which is what ends the workers.
pub struct Preloader {
    jobs: Sender<Job>,
    news: Receiver<News>,
    _workers: Vec<Task<()>>,
    /// The assets that are not done.
    pub left: usize,
    /// Those handed out since none was left, each with its material's address. Assets share materials.
    rehearsed: FxHashSet<(usize, Variant)>,
}

impl Preloader {
    pub fn new(assets: &Arc<Assets>) -> Self {
        let ((jobs, queue), (tell, news)) = (channel(), channel());
        let queue = Arc::new(Mutex::new(queue));
        let worker = |_| {
            let (assets, queue, tell) = (assets.clone(), queue.clone(), tell.clone());
            Task::spawn("preloader", move || work(&assets, &queue, &tell))
        };
        let count = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, MOST_WORKERS));
        Self { jobs, news, _workers: (0..count).map(worker).collect(), left: 0, rehearsed: FxHashSet::default() }
    }

    pub fn add(&mut self, asset: Asset, output: Output) {
        self.left += usize::from(self.jobs.send((asset, output)).is_ok());
    }

    /// `None` if all is done, or if nothing becomes ready within `patience`.
    pub fn next(&mut self, patience: Duration) -> Option<Rehearsal> {
        let start = Instant::now();
        while self.left > 0 {
            match self.news.recv_timeout(patience.saturating_sub(start.elapsed())).ok()? {
                News::Ready((material, variant)) => {
                    if self.rehearsed.insert((Arc::as_ptr(&material).addr(), variant)) {
                        return Some((material, variant));
                    }
                }
                News::Done(Ok(())) => self.left -= 1,
                News::Done(Err(panic)) => resume_unwind(panic),
            }
        }
        self.rehearsed.clear();
        None
    }
}

fn work(assets: &Assets, queue: &Mutex<Receiver<Job>>, tell: &Sender<News>) {
    let next_job = || queue.lock().recv();
    while let Ok((asset, output)) = next_job() {
        let prepare = || {
            rehearsals(asset, assets).into_iter().try_for_each(|(material, variant)| {
                let pipelines = material.passes.iter().filter_map(|pass| pass.pipelines.pick(variant, output));
                pipelines.for_each(|pipeline| _ = pipeline.get());
                tell.send(News::Ready((material, variant))).ok()
            })
        };
        let outcome = catch_unwind(AssertUnwindSafe(|| _ = assets.gpu.unless_lost(prepare)));
        if tell.send(News::Done(outcome)).is_err() {
            return;
        }
    }
}

/// Loads the asset.
fn rehearsals(asset: Asset, assets: &Assets) -> Vec<Rehearsal> {
    let (finishes, variant): (Vec<Finish>, _) = match asset {
        Asset::Map(map) => {
            let mut all = assets.level(map).map_or(Vec::new(), |level| of_level(&level));
            all.push((assets.material(Usage::Depth), Variant::empty()));
            all.push((assets.surface(Names::SHADOW), Variant::TINTED | Variant::DECAL));
            return all;
        }
        Asset::Material(material) => (vec![Finish::Named(material)], Variant::TINTED),
        Asset::Skin(skin) => (
            assets.skin(skin).iter().flat_map(|skin| skin.iter().map(|it| Finish::Named(it.1))).collect(),
            Variant::KEYFRAMES,
        ),
        Asset::Model(model) => {
            let (model, edition) = (assets.model(model), assets.sources.edition());
            let own = model.iter().flat_map(|model| &model.surfaces).map(|surface| surface.finish.clone());
            // A model that is meant to wear a skin names materials that need not exist.
            let exists = |finish: &Finish| match finish {
                Finish::Named(id) => edition.scripts.resolves(&edition.files, &assets.sources.names.name(id.0)),
                Finish::Own(_) => true,
            };
            let is_jointed = model.as_ref().is_some_and(|model| model.skeleton().is_some());
            (own.filter(exists).collect(), if is_jointed { Variant::JOINTED } else { Variant::KEYFRAMES })
        }
    };
    let mut all = Vec::new();
    for material in finishes.into_iter().map(|finish| assets.finish(finish)) {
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
fn of_level(level: &Level) -> Vec<Rehearsal> {
    let mut uses: Vec<_> = level.surfaces.iter().flatten().map(|it| (it.look, it.fog.is_some())).collect();
    uses.sort_unstable();
    uses.dedup();
    let (mut plain, mut lit) = (Vec::new(), Vec::new());
    for (look, is_in_fog) in uses {
        let fog = if is_in_fog { Variant::FOG } else { Variant::empty() };
        match &level.looks[look] {
            Look::Material { material, .. } => {
                plain.push((material.clone(), fog));
                lit.extend(material.takes_light.then(|| (material.clone(), fog | Variant::LIT)));
            }
            Look::Sky(sky) => plain.extend(sky.parts.iter().map(|part| (part.material.clone(), Variant::empty()))),
        }
    }
    [plain, lit].concat()
}
