//! What the application draws by itself, above the screens. No script can hide these or answer them, and they work
//! when every script is broken.

use brushfire_content::Diagnostic;
use brushfire_view::theme::{ACCENT, ALARM, FAINT, PANEL, TEXT, bold};
use egui::{Align2, Area, Color32, Context, FontId, Frame, Id, Order, RichText, Ui, vec2};

const PROBLEMS_SHOWN: usize = 4;

/// A box that lets clicks through.
fn panel(gui: &Context, name: &str, anchor: Align2, width: f32, edge: Color32, fill: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(PANEL.gamma_multiply(0.94)).stroke((1.0, edge)).corner_radius(4).inner_margin(12);
    let area = Area::new(Id::unique(name)).anchor(anchor, anchor.to_sign() * -16.0).order(Order::Foreground);
    area.interactable(false).fade_in(false).show(gui, |ui| {
        frame.show(ui, |ui| {
            ui.set_width(width.min(gui.content_rect().width() - 60.0).max(40.0));
            fill(ui);
        });
    });
}

fn heading(text: &str, color: Color32) -> RichText {
    RichText::new(text).font(FontId::new(18.0, bold())).color(color)
}

fn body(text: &str, color: Color32) -> RichText {
    RichText::new(text).size(15.0).color(color)
}

pub fn errors(gui: &Context, title: &str, errors: &[&Diagnostic], footnote: Option<&str>) {
    panel(gui, "errors", Align2::CENTER_TOP, 900.0, ALARM, |ui| {
        ui.label(heading(title, ALARM));
        list(ui, errors);
        footnote.into_iter().for_each(|text| _ = ui.label(body(text, FAINT)));
    });
}

fn list(ui: &mut Ui, problems: &[&Diagnostic]) {
    for problem in problems.iter().take(PROBLEMS_SHOWN) {
        ui.label(RichText::new(problem.to_string()).font(FontId::monospace(13.0)).color(TEXT));
    }
    if problems.len() > PROBLEMS_SHOWN {
        ui.label(RichText::new(format!("and {} more in the terminal", problems.len() - PROBLEMS_SHOWN)).color(FAINT));
    }
}

/// In full while they are unread, and then as a count that stays out of the way.
pub fn warnings(gui: &Context, warnings: &[&Diagnostic], is_unread: bool) {
    let title = match warnings.len() {
        0 => return,
        1 => "1 problem in your mod".into(),
        count => format!("{count} problems in your mod"),
    };
    if !is_unread {
        return panel(gui, "warnings", Align2::LEFT_TOP, 170.0, ACCENT, |ui| _ = ui.label(body(&title, ACCENT)));
    }
    panel(gui, "warnings in full", Align2::LEFT_TOP, 760.0, ACCENT, |ui| {
        ui.label(heading(&title, ACCENT));
        list(ui, warnings);
    });
}

/// A passing line, such as the outcome of an install.
pub fn remark(gui: &Context, text: &str) {
    panel(gui, "remark", Align2::CENTER_BOTTOM, 520.0, ACCENT, |ui| _ = ui.label(body(text, TEXT)));
}

/// It has no backdrop: the scene is empty, and filling the window takes a software driver longer than a level does.
pub fn progress(gui: &Context, title: &str, done: f32) {
    let (painter, window) = (gui.layer_painter(egui::LayerId::background()), gui.content_rect());
    let bar = egui::Rect::from_center_size(window.center(), vec2(window.width() * 0.4, 6.0));
    painter.text(bar.left_top() - vec2(0.0, 14.0), Align2::LEFT_BOTTOM, title, FontId::new(32.0, bold()), TEXT);
    painter.rect_filled(bar, 3, FAINT.gamma_multiply(0.3));
    painter.rect_filled(bar.with_max_x(bar.min.x + bar.width() * done), 3, ACCENT);
}

pub fn download(gui: &Context, done: f32) {
    panel(gui, "download", Align2::RIGHT_BOTTOM, 280.0, ACCENT, |ui| {
        ui.label(body("Downloading", TEXT));
        ui.add(egui::ProgressBar::new(done).fill(ACCENT).desired_height(6.0));
    });
}

/// What is being waited for, while a match is on screen.
pub fn status(gui: &Context, text: &str) {
    panel(gui, "status", Align2::CENTER_CENTER, 320.0, ACCENT, |ui| _ = ui.label(body(text, TEXT)));
}

pub struct Wording {
    pub title: &'static str,
    pub detail: String,
    pub yes: &'static str,
    pub no: &'static str,
}

/// It lies above all else, and dims that. Returns the answer if one of its buttons was clicked.
pub fn question(gui: &Context, Wording { title, detail, yes, no }: &Wording, takes_yes: bool) -> Option<bool> {
    let (window, mut answer) = (gui.content_rect(), None);
    let backdrop = egui::LayerId::new(Order::Foreground, Id::unique("veil"));
    gui.layer_painter(backdrop).rect_filled(window, 0, Color32::from_black_alpha(150));
    let frame = Frame::new().fill(PANEL).stroke((1.0, ACCENT)).corner_radius(4).inner_margin(12);
    let area = Area::new(Id::unique("question")).anchor(Align2::CENTER_CENTER, vec2(0.0, 0.0)).order(Order::Tooltip);
    let fill = |ui: &mut Ui| {
        ui.set_width((window.width() - 60.0).clamp(40.0, 480.0));
        ui.spacing_mut().item_spacing = vec2(10.0, 10.0);
        ui.spacing_mut().button_padding = vec2(14.0, 6.0);
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        ui.label(heading(title, TEXT));
        let room = (window.height() - 140.0).max(20.0);
        egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
            ui.label(body(detail, FAINT));
        });
        ui.horizontal(|ui| {
            for (label, meaning) in [(format!("{yes} (Y)"), true), (format!("{no} (Esc)"), false)] {
                let button = egui::Button::new(body(&label, TEXT)).sense(egui::Sense::CLICK);
                if ui.add_enabled(takes_yes || !meaning, button).clicked() {
                    answer = Some(meaning);
                }
            }
        });
    };
    area.fade_in(false).show(gui, |ui| frame.show(ui, fill));
    answer
}
