//! Tells the terminal of a wait that goes on.

use std::time::{Duration, Instant};

use brushfire_net::Progress;

use crate::game::Reports;

/// Between two lines about a download, and two about anything else.
const DOWNLOAD_INTERVAL: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_secs(4);

/// Since when nothing has been said of the present wait.
#[derive(Default)]
pub struct ProgressLog(Option<Instant>);

impl ProgressLog {
    /// Call in every frame.
    pub fn follow(&mut self, progress: Option<Progress>, reports: &mut Reports) {
        let Some(progress) = progress else { return self.0 = None };
        let interval = if matches!(progress, Progress::Downloading { .. }) { DOWNLOAD_INTERVAL } else { INTERVAL };
        if self.0.get_or_insert_with(Instant::now).elapsed() >= interval {
            reports.note(&progress.to_string());
            self.0 = None;
        }
    }
}
