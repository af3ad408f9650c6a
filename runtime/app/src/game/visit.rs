//! Keeps the player's settings from the screens of a server or a replay. What those change lasts for the visit.

use brushfire_content::Diagnostic;

use super::Game;
use super::question::Question;
use crate::settings::{SettingChange, Settings};

pub struct Visit {
    /// What is stored, and comes back afterwards.
    own: Settings,
    /// Those in use when the player was last asked.
    asked: Settings,
    /// Those in use when the menu that is open was opened.
    before_menu: Option<Settings>,
    /// After a no, closing a menu asks nothing more, so that a server cannot keep interrupting.
    was_declined: bool,
}

impl Game {
    /// Call before a stranger's screens take the place of the player's own.
    pub(super) fn begin_visit(&mut self) {
        let (own, asked) = (self.settings.clone(), self.settings.clone());
        self.visit.get_or_insert(Visit { own, asked, before_menu: None, was_declined: false });
    }

    /// Call once they can no longer run.
    pub(super) fn end_visit(&mut self) {
        if self.visit.is_some() {
            self.offer_to_keep(false);
            // What they asked for last must not pass for the wish of the player's own screens.
            self.requests.clear();
        }
        self.visit.take().into_iter().for_each(|visit| self.settings = visit.own);
    }

    /// Call once a frame. Whoever changes a setting in a menu is asked as they close it.
    pub(super) fn watch_menus(&mut self) {
        let Some(visit) = &mut self.visit else { return };
        if self.screens.is_modal() {
            visit.before_menu.get_or_insert_with(|| self.settings.clone());
        } else if visit.before_menu.take().is_some_and(|before| before != self.settings)
            && !visit.was_declined
            && self.questions.showing().is_none()
        {
            self.offer_to_keep(false);
        }
    }

    /// Says whether there was anything to ask about.
    pub(super) fn offer_to_keep(&mut self, then_quit: bool) -> bool {
        let Some(visit) = &mut self.visit else { return false };
        let mut changes = self.settings.changes_since(&std::mem::replace(&mut visit.asked, self.settings.clone()));
        let unstored = self.settings.changes_since(&visit.own);
        changes.retain(|change| unstored.contains(change));
        let has_changes = !changes.is_empty();
        if has_changes {
            self.ask(Question::Keep { changes, then_quit });
        }
        has_changes
    }

    /// `kept` is exactly what the player was shown, whatever scripts have done since.
    pub(super) fn settle_changes(&mut self, kept: Option<&Vec<SettingChange>>) {
        self.visit.iter_mut().for_each(|visit| visit.was_declined |= kept.is_none());
        let own = self.visit.as_mut().map_or(&mut self.settings, |visit| &mut visit.own);
        if let Err(problem) = kept.into_iter().flatten().try_for_each(|change| own.apply(change)) {
            self.reports.refuse(&[Diagnostic::error("the settings", problem)], self.time);
        }
    }

    /// By the application's own key, which is the player's doing on any visit.
    pub(super) fn toggle_fullscreen(&mut self) {
        self.settings.fullscreen = !self.settings.fullscreen;
        self.visit.iter_mut().for_each(|visit| visit.own.fullscreen = self.settings.fullscreen);
    }

    pub fn save_settings(&mut self) {
        let own = self.visit.as_ref().map_or(&self.settings, |visit| &visit.own);
        self.reports.diagnose(self.settings_file.as_mut().and_then(|file| file.save(own).err()));
    }
}
