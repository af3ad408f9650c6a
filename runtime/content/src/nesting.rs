//! Keeps a recursive type from overflowing the stack as it is read from a stranger's bytes.

use std::cell::Cell;

use serde::{Deserialize, Deserializer};

/// Twice what a script's data may have.
const DEEPEST: u32 = 128;

/// For `#[serde(deserialize_with)]`, on each field through which a type holds itself.
pub fn nested<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    thread_local!(static DEPTH: Cell<u32> = const { Cell::new(0) });
    let depth = DEPTH.get();
    if depth == DEEPEST {
        return Err(serde::de::Error::custom(format!("values are nested over {DEEPEST} deep")));
    }
    DEPTH.set(depth + 1);
    let value = T::deserialize(deserializer);
    DEPTH.set(depth);
    value
}
