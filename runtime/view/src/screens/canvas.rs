//! What screens draw on. It is 720 units high whatever the window, and text is rasterised at the size that it shows at.

use std::sync::Arc;

use brushfire_content::Library;
use brushfire_content::translations::Translations;
use brushfire_render::Image;
use egui::{Color32, ColorImage, FontFamily, FontId, Galley, Pos2, Shape, TextureHandle, TextureId, Vec2};
use rustc_hash::FxHashMap;

use crate::fonts::ModFonts;

/// A window that is narrower than 4:3 gets more height rather than less width.
const SMALLEST: Vec2 = Vec2::new(960.0, 720.0);
/// Shapes and widgets in one frame.
pub const MOST_SHAPES: usize = 20_000;
/// In pixels: larger glyphs would soon fill the font atlas.
const LARGEST_TEXT: f32 = 320.0;
/// Pictures not drawn in the last frame are dropped when those held pass this many bytes.
const PICTURE_BUDGET: usize = 64 << 20;
/// A larger picture is thinned out to this many pixels a side.
const LARGEST_PICTURE: u32 = 1024;

struct Picture {
    /// None for a name that is no picture.
    texture: Option<TextureHandle>,
    drawn: bool,
}

impl Picture {
    fn bytes(&self) -> usize {
        1024 + self.texture.as_ref().map_or(0, TextureHandle::byte_size)
    }
}

pub struct Canvas {
    gui: egui::Context,
    /// egui's points in a unit.
    scale: f32,
    pub(super) size: Vec2,
    /// In pixels.
    pub pointer_pixels: Vec2,
    /// Text can be laid out only within egui's pass.
    pub(super) open: bool,
    shapes: Vec<Shape>,
    spent: usize,
    pictures: FxHashMap<Arc<str>, Picture>,
    picture_bytes: usize,
    pub(super) fonts: ModFonts,
    pub(super) translations: Translations,
}

impl Canvas {
    pub fn new(gui: egui::Context, library: &Library) -> Self {
        let (pointer_pixels, open, shapes, spent, pictures, picture_bytes, fonts, translations) = Default::default();
        let (scale, size) = (1.0, SMALLEST);
        let mut canvas = Self {
            gui,
            scale,
            size,
            pointer_pixels,
            open,
            shapes,
            spent,
            pictures,
            picture_bytes,
            fonts,
            translations,
        };
        canvas.set_library(library);
        canvas
    }

    /// Call within egui's pass, before the screens draw.
    pub fn begin(&mut self) {
        let window = self.gui.content_rect().size().max(Vec2::splat(1.0));
        self.scale = (window / SMALLEST).min_elem();
        (self.size, self.spent, self.open) = (window / self.scale, 0, true);
    }

    /// Hands the frame's shapes to egui, beneath all of its windows.
    pub fn end(&mut self) {
        self.open = false;
        self.gui.layer_painter(egui::LayerId::background()).extend(self.shapes.drain(..));
        let crowded = self.picture_bytes > PICTURE_BUDGET;
        self.pictures.retain(|_, picture| std::mem::take(&mut picture.drawn) || !crowded);
        self.picture_bytes = self.pictures.values().map(Picture::bytes).sum();
    }

    /// Drops the frame's shapes. Call before [`Self::end`].
    pub fn clear(&mut self) {
        self.shapes.clear();
    }

    /// Takes its pictures, fonts and translations from there from now on.
    pub fn set_library(&mut self, library: &Library) {
        self.pictures.clear();
        self.translations = Translations::of(library);
        if !std::mem::replace(&mut self.fonts, ModFonts::of(library)).is_same(&self.fonts) {
            self.gui.set_fonts(self.fonts.definitions());
        }
    }

    pub(super) fn pointer(&self) -> Vec2 {
        self.pointer_pixels / (self.gui.pixels_per_point() * self.scale)
    }

    /// Takes one from the frame's allowance, and says whether there was any left.
    pub(super) fn spend(&mut self) -> bool {
        self.spent += 1;
        self.spent <= MOST_SHAPES
    }

    pub(super) fn count(&self) -> usize {
        self.shapes.len()
    }

    /// What has been written in this frame, in order.
    pub fn texts(&self) -> Vec<String> {
        let texts = self.shapes.iter().filter_map(|it| if let Shape::Text(text) = it { Some(text) } else { None });
        let mut texts: Vec<_> = texts.collect();
        // A shadow is the same text, drawn first in black.
        texts.dedup_by(|text, under| {
            let is_shadow = under.fallback_color.to_array()[..3] == [0; 3] && Arc::ptr_eq(&text.galley, &under.galley);
            is_shadow.then(|| *under = text).is_some()
        });
        texts.iter().map(|text| text.galley.text().to_owned()).collect()
    }

    /// Moves the shapes from `first` on.
    pub(super) fn shift(&mut self, first: usize, by: Vec2) {
        for shape in &mut self.shapes[first..] {
            match shape {
                // `translate` would copy every glyph.
                Shape::Text(text) => text.pos += by * self.scale,
                other => other.translate(by * self.scale),
            }
        }
    }

    pub(super) fn add(&mut self, shape: impl Into<Shape>) {
        self.shapes.push(shape.into());
    }

    pub(super) fn points(&self, units: f32) -> f32 {
        units * self.scale
    }

    pub(super) fn place(&self, units: Vec2) -> Pos2 {
        (units * self.scale).to_pos2()
    }

    pub(super) fn units(&self, points: Vec2) -> Vec2 {
        points / self.scale
    }

    /// Text past `rows` lines of `width` ends in an ellipsis. Its colour is given when it is drawn.
    pub(super) fn lay_out(&self, text: String, size: f32, family: FontFamily, width: f32, rows: usize) -> Arc<Galley> {
        // Whole pixels keep the glyphs sharp, and let an animated size reuse them.
        let density = self.gui.pixels_per_point();
        // New fonts arrive with the next pass.
        let is_ready = self.gui.fonts(|fonts| fonts.definitions().families.contains_key(&family));
        let family = if is_ready { family } else { FontFamily::Proportional };
        let font = FontId::new((self.points(size) * density).round().clamp(1.0, LARGEST_TEXT) / density, family);
        let mut job = egui::text::LayoutJob::simple(text, font, Color32::PLACEHOLDER, self.points(width));
        (job.wrap.max_rows, job.wrap.break_anywhere) = (rows, rows == 1);
        self.gui.fonts_mut(|fonts| fonts.layout_job(job))
    }

    pub(super) fn picture(&mut self, read: impl FnOnce(&str) -> Option<Image>, name: &Arc<str>) -> Option<TextureId> {
        if let Some(camera) = name.strip_prefix(brushfire_render::CAMERA_PREFIX) {
            return Some(crate::gui::camera_texture(camera));
        } else if !self.pictures.contains_key(name) {
            // One frame that draws this much is not given more.
            if self.picture_bytes > 4 * PICTURE_BUDGET {
                return None;
            }
            let options = egui::TextureOptions::LINEAR;
            let texture = read(name).map(|image| self.gui.load_texture(&**name, thinned(&image), options));
            let picture = Picture { texture, drawn: true };
            self.picture_bytes += picture.bytes();
            self.pictures.insert(name.clone(), picture);
        }
        let picture = self.pictures.get_mut(name)?;
        picture.drawn = true;
        picture.texture.as_ref().map(TextureHandle::id)
    }
}

fn thinned(image: &Image) -> ColorImage {
    let step = image.width.max(image.height).div_ceil(LARGEST_PICTURE).max(1) as usize;
    let (width, height) = (image.width as usize, image.height as usize);
    let rows = image.rgba.as_chunks::<4>().0.chunks(width.max(1)).step_by(step);
    let pixels = rows.flat_map(|row| row.iter().step_by(step));
    let pixels = pixels.map(|&[r, g, b, a]| Color32::from_rgba_unmultiplied(r, g, b, a)).collect();
    ColorImage::new([width.div_ceil(step), height.div_ceil(step)], pixels)
}
