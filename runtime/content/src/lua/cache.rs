//! Outlines kept on disk between runs, because parsing every script would be most of a start-up's scan.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{LazyOutline, Outline};
use crate::files::tree::{hash_of, read_file};
use crate::{Home, Script, write_atomically};

/// Scripts that are not in play are kept too, up to this much text, for whoever switches between mods.
const TEXT_KEPT: usize = 1 << 20;
const LARGEST_FILE: u64 = 64 << 20;

/// By the script's whole text, so that no two scripts can be mistaken for each other.
#[derive(Default)]
pub(crate) struct OutlineCache {
    file: Option<PathBuf>,
    known: FxHashMap<Arc<str>, Outline>,
}

/// Covers the code that works outlines out, which makes it the format's version too.
fn checksum(body: &[u8]) -> [u8; 8] {
    let code = [include_str!("outline.rs"), include_str!("scopes.rs"), include_str!("syntax.rs")];
    hash_of((env!("CARGO_PKG_VERSION"), code, body)).to_le_bytes()
}

impl OutlineCache {
    /// Empty if the file is missing, damaged or another version's.
    pub fn open(home: &Home) -> Self {
        let file = home.cache().join("outlines");
        let bytes = read_file(&file, LARGEST_FILE).unwrap_or_default();
        let body = bytes.split_first_chunk().filter(|(sum, body)| **sum == checksum(body));
        Self { known: body.and_then(|(_, body)| postcard::from_bytes(body).ok()).unwrap_or_default(), file: Some(file) }
    }

    pub fn outline(&self, text: &Arc<str>) -> LazyOutline {
        let known = self.known.get(text).map(|outline| LazyOutline::known(text.clone(), outline.clone()));
        known.unwrap_or_else(|| LazyOutline::new(text.clone()))
    }

    /// Writes the file again if any of `scripts` was not in it. A failure only costs the next start some time.
    pub fn save<'a>(self, scripts: impl Iterator<Item = &'a Script>) {
        let mut kept: FxHashMap<&str, &Outline> = scripts.map(|script| (&*script.text, &*script.outline)).collect();
        let Some(file) = self.file.filter(|_| kept.keys().any(|text| !self.known.contains_key(*text))) else { return };
        let mut size: usize = kept.keys().map(|text| text.len()).sum();
        for (text, outline) in &self.known {
            if size + text.len() <= TEXT_KEPT && kept.insert(text, outline).is_none() {
                size += text.len();
            }
        }
        if let Ok(body) = postcard::to_stdvec(&kept) {
            let _ = write_atomically(&file, &[&checksum(&body)[..], &body].concat());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Disk;

    #[test]
    fn a_second_start_finds_the_outlines_and_a_damaged_cache_is_ignored() {
        let (disk, text) = (Disk::new(), "local n function f() n = 1 for _ in n do end end");
        let outline = || (*disk.write("base/scripts/a.lua", text).scan(&[]).mods[0].scripts[0].outline).clone();
        assert_eq!(outline(), Outline::of(text));
        assert_eq!(OutlineCache::open(&disk.home()).known.get(text), Some(&outline()));

        let mut bytes = std::fs::read(disk.path("home/cache/outlines")).unwrap();
        *bytes.iter_mut().rev().nth(1).unwrap() ^= 1;
        assert!(OutlineCache::open(&disk.write("home/cache/outlines", bytes).home()).known.is_empty());
        assert_eq!(outline(), Outline::of(text));
    }
}
