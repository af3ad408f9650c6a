//! A script that keeps hold of another actor's state can change it unseen, so each actor is looked at again in turn.

use super::state_cache::StateCache;

/// A round of all the actors is spread over so many snapshots.
const ROUND: usize = 64;
/// With more actors than this allows, a round takes longer, so that idle ones cannot make a tick late.
const MOST_IN_A_SNAPSHOT: usize = 64;

#[derive(Default)]
pub struct Refresh {
    /// The slots that are left of this round.
    waiting: Vec<u32>,
    share: usize,
    last_sequence: Option<u32>,
}

impl Refresh {
    /// The slots whose turn it is. Only the first call for a sequence number gives any.
    pub fn due(&mut self, states: &StateCache, sequence: u32) -> impl Iterator<Item = u32> {
        let is_new = self.last_sequence.replace(sequence) != Some(sequence);
        if is_new && self.waiting.is_empty() {
            self.waiting.extend(states.slots());
            // Neighbouring slots are neighbours in memory.
            self.waiting.sort_unstable();
            self.share = self.waiting.len().div_ceil(ROUND).min(MOST_IN_A_SNAPSHOT);
        }
        self.waiting.drain(self.waiting.len().saturating_sub(if is_new { self.share } else { 0 })..)
    }
}
