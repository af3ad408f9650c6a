//! Showing any moment of the journal, and saving the seconds that led to an error.

use std::path::PathBuf;

use brushfire_content::Diagnostic;
use brushfire_luau::debug::observing;
use brushfire_sim::journal::Entry;
use brushfire_sim::{ActorId, Sim};

use super::LocalMatch;
use crate::Runner;
use crate::debugging::MatchPast;
use crate::timeline::REACH;

fn person(sim: &Sim) -> Option<ActorId> {
    let world = sim.world();
    let is_person =
        |id: &ActorId| world.get(*id).and_then(|it| it.actor.controller.as_ref()).is_some_and(|it| !it.is_bot);
    world.players().iter().copied().find(is_person)
}

impl LocalMatch {
    /// Whether the world is one of the journal's past, and what came after it can still be gone to.
    pub fn is_in_past(&self) -> bool {
        let journal = self.runner.sim.journal();
        journal.position() < journal.numbers().end
    }

    /// Pauses, with the world as it was before the journal's tick of this number. The next tick plays on from there.
    pub fn seek(&mut self, number: u64) -> Result<(), Diagnostic> {
        self.stop_playback();
        if !self.is_in_past() {
            self.runner.sim.update_journal();
        }
        let sim = &mut self.runner.sim;
        let number = number.clamp(sim.journal().numbers().start, sim.journal().numbers().end);
        let stretch = sim.journal().stretches().rfind(|it| it.numbers().start <= number).cloned();
        let stretch =
            stretch.ok_or_else(|| Diagnostic::error("the timeline", "this world is too large to keep a history"))?;
        observing(None, || {
            sim.return_to(&stretch).map(|()| (stretch.numbers().start..number).for_each(|_| sim.repeat_tick(&stretch)))
        })?;
        (self.clock.paused, self.timeline.last_rewind) = (true, None);
        self.have_jumped(person(&self.runner.sim));
        Ok(())
    }

    /// A script has just failed. The seconds before are kept until another does.
    pub fn note_failure(&mut self) {
        let (mut past, end) = (MatchPast::of(&self.runner.sim), self.runner.sim.journal().position());
        let library = &self.runner.sim.catalog().library;
        let is_too_early = |it: &std::rc::Rc<brushfire_sim::journal::Stretch>| {
            it.numbers().end + REACH <= end || !std::sync::Arc::ptr_eq(&it.library, library)
        };
        past.stretches.drain(..past.stretches.iter().rposition(is_too_early).map_or(0, |last| last + 1));
        self.timeline.failure = Some(past).filter(|it| it.stretches.iter().any(|it| !it.numbers().is_empty()));
    }

    /// Writes a replay that ends with the last failure.
    pub fn save_failure(&self, path: PathBuf) -> Result<(), Diagnostic> {
        let refusal = |why: String| Diagnostic::error("the replay of an error", why);
        let past = self.timeline.failure.as_ref().ok_or_else(|| refusal("no hook has failed in play".into()))?;
        let sim = past.at_start_of(&past.stretches[0]).map_err(refusal)?;
        let mut again = Self::new(Runner::of(sim));
        again.runner.player = person(&again.runner.sim);
        observing(None, || {
            again.record(path)?;
            for (index, stretch) in past.stretches.iter().enumerate() {
                if index > 0 && stretch.interruption.is_some() {
                    again.runner.sim.return_to(stretch)?;
                    again.have_jumped(person(&again.runner.sim));
                }
                for entries in stretch.numbers().map(|number| stretch.entries(number)) {
                    let command =
                        |entry: &Entry| if let Entry::Command(_, it) = entry { Some(it.clone()) } else { None };
                    again.tick(entries.iter().find_map(command).unwrap_or_default());
                }
            }
            again.stop_recording().map(drop)
        })
    }
}
