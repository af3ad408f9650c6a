//! The connection's figures, and a bar for each recent snapshot.

use brushfire_net::{Client, Conditions, NetStats, SnapshotSample};
use brushfire_view::theme::{ACCENT, ALARM, FAINT, TEXT};
use egui::{Sense, Ui, vec2};

use crate::style::code;

const HEIGHT: f32 = 48.0;
/// A full bar's bytes, and a full correction's units.
const FULL_PACKET: f32 = 1_100.0;
const FULL_CORRECTION: f32 = 32.0;

/// What the tools show of a server's connection.
#[derive(Clone, Copy)]
pub struct NetGraph<'a> {
    pub stats: &'a NetStats,
    pub conditions: Conditions,
    pub predicts: bool,
}

impl<'a> NetGraph<'a> {
    pub fn of<T: Send + 'static>(client: &'a Client<T>) -> Self {
        Self { stats: &client.stats, conditions: client.joining().conditions, predicts: client.predicts }
    }

    /// Whatever has been made worse on purpose.
    pub fn handicaps(&self) -> Vec<String> {
        let Conditions { lag, jitter, loss, duplicates } = self.conditions;
        let faults = [
            (!lag.is_zero()).then(|| format!("{} ms lag", lag.as_millis())),
            (!jitter.is_zero()).then(|| format!("{} ms jitter", jitter.as_millis())),
            (loss > 0.0).then(|| format!("{:.0}% loss", loss * 100.0)),
            (duplicates > 0.0).then(|| format!("{:.0}% duplicates", duplicates * 100.0)),
        ];
        let faults = Vec::from_iter(faults.into_iter().flatten()).join(", ");
        let faked = (!faults.is_empty()).then(|| format!("Faking {faults}"));
        faked.into_iter().chain((!self.predicts).then(|| "Prediction is off".into())).collect()
    }

    pub fn show(&self, ui: &mut Ui) {
        let stats = self.stats;
        let [down, up] = stats.rates.map(|bytes| bytes / 1e3);
        for (name, value) in [
            ("round trip", format!("{} ms, {:.0}% lost", stats.round_trip.as_millis(), stats.loss() * 100.0)),
            ("traffic", format!("{down:.1} kB/s down, {up:.1} up")),
            ("predicted", format!("{:.0} ms ahead", stats.lead * 1e3)),
            ("buffer", format!("{:.0} ms", stats.buffer * 1e3)),
        ] {
            ui.label(code(format!("{name:<12}{value}"), TEXT));
        }
        let (graph, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        let step = graph.width() / NetStats::MAX_SAMPLES as f32;
        for (age, SnapshotSample { bytes, correction }) in stats.samples.iter().rev().enumerate() {
            let foot = graph.right_bottom() - vec2(step * (age as f32 + 0.5), 0.0);
            let (share, color) = bytes.map_or((1.0, ALARM), |bytes| (bytes as f32 / FULL_PACKET, FAINT));
            let bars = [(share.max(0.03), color), (correction / FULL_CORRECTION, ACCENT)];
            for (share, color) in bars.into_iter().filter(|(share, _)| *share > 0.01) {
                ui.painter().line_segment([foot, foot - vec2(0.0, HEIGHT * share.min(1.0))], (1.5, color));
            }
        }
        ui.horizontal(|ui| {
            [("size", FAINT), ("lost", ALARM), ("corrected", ACCENT)].map(|it| ui.label(code(it.0, it.1)))
        });
    }
}
