//! Keeping a match's [`Journal`], and running its ticks again.

use std::cell::Ref;

use brushfire_content::Diagnostic;
use brushfire_luau::debug::Milestone;

use crate::journal::{Entry, Journal, MarkKind, Stretch};
use crate::persistence::{capture, restore};
use crate::systems::{navigation, players, tick};
use crate::{Program, Sim};

impl Sim {
    pub fn journal(&self) -> Ref<'_, Journal> {
        self.host.journal.borrow()
    }

    /// From now on, at least so many ticks are kept.
    pub fn keep_journal(&mut self, ticks: u64) {
        let reach = &mut self.host.journal.borrow_mut().reach;
        *reach = ticks.max(*reach);
    }

    pub fn mark(&mut self, kind: MarkKind, text: String) {
        self.host.journal.borrow_mut().mark(kind, text);
    }

    pub(crate) fn interrupt_journal(&self, cause: &'static str) {
        self.host.journal.borrow_mut().interrupt(cause);
    }

    /// Sees that the journal can bring the world back as it now is.
    pub fn update_journal(&self) {
        let (host, population) = (&self.host, self.world().population());
        if host.journal.borrow_mut().needs_snapshot(population) {
            let (snapshot, lag) = (capture::quiet_snapshot(host), host.lag_compensation.borrow().copy());
            host.journal.borrow_mut().begin_stretch(host.catalog.library.clone(), snapshot, lag);
        }
    }

    pub(crate) fn take_in(&mut self, entry: Entry) {
        self.update_journal();
        self.host.journal.borrow_mut().add(|| entry.clone());
        self.apply(entry);
    }

    fn apply(&self, entry: Entry) {
        let lag = &self.host.lag_compensation;
        match entry {
            Entry::Command(player, command) => players::command(&self.host, player, command),
            Entry::ViewTick(player, tick) => lag.borrow_mut().set_view_tick(player, tick),
            Entry::RecordHistory(ticks) => lag.borrow_mut().record_history(&self.world(), ticks),
        }
    }

    pub fn tick(&mut self) {
        self.update_journal();
        self.host.journal.borrow_mut().add_tick();
        let (errors, known) = (self.errors(), self.host.outbox.borrow().diagnostics.len());
        self.run_tick();
        if self.errors() > errors {
            let error = self.host.outbox.borrow().diagnostics.iter().skip(known).find(|it| it.is_error()).cloned();
            self.mark(MarkKind::Error, error.map(|it| it.message).unwrap_or_default());
        }
    }

    fn run_tick(&self) {
        self.host.sweep();
        // It runs hooks in the match itself alone, so it is no part of what is repeated.
        navigation::count_down_to_survey(&self.host);
        let number = self.journal().next;
        self.sandbox().pass(Milestone::Begin(number));
        tick::tick(&self.host);
        self.sandbox().pass(Milestone::End);
        self.host.journal.borrow_mut().next += 1;
    }

    /// An empty match that nobody sees or hears, to run this one's past in. It shares the maps and the navigation.
    pub fn fork(&self, program: Program) -> Self {
        let fork = Self::of(program.into_host());
        fork.host.world.borrow_mut().geometry = self.world().geometry.clone();
        fork
    }

    /// Puts the world back to before the first tick of a stretch. The journal keeps all that it has.
    pub fn return_to(&mut self, stretch: &Stretch) -> Result<(), Diagnostic> {
        let (snapshot, lag) = &*stretch.start;
        restore::restore(&self.host, snapshot)?;
        self.host.lag_compensation.replace(lag.copy());
        self.interrupt_journal("going back in time");
        self.host.journal.borrow_mut().next = stretch.numbers().start;
        Ok(())
    }

    /// Runs the next tick of the stretch that it has returned to. Nothing that the tick says or asks for comes out.
    pub fn repeat_tick(&mut self, stretch: &Stretch) {
        let number = self.journal().next;
        self.host.post_printed("");
        let outbox = self.host.outbox.take();
        stretch.entries(number).iter().for_each(|entry| self.apply(entry.clone()));
        self.run_tick();
        self.sandbox().take_printed();
        self.host.outbox.replace(outbox);
    }
}
