//! The difference between two versions of some bytes that mostly keep their places.

use super::{put, take};

/// A shorter stretch that has not changed is cheaper to send again than to skip.
const WORTH_SKIPPING: usize = 3;

/// The length of the common ending, then pairs of bytes to keep and bytes to put, up to where that ending starts.
pub fn write(old: &[u8], new: &[u8], bytes: &mut Vec<u8>) {
    let ending = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[..old.len() - ending], &new[..new.len() - ending]);
    let same_from = |at: usize| old.iter().zip(new).skip(at).take_while(|(old, new)| old == new);
    put(bytes, &(ending, new.len()));
    let mut at = 0;
    while at < new.len() {
        let kept = same_from(at).count();
        let is_resumption = |end: &usize| same_from(*end).nth(WORTH_SKIPPING - 1).is_some();
        let end = (at + kept..new.len()).find(is_resumption).unwrap_or(new.len());
        put(bytes, &(kept, end - at - kept));
        bytes.extend_from_slice(&new[at + kept..end]);
        at = end;
    }
}

/// No byte of `old` is used twice, so the result is never longer than the two inputs.
pub fn apply(old: &[u8], bytes: &mut &[u8]) -> Option<Vec<u8>> {
    let (ending, length): (usize, usize) = take(bytes)?;
    let (old, ending) = old.split_at(old.len().checked_sub(ending)?);
    let mut new = Vec::new();
    while new.len() < length {
        let (kept, changed): (usize, usize) = take(bytes)?;
        if kept > 0 {
            new.extend_from_slice(old.get(new.len()..)?.get(..kept)?);
        }
        new.extend_from_slice(bytes.split_off(..changed)?);
    }
    new.extend_from_slice(ending);
    Some(new)
}
