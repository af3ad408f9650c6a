//! A hash of plain data that is the same on every machine.

use serde::Serialize;

pub(crate) fn digest(value: &impl Serialize) -> u64 {
    // Writing plain data to a vector cannot fail.
    xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(value).unwrap_or_default())
}
