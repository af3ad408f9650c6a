//! Finds an adapter, opens it, and notices when it is lost.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use brushfire_content::MemoryUsage;
use parking_lot::Mutex;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

use crate::RenderError;
use crate::task::Task;

pub trait Window: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static {}

impl<T: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static> Window for T {}

/// With the backend that draws nothing, for timing the engine alone. It opens only if `WGPU_NOOP_BACKEND` is 1.
const MODERN: wgpu::Backends = wgpu::Backends::PRIMARY.union(wgpu::Backends::NOOP);

/// The system's graphics drivers, which load on a thread while the caller opens a window and reads its content.
pub struct GpuInstance {
    pub(crate) backends: wgpu::Backends,
    /// All but GL, which needs the window and is seldom wanted.
    modern: Task<wgpu::Instance>,
}

impl GpuInstance {
    /// `WGPU_BACKEND` (`vulkan`, `gl`, `dx12` or `metal`) picks the backend.
    pub fn load() -> Self {
        Self::of(wgpu::Backends::all().with_env())
    }

    pub(crate) fn of(backends: wgpu::Backends) -> Self {
        Self { backends, modern: Task::spawn("drivers", move || instance(MODERN & backends, None)) }
    }
}

fn instance(backends: wgpu::Backends, window: Option<&Arc<dyn Window>>) -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        // The default flags compile a pipeline that checks indirect draws, of which there are none.
        flags: wgpu::InstanceFlags::empty().with_env(),
        display: window.map(|window| Box::new(window.clone()) as _),
        ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
    })
}

#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    lost: Arc<AtomicBool>,
    errors: Arc<Mutex<Vec<String>>>,
    /// Of the assets on it.
    pub memory: MemoryUsage,
}

/// Linux shows every graphics card as one of these: an open driver's, NVIDIA's, or that of Windows under WSL.
fn may_have_card() -> bool {
    !cfg!(target_os = "linux") || ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"].iter().any(|it| Path::new(it).exists())
}

impl Gpu {
    /// Tries the modern backends before GL. That is started only if it is tried, since it takes a while.
    pub fn open(
        drivers: GpuInstance,
        window: Option<&Arc<dyn Window>>,
    ) -> Result<(Self, Option<wgpu::Surface<'static>>), RenderError> {
        let (mut reasons, mut software) = (Vec::new(), None);
        let is_allowed = |family| drivers.backends.intersects(family);
        let modern = Some(drivers.modern.join()).filter(|_| is_allowed(MODERN));
        let gl = is_allowed(wgpu::Backends::GL).then_some(wgpu::Backends::GL);
        for instance in modern.into_iter().chain(gl.into_iter().map(|gl| instance(gl, window))) {
            match Self::open_on(instance, window) {
                // A card too old for Vulkan still plays far better on GL than a software driver does.
                Ok(opened) if opened.0.is_software() && window.is_some() && may_have_card() => {
                    software = software.or(Some(opened))
                }
                Ok(opened) => return Ok(opened),
                Err(reason) => reasons.push(reason.to_string()),
            }
        }
        software.ok_or(RenderError::NoAdapter { reasons })
    }

    fn open_on(
        instance: wgpu::Instance,
        window: Option<&Arc<dyn Window>>,
    ) -> Result<(Self, Option<wgpu::Surface<'static>>), Box<dyn std::error::Error>> {
        let surface = window.map(|window| instance.create_surface(window.clone())).transpose()?;
        let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface.as_ref(),
            ..Default::default()
        }))?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;

        let (lost, errors) = (Arc::<AtomicBool>::default(), Arc::<Mutex<Vec<String>>>::default());
        let (lost_flag, error_list) = (lost.clone(), errors.clone());
        device.set_device_lost_callback(move |_, _| lost_flag.store(true, Ordering::Relaxed));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            error_list.lock().push(error.to_string());
        }));
        Ok((Self { instance, adapter, device, queue, lost, errors, memory: MemoryUsage::default() }, surface))
    }

    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    /// Whether the processor does the drawing.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn wait(&self) {
        self.unless_lost(|| self.device.poll(wgpu::PollType::wait_indefinitely()));
    }

    /// `None` if the device was lost before or during `work`. Some of wgpu's calls report that only by panicking.
    pub fn unless_lost<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        if self.is_lost() {
            return None;
        }
        match catch_unwind(AssertUnwindSafe(work)) {
            _ if self.is_lost() => None,
            Ok(result) => Some(result),
            Err(panic) => resume_unwind(panic),
        }
    }

    /// What the device has refused since the last call. A lost device refuses everything, which is not news.
    pub fn take_errors(&self) -> Vec<String> {
        let errors = std::mem::take(&mut *self.errors.lock());
        if self.is_lost() { Vec::new() } else { errors }
    }
}
