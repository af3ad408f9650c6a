//! Weighs what scripts add to actors, which is memory outside the VM: modifiers, tallies and overridden properties.

use super::{Live, World};

/// What a modifier or a tally with these names takes.
pub(crate) fn entry_bytes(names: &[&str]) -> usize {
    const IN_ITS_MAP: usize = 64;
    IN_ITS_MAP + names.iter().map(|name| name.len()).sum::<usize>()
}

impl Live {
    fn added_bytes(&self) -> usize {
        let modifiers = self.actor.modifiers.iter();
        let modifiers = modifiers.flat_map(|(figure, factors)| factors.keys().map(|name| entry_bytes(&[figure, name])));
        let tallies = self.actor.tallies.keys().map(|name| entry_bytes(&[name]));
        self.form.overridden_bytes + modifiers.chain(tallies).sum::<usize>()
    }
}

impl World {
    /// Their part of [`Self::enlist`].
    pub(super) fn enlist_additions(&mut self, slot: u32, member: bool) {
        let bytes = self.actors[slot as usize].as_ref().map_or(0, Live::added_bytes);
        self.count_addition(bytes, member);
    }

    pub(crate) fn count_addition(&mut self, bytes: usize, is_added: bool) {
        self.added_bytes = if is_added { self.added_bytes + bytes } else { self.added_bytes.saturating_sub(bytes) };
    }
}
