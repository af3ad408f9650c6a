//! The console: the log, and a prompt with history and completion.

use std::collections::VecDeque;

use brushfire_content::{Message, printable};
use brushfire_session::{LONGEST_LINE, Log};
use brushfire_view::theme::{ACCENT, ALARM, FAINT, TEXT};
use egui::text::{CCursor, CCursorRange};
use egui::{Context, EventFilter, Id, Key, Label, Modifiers, Rect, ScrollArea, TextEdit, Ui};

use crate::completion::{CompletionContext, Completions};
use crate::style::{self, code};

const LINES_REMEMBERED: usize = 200;
const ENDINGS_SHOWN: usize = 8;
/// Characters of one message. The terminal has them all.
const LONGEST_SHOWN: usize = 2_000;
const PAGE: f32 = 200.0;

/// The line being typed.
#[derive(Default)]
pub struct Prompt {
    pub line: String,
    /// Newest first.
    history: VecDeque<String>,
    /// How far back in the history the line is from, and what had been typed before going there.
    recalled: Option<(usize, String)>,
    completions: Completions,
    /// The ending that Tab last put in.
    chosen: Option<usize>,
}

impl Prompt {
    /// Call when typing has changed the line.
    pub fn edited(&mut self, context: CompletionContext) {
        (self.completions, self.chosen) = (Completions::of(&self.line, context), None);
    }

    /// Adds what all the endings share, or else goes through them in turn.
    pub fn complete(&mut self, context: CompletionContext) {
        let Some(agreed) = self.completions.agreed() else { return };
        let Completions { stem, endings } = &self.completions;
        if self.chosen.is_none() && (agreed.len() > self.line.len() || endings.len() == 1) {
            self.line = agreed;
            return self.edited(context);
        }
        let next = self.chosen.map_or(0, |chosen| (chosen + 1) % endings.len());
        (self.line, self.chosen) = (format!("{stem}{}", endings[next].0), Some(next));
    }

    /// Goes to an older line, or with -1 a newer.
    pub fn recall(&mut self, step: isize) {
        let (depth, draft) = self.recalled.take().unwrap_or_else(|| (0, self.line.clone()));
        let depth = depth.saturating_add_signed(step).min(self.history.len());
        self.line = depth.checked_sub(1).map_or(&draft, |index| &self.history[index]).clone();
        self.recalled = (depth > 0).then_some((depth, draft));
        self.completions = Completions::default();
    }

    pub fn submit(&mut self) -> Option<String> {
        (self.recalled, self.completions) = (None, Completions::default());
        let line = Some(std::mem::take(&mut self.line).trim().to_owned()).filter(|line| !line.is_empty())?;
        self.history.retain(|earlier| *earlier != line);
        self.history.push_front(line.clone());
        self.history.truncate(LINES_REMEMBERED);
        Some(line)
    }
}

#[derive(Default)]
pub struct Console {
    pub is_open: bool,
    /// It takes the keyboard in the next frame.
    pub wants_focus: bool,
    pub has_focus: bool,
    prompt: Prompt,
}

impl Console {
    /// Returns the line that was entered, if one was.
    pub fn show(&mut self, gui: &Context, at: Rect, log: &Log, completion: CompletionContext) -> Option<String> {
        let id = Id::unique("console prompt");
        if std::mem::take(&mut self.wants_focus) || gui.memory(|it| it.focused().is_none()) && !gui.any_popup_open() {
            gui.memory_mut(|memory| memory.request_focus(id));
        }
        let has_focus = gui.memory(|memory| memory.has_focus(id));
        self.has_focus = has_focus;
        let pressed = |key| has_focus && gui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let key = [Key::Enter, Key::Tab, Key::ArrowUp, Key::ArrowDown].into_iter().find(|key| pressed(*key));
        let scroll = PAGE * (f32::from(pressed(Key::PageUp)) - f32::from(pressed(Key::PageDown)));

        style::panel(gui, "console", at.min, at.width(), |ui| {
            let height = (at.height() - 50.0).max(20.0);
            let lines = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
            lines.stick_to_bottom(true).animated(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.label(code("Lua, with `me` as your player, or a command: `help` lists them.", FAINT));
                log.iter().for_each(|message| show_message(ui, message));
                match key {
                    Some(Key::Enter) => ui.scroll_to_cursor(Some(egui::Align::BOTTOM)),
                    _ if scroll != 0.0 => ui.scroll_with_delta(egui::vec2(0.0, scroll)),
                    _ => {}
                }
            });
            let keeps = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
            let field = style::field(&mut self.prompt.line).id(id).char_limit(LONGEST_LINE).event_filter(keeps);
            if ui.add(field.desired_width(f32::INFINITY)).changed() {
                self.prompt.edited(completion);
            }
            self.show_completions(ui);
        });

        match key? {
            Key::Enter => return self.prompt.submit(),
            Key::Tab => self.prompt.complete(completion),
            key => self.prompt.recall(if key == Key::ArrowUp { 1 } else { -1 }),
        }
        let mut state = TextEdit::load_state(gui, id)?;
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::end_of_str(&self.prompt.line))));
        state.store(gui, id);
        None
    }

    fn show_completions(&self, ui: &mut Ui) {
        let (endings, chosen) = (&self.prompt.completions.endings, self.prompt.chosen);
        let first = chosen.unwrap_or(0) / ENDINGS_SHOWN * ENDINGS_SHOWN;
        ui.spacing_mut().interact_size.y = 0.0;
        for (index, (name, description)) in endings.iter().enumerate().skip(first).take(ENDINGS_SHOWN) {
            ui.horizontal(|ui| {
                ui.label(code(name, if chosen == Some(index) { ACCENT } else { TEXT }));
                ui.add(Label::new(code(description, FAINT)).truncate());
            });
        }
        if let Some(more @ 1..) = endings.len().checked_sub(first + ENDINGS_SHOWN) {
            ui.label(code(format!("and {more} more"), FAINT));
        }
    }
}

fn show_message(ui: &mut Ui, message: &Message) {
    let (text, color) = match message {
        Message::Printed(line) => (line.replace('\t', "    "), TEXT),
        Message::Note(note) => (note.clone(), FAINT),
        Message::Diagnostic(problem) => (problem.to_string(), if problem.is_error() { ALARM } else { ACCENT }),
    };
    let rows: Vec<_> = style::abridged(&text, LONGEST_SHOWN).lines().map(printable).collect();
    ui.label(code(rows.join("\n"), color));
}
