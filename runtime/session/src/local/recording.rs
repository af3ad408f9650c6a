//! Starting and ending the recording of a replay.

use std::path::PathBuf;

use brushfire_content::Diagnostic;

use super::LocalMatch;
use crate::timeline::{Notice, Recording, Timeline};

impl LocalMatch {
    /// Ends any other recording first.
    pub fn record(&mut self, path: PathBuf) -> Result<(), Diagnostic> {
        self.stop_recording()?;
        self.timeline.recording = Some(Recording::start(path, &self.runner.sim, self.runner.player)?);
        // They are in no snapshot, so a line that read one would run differently in the replay.
        self.runner.sim.forget_console();
        Ok(())
    }

    /// Says whether there was one. If its file cannot be written it goes on, so that nothing is lost.
    pub fn stop_recording(&mut self) -> Result<bool, Diagnostic> {
        let Some(recording) = &mut self.timeline.recording else { return Ok(false) };
        recording.finish(&self.runner.sim, self.runner.player)?;
        self.timeline.notices.extend(self.timeline.recording.take().map(|it| Notice::Recorded(it.path().into())));
        Ok(true)
    }

    /// Writes what is due, and ends a recording that is full. Call it in every frame, since a pause has no ticks.
    pub fn tend_recording(&mut self) {
        let Timeline { recording: Some(recording), notices, .. } = &mut self.timeline else { return };
        notices.extend(recording.keep_up(&self.runner.sim).map(Notice::Failed));
        let Some(limit) = recording.limit_reached() else { return };
        notices.push(Notice::Note(format!("The recording ends here: a replay holds at most {limit}.")));
        if let Err(problem) = self.stop_recording() {
            self.timeline.recording = None;
            self.timeline.notices.push(Notice::Failed(problem));
        }
    }
}
