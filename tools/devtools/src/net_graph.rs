//! The connection's figures, and a bar for each recent snapshot.

use brushfire_net::{Client, Conditions, NetStats, SnapshotSample};
use brushfire_view::theme::{ACCENT, ALARM, FAINT, TEXT};
use egui::{Sense, Ui, vec2};

use crate::style::code;

const HEIGHT: f32 = 48.0;
/// A full bar's bytes, and a full correction's units.
const FULL_PACKET: f32 = 1_100.0;
const FULL_CORRECTION: f32 = 32.0;

/// Whatever has been made worse on purpose.
pub fn impairments<T: Send + 'static>(client: &Client<T>) -> Vec<String> {
    let Conditions { lag, jitter, loss, duplicates, bandwidth } = client.joining().conditions;
    let faults = [
        (!lag.is_zero()).then(|| format!("{} ms lag", lag.as_millis())),
        (!jitter.is_zero()).then(|| format!("{} ms jitter", jitter.as_millis())),
        (loss > 0.0).then(|| format!("{:.0}% loss", loss * 100.0)),
        (duplicates > 0.0).then(|| format!("{:.0}% duplicates", duplicates * 100.0)),
        (bandwidth > 0).then(|| format!("{bandwidth} kbit/s")),
    ];
    let faults = Vec::from_iter(faults.into_iter().flatten()).join(", ");
    let faked = (!faults.is_empty()).then(|| format!("Faking {faults}"));
    faked.into_iter().chain((!client.predicts).then(|| "Prediction is off".into())).collect()
}

pub fn show(ui: &mut Ui, stats: &NetStats) {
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
    let legend = [("size", FAINT), ("lost", ALARM), ("corrected", ACCENT)];
    ui.horizontal(|ui| legend.map(|(name, color)| ui.label(code(name, color))));
}
