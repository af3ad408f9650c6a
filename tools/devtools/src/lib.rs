//! The modder's tools, drawn over the game: the console, the inspector, the world editor, overlays and meters.
//!
//! They only look. Whatever they want done is an [`Instruction`], which the game carries out.

mod adjusters;
mod completion;
mod console;
mod editor;
mod edits;
mod inspector;
mod instruction;
mod meters;
mod net_graph;
mod overlays;
mod picking;
mod sheet;
mod style;
#[cfg(test)]
mod tests;
mod timeline;
pub mod why;

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use brushfire_render::{Culling, Renderer, Scene, Stats};
use brushfire_session::debugging::Inquiry;
use brushfire_session::{LocalMatch, Log, Session};
use brushfire_sim::{Sim, TICK_SECONDS};
use brushfire_view::theme::{ACCENT, ALARM};
use brushfire_view::{LoadedScripts, Previewer};
use egui::{Context, Event, Key, Pos2, RawInput, Ui, vec2};

use self::completion::CompletionContext;
use self::console::Console;
use self::editor::{EditorContext, WorldEditor};
use self::edits::Edits;
use self::inspector::Inspector;
pub use self::instruction::{Instruction, NetInstruction, TimeInstruction, help};
use self::meters::Meters;
pub use self::overlays::Overlay;
use self::overlays::{DebugDraw, TRAVELS, Traces};
pub use self::picking::Picker;
pub use self::sheet::Selection;
use self::style::code;

const INSPECTOR_WIDTH: f32 = 520.0;
const READOUT_WIDTH: f32 = 335.0;
/// Of the window's height.
const CONSOLE_SHARE: f32 = 0.42;
/// A new panel is measured in its first frame, and takes the keyboard in its second.
const OPENING_FRAMES: u8 = 2;

#[derive(Default)]
pub struct DevTools {
    pub console: Console,
    pub inspector: Inspector,
    pub editor: WorldEditor,
    pub edits: Edits,
    pub culling: Culling,
    /// Waiting to be carried out, in order.
    pub queue: VecDeque<Instruction>,
    /// Both panels close once all that was typed into them has been dealt with.
    pub closing: bool,
    /// Each `why` that has no answer yet.
    pub inquiries: VecDeque<Inquiry>,
    overlays: Vec<Overlay>,
    meters: Meters,
    traces: Traces,
    /// For later frames.
    typed_ahead: Vec<Event>,
    /// Frames until a panel that has just opened can be typed in.
    unready: u8,
}

/// What the tools look at in a frame.
pub struct ToolContext<'a> {
    pub session: &'a mut Session<Option<LoadedScripts>>,
    pub scene: &'a mut Scene,
    pub picker: Picker,
    pub previewer: Previewer,
    pub renderer: &'a mut Renderer,
    pub stats: &'a Stats,
    /// What the view scripts took of this frame.
    pub view_scripts: Duration,
    pub log: &'a Log,
    pub saves: &'a Path,
    pub elapsed: Duration,
}

impl DevTools {
    /// Whether a panel has the pointer and the keyboard.
    pub fn is_open(&self) -> bool {
        !self.editor.is_flying && (self.editor.is_open || self.has_typing_panel())
    }

    /// The console or the inspector.
    pub fn has_typing_panel(&self) -> bool {
        (self.console.is_open || self.inspector.selection.is_some()) && !self.closing
    }

    pub fn toggle_console(&mut self) {
        self.closing = self.console.is_open && !self.closing;
        (self.console.is_open, self.console.wants_focus, self.unready) = (true, true, OPENING_FRAMES);
    }

    pub fn inspect(&mut self, selection: Selection) {
        self.inspector.open(selection);
        self.edits.outcome = None;
        (self.closing, self.unready) = (false, OPENING_FRAMES);
    }

    pub fn shows(&self, overlay: Overlay) -> bool {
        self.overlays.contains(&overlay)
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        match self.shows(overlay) {
            true => self.overlays.retain(|shown| *shown != overlay),
            false => self.overlays.push(overlay),
        }
    }

    /// Keeps for the next frame whatever follows a key that acts on a whole field, so that quick typing in slow frames
    /// loses nothing. The console's own key types nothing but Lua's `~`.
    pub fn pace(&mut self, input: &mut RawInput) {
        let mut events = std::mem::take(&mut self.typed_ahead);
        let mut is_consoles_key = false;
        events.extend(input.events.drain(..).filter(|event| {
            let follows_it = is_consoles_key;
            is_consoles_key = matches!(event, Event::Key { physical_key: Some(Key::Backtick), .. });
            !(follows_it && matches!(event, Event::Text(text) if text != "~"))
        }));
        let acts = [Key::Enter, Key::Tab, Key::ArrowUp, Key::ArrowDown];
        let last =
            events.iter().position(|it| matches!(it, Event::Key { key, pressed: true, .. } if acts.contains(key)));
        let due = if self.unready > 0 { 0 } else { last.map_or(events.len(), |last| last + 1) };
        if self.console.is_open || self.inspector.selection.is_some() {
            self.typed_ahead = events.split_off(due);
        }
        self.unready = self.unready.saturating_sub(1);
        input.events = events;
    }

    /// Whether all that was typed or asked for has been dealt with.
    pub fn is_idle(&self) -> bool {
        self.typed_ahead.is_empty() && self.queue.is_empty()
    }

    /// Returns the line that was entered at the console, if one was.
    pub fn show(&mut self, gui: &Context, mut context: ToolContext) -> Option<String> {
        self.measure(&mut context);
        let (sim, window) = (context.session.frame()?.sim, gui.content_rect());
        self.draw_overlays(gui, sim, &context.picker, context.scene);
        let beside = self.inspector.selection.as_ref().map_or(0.0, |_| INSPECTOR_WIDTH.min(window.width()));
        let (left, right) = window.split_left_right_at_x(window.right() - beside);
        let console = left.with_max_y(if self.console.is_open { window.height() * CONSOLE_SHARE } else { 0.0 });
        let margin = if self.editor.is_open { editor::WIDTH } else { 0.0 };
        self.readouts(gui, console.left_bottom() + vec2(margin + 8.0, 8.0), sim, &context);

        if let Session::Local(local) = &*context.session
            && (self.has_typing_panel() || local.is_in_past())
            && let Some(instruction) = timeline::show(gui, left.with_min_x(left.left() + margin), local)
        {
            // A drag makes one in every frame, and only the last matters.
            self.queue.retain(|it| !matches!(it, Instruction::Time(TimeInstruction::Seek(_))));
            self.queue.push_back(Instruction::Time(instruction));
        }
        if self.is_open() && !(self.console.is_open && self.console.has_focus) {
            self.queue.extend(edits::keys(gui));
        }
        self.queue.extend(self.inspector.show(gui, right, sim, self.edits.outcome.as_ref()));
        if self.editor.is_open {
            let (before, Edits { history, outcome }) = (self.editor.active(sim), &self.edits);
            let (picker, scene, previewer) = (&context.picker, &mut *context.scene, &context.previewer);
            let (renderer, outcome) = (&mut *context.renderer, outcome.as_ref());
            let context = EditorContext { sim, picker, scene, previewer, renderer, history, outcome };
            self.queue.extend(
                self.editor.show(gui, left.with_min_y(console.bottom()), context).into_iter().map(Instruction::from),
            );
            // An open inspector follows the selection, and leaves the keyboard to the editor.
            let active = self.editor.active(sim).filter(|id| beside > 0.0 && Some(*id) != before);
            active
                .and_then(|id| sim.world().get(id).map(Selection::of))
                .into_iter()
                .for_each(|it| self.inspector.follow(it));
        }
        let clicked = gui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_pressed()));
        if let Some(pixel) =
            clicked.filter(|&at| beside > 0.0 && !self.editor.is_open && !style::is_over_panel(gui, at))
        {
            let picked = context.picker.pick(&sim.world(), context.picker.through(pixel));
            self.queue.extend(picked.map(|id| Instruction::Inspect(id.to_string())));
        }
        let completion = CompletionContext { sim, saves: context.saves, inspected: self.inspector.selection.as_ref() };
        let line = self.console.is_open.then(|| self.console.show(gui, console, context.log, completion)).flatten();
        if self.closing && self.is_idle() && line.is_none() {
            (self.console.is_open, self.inspector.selection, self.closing) = (false, None, false);
        }
        line
    }

    fn measure(&mut self, ToolContext { session, elapsed, .. }: &mut ToolContext) {
        let work = session.local().map(|local| std::mem::take(&mut local.work)).unwrap_or_default();
        let Some(sim) = session.sim_mut() else { return };
        let profiling = self.shows(Overlay::Profile);
        sim.profile(profiling.then_some(meters::nanoseconds));
        self.meters.count(*elapsed, work, if profiling { sim.take_costs() } else { Vec::new() });
        let traces = sim.take_traces(self.shows(Overlay::Traces));
        self.traces.add(sim.world().time(), traces);
    }

    fn draw_overlays(&self, gui: &Context, sim: &Sim, picker: &Picker, scene: &mut Scene) {
        scene.culling = self.culling;
        let world = &*sim.world();
        let mut draw = DebugDraw::new(world, picker, &mut scene.lines);
        for overlay in &self.overlays {
            match overlay {
                Overlay::Shapes => draw.shapes(false),
                Overlay::Triggers => draw.shapes(true),
                Overlay::Traces => draw.traces(&self.traces),
                Overlay::Navigation => draw.navigation(),
                Overlay::States => draw.states(),
                Overlay::Stats | Overlay::Profile | Overlay::Net => {}
            }
        }
        if let Some(live) = self.inspector.selection.as_ref().and_then(|selection| world.get(selection.actor?)) {
            draw.mark(live);
        }
        draw.write_labels(&gui.layer_painter(egui::LayerId::background()));
    }

    fn readouts(
        &self,
        gui: &Context,
        mut corner: Pos2,
        sim: &Sim,
        ToolContext { session, stats, view_scripts, .. }: &ToolContext,
    ) {
        let mut readout = |name, wanted: bool, fill: &dyn Fn(&mut Ui)| {
            if wanted {
                corner = style::readout(gui, name, corner, READOUT_WIDTH, |ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    fill(ui);
                });
            }
        };
        let (mut conditions, client) = match &**session {
            Session::Local(local) => (time_conditions(local), None),
            Session::Remote(remote) => (Vec::new(), Some(&remote.client)),
        };
        let culling = [(Culling::Off, "Culling is off"), (Culling::Frozen, "Culling is frozen")];
        conditions.extend(culling.iter().filter(|it| it.0 == self.culling).map(|it| code(it.1, ACCENT)));
        conditions.extend(client.into_iter().flat_map(net_graph::impairments).map(|text| code(text, ACCENT)));
        readout("conditions", !conditions.is_empty(), &|ui| {
            conditions.iter().for_each(|it| drop(ui.label(it.clone())))
        });
        let actors = sim.world().population();
        readout("stats", self.shows(Overlay::Stats), &|ui| self.meters.show_stats(ui, stats, actors, *view_scripts));
        readout("profile", self.shows(Overlay::Profile), &|ui| self.meters.profile.show(ui));
        readout("net", self.shows(Overlay::Net), &|ui| match client {
            Some(client) => net_graph::show(ui, &client.stats),
            None => drop(ui.label(code("Not on a server", ACCENT))),
        });
        readout("travels", self.shows(Overlay::Navigation), &|ui| {
            ui.horizontal_wrapped(|ui| TRAVELS.map(|(travel, color)| ui.label(code(travel.name(), color))));
        });
    }
}

/// Whatever makes this no ordinary play, so that nobody is left wondering.
fn time_conditions(LocalMatch { runner, clock, timeline, .. }: &LocalMatch) -> Vec<egui::RichText> {
    let seconds = |ticks: u64| ticks as f64 * TICK_SECONDS;
    let what = if timeline.is_replaying() { "Replay" } else { "Rewind" };
    let conditions = [
        timeline.progress().map(|(_, left)| format!("{what}: {:.1}s left; move to take over", seconds(left))),
        clock.paused.then(|| format!("Paused at tick {}", runner.sim.world().tick())),
        (clock.speed != 1.0).then(|| format!("Speed ×{}", clock.speed)),
    ];
    let recording = timeline.recorded_ticks().map(|ticks| code(format!("Recording: {:.0}s", seconds(ticks)), ALARM));
    conditions.into_iter().flatten().map(|text| code(text, ACCENT)).chain(recording).collect()
}
