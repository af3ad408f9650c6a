//! The settings in use, and those that are stored. What the screens of a server or a replay change lasts for the visit.

use std::path::PathBuf;

use brushfire_content::Diagnostic;
use brushfire_session::Reports;
use brushfire_view::{SettingChange, Settings};

use crate::SettingsFile;

struct Visit {
    /// What is stored, and comes back afterwards.
    own: Settings,
    /// Those in use when the player was last asked.
    asked: Settings,
    /// Those in use when the menu that is open was opened.
    before_menu: Option<Settings>,
    /// After a no, closing a menu asks nothing more, so that a server cannot keep interrupting.
    was_declined: bool,
}

#[derive(Default)]
pub struct Preferences {
    pub settings: Settings,
    file: Option<SettingsFile>,
    /// Present while the screens are a stranger's.
    visit: Option<Visit>,
}

impl Preferences {
    pub fn open(path: PathBuf, reports: &mut Reports) -> Self {
        let (file, settings, warning) = SettingsFile::open(path);
        reports.diagnose(warning);
        Self { settings, file: Some(file), visit: None }
    }

    /// Returns why it could not.
    pub fn save(&mut self) -> Option<Diagnostic> {
        self.file.as_mut()?.save(self.visit.as_ref().map_or(&self.settings, |visit| &visit.own)).err()
    }

    pub fn is_visiting(&self) -> bool {
        self.visit.is_some()
    }

    /// Call before a stranger's screens take the place of the player's own.
    pub fn begin_visit(&mut self) {
        let own = self.settings.clone();
        // They wait for the player's own match, where the HUD can switch them off without a question.
        self.settings.hints = false;
        let asked = self.settings.clone();
        self.visit.get_or_insert(Visit { own, asked, before_menu: None, was_declined: false });
    }

    pub fn end_visit(&mut self) {
        self.visit.take().into_iter().for_each(|visit| self.settings = visit.own);
    }

    /// Call once a frame. Says whether a stranger's menu has just closed in which a setting was changed.
    pub fn has_closed_menu(&mut self, is_in_menu: bool) -> bool {
        let Some(visit) = &mut self.visit else { return false };
        if is_in_menu {
            visit.before_menu.get_or_insert_with(|| self.settings.clone());
            return false;
        }
        visit.before_menu.take().is_some_and(|before| before != self.settings) && !visit.was_declined
    }

    /// What the visit has changed since the player was last asked whether to keep it.
    pub fn take_changes(&mut self) -> Vec<SettingChange> {
        let Some(visit) = &mut self.visit else { return Vec::new() };
        let mut changes = self.settings.changes_since(&std::mem::replace(&mut visit.asked, self.settings.clone()));
        let unstored = self.settings.changes_since(&visit.own);
        changes.retain(|change| unstored.contains(change));
        changes
    }

    /// `changes` is exactly what the player was shown, whatever scripts have done since.
    pub fn keep(&mut self, changes: &[SettingChange]) -> Result<(), String> {
        let own = self.visit.as_mut().map_or(&mut self.settings, |visit| &mut visit.own);
        changes.iter().try_for_each(|change| own.apply(change))
    }

    pub fn decline(&mut self) {
        self.visit.iter_mut().for_each(|visit| visit.was_declined = true);
    }

    /// By the application's own key, which is the player's doing on any visit.
    pub fn toggle_fullscreen(&mut self) {
        self.settings.fullscreen = !self.settings.fullscreen;
        self.visit.iter_mut().for_each(|visit| visit.own.fullscreen = self.settings.fullscreen);
    }
}
