//! The actors and models that can be placed, with a picture of each.

use std::sync::Arc;

use brushfire_content::{BASE, Library, MediaType, Provider};
use brushfire_render::Renderer;
use brushfire_sim::Catalog;
use brushfire_sim::natives::{Native, Physics, Rules};
use brushfire_view::theme::{ACCENT, FAINT, TEXT};
use brushfire_view::{Previewer, Subject};
use egui::{Align2, Color32, ColorImage, FontId, Rect, ScrollArea, Sense, StrokeKind, TextureHandle, Ui, pos2, vec2};
use rustc_hash::FxHashMap;

use super::edits::Piece;
use crate::style;

const COLUMNS: usize = 3;
const PICTURE_PIXELS: u32 = 96;
const CAPTION: f32 = 16.0;

/// Runs `work` on how a piece is drawn.
pub fn with_subject<R>(catalog: &Catalog, piece: &Piece, work: impl FnOnce(Subject) -> R) -> Option<R> {
    match piece {
        Piece::Actor(id) => catalog.archetype(id).map(|it| work(Subject::Actor(&it.look))),
        Piece::Model(path) => Some(work(Subject::Model(path))),
    }
}

struct Picture {
    /// `None` for what cannot be seen.
    texture: Option<TextureHandle>,
    is_stale: bool,
}

#[derive(Default)]
pub struct Palette {
    search: String,
    listed_from: Option<Arc<Library>>,
    /// Each with what a search looks in.
    pieces: Vec<(Piece, String)>,
    pictures: FxHashMap<Piece, Picture>,
}

/// What the user has picked up from the palette.
pub struct Held {
    pub piece: Piece,
    /// It is dropped by letting go of the button, and not by a click.
    pub is_dragged: bool,
}

impl Palette {
    /// The mods' come first, then `base`'s, then the content's.
    fn list(&mut self, catalog: &Catalog) {
        let (files, mut pieces) = (&catalog.library.files, Vec::new());
        for actor in catalog.definitions.actors().filter(|it| !it.is_abstract && it.component(Rules::NAME).is_none()) {
            let words =
                format!("{} {} {}", actor.id, actor.tag.as_deref().unwrap_or_default(), actor.classnames.join(" "));
            // What has no shape, such as an effect, is seldom placed.
            let rank = if actor.owner != BASE { 0 } else { 1 + u8::from(actor.component(Physics::NAME).is_none()) };
            pieces.push((rank, Piece::Actor(actor.id.clone()), words));
        }
        for path in files.list("", "").into_iter().filter(|path| MediaType::Model.reads(path)) {
            let Some(asset) = files.asset(&path) else { continue };
            let (rank, owner) = match &asset.provider {
                Provider::Mod(id) => (3 * u8::from(&**id == BASE), &**id),
                _ => (4, ""),
            };
            pieces.push((rank, Piece::Model(asset.spelling().into()), format!("{owner} {path}")));
        }
        pieces.sort_by_key(|(rank, ..)| *rank);
        self.pieces = pieces.into_iter().map(|(_, piece, words)| (piece, words.to_lowercase())).collect();
        self.pictures.values_mut().for_each(|picture| picture.is_stale = true);
        self.listed_from = Some(catalog.library.clone());
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        height: f32,
        held: &mut Option<Held>,
        (catalog, previewer, renderer): (&Catalog, &Previewer, &mut Renderer),
    ) {
        if !self.listed_from.as_ref().is_some_and(|known| Arc::ptr_eq(known, &catalog.library)) {
            self.list(catalog);
        }
        let field =
            ui.add(style::field(&mut self.search).hint_text("Find an actor or a model").desired_width(f32::INFINITY));
        let search = self.search.to_lowercase();
        let found = self.pieces.iter().filter(|(_, words)| search.split_whitespace().all(|word| words.contains(word)));
        let found = Vec::from_iter(found.map(|(piece, _)| piece));
        if style::entered(&field) {
            *held = found.first().map(|&piece| Held { piece: piece.clone(), is_dragged: false });
            field.surrender_focus();
        }
        let side = (ui.available_width() - 14.0) / COLUMNS as f32 - ui.spacing().item_spacing.x;
        let (height, mut unpictured) = ((height - field.rect.height() - 4.0).max(20.0), None);
        let list =
            ScrollArea::vertical().id_salt(&search).max_height(height).min_scrolled_height(height).auto_shrink(false);
        list.show_rows(ui, side + CAPTION, found.len().div_ceil(COLUMNS), |ui, rows| {
            for row in found.chunks(COLUMNS).take(rows.end).skip(rows.start) {
                ui.horizontal(|ui| {
                    for &piece in row {
                        let picture = self.pictures.get(piece);
                        unpictured = unpictured.or(picture.is_none_or(|it| it.is_stale).then_some(piece));
                        tile(ui, side, piece, picture.and_then(|it| it.texture.as_ref()), held);
                    }
                });
            }
        });
        // One a frame, so that the game goes on meanwhile.
        if let Some(piece) = unpictured {
            let scene = with_subject(catalog, piece, |subject| previewer.portrait(subject)).flatten();
            let image = scene.and_then(|scene| renderer.draw_aside(&scene, [PICTURE_PIXELS; 2]).ok());
            let texture = image.map(|image| {
                let colors = Vec::from_iter(image.rgba.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]));
                let image = ColorImage::from_rgb([PICTURE_PIXELS as usize; 2], &colors);
                ui.ctx().load_texture(piece.name(), image, Default::default())
            });
            self.pictures.insert(piece.clone(), Picture { texture, is_stale: false });
        }
    }
}

fn tile(ui: &mut Ui, side: f32, piece: &Piece, texture: Option<&TextureHandle>, held: &mut Option<Held>) {
    let (place, response) = ui.allocate_exact_size(vec2(side, side + CAPTION), Sense::click_and_drag());
    let (painter, square) = (ui.painter_at(place), place.with_max_y(place.top() + side));
    painter.rect_filled(square, 2, Color32::BLACK);
    match texture {
        Some(texture) => drop(painter.image(
            texture.id(),
            square,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        )),
        None => {
            let folder = piece.name().rsplit(['/', ':']).nth(1).unwrap_or_default();
            painter.text(square.center(), Align2::CENTER_CENTER, folder, FontId::monospace(10.0), FAINT);
        }
    }
    let is_held = held.as_ref().is_some_and(|held| held.piece == *piece);
    let edge = if is_held { ACCENT } else { FAINT.gamma_multiply(if response.hovered() { 1.0 } else { 0.25 }) };
    painter.rect_stroke(square, 2, (1.0, edge), StrokeKind::Inside);
    painter.text(place.left_bottom(), Align2::LEFT_BOTTOM, piece.short_name(), FontId::monospace(10.0), TEXT);
    if response.clicked() || response.drag_started() {
        *held = Some(Held { piece: piece.clone(), is_dragged: response.drag_started() });
    }
    response.on_hover_text(piece.name());
}
