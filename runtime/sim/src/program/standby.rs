//! Between edits, runs the scripts that the next edit will probably leave alone, so that a reload need not wait for them.

use std::sync::Arc;

use brushfire_content::{Library, Mod};
use brushfire_luau::{LoadProgress, Transfer};

use super::assemble::LoadingVm;

#[derive(Default)]
pub struct StandbyVm {
    /// The place in the load order of the mod whose scripts were last edited.
    last_edited: Option<usize>,
    vm: Option<(Transfer<LoadingVm>, LoadProgress)>,
}

impl StandbyVm {
    /// Call after an edit. It runs the mods before the one whose scripts are being worked on, or all if there is none.
    pub fn prepare(&mut self, before: &Library, after: &Arc<Library>) {
        let differ =
            |(old, new): (&Mod, &Mod)| old.scripts.iter().map(|it| &it.text).ne(new.scripts.iter().map(|it| &it.text));
        self.last_edited = before.mods.iter().zip(&after.mods).position(differ).or(self.last_edited);
        self.vm = None;
        let count = self.last_edited.unwrap_or(after.mods.len());
        let vm = Transfer::make(|| {
            let vm = LoadingVm::new(after.clone()).map_err(|error| error.to_string())?;
            vm.sandbox.run_first_mods(count);
            let progress = vm.sandbox.progress();
            Ok((vm, progress))
        });
        // The next build meets the same failure, and reports it.
        self.vm = vm.ok();
    }

    pub(super) fn take_for(&mut self, library: &Library) -> Option<Transfer<LoadingVm>> {
        self.vm.take_if(|(_, progress)| progress.holds_for(library)).map(|(vm, _)| vm)
    }

    #[cfg(test)]
    pub(crate) fn is_ready(&self) -> bool {
        self.vm.is_some()
    }
}
