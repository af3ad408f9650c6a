//! Draws the scene that it is handed. Knows nothing of Lua or game rules.
//!
//! A caller names its assets once, fills a [`Scene`] each frame, and passes that to [`Renderer::draw`]. An asset loads
//! when it is first drawn, or earlier if [`Renderer::preload`] asks; a missing one is a warning and a placeholder.

mod assets;
mod cache;
mod catalog;
mod decals;
mod embedded;
mod frame;
mod geometry;
mod gpu;
mod level;
mod material;
mod mod_shader;
mod preload;
mod quality;
mod renderer;
mod scene;
mod scripts;
mod shapes;
mod task;
mod terrain;
#[cfg(test)]
mod tests;
mod watchdog;

pub use brushfire_formats::image::Image;
use glam::Vec3;

pub use catalog::AssetCatalog;
pub use gpu::{GpuInstance, Window};
pub use mod_shader::ModShader;
pub use preload::Circumstances;
pub use quality::Quality;
pub use renderer::Renderer;
pub use scene::*;
pub use scripts::ShaderIndex;

/// The message of the warning that comes with every placeholder material. The warning's file is the material's name.
const NO_SUCH_MATERIAL: &str = "there is no such shader or image, so a placeholder is drawn";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderSettings {
    /// From 1, which is off, to 16. The default, 0, is 8 on a graphics card and off on a software driver.
    pub anisotropy: u16,
    /// 1 is off, and anything more is 4.
    pub samples: u32,
    /// A gamma from 0.5 to 3. At 1 the picture is as it was authored.
    pub brightness: f32,
    pub vsync: bool,
    pub max_decals: usize,
    /// Assets that the current frame does not use are dropped to keep within this.
    pub cache_bytes: usize,
    /// `None` is high on a graphics card, and low on a software driver.
    pub quality: Option<Quality>,
    /// The scene is drawn at this share of the size, from 0.25 to 2, and stretched.
    pub scale: f32,
}

impl Default for RenderSettings {
    fn default() -> Self {
        Self {
            anisotropy: 0,
            samples: 1,
            brightness: 1.0,
            vsync: true,
            max_decals: 256,
            cache_bytes: 512 << 20,
            quality: None,
            scale: 1.0,
        }
    }
}

impl RenderSettings {
    fn within_limits(self) -> Self {
        let brightness = if self.brightness.is_nan() { 1.0 } else { self.brightness.clamp(0.5, 3.0) };
        let scale = if self.scale.is_nan() { 1.0 } else { self.scale.clamp(0.25, 2.0) };
        Self { brightness, scale, anisotropy: self.anisotropy.min(16), ..self }
    }

    fn quality_on(&self, gpu: &gpu::Gpu) -> Quality {
        self.quality.unwrap_or(if gpu.is_software() { Quality::Low } else { Quality::High })
    }

    fn anisotropy_on(&self, gpu: &gpu::Gpu) -> u16 {
        match self.anisotropy {
            0 if gpu.is_software() => 1,
            0 => 8,
            chosen => chosen,
        }
    }
}

/// What went into a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    pub surfaces: u32,
    pub triangles: u32,
    pub draw_calls: u32,
    /// The main one, and one for each mirror or portal.
    pub views: u32,
    pub decals: u32,
    pub cached_bytes: usize,
}

/// A finished frame, to draw screens over in a pass that loads it. It has no depth and one sample, and its format is
/// sRGB only if the window offers no other.
pub struct Overlay<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub view: &'a wgpu::TextureView,
    pub format: wgpu::TextureFormat,
    pub size: [u32; 2],
    /// Changes when the device is rebuilt: whatever was made on the old one must be made again.
    pub generation: u64,
    /// The last picture of each camera, by its name.
    pub cameras: Vec<(&'a str, &'a wgpu::TextureView)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelInfo {
    pub frames: usize,
    /// The bounds of the first frame, or of the rest pose.
    pub mins: Vec3,
    pub maxs: Vec3,
}

const WHAT_TO_INSTALL: &str = if cfg!(target_os = "linux") {
    "Install a Vulkan or OpenGL driver. On Debian and Ubuntu, `sudo apt install mesa-vulkan-drivers libegl1 \
     libgl1-mesa-dri` covers AMD and Intel cards, and machines with none; NVIDIA cards need `nvidia-driver`"
} else {
    "Install the latest driver for your graphics card, from its maker's site or the system's updates"
};

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("there is no usable graphics adapter. {WHAT_TO_INSTALL}.{}", reasons.iter().map(|it| format!("\n  {it}")).collect::<String>())]
    NoAdapter { reasons: Vec<String> },
    #[error("the window can no longer be drawn to: {0}")]
    Surface(String),
    #[error("{}x{} is too large: this graphics adapter draws at most {largest} pixels a side", size[0], size[1])]
    TooLarge { size: [u32; 2], largest: u32 },
    #[error("there is no frame to read: none was drawn to an image, or the device was lost since")]
    NoFrame,
}
