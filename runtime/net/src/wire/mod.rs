//! What the two sides say to each other, as bytes. Every reader here takes a stranger's input.

pub mod actor_state;
pub mod commands;
pub mod compression;
pub mod events;
pub mod fragments;
pub mod messages;
mod patch;
pub mod snapshot;
pub mod states;
#[cfg(test)]
mod tests;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    put(&mut bytes, value);
    bytes
}

/// None unless `bytes` are exactly one `T`.
pub fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> Option<T> {
    take(&mut bytes).filter(|_| bytes.is_empty())
}

pub fn put(bytes: &mut Vec<u8>, value: &impl Serialize) {
    // Writing plain data to a vector cannot fail.
    let _ = postcard::to_io(value, bytes);
}

pub fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}
