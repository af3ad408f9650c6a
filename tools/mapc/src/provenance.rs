//! The line after a compiled map's header, which says what it was made from. Engines never read it.

use crate::Quality;

const MAKER: &str = "brushfire mapc ";
/// Raised when maps that were compiled earlier should be compiled again.
const REVISION: u32 = 1;
/// The signature, and the table of 17 lumps.
pub const HEADER_BYTES: usize = 8 + 17 * 8;

/// Tells one source from another. Its encoding and line ends make no difference, since checkouts change them.
pub fn fingerprint(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(text.replace('\r', "").as_bytes(), REVISION.into())
}

pub fn line(fingerprint: u64, quality: Quality) -> String {
    format!("{MAKER}{REVISION} {fingerprint:016x} {}\n", if quality == Quality::Full { "baked" } else { "draft" })
}

pub fn is_ours(compiled: &[u8]) -> bool {
    compiled.get(HEADER_BYTES..).is_some_and(|rest| rest.starts_with(MAKER.as_bytes()))
}

/// Whether `compiled` is the full bake of `source`.
pub fn is_baked_from(compiled: &[u8], source: &[u8]) -> bool {
    let wanted = line(fingerprint(&brushfire_content::decode_leniently(source)), Quality::Full);
    compiled.get(HEADER_BYTES..).is_some_and(|rest| rest.starts_with(wanted.as_bytes()))
}
