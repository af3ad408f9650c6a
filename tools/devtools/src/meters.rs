//! Figures over the game: what a frame costs, and which mods and behaviours the logic's time goes to.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use brushfire_render::Stats;
use brushfire_sim::Cost;
use brushfire_view::theme::{ACCENT, FAINT, TEXT};
use egui::{Sense, Ui, vec2};

use crate::style::code;

const FRAMES_KEPT: usize = 120;
/// The figures change this often, so that they can be read.
const PERIOD: Duration = Duration::from_secs(1);
const BEHAVIOURS_LISTED: usize = 6;
const MODS_LISTED: usize = 5;

/// For [`brushfire_sim::Sim::profile`].
pub fn nanoseconds() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

/// The logic's work over some ticks.
#[derive(Default)]
pub struct Profile {
    ticks: u32,
    time: Duration,
    /// By qualified name.
    costs: BTreeMap<Arc<str>, Cost>,
}

/// Averages for one tick.
#[derive(Debug, Default, PartialEq)]
pub struct Share {
    pub name: String,
    pub micros: f64,
    pub calls: f64,
}

impl Profile {
    fn tick_micros(&self) -> f64 {
        self.time.as_secs_f64() * 1e6 / f64::from(self.ticks.max(1))
    }

    /// Each mod with its behaviours, the dearest first.
    pub fn by_mod(&self) -> Vec<(Share, Vec<Share>)> {
        let ticks = f64::from(self.ticks.max(1));
        let mut mods = BTreeMap::<&str, Vec<Share>>::new();
        for (name, cost) in &self.costs {
            let (owner, name) = name.rsplit_once('.').unwrap_or(("", name));
            let (micros, calls) = (cost.nanos as f64 / 1e3 / ticks, cost.calls as f64 / ticks);
            mods.entry(owner).or_default().push(Share { name: name.into(), micros, calls });
        }
        let total = |(name, mut behaviours): (&str, Vec<Share>)| {
            behaviours.sort_by(|a, b| b.micros.total_cmp(&a.micros));
            let sum = |figure: fn(&Share) -> f64| behaviours.iter().map(figure).sum();
            (Share { name: name.into(), micros: sum(|it| it.micros), calls: sum(|it| it.calls) }, behaviours)
        };
        let mut mods: Vec<_> = mods.into_iter().map(total).collect();
        mods.sort_by(|a, b| b.0.micros.total_cmp(&a.0.micros));
        mods
    }

    pub fn show(&self, ui: &mut Ui) {
        let (mods, whole) = (self.by_mod(), self.tick_micros());
        ui.label(code(format!("{:<20}{:>8}{:>8}{:>7}", "a tick", "µs", "calls", "share"), FAINT));
        let mut row = |indent: &str, Share { name, micros, calls }: &Share, color| {
            let (name, share) = (format!("{indent}{name}"), 100.0 * micros / whole.max(1e-9));
            let calls = if *calls > 0.0 { format!("{calls:.2}") } else { String::new() };
            ui.label(code(format!("{name:<20.20}{micros:>8.1}{calls:>8}{share:>6.0}%"), color));
        };
        for (owner, behaviours) in mods.iter().take(MODS_LISTED) {
            row("", owner, ACCENT);
            behaviours.iter().take(BEHAVIOURS_LISTED).for_each(|behaviour| row("  ", behaviour, TEXT));
        }
        let micros = (whole - mods.iter().map(|(owner, _)| owner.micros).sum::<f64>()).max(0.0);
        row("", &Share { name: "engine".into(), micros, calls: 0.0 }, ACCENT);
    }
}

#[derive(Default)]
pub struct Meters {
    /// Of the last whole period in which the logic ran.
    pub profile: Profile,
    gathering: Profile,
    gathered_for: Duration,
    /// In milliseconds, oldest first.
    frames: VecDeque<f32>,
}

impl Meters {
    /// Takes in a frame, the time and ticks of the logic in it, and what the behaviours took.
    pub fn count(&mut self, frame: Duration, (time, ticks): (Duration, u32), costs: Vec<(Arc<str>, Cost)>) {
        self.frames.push_back(frame.as_secs_f32() * 1e3);
        self.frames.drain(..self.frames.len().saturating_sub(FRAMES_KEPT));
        self.gathering.time += time;
        self.gathering.ticks += ticks;
        for (name, cost) in costs {
            let sum = self.gathering.costs.entry(name).or_default();
            (sum.calls, sum.nanos) = (sum.calls + cost.calls, sum.nanos + cost.nanos);
        }
        self.gathered_for += frame;
        if self.gathered_for >= PERIOD && self.gathering.ticks > 0 {
            (self.profile, self.gathered_for) = (std::mem::take(&mut self.gathering), Duration::ZERO);
        }
    }

    pub fn show_stats(&self, ui: &mut Ui, stats: &Stats, actors: usize, view_scripts: Duration) {
        let mean = self.frames.iter().sum::<f32>() / self.frames.len().max(1) as f32;
        let worst = self.frames.iter().copied().fold(1e-3, f32::max);
        for (name, value) in [
            ("frame", format!("{mean:.1} ms, at worst {worst:.1}")),
            ("tick", format!("{:.0} µs, {actors} actors", self.profile.tick_micros())),
            ("view Lua", format!("{} µs", view_scripts.as_micros())),
            ("surfaces", stats.surfaces.to_string()),
            ("triangles", stats.triangles.to_string()),
            ("draw calls", stats.draw_calls.to_string()),
            ("views", stats.views.to_string()),
            ("decals", stats.decals.to_string()),
            ("assets", format!("{} MB", stats.cached_bytes >> 20)),
        ] {
            ui.label(code(format!("{name:<12}{value}"), TEXT));
        }
        let (graph, _) = ui.allocate_exact_size(vec2(ui.available_width(), 32.0), Sense::hover());
        let step = graph.width() / FRAMES_KEPT as f32;
        for (index, frame) in self.frames.iter().enumerate() {
            let foot = graph.left_bottom() + vec2(step * (index as f32 + 0.5), 0.0);
            ui.painter().line_segment([foot, foot - vec2(0.0, graph.height() * frame / worst)], (1.5, ACCENT));
        }
    }
}
