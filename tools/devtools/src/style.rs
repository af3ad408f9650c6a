//! What the tools' panels have in common.

use std::fmt::{Display, Write};

use brushfire_view::theme::{ACCENT, FAINT, PANEL, TEXT};
use egui::{Area, Color32, Context, FontId, Frame, Id, Order, Pos2, RichText, TextEdit, Ui};

pub const FONT: FontId = FontId::monospace(12.0);
const MARGIN: i8 = 8;

pub fn code(text: impl Into<String>, color: Color32) -> RichText {
    RichText::new(text).font(FONT).color(color)
}

/// It keeps the keyboard after Enter.
pub fn field(text: &mut String) -> TextEdit<'_> {
    TextEdit::singleline(text).return_key(None).font(FONT).text_color(TEXT).background_color(Color32::BLACK)
}

/// Whether Enter was pressed in a field.
pub fn entered(field: &egui::Response) -> bool {
    // Consumed, or the field that takes the keyboard next would be entered too.
    field.ctx.memory(|memory| memory.has_focus(field.id))
        && field.ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter))
}

/// egui's own test takes the whole window for a panel, unless it lays the window out itself.
pub fn is_over_panel(gui: &Context, pixel: Pos2) -> bool {
    gui.layer_id_at(pixel).is_some_and(|layer| layer.order != Order::Background)
}

/// A panel that is worked with. It lies above the errors on screen, which the console shows too.
pub fn panel(gui: &Context, name: &str, corner: Pos2, width: f32, fill: impl FnOnce(&mut Ui)) {
    show(gui, Area::new(Id::unique(name)).order(Order::Foreground).fixed_pos(corner), 1.0, width, fill);
}

/// A panel that is only read, and lets clicks through. Returns the corner below it.
pub fn readout(gui: &Context, name: &str, corner: Pos2, width: f32, fill: impl FnOnce(&mut Ui)) -> Pos2 {
    let area = Area::new(Id::unique(name)).order(Order::Foreground).fixed_pos(corner).interactable(false);
    show(gui, area, 0.85, width, fill) + egui::vec2(0.0, 6.0)
}

fn show(gui: &Context, area: Area, opacity: f32, width: f32, fill: impl FnOnce(&mut Ui)) -> Pos2 {
    let frame = Frame::new().fill(PANEL.gamma_multiply(opacity)).stroke((1.0, FAINT.gamma_multiply(0.3)));
    let shown = area.constrain(false).fade_in(false).show(gui, |ui| {
        ui.visuals_mut().hyperlink_color = ACCENT;
        frame.inner_margin(MARGIN).show(ui, |ui| {
            ui.set_width((width - 2.0 * f32::from(MARGIN) - 2.0).max(20.0));
            fill(ui);
        });
    });
    shown.response.rect.left_bottom()
}

/// At most about so many bytes of it, without spelling out the rest.
pub fn abridged(value: &impl Display, most: usize) -> String {
    struct Bounded(String, usize);
    impl Write for Bounded {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            let fitting = text.floor_char_boundary(self.1 - self.0.len());
            self.0 += &text[..fitting];
            if fitting == text.len() { Ok(()) } else { Err(std::fmt::Error) }
        }
    }
    let mut text = Bounded(String::new(), most);
    if write!(text, "{value}").is_err() { text.0 + "…" } else { text.0 }
}
