//! What the readers' property tests share.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

pub fn config() -> ProptestConfig {
    ProptestConfig { cases: 512, rng_seed: RngSeed::Fixed(46), failure_persistence: None, ..Default::default() }
}

/// `file` with a few of its 32-bit words replaced, mostly by numbers that sit at the edge of some range.
pub fn damaged(file: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let word = prop_oneof![-3..12i32, Just(i32::MAX), Just(i32::MIN), any::<i32>()];
    prop::collection::vec((any::<Index>(), word), 1..4).prop_map(move |edits: Vec<(Index, i32)>| {
        let mut file = file.clone();
        for (at, word) in edits {
            let at = at.index(file.len() / 4) * 4;
            file[at..at + 4].copy_from_slice(&word.to_le_bytes());
        }
        file
    })
}

pub fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn name(text: &str, size: usize) -> Vec<u8> {
    text.bytes().chain(std::iter::repeat(0)).take(size).collect()
}
