//! While the pointer is grabbed, X servers deliver each raw mouse movement twice, and winit passes both on with no
//! time to tell them apart by. Left alone, the mouse would be twice as fast there as elsewhere.

use glam::Vec2;

/// Runs of equal movements that must have had an even length for the stream to count as doubled.
const EVIDENCE: u32 = 8;

/// Drops the second of each pair, for as long as all movements come in pairs.
pub struct EchoFilter {
    last: Vec2,
    /// How many times in a row `last` has come.
    run: u32,
    even_runs: u32,
}

impl Default for EchoFilter {
    fn default() -> Self {
        Self { last: Vec2::ZERO, run: 0, even_runs: EVIDENCE }
    }
}

impl EchoFilter {
    pub fn is_echo(&mut self, movement: Vec2) -> bool {
        if movement != self.last {
            self.even_runs = if self.run.is_multiple_of(2) { self.even_runs.saturating_add(1) } else { 0 };
            (self.last, self.run) = (movement, 0);
        }
        self.run = self.run.wrapping_add(1);
        self.run.is_multiple_of(2) && self.even_runs >= EVIDENCE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hand_moves_as_far_whether_or_not_it_is_echoed() {
        let hand = [3.0, 1.0, 1.0, 1.0, 2.0, 2.0, -1.0, 4.0, 4.0].map(Vec2::splat);
        for copies in [1, 2] {
            let mut filter = EchoFilter::default();
            let stream = hand.into_iter().flat_map(|movement| vec![movement; copies]);
            assert_eq!(stream.filter(|movement| !filter.is_echo(*movement)).collect::<Vec<_>>(), hand);
        }
    }
}
