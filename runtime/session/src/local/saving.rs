//! Saving or recording a match, and putting a stored moment in its place.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use brushfire_content::Diagnostic;
use brushfire_sim::ActorId;

use super::LocalMatch;
use crate::default_map;
use crate::frame::PreviousPoses;
use crate::stored::{Moment, Save};
use crate::timeline::{Notice, Recording, Timeline};

/// Names the file in an error about a snapshot, which does not know where it came from.
pub(super) fn blame(path: &Path, problem: Diagnostic) -> Diagnostic {
    Diagnostic::error(path.display(), problem.message)
}

impl LocalMatch {
    pub fn save(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let save = Save::of(&self.runner.sim, self.runner.player);
        save.write(path).map(|()| self.runner.persistence.saves.last = Some(Arc::new(save)))
    }

    /// Returns what to tell the player of how things differ from when it was saved. On an error nothing changes, but
    /// that a replay ends.
    pub fn load(&mut self, path: &Path, needs_its_mods: bool) -> Result<Vec<String>, Diagnostic> {
        self.runner.finish_writing();
        let save = Arc::new(Save::read(path)?);
        if self.timeline.replay_mods.is_some() || self.timeline.is_replaying() {
            self.stop_playback();
        }
        let library = self.runner.sim.catalog().library.clone();
        if needs_its_mods {
            save.made_with.require_mods(path, &library)?;
        }
        let moment =
            Moment { world: self.runner.world_of(&save), map_file: save.moment.map_file.clone(), ..save.moment };
        let changes = self.jump(&moment, path, !needs_its_mods).map_err(|problem| blame(path, problem))?;
        self.runner.have_loaded(save.clone());
        self.timeline.start_afresh();
        let mut differences = save.made_with.differences(&library);
        differences.extend(save.made_with.missing(&library).map(|id| format!("`{id}` was in play")));
        let sentence = |start, clauses: Vec<String>| {
            (!clauses.is_empty()).then(|| format!("{start}, {}.", clauses.join(", and ")))
        };
        Ok(sentence("When it was saved", differences).into_iter().chain(sentence("Now", changes)).collect())
    }

    /// With `anyway`, returns what had to be replaced. `stored_at` is the file that the moment came from.
    pub(super) fn jump(&mut self, moment: &Moment, stored_at: &Path, anyway: bool) -> Result<Vec<String>, Diagnostic> {
        let library = self.runner.sim.catalog().library.clone();
        let is_carried = |name| self.timeline.replay_mods.is_some() && library.files.redirected_map(name).is_some();
        let moved = moment.moved_map(&library, stored_at).filter(|(name, _)| !is_carried(name));
        let guess = moved.as_ref().filter(|(_, path)| moment.map_file.as_ref() != Some(path));
        let guess = guess.map(|(name, path)| Notice::Note(format!("The map {name} was found as {path}.")));
        let undo = moved.map(|(name, path)| (name, library.files.redirect_map(name, Some(path))));
        let sim = &mut self.runner.sim;
        let restored = match anyway {
            true => sim.restore_anyway(&moment.world, default_map(&sim.catalog().definitions, &library).as_deref()),
            false => sim.restore(&moment.world).map(|()| Vec::new()),
        };
        match (&restored, undo) {
            (Ok(_), _) => {
                self.timeline.notices.extend(guess);
                self.have_jumped(moment.player);
            }
            (Err(_), Some((name, before))) => drop(library.files.redirect_map(name, before)),
            (Err(_), None) => {}
        }
        restored
    }

    pub(super) fn have_jumped(&mut self, player: Option<ActorId>) {
        let name = player.and_then(|id| Some(self.runner.sim.world().get(id)?.actor.name.as_ref()?.to_string()));
        name.into_iter().for_each(|name| self.runner.people = vec![name]);
        self.runner.player = player;
        // A request of the world that has gone.
        self.runner.sim.take_requests();
        self.poses = PreviousPoses::default();
        self.timeline.jumped();
        self.timeline.notices.push(Notice::Jumped);
    }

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
