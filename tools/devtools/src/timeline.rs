//! The timeline: a bar of the last minute, with its errors, deaths and reloads, to drag through.

use brushfire_session::LocalMatch;
use brushfire_sim::TICK_SECONDS;
use brushfire_sim::journal::{Journal, Mark, MarkKind};
use brushfire_view::theme::{ACCENT, ALARM, FAINT, TEXT};
use egui::{Color32, Context, Label, Rect, Sense, Ui, pos2, remap_clamp, vec2};

use crate::TimeInstruction;
use crate::style::{self, abridged, code};

const HEIGHT: f32 = 62.0;
/// A click this many points from a mark goes to the mark.
const SNAP: f32 = 4.0;
const KINDS: [(MarkKind, &str, Color32); 3] = [
    (MarkKind::Death, "deaths", FAINT),
    (MarkKind::Reload, "reloads", Color32::from_rgb(90, 200, 255)),
    (MarkKind::Error, "errors", ALARM),
];

/// Along the bottom of `area`.
pub fn show(gui: &Context, area: Rect, local: &LocalMatch) -> Option<TimeInstruction> {
    let (journal, mut wanted) = (local.runner.sim.journal(), None);
    let numbers = Some(journal.numbers()).filter(|numbers| !numbers.is_empty())?;
    style::panel(gui, "timeline", area.left_bottom() - vec2(0.0, HEIGHT), area.width(), |ui| {
        ui.horizontal(|ui| {
            let label = if local.is_in_past() {
                "Play on from here"
            } else if local.clock.paused {
                "Play"
            } else {
                "Pause"
            };
            // Nothing here may take the keyboard, or Tab would leave the console.
            let button = Label::new(code(label, ACCENT).underline()).selectable(false).sense(Sense::CLICK);
            if ui.add(button).clicked() {
                wanted = Some(TimeInstruction::Pause);
            }
            let ago = numbers.end.saturating_sub(journal.position()) as f64 * TICK_SECONDS;
            let when = if local.is_in_past() { format!("{ago:.2}s ago") } else { "now".into() };
            ui.label(code(format!("tick {}, {when}", local.runner.sim.world().tick()), TEXT));
            KINDS.iter().for_each(|(_, name, color)| _ = ui.label(code(format!("| {name}"), *color)));
        });
        wanted = bar(ui, &journal)
            .filter(|number| *number != journal.position())
            .map(TimeInstruction::Seek)
            .or(wanted.take());
    });
    wanted
}

/// Returns the number of the tick that is being pointed at with the button down.
fn bar(ui: &mut Ui, journal: &Journal) -> Option<u64> {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::CLICK | Sense::DRAG);
    let numbers = journal.numbers().start as f64..=journal.numbers().end as f64;
    let along = f64::from(rect.left())..=f64::from(rect.right());
    let x_of = |number: u64| remap_clamp(number as f64, numbers.clone(), along.clone()) as f32;
    let line = |number, inset: f32, stroke: (f32, Color32)| {
        ui.painter()
            .line_segment([pos2(x_of(number), rect.top() + inset), pos2(x_of(number), rect.bottom() - inset)], stroke);
    };
    ui.painter().rect_filled(rect.shrink2(vec2(0.0, 4.0)), 2, Color32::BLACK);
    for (kind, _, color) in KINDS {
        journal.marks().filter(|it| it.kind == kind).for_each(|it| line(it.number, 4.0, (2.0, color)));
    }
    line(journal.position(), 0.0, (3.0, ACCENT));

    let pointer = response.interact_pointer_pos().or(response.hover_pos())?.x;
    let distance = |mark: &Mark| (x_of(mark.number) - pointer).abs();
    let nearest = journal.marks().filter(|it| distance(it) <= SNAP).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let (is_dragged, is_pressed) = (response.dragged(), response.is_pointer_button_down_on() || response.clicked());
    nearest.into_iter().for_each(|mark| _ = response.clone().on_hover_text_at_pointer(abridged(&mark.text, 200)));
    let free = remap_clamp(f64::from(pointer), along.clone(), numbers.clone()).round() as u64;
    is_pressed.then(|| nearest.filter(|_| !is_dragged).map_or(free, |mark| mark.number))
}
