//! The inspector's panel: an actor's [`PropertySheet`], with a field to edit each value in.

use brushfire_content::{Kind, Property, Source, Value};
use brushfire_sim::commands::spellings;
use brushfire_sim::world::Field;
use brushfire_sim::{Catalog, Sim};
use brushfire_view::theme::{ACCENT, ALARM, FAINT, TEXT};
use egui::text::CCursorRange;
use egui::{Align, CollapsingHeader, ComboBox, Context, Id, Label, Layout, Rect, ScrollArea, TextEdit, Ui};

use crate::Instruction;
use crate::adjusters::Adjusters;
use crate::sheet::{PropertySheet, Row, Section, Selection, short_place};
use crate::style::{self, code, entered};

const NAME_WIDTH: f32 = 140.0;
const VALUE_WIDTH: f32 = 190.0;
const LINKS_SHOWN: usize = 12;

#[derive(Default)]
pub struct Inspector {
    /// None while it is closed.
    pub selection: Option<Selection>,
    pub adjusters: Adjusters,
    search: String,
    /// The search field takes the keyboard in the next frame.
    wants_focus: bool,
    /// The field that is being typed in, and its text.
    draft: Option<(Id, String)>,
}

/// What one frame of the panel works with, and what it was asked for.
struct Page<'a> {
    catalog: &'a Catalog,
    adjusters: &'a mut Adjusters,
    search: String,
    /// Enter was pressed in the search field, so the first value found takes the keyboard.
    jump: bool,
    /// Some property has exactly the name that is sought, and the others are then not jumped to.
    has_namesake: bool,
    draft: &'a mut Option<(Id, String)>,
    opened: Option<Selection>,
    instruction: Option<Instruction>,
}

impl Inspector {
    pub fn open(&mut self, selection: Selection) {
        *self = Self {
            selection: Some(selection),
            wants_focus: true,
            adjusters: std::mem::take(&mut self.adjusters),
            ..Self::default()
        };
        self.adjusters.forget();
    }

    /// As [`Self::open`], without taking the keyboard.
    pub fn follow(&mut self, selection: Selection) {
        self.open(selection);
        self.wants_focus = false;
    }

    /// `outcome` is how the last edit went.
    pub fn show(
        &mut self,
        gui: &Context,
        at: Rect,
        sim: &Sim,
        outcome: Option<&Result<String, String>>,
    ) -> Option<Instruction> {
        let sheet = PropertySheet::of(self.selection.as_ref()?, sim);
        let (catalog, adjusters, draft) = (&**sim.catalog(), &mut self.adjusters, &mut self.draft);
        let (search, jump, has_namesake, opened, instruction) = Default::default();
        let mut page = Page { catalog, adjusters, search, jump, has_namesake, draft, opened, instruction };
        style::panel(gui, "inspector", at.min, at.width(), |ui| {
            ui.add(Label::new(code(&sheet.title, TEXT).size(15.0)).truncate());
            ui.horizontal(|ui| {
                for name in ["me", "held"] {
                    if ui.link(name).clicked() {
                        page.instruction = Some(Instruction::Inspect(name.into()));
                    }
                }
                let id = Id::unique("inspector search");
                if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
                    ui.memory_mut(|memory| memory.request_focus(id));
                }
                let field = style::field(&mut self.search).id(id).hint_text("Find a property, or any actor");
                page.jump = entered(&ui.add(field.desired_width(f32::INFINITY)));
            });
            // One line, so that a slider stays under the pointer.
            ui.add(match outcome {
                Some(Ok(done)) => Label::new(code(done, ACCENT)).truncate(),
                Some(Err(problem)) => Label::new(code(problem, ALARM)),
                None => Label::new(code("Enter saves a value to XML. A click in the world picks an actor.", FAINT)),
            });
            page.search = self.search.trim().to_lowercase();
            let mut properties = sheet.sections.iter().flat_map(|section| &section.schema.properties);
            page.has_namesake = properties.any(|property| property.name.eq_ignore_ascii_case(&page.search));
            let height = (at.bottom() - ui.cursor().top() - 10.0).max(20.0);
            let list = ScrollArea::vertical().id_salt(&sheet.title).max_height(height).min_scrolled_height(height);
            list.auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                if page.search.is_empty() {
                    page.summary(ui, &sheet);
                }
                sheet.sections.iter().for_each(|section| page.section(ui, section));
                page.definitions(ui, sim);
            });
        });
        let Page { opened, instruction, .. } = page;
        let adjusted = self.adjusters.due(gui).and_then(|(property, value, gesture)| {
            Some(Instruction::Set {
                text: sheet.property(&property)?.kind.spell(&value),
                property,
                gesture: Some(gesture),
            })
        });
        opened.into_iter().for_each(|selection| self.open(selection));
        instruction.or(adjusted)
    }
}

fn cell<R>(ui: &mut Ui, width: f32, fill: impl FnOnce(&mut Ui) -> R) -> R {
    let size = egui::vec2(width, ui.spacing().interact_size.y);
    let filled = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_width(width);
        fill(ui)
    });
    filled.inner
}

/// Returns the response of the value.
fn fact(ui: &mut Ui, (name, value): &(String, String)) -> egui::Response {
    let shown = ui.horizontal_top(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        cell(ui, NAME_WIDTH, |ui| ui.add(Label::new(code(name, FAINT)).truncate()));
        ui.add(Label::new(code(value, TEXT)).wrap().sense(egui::Sense::CLICK))
    });
    shown.inner
}

impl Page<'_> {
    /// A fact whose changes a click asks for, if `why` has a name for it.
    fn explainable(&mut self, ui: &mut Ui, row: &(String, String), value: Option<String>) {
        let (response, Some(value)) = (fact(ui, row), value) else { return };
        if response.on_hover_cursor(egui::CursorIcon::Help).on_hover_text("Click for its last changes").clicked() {
            self.instruction = Some(Instruction::Why { actor: None, value });
        }
    }

    fn link(&mut self, ui: &mut Ui, text: &str, selection: Selection) {
        if ui.link(code(text, ACCENT)).clicked() {
            self.opened = Some(selection);
        }
    }

    /// The file's own name, which tells most; the pointer over it brings up the whole path.
    fn place(&self, ui: &mut Ui, source: &Source) {
        let name = source.file.rsplit(['/', '\\']).next().unwrap_or_default();
        let is_own = self.catalog.library.own_mods().iter().any(|own| own.owns(&source.file));
        let text = code(format!("{name}:{}", source.line), if is_own { TEXT } else { FAINT });
        ui.add(Label::new(text).truncate().show_tooltip_when_elided(false)).on_hover_text(source.to_string());
    }

    fn summary(&mut self, ui: &mut Ui, sheet: &PropertySheet) {
        if let Some(definition) = &sheet.definition {
            fact(ui, &("defined in".into(), short_place(&definition.source, &self.catalog.library)));
        }
        sheet.facts.iter().for_each(|it| self.explainable(ui, it, Field::named(&it.0).map(|_| it.0.clone())));
        let ancestors = sheet.definition.iter().flat_map(|it| &it.ancestors);
        let ancestors: Vec<_> = ancestors.map(|id| (id.to_string(), Selection::defined(id))).collect();
        for (heading, links) in [("extends", &ancestors), ("attached", &sheet.relatives)] {
            for (index, (name, selection)) in links.iter().take(LINKS_SHOWN).enumerate() {
                ui.horizontal(|ui| {
                    cell(ui, NAME_WIDTH, |ui| ui.label(code(if index == 0 { heading } else { "" }, FAINT)));
                    self.link(ui, name, selection.clone());
                });
            }
        }
    }

    /// The actors whose names have what is sought.
    fn definitions(&mut self, ui: &mut Ui, sim: &Sim) {
        let search = self.search.clone();
        let found = sim.catalog().definitions.actors().filter(|it| !search.is_empty() && it.id.contains(&search));
        let mut found: Vec<_> = found.collect();
        found.sort_by_key(|it| !spellings(&it.id).any(|spelling| spelling == search));
        for definition in found.into_iter().take(LINKS_SHOWN) {
            self.link(ui, &definition.id, Selection::defined(&definition.id));
            if std::mem::take(&mut self.jump) {
                self.opened = Some(Selection::defined(&definition.id));
            }
        }
    }

    fn section(&mut self, ui: &mut Ui, Section { schema, state, is_suspended, rows }: &Section) {
        let is_sought = |name: &str| format!("{}.{name}", schema.name).to_lowercase().contains(&self.search);
        let state: Vec<_> = state.iter().filter(|(name, _)| is_sought(name)).collect();
        let rows: Vec<_> = schema.properties.iter().zip(rows).filter(|it| is_sought(&it.0.name)).collect();
        if !is_sought("") && state.is_empty() && rows.is_empty() {
            return;
        }
        let name = schema.qualified_name();
        let title = match is_suspended {
            true => code(format!("{name}: stopped by an error"), ALARM),
            false => code(&name, TEXT).size(13.0),
        };
        let header = CollapsingHeader::new(title).id_salt((&name, self.search.is_empty())).show_background(true);
        // Behaviours have the numbers that get tuned; native components have long lists of defaults.
        header.default_open(schema.owner.is_some() || !self.search.is_empty()).show_unindented(ui, |ui| {
            let path = |key: &str| key.strip_prefix("state.").map(|key| format!("{name}.{key}"));
            state.into_iter().for_each(|it| self.explainable(ui, it, path(&it.0)));
            rows.into_iter().for_each(|(property, row)| self.row(ui, &name, property, row));
        });
    }

    fn row(&mut self, ui: &mut Ui, component: &str, property: &Property, row: &Row) {
        let Some(defined) = &row.defined else {
            let value = row.overridden.iter().map(|it| property.kind.spell(it)).collect();
            return drop(fact(ui, &(property.name.clone(), value)));
        };
        ui.horizontal(|ui| {
            let when = if property.starting { "\nOnly new spawns see a change." } else { "" };
            let name = Label::new(code(&property.name, TEXT)).truncate().show_tooltip_when_elided(false);
            cell(ui, NAME_WIDTH, |ui| ui.add(name)).on_hover_text(format!("{}: {}{when}", property.name, property.doc));
            let name = format!("{component}.{}", property.name);
            if let Some(text) = cell(ui, VALUE_WIDTH, |ui| self.editor(ui, &name, property, defined)) {
                self.instruction = Some(Instruction::Set { property: name, text, gesture: None });
                self.adjusters.forget();
            }
            if let (Kind::Actor, Value::Text(id)) = (&property.kind, defined) {
                self.link(ui, "open", Selection::defined(id));
            }
            match &row.source {
                Some(source) => self.place(ui, source),
                None => drop(ui.label(code("default", FAINT.gamma_multiply(0.6)))),
            }
        });
        if let Some(now) = &row.overridden {
            let now = style::abridged(&property.kind.spell(now), 80);
            ui.label(code(format!("  this one has `{now}`, from its map entity or a script"), ACCENT));
        }
    }

    /// Returns the new value as XML spells it, once the user has settled on one.
    fn editor(&mut self, ui: &mut Ui, name: &str, property: &Property, value: &Value) -> Option<String> {
        let kind = &property.kind;
        let (id, spelt) = (Id::unique(("inspector value", name)), kind.spell(&self.adjusters.shown(name, value)));
        match kind {
            Kind::Bool => {
                let mut on = *value == Value::Bool(true);
                ui.checkbox(&mut on, "").changed().then(|| on.to_string())
            }
            Kind::Choice(choices) => {
                let list = ComboBox::from_id_salt(name).width(VALUE_WIDTH).selected_text(code(&spelt, TEXT));
                let chosen = list.truncate().show_ui(ui, |ui| {
                    let mut picked = |name: &&String| ui.selectable_label(**name == spelt, code(*name, TEXT)).clicked();
                    choices.iter().map(|choice| &choice.name).filter(|name| picked(name)).last().cloned()
                });
                chosen.inner?.filter(|name| *name != spelt)
            }
            Kind::Records(_) => {
                ui.add(Label::new(code(spelt, FAINT)).truncate());
                None
            }
            _ => {
                let is_sought = !self.has_namesake || property.name.eq_ignore_ascii_case(&self.search);
                let takes_focus = is_sought && std::mem::take(&mut self.jump);
                if Adjusters::has_one(kind) {
                    self.adjusters.show(ui, name, kind, value, self.catalog);
                }
                self.text_editor(ui, id, spelt, takes_focus)
            }
        }
    }

    fn text_editor(&mut self, ui: &mut Ui, id: Id, spelt: String, takes_focus: bool) -> Option<String> {
        // A field that has not been typed in follows its value, as through an undo.
        let draft = self.draft.take_if(|(field, _)| *field == id);
        let mut text = draft.map_or_else(|| spelt.clone(), |(_, text)| text);
        let field = ui.add(style::field(&mut text).id(id).desired_width(ui.available_width() - 8.0));
        let is_entered = entered(&field);
        // Selected, so that the next try is just a number and Enter.
        if takes_focus || field.gained_focus() || is_entered {
            field.request_focus();
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::select_all_str(&text)));
            state.store(ui.ctx(), id);
        }
        if text != spelt && ui.memory(|memory| memory.has_focus(id)) {
            *self.draft = Some((id, text.clone()));
        }
        (is_entered && text != spelt).then_some(text)
    }
}
