//! Finds an adapter, opens it, and notices when it is lost.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

use super::Charge;
use crate::RenderError;

pub trait Window: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static {}

impl<T: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static> Window for T {}

#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    lost: Arc<AtomicBool>,
    errors: Arc<Mutex<Vec<String>>>,
    asset_bytes: Arc<AtomicUsize>,
}

/// Linux shows every graphics card as one of these: an open driver's, NVIDIA's, or that of Windows under WSL.
fn may_have_card() -> bool {
    !cfg!(target_os = "linux") || ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"].iter().any(|it| Path::new(it).exists())
}

impl Gpu {
    /// Tries the modern backends before GL. Only the one being tried is started, since each takes a while.
    pub fn open(
        backends: wgpu::Backends,
        window: Option<&Arc<dyn Window>>,
    ) -> Result<(Self, Option<wgpu::Surface<'static>>), RenderError> {
        let (mut reasons, mut software) = (Vec::new(), None);
        for family in [wgpu::Backends::PRIMARY & backends, wgpu::Backends::GL & backends] {
            match (!family.is_empty()).then(|| Self::open_on(family, window)) {
                // A card too old for Vulkan still plays far better on GL than a software driver does.
                Some(Ok(opened)) if opened.0.is_software() && window.is_some() && may_have_card() => {
                    software = software.or(Some(opened))
                }
                Some(Ok(opened)) => return Ok(opened),
                Some(Err(reason)) => reasons.push(reason.to_string()),
                None => {}
            }
        }
        software.ok_or(RenderError::NoAdapter { reasons })
    }

    fn open_on(
        backends: wgpu::Backends,
        window: Option<&Arc<dyn Window>>,
    ) -> Result<(Self, Option<wgpu::Surface<'static>>), Box<dyn std::error::Error>> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends,
            // The default flags compile a pipeline that checks indirect draws, of which there are none.
            flags: wgpu::InstanceFlags::empty().with_env(),
            display: window.map(|window| Box::new(window.clone()) as _),
            ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
        });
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
            error_list.lock().unwrap_or_else(PoisonError::into_inner).push(error.to_string());
        }));
        Ok((Self { instance, adapter, device, queue, lost, errors, asset_bytes: Arc::default() }, surface))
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
        let errors = std::mem::take(&mut *self.errors.lock().unwrap_or_else(PoisonError::into_inner));
        if self.is_lost() { Vec::new() } else { errors }
    }

    pub fn charge(&self, bytes: usize) -> Charge {
        Charge::new(&self.asset_bytes, bytes)
    }

    pub fn asset_bytes(&self) -> usize {
        self.asset_bytes.load(Ordering::Relaxed)
    }
}
