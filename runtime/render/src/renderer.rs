//! The renderer as its callers see it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use brushfire_content::{Diagnostic, Files};
use brushfire_formats::glb::Skeleton;
use brushfire_formats::image::Image;

use crate::assets::{Assets, Sources};
use crate::frame::{Composer, Destination, DrawList, Submitter};
use crate::gpu::{Attachments, Gpu, Target, Window};
use crate::{
    Asset, Blend, Decal, MapId, MaterialId, ModelId, ModelInfo, Overlay, Pose, RenderError, Scene, Settings, SkinId,
    Stats, Transform, preload,
};

/// Enough assets for their pipelines to keep several cores busy, and few enough for a progress bar to move.
const REHEARSED_TOGETHER: usize = 16;

pub struct Renderer {
    backends: wgpu::Backends,
    window: Option<Arc<dyn Window>>,
    size: [u32; 2],
    settings: Settings,
    generation: u64,
    /// `None` from when a device is lost until another opens.
    target: Option<Target>,
    submitter: Submitter,
    assets: Assets,
    composer: Composer,
    list: DrawList,
}

impl Renderer {
    /// Sizes are in physical pixels. `WGPU_BACKEND` (`vulkan`, `gl`, `dx12` or `metal`) picks the backend.
    pub fn for_window(
        window: Arc<impl Window>,
        size: [u32; 2],
        files: Arc<Files>,
        settings: Settings,
    ) -> Result<Self, RenderError> {
        Self::new(wgpu::Backends::all().with_env(), Some(window), size, files, settings)
    }

    /// Draws to an image, for [`Renderer::read_pixels`]. It needs no display.
    pub fn offscreen(size: [u32; 2], files: Arc<Files>, settings: Settings) -> Result<Self, RenderError> {
        Self::new(wgpu::Backends::all().with_env(), None, size, files, settings)
    }

    pub(crate) fn new(
        backends: wgpu::Backends,
        window: Option<Arc<dyn Window>>,
        size: [u32; 2],
        files: Arc<Files>,
        settings: Settings,
    ) -> Result<Self, RenderError> {
        let (opened, sources) = std::thread::scope(|threads| {
            let sources = threads.spawn(|| Sources::new(files));
            (open(backends, &window), sources.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (gpu, target) = opened?;
        Ok(Self {
            backends,
            window,
            size,
            settings: settings.within_limits(),
            generation: 0,
            target: Some(target),
            submitter: Submitter::new(&gpu),
            assets: Assets::new(gpu, sources),
            composer: Composer::default(),
            list: DrawList::default(),
        })
    }

    fn gpu(&self) -> &Gpu {
        &self.assets.loader.gpu
    }

    fn sources(&mut self) -> &mut Sources {
        &mut self.assets.loader.sources
    }

    /// Its name and backend.
    pub fn adapter(&self) -> String {
        let info = self.gpu().adapter.get_info();
        format!("{} ({:?})", info.name, info.backend)
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// While a side is 0, as in a minimised window, nothing is drawn.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size;
    }

    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = settings.within_limits();
    }

    /// Swaps in whatever has changed: images, shader scripts, models, skins and maps. Ids stay valid.
    pub fn set_files(&mut self, files: Arc<Files>) {
        self.sources().set_files(files);
        self.assets.find_stale();
    }

    /// Takes whatever [`Files::map`] does. Like the other methods that make ids, it is one lookup and loads nothing.
    pub fn map(&mut self, mesh: &str) -> MapId {
        MapId(self.sources().names.number(mesh))
    }

    pub fn model(&mut self, path: &str) -> ModelId {
        ModelId(self.sources().names.number(path))
    }

    pub fn skin(&mut self, path: &str) -> SkinId {
        SkinId(self.sources().names.number(path))
    }

    /// A shader's name or an image's path. `*white` is plain white, and `*dot` a soft round dot.
    pub fn material(&mut self, name: &str, blend: Blend) -> MaterialId {
        self.sources().names.material(name, blend)
    }

    /// Loads and compiles from the front of `pending` until `budget` is spent, and removes what is done: at least one.
    pub fn preload(&mut self, pending: &mut Vec<Asset>, budget: Duration) {
        let (start, gpu) = (Instant::now(), self.gpu().clone());
        let mut done = 0;
        let has_time = |done| done == 0 || start.elapsed() < budget;
        while done < pending.len() && has_time(done) {
            self.list.clear();
            let end = pending.len().min(done + REHEARSED_TOGETHER);
            while done < end && has_time(done) {
                gpu.unless_lost(|| preload::load(pending[done], &mut self.assets, &mut self.list));
                done += 1;
            }
            // The driver has been compiling the last batch meanwhile, and may not fall further behind than that.
            gpu.wait();
            gpu.unless_lost(|| self.rehearse(&gpu));
        }
        pending.drain(..done);
    }

    /// Draws the list into a pixel that nobody sees.
    fn rehearse(&mut self, gpu: &Gpu) {
        let Some(target) = &self.target else { return };
        let (size, output @ (format, samples)) = ([1, 1], (target.scene_format(), target.samples(gpu, &self.settings)));
        let (attachments, view) =
            (&Attachments::new(gpu, size, format, samples), &Attachments::plain(gpu, size, format, 1));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.submitter.set_anisotropy(self.settings.anisotropy_on(gpu));
        let destination = Destination { attachments, view, output, size };
        self.submitter.record(&mut self.list, &mut self.assets.loader.pipelines, &mut encoder, destination);
        gpu.queue.submit([encoder.finish()]);
    }

    /// `None` if the model is missing.
    pub fn model_info(&mut self, model: ModelId) -> Option<ModelInfo> {
        let model = self.assets.model(model)?;
        let bounds = model.posed(&Pose::default()).bounds();
        Some(ModelInfo { frames: model.frame_count(), mins: bounds.mins, maxs: bounds.maxs })
    }

    /// In the model's own space: what hangs from it goes at `instance.transform.then(&tag)`.
    pub fn tag(&mut self, model: ModelId, name: &str, pose: &Pose) -> Option<Transform> {
        self.assets.model(model)?.tag(name, pose)
    }

    /// A glTF model's nodes and clips, which a pose's layers refer to by number. It is a new one after a reload.
    pub fn skeleton(&mut self, model: ModelId) -> Option<Arc<Skeleton>> {
        self.assets.model(model)?.skeleton().cloned()
    }

    /// An image, or a shader's main image. It is read anew each time.
    pub fn picture(&mut self, name: &str) -> Option<Image> {
        let sources = self.sources();
        sources.scripts.picture(&sources.files, name)
    }

    /// It appears in the next frame, and goes with the map, or when the scene's time goes back to before it.
    pub fn add_decal(&mut self, decal: Decal) {
        self.composer.decals.added.push(decal);
    }

    pub fn clear_decals(&mut self) {
        self.composer.decals = Default::default();
    }

    /// Draws a frame, lets `overlay` draw over it, and presents it. A lost device or surface is rebuilt here.
    /// When there is nothing to draw to, `overlay` is not called.
    pub fn draw(&mut self, scene: &Scene, overlay: impl FnOnce(Overlay<'_>)) -> Result<Stats, RenderError> {
        if self.size.contains(&0) {
            // Nothing ages decals while nothing is drawn, so they would pile up.
            self.composer.decals.added.clear();
            return Ok(Stats::default());
        }
        let gpu = self.gpu().clone();
        gpu.unless_lost(|| gpu.device.poll(wgpu::PollType::Poll));
        if gpu.is_lost() {
            self.reopen()?;
        }
        let gpu = self.gpu().clone();
        let largest = gpu.device.limits().max_texture_dimension_2d;
        if self.size.iter().any(|&side| side > largest) {
            return Err(RenderError::TooLarge { size: self.size, largest });
        }
        gpu.unless_lost(|| self.draw_on(&gpu, scene, overlay)).unwrap_or(Ok(Stats::default()))
    }

    fn draw_on(&mut self, gpu: &Gpu, scene: &Scene, overlay: impl FnOnce(Overlay<'_>)) -> Result<Stats, RenderError> {
        let (size, settings) = (self.size, &self.settings);
        let Some(target) = &mut self.target else { return Ok(Stats::default()) };
        self.composer.compose(scene, size, settings.max_decals, &mut self.assets, &mut self.list);
        let (format, output) = (target.format, (target.scene_format(), target.samples(gpu, settings)));
        if let Some(canvas) = target.begin(gpu, size, settings)? {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let destination = Destination { attachments: canvas.attachments, view: canvas.scene_view(), output, size };
            self.submitter.set_anisotropy(settings.anisotropy_on(gpu));
            self.submitter.record(&mut self.list, &mut self.assets.loader.pipelines, &mut encoder, destination);
            canvas.develop(&mut encoder);
            let (device, queue, view, generation) = (&gpu.device, &gpu.queue, &canvas.view, self.generation);
            overlay(Overlay { device, queue, encoder: &mut encoder, view, format, size, generation });
            gpu.queue.submit([encoder.finish()]);
            canvas.present(gpu);
        }
        let stats = self.list.stats;
        self.list.clear();
        self.assets.end_frame(settings.cache_bytes);
        Ok(Stats { cached_bytes: gpu.asset_bytes(), ..stats })
    }

    fn reopen(&mut self) -> Result<(), RenderError> {
        // A window can have only one surface at a time.
        self.target = None;
        let (gpu, target) = open(self.backends, &self.window)?;
        (self.target, self.submitter) = (Some(target), Submitter::new(&gpu));
        self.assets.move_to(gpu);
        self.generation += 1;
        Ok(())
    }

    /// Waits until the device has drawn all that it was given.
    pub fn finish(&mut self) {
        self.gpu().wait();
    }

    /// The last frame of an offscreen renderer, overlay included.
    pub fn read_pixels(&mut self) -> Result<Image, RenderError> {
        let read = || self.target.as_ref()?.read(self.gpu());
        self.gpu().unless_lost(read).flatten().ok_or(RenderError::NoFrame)
    }

    /// Destroys the device, as a driver's reset does.
    pub fn lose_device(&mut self) {
        self.gpu().device.destroy();
        self.gpu().wait();
    }

    /// What has gone wrong since the last call, such as a missing asset. Each thing is said once.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        for error in self.gpu().take_errors() {
            self.sources().report(Diagnostic::error("graphics device", error));
        }
        std::mem::take(&mut self.sources().diagnostics)
    }

    /// The errors that shader scripts have now. Until one is fixed, its file's last good version goes on drawing.
    pub fn script_errors(&self) -> &[Diagnostic] {
        self.assets.loader.sources.scripts.errors()
    }
}

fn open(backends: wgpu::Backends, window: &Option<Arc<dyn Window>>) -> Result<(Gpu, Target), RenderError> {
    let (gpu, surface) = Gpu::open(backends, window.as_ref())?;
    let target = Target::new(&gpu, window.clone().zip(surface));
    Ok((gpu, target))
}
