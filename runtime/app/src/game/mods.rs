//! Turns what the screens want done to the player's mods into questions.

use std::path::{Path, PathBuf};

use brushfire_content::{BaseLocation, Diagnostic};
use brushfire_index::Plan;
use brushfire_view::{ModChange, ModRequest};

use super::Game;
use crate::questions::Question;

impl Game {
    pub(super) fn serve_mod_request(&mut self, request: ModRequest) {
        let change = match request {
            ModRequest::Enable(id, on) => match self.mods.is_enabled(&id) {
                Some(is_on) if is_on == on => return,
                Some(_) => ModChange::Switch(id, on),
                None => {
                    let problem = Diagnostic::error("app.enable_mod", format!("no mod `{id:.80}` is installed"));
                    return self.reports.refuse(&[problem]);
                }
            },
            ModRequest::Remove(id) => ModChange::Remove(id),
            ModRequest::Install(path) => ModChange::Install(path),
            ModRequest::Download(address) => ModChange::Download(address),
            ModRequest::ForgetIndex(address) => ModChange::ForgetIndex(address),
            ModRequest::Fetch { id, source } => return self.offer_plan(self.mods.browser.plan_install(&id, &source)),
            ModRequest::Update => return self.offer_plan(self.mods.browser.plan_update()),
            ModRequest::ReadIndex(address) => {
                let wanted = address.map_or_else(|| self.mods.browser.addresses(), |it| vec![it]);
                return match wanted.is_empty() {
                    true => self.reports.announce("You have no index yet."),
                    false => self.ask(Question::ReadIndexes(wanted)),
                };
            }
        };
        self.ask(Question::Mods(change));
    }

    fn offer_plan(&mut self, plan: Result<Plan, String>) {
        match plan {
            Ok(plan) if plan.is_empty() => self.reports.announce("You have the newest version that fits."),
            Ok(plan) => self.ask(Question::Mods(ModChange::Fetch(plan))),
            Err(why) => self.reports.refuse(&[Diagnostic::error("nothing was installed", why)]),
        }
    }

    /// Asks the player whether to install the mod at `path`.
    pub fn offer_mod(&mut self, path: &Path) {
        self.ask(Question::Mods(ModChange::Install(path.into())));
    }
}

/// They are inside `base` in a checkout, and beside it in a release archive.
pub(super) fn examples_folder(base: &BaseLocation) -> Option<PathBuf> {
    let BaseLocation::Folder(base) = base else { return None };
    [base.join("examples"), base.with_file_name("examples")].into_iter().find(|folder| folder.is_dir())
}
