//! The colours and the heading font of what the engine draws by itself.

use egui::{Color32, FontFamily};

pub const PANEL: Color32 = Color32::from_rgb(16, 18, 24);
pub const ACCENT: Color32 = Color32::from_rgb(255, 138, 42);
pub const ALARM: Color32 = Color32::from_rgb(255, 110, 96);
pub const TEXT: Color32 = Color32::from_rgb(235, 238, 244);
pub const FAINT: Color32 = Color32::from_rgb(150, 158, 172);

/// The font family of headings and the HUD's figures.
pub fn bold() -> FontFamily {
    FontFamily::Name("bold".into())
}
