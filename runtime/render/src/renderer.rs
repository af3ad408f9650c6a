//! The renderer as its callers see it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use brushfire_content::{Diagnostic, Files};
use brushfire_formats::image::Image;

use crate::assets::AssetSources;
use crate::cache::Assets;
use crate::frame::{Compositor, Destination, DrawList, FrameBuilder};
use crate::gpu::{Attachments, Gpu, GpuInstance, Target, Window};
use crate::preload::{Circumstances, Preloader, WarmUp};
use crate::watchdog::Watchdog;
use crate::{AssetCatalog, AssetId, Decal, Overlay, RenderError, RenderSettings, Scene, Stats};

pub struct Renderer {
    backends: wgpu::Backends,
    window: Option<Arc<dyn Window>>,
    size: [u32; 2],
    settings: RenderSettings,
    generation: u64,
    /// `None` from when a device is lost until another opens.
    target: Option<Target>,
    compositor: Compositor,
    watchdog: Watchdog,
    assets: Arc<Assets>,
    /// Made when it is first needed.
    preloader: Option<Preloader>,
    frame_builder: FrameBuilder,
    list: DrawList,
    /// Those of the last frame.
    mod_shaders: Vec<Arc<crate::ModShader>>,
}

impl Renderer {
    /// Sizes are in physical pixels.
    pub fn for_window(
        drivers: GpuInstance,
        window: Arc<impl Window>,
        size: [u32; 2],
        files: Arc<Files>,
        settings: RenderSettings,
    ) -> Result<Self, RenderError> {
        Self::new(drivers, Some(window), size, files, settings)
    }

    /// Draws to an image, for [`Renderer::read_pixels`]. It needs no display.
    pub fn offscreen(size: [u32; 2], files: Arc<Files>, settings: RenderSettings) -> Result<Self, RenderError> {
        Self::new(GpuInstance::load(), None, size, files, settings)
    }

    /// The same, for scenes whose ids come from this catalog.
    pub fn offscreen_for(
        catalog: &AssetCatalog,
        size: [u32; 2],
        settings: RenderSettings,
    ) -> Result<Self, RenderError> {
        Self::open_with(GpuInstance::load(), None, size, || catalog.sources.clone(), settings)
    }

    pub(crate) fn new(
        drivers: GpuInstance,
        window: Option<Arc<dyn Window>>,
        size: [u32; 2],
        files: Arc<Files>,
        settings: RenderSettings,
    ) -> Result<Self, RenderError> {
        Self::open_with(drivers, window, size, || Arc::new(AssetSources::new(files)), settings)
    }

    fn open_with(
        drivers: GpuInstance,
        window: Option<Arc<dyn Window>>,
        size: [u32; 2],
        sources: impl FnOnce() -> Arc<AssetSources> + Send,
        settings: RenderSettings,
    ) -> Result<Self, RenderError> {
        let backends = drivers.backends;
        let (opened, sources) = std::thread::scope(|threads| {
            let sources = threads.spawn(sources);
            (open(drivers, &window), sources.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (gpu, target) = opened?;
        sources.set_quality(settings.quality_on(&gpu));
        Ok(Self {
            backends,
            window,
            size,
            settings: settings.within_limits(),
            generation: 0,
            target: Some(target),
            compositor: Compositor::new(&gpu),
            watchdog: Watchdog::default(),
            assets: Arc::new(Assets::new(gpu, sources)),
            preloader: None,
            frame_builder: FrameBuilder::default(),
            list: DrawList::default(),
            mod_shaders: Vec::new(),
        })
    }

    fn gpu(&self) -> &Gpu {
        &self.assets.gpu
    }

    fn sources(&self) -> &AssetSources {
        &self.assets.sources
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// While a side is 0, as in a minimised window, nothing is drawn.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size;
    }

    pub fn set_settings(&mut self, settings: RenderSettings) {
        if std::mem::replace(&mut self.settings, settings.within_limits()).quality != settings.quality {
            self.assets.set_quality(settings.quality_on(self.gpu()));
        }
    }

    /// Swaps in whatever has changed: images, shader scripts, models, skins and maps. Ids stay valid.
    pub fn set_files(&mut self, files: Arc<Files>) {
        self.assets.set_files(files);
    }

    /// Ask for it anew in each frame: one from before a lost device would keep that device's assets alive.
    pub fn catalog(&self) -> AssetCatalog {
        AssetCatalog::of(&self.assets)
    }

    /// Has other threads load these, in order, after any that were asked for before. One of the next two methods has to
    /// be called until none is left.
    pub fn preload(&mut self, assets: impl IntoIterator<Item = AssetId>, circumstances: &Circumstances) {
        let Some(output) = self.target.as_ref().map(|target| target.output(self.gpu(), &self.settings)) else { return };
        for asset in assets {
            self.preloader.get_or_insert_with(|| Preloader::new(&self.assets)).add(asset, circumstances, output);
        }
    }

    /// Spends at most about `budget` on finishing what those threads have ready. Returns how many assets are left.
    pub fn continue_preloading(&mut self, budget: Duration) -> usize {
        self.warm_up_for(budget, Duration::ZERO)
    }

    /// The same, but waits for the threads rather than return early.
    pub fn await_preloading(&mut self, budget: Duration) -> usize {
        self.warm_up_for(budget, budget)
    }

    fn warm_up_for(&mut self, budget: Duration, timeout: Duration) -> usize {
        let start = Instant::now();
        while start.elapsed() < budget
            && let Some(next) = self.preloader.as_mut().and_then(|it| it.next(timeout.saturating_sub(start.elapsed())))
        {
            let gpu = self.gpu().clone();
            gpu.unless_lost(|| self.warm_up(&gpu, next));
        }
        self.preloader.as_ref().map_or(0, |preloader| preloader.left)
    }

    /// Draws into a pixel that nobody sees. Drivers finish compiling a pipeline only when it is first drawn with.
    fn warm_up(&mut self, gpu: &Gpu, (material, variant): WarmUp) {
        let Some(target) = &self.target else { return };
        let (size, output @ (format, _)) = ([1, 1], target.output(gpu, &self.settings));
        let (attachments, view) = (&Attachments::new(gpu, size, output), &Attachments::plain(gpu, size, format, 1));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.compositor.submitter.set_anisotropy(self.settings.anisotropy_on(gpu));
        let destination = Destination { attachments, view, output };
        let list = &mut DrawList::warm_up(material, variant);
        self.compositor.record(list, &self.assets.pipelines, &mut encoder, destination);
        gpu.queue.submit([encoder.finish()]);
        // A software driver compiles on the thread that draws frames, so that time has to count.
        if gpu.is_software() {
            gpu.wait();
        }
    }

    /// It appears in the next frame, and goes with the map, or when the scene's time goes back to before it.
    pub fn add_decal(&mut self, decal: Decal) {
        self.frame_builder.decals.added.push(decal);
    }

    pub fn clear_decals(&mut self) {
        self.frame_builder.decals = Default::default();
    }

    /// Waits for the display to take another frame, so that input can be read after the wait and not before it.
    /// Whatever goes wrong here, [`Self::draw`] meets again and deals with.
    pub fn await_display(&mut self) {
        let (gpu, size) = (&self.assets.gpu, self.size);
        let fits = size.iter().all(|side| (1..=gpu.device.limits().max_texture_dimension_2d).contains(side));
        if let Some(target) = self.target.as_mut().filter(|_| fits && !gpu.is_lost()) {
            gpu.unless_lost(|| target.prepare(gpu, size, &self.settings));
        }
    }

    /// Draws a frame, lets `overlay` draw over it, and presents it. A lost device or surface is rebuilt here.
    /// When there is nothing to draw to, `overlay` is not called.
    pub fn draw(&mut self, scene: &Scene, overlay: impl FnOnce(Overlay<'_>)) -> Result<Stats, RenderError> {
        if self.size.contains(&0) {
            // Nothing ages decals while nothing is drawn, so they would pile up.
            self.frame_builder.decals.added.clear();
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
        self.compositor.submitter.skips_unbuilt = self.window.is_some();
        let stats = gpu.unless_lost(|| self.draw_on(&gpu, scene, overlay)).unwrap_or(Ok(Stats::default()));
        self.watch_shaders(scene);
        stats
    }

    fn watch_shaders(&mut self, scene: &Scene) {
        let shaders = std::mem::take(&mut self.mod_shaders);
        if !self.watchdog.note_frame(Instant::now(), !shaders.is_empty()) {
            return;
        }
        let mut watchdog = std::mem::take(&mut self.watchdog);
        let slowest = watchdog.trial(shaders, || {
            self.finish();
            let start = Instant::now();
            self.draw_aside(scene, self.size).map_or(Duration::ZERO, |_| start.elapsed())
        });
        self.watchdog = watchdog;
        if let Some((shader, time)) = slowest {
            let message =
                format!("this shader took {} ms of each frame, so it is off until its file changes", time.as_millis());
            self.sources().report(Diagnostic::warning(&shader.file, message));
        }
    }

    /// Draws a scene at another size, and reads it back. The window keeps its last frame.
    pub fn draw_aside(&mut self, scene: &Scene, size: [u32; 2]) -> Result<Image, RenderError> {
        let image = self.target.as_ref().filter(|_| !self.gpu().is_lost()).ok_or(RenderError::NoFrame)?.as_image();
        let is_blue_first = image.format.remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm;
        let (own, gpu) = ((self.target.replace(image), std::mem::replace(&mut self.size, size)), self.gpu().clone());
        // A scene of another map would wipe the marks off this one.
        let decals = scene.map.is_none().then(|| std::mem::take(&mut self.frame_builder.decals));
        let drawn = gpu.unless_lost(|| self.draw_on(&gpu, scene, |_| ())).unwrap_or(Err(RenderError::NoFrame));
        decals.into_iter().for_each(|decals| self.frame_builder.decals = decals);
        let read = drawn.and_then(|_| self.read_pixels());
        (self.target, self.size) = own;
        let mut image = read?;
        image.rgba.as_chunks_mut::<4>().0.iter_mut().filter(|_| is_blue_first).for_each(|pixel| pixel.swap(0, 2));
        Ok(image)
    }

    fn draw_on(&mut self, gpu: &Gpu, scene: &Scene, overlay: impl FnOnce(Overlay<'_>)) -> Result<Stats, RenderError> {
        let (size, settings) = (self.size, &self.settings);
        let Some(target) = &mut self.target else { return Ok(Stats::default()) };
        self.frame_builder.build(scene, size, settings, &self.assets, &mut self.list);
        let (format, output) = (target.format, target.output(gpu, settings));
        if let Some(frame) = target.begin(gpu, size, settings)? {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let destination = Destination { attachments: frame.attachments, view: frame.scene_view(), output };
            self.compositor.submitter.set_anisotropy(settings.anisotropy_on(gpu));
            self.compositor.record(&mut self.list, &self.assets.pipelines, &mut encoder, destination);
            frame.post_process(&mut encoder);
            let (device, queue, view, generation) = (&gpu.device, &gpu.queue, &frame.view, self.generation);
            let cameras = self.compositor.cameras();
            overlay(Overlay { device, queue, encoder: &mut encoder, view, format, size, generation, cameras });
            gpu.queue.submit([encoder.finish()]);
            frame.present(gpu);
        }
        let stats = self.list.stats;
        self.mod_shaders = self.list.mod_shaders();
        self.list.clear();
        self.assets.end_frame(settings.cache_bytes);
        Ok(Stats { cached_bytes: gpu.memory.bytes(), ..stats })
    }

    fn reopen(&mut self) -> Result<(), RenderError> {
        // A window can have only one surface at a time.
        (self.target, self.preloader) = (None, None);
        let (gpu, target) = open(GpuInstance::of(self.backends), &self.window)?;
        (self.target, self.compositor, self.frame_builder.reflected) = (Some(target), Compositor::new(&gpu), None);
        self.assets = Arc::new(Assets::new(gpu, self.assets.sources.clone()));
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
        self.sources().take_diagnostics()
    }

    /// The errors that shader scripts and mods' shaders have now. Until one is fixed, its file's last good version goes on drawing.
    pub fn script_errors(&self) -> Vec<Diagnostic> {
        let snapshot = self.sources().snapshot();
        [snapshot.scripts.errors(), &self.sources().mod_shaders.errors(&snapshot.files)].concat()
    }
}

fn open(drivers: GpuInstance, window: &Option<Arc<dyn Window>>) -> Result<(Gpu, Target), RenderError> {
    let (gpu, surface) = Gpu::open(drivers, window.as_ref())?;
    let target = Target::new(&gpu, window.clone().zip(surface));
    Ok((gpu, target))
}
