//! Plays a replay on the scripts and XML that it carries, and goes back to the player's own afterwards.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{Diagnostic, Library};
use brushfire_sim::{Match, Program, Sim};

use super::{Notice, blame};
use crate::session::{Session, usual_map};
use crate::stored::{Bundle, Changes, Edition, Moment, Replay};

/// Present while the logic runs a replay's mods.
pub(super) struct Watching {
    /// The last good version of the player's own.
    pub own: Arc<Library>,
    bundle: Bundle,
    path: PathBuf,
    /// It says where the player's own copy of the map is.
    pub last_jump: Option<Rc<Moment>>,
}

fn build(library: Arc<Library>) -> Result<Program, Diagnostic> {
    let built = Program::build_around(library, |_| false);
    let error = built.diagnostics.into_iter().find(Diagnostic::is_error);
    built.program.ok_or_else(|| error.unwrap_or_else(|| Diagnostic::error("the mods", "they do not load")))
}

impl Watching {
    fn apply(&mut self, changes: &Changes, earlier: Option<&Library>) -> Result<Program, Diagnostic> {
        self.bundle.apply(changes);
        self.bundle.library(&self.own, earlier).and_then(build).map_err(|Diagnostic { file, message, .. }| {
            Diagnostic::error(self.path.display(), format!("the mods that it carries do not load: {file}: {message}"))
        })
    }
}

impl Session {
    /// Starts to play a replay as it was recorded. `own` supplies the models, sounds and textures.
    pub fn watching(own: Arc<Library>, path: &Path, mut replay: Replay) -> Result<Self, Diagnostic> {
        let missing: Vec<_> = replay.made_with.missing(&own).map(|id| format!("`{id}`")).collect();
        let mut watching = Watching { own, bundle: Bundle::default(), path: path.into(), last_jump: None };
        let program = watching.apply(&replay.files.take().unwrap_or_default(), None)?;
        let mut session = Self::new(Sim::start(program, &Match::default()).map_err(|it| blame(path, it))?, None);
        session.sim.take_events();
        session.timeline.watching = Some(watching);
        session.timeline.notices.push(Notice::ChangedMods);
        if !missing.is_empty() {
            let note =
                format!("Models, sounds and textures may be missing: the replay has {} in play.", missing.join(", "));
            session.timeline.notices.push(Notice::Note(note));
        }
        session.play(replay.entries.clone(), Some((replay, path.into())))?;
        Ok(session)
    }

    /// A replay that is checked against the player's own files reloads those, since any reload leaves its traces.
    pub(super) fn repeat_reload(&mut self, edition: &Edition) -> Result<(), Diagnostic> {
        let library = self.sim.catalog().library.clone();
        let Some(watching) = &mut self.timeline.watching else { return self.swap_in(build(library)?) };
        let program = watching.apply(&edition.files, Some(&library))?;
        self.swap_in(program)?;
        self.timeline.notices.push(Notice::ChangedMods);
        Ok(())
    }

    /// If the player's own mods do not load, the replay's go on until they do.
    pub(super) fn return_to_own_mods(&mut self) -> Result<(), Diagnostic> {
        match &self.timeline.watching {
            Some(watching) => build(watching.own.clone()).and_then(|program| self.carry_on_under(program)),
            None => Ok(()),
        }
    }

    /// Moves the match that a replay has left to the player's own mods, whatever those lack.
    pub(super) fn carry_on_under(&mut self, program: Program) -> Result<(), Diagnostic> {
        let own = program.library().clone();
        let map = self.timeline.watching.iter().find_map(|it| it.last_jump.as_ref()?.moved_map(&own, &it.path));
        map.into_iter().for_each(|(name, path)| drop(own.files.redirect_map(name, Some(path))));
        if self.swap_in(program).is_err() {
            // No entry of a replay could bring about what follows.
            self.stop_recording()?;
            let mut sim = Sim::start(build(own.clone())?, &Match::default())?;
            sim.take_events();
            let changes =
                sim.restore_anyway(&self.sim.snapshot(), usual_map(&sim.catalog().definitions, &own).as_deref())?;
            self.sim = sim;
            self.have_jumped(self.player);
            self.timeline.notices.push(Notice::Note(format!("Under your own mods, {}.", changes.join(", and "))));
        }
        self.timeline.watching = None;
        self.timeline.notices.push(Notice::ChangedMods);
        Ok(())
    }
}
