//! Counts what scripts add to actors, which is memory outside the VM: modifiers, tallies, overridden properties, and
//! texts such as names.

use super::{ActorId, LiveActor, World};

/// What a modifier or a tally with these names takes.
pub(crate) fn entry_bytes(names: &[&str]) -> usize {
    const IN_ITS_MAP: usize = 64;
    IN_ITS_MAP + names.iter().map(|name| name.len()).sum::<usize>()
}

/// What an actor's name, note, animation or tag takes.
pub(crate) fn text_bytes(text: Option<&str>) -> usize {
    text.map_or(0, |text| entry_bytes(&[text]))
}

impl LiveActor {
    pub(crate) fn tag(&self) -> Option<&str> {
        self.actor.parent.as_ref()?.tag.as_deref()
    }

    pub(crate) fn animation_name(&self) -> Option<&str> {
        Some(&self.actor.animation.as_ref()?.name)
    }

    fn text_bytes(&self) -> usize {
        let [name, team, note] = [&self.actor.name, &self.actor.team, &self.actor.note].map(Option::as_deref);
        let texts = [name, team, note, self.animation_name(), self.tag()];
        texts.into_iter().map(text_bytes).sum()
    }

    pub(super) fn added_bytes(&self) -> usize {
        let modifiers = self.actor.modifiers.iter();
        let modifiers = modifiers.flat_map(|(figure, factors)| factors.keys().map(|name| entry_bytes(&[figure, name])));
        let tallies = self.actor.tallies.keys().map(|name| entry_bytes(&[name]));
        self.archetype.overridden_bytes + self.text_bytes() + modifiers.chain(tallies).sum::<usize>()
    }
}

impl World {
    /// Changes an actor's note or animation, which no index depends on.
    pub(crate) fn edit_texts(&mut self, id: ActorId, change: impl FnOnce(&mut LiveActor)) {
        let Some(live) = self.edit(id) else { return };
        let before = live.text_bytes();
        change(live);
        let after = live.text_bytes();
        self.count_addition(before, false);
        self.count_addition(after, true);
    }

    pub(crate) fn count_addition(&mut self, bytes: usize, is_added: bool) {
        self.added_bytes = if is_added { self.added_bytes + bytes } else { self.added_bytes.saturating_sub(bytes) };
    }
}
