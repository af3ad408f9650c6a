//! The files that clients may ask for, by hash. They are the mods' alone: content is never among them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Weak};

use brushfire_content::{Asset, AssetKind, Diagnostic, Location, Mod};
use brushfire_sim::Sim;
use rustc_hash::FxHashMap;

use super::spool::{Source, Spool};
use crate::wire::encode;
use crate::wire::messages::{Blob, Briefing, Hash, LevelFile, Listing};
use crate::wire::squeeze::DICTIONARY_BYTES;

/// A file as it was when it was first offered.
#[derive(Clone)]
struct Kept {
    stamp: u64,
    blob: Blob,
    source: Source,
}

#[derive(Default)]
pub struct Offer {
    sources: FxHashMap<Hash, Source>,
    /// By origin, so that a reload reads only what has changed.
    kept: FxHashMap<String, Kept>,
    /// By origin, each level that has been played: how it was parsed, and the hash of its file then.
    levels: FxHashMap<String, (Weak<dyn Send + Sync>, Hash)>,
}

impl Offer {
    pub fn source(&self, hash: Hash) -> Option<Source> {
        self.sources.get(&hash).cloned()
    }

    /// Writes the mods and the level into the briefing. A file that cannot be read is left out, with a warning.
    pub fn renew(&mut self, sim: &Sim, briefing: &mut Briefing) -> Vec<Diagnostic> {
        briefing.level = self.describe_level(sim);
        let (library, earlier) = (&sim.catalog().library, std::mem::take(&mut self.kept));
        let (mut spool, mut problems) = (Spool::new(library.cache().folder()), Vec::new());
        self.sources.clear();
        briefing.mods.clear();
        for each in &library.mods {
            let mut listing = Listing::new();
            for file in each.files_for_players() {
                let origin = file.origin();
                let mut warn = |message| problems.push(Diagnostic::warning(&origin, message));
                let Some(kept) = keep(each, &file, earlier.get(&origin), &mut spool, &mut warn) else { continue };
                listing.push((file.spelling().into(), kept.blob));
                self.sources.insert(kept.blob.hash, kept.source.clone());
                self.kept.insert(origin, kept);
            }
            let listing = encode(&listing);
            let blob = Blob::of(&listing);
            self.sources.insert(blob.hash, Source::Memory(listing.into()));
            briefing.mods.push((each.id.clone(), blob));
        }
        problems
    }

    fn describe_level(&mut self, sim: &Sim) -> Option<LevelFile> {
        let (world, files) = (sim.world(), &sim.catalog().library.files);
        let level = world.level()?;
        let file = files.find(AssetKind::Model, &level.path)?;
        let (origin, parsed) = (file.origin(), Arc::downgrade(&level.bsp) as Weak<dyn Send + Sync>);
        if !self.levels.get(&origin).is_some_and(|(known, _)| known.ptr_eq(&parsed)) {
            // The server has just read it, so players need what is on disk now, even if no reload has seen that.
            self.levels.insert(origin.clone(), (parsed, Hash::of(&file.read().ok()?)));
            self.kept.remove(&origin);
            self.kept.remove(&files.map_asset(&level.path)?.origin());
        }
        let mut folders = Path::new(&origin).iter().map(|name| name.to_string_lossy().into_owned());
        let archive = folders.rfind(|name| name.to_ascii_lowercase().ends_with(".pk3"));
        Some(LevelFile { path: level.path.to_string(), hash: self.levels[&origin].1, archive })
    }
}

fn keep(
    of: &Mod,
    file: &Asset,
    earlier: Option<&Kept>,
    spool: &mut Spool,
    warn: &mut dyn FnMut(String),
) -> Option<Kept> {
    let stamp = file.stamp();
    match (of.loaded_bytes(&file.path), earlier) {
        (Some(text), Some(Kept { source: Source::Memory(known), .. })) if Arc::ptr_eq(text, known) => earlier.cloned(),
        (Some(text), _) => Some(Kept { stamp, blob: Blob::of(text), source: Source::Memory(text.clone()) }),
        (None, Some(earlier)) if earlier.stamp == stamp => Some(earlier.clone()),
        (None, _) => {
            let bytes = file.read().map_err(|why| warn(format!("players will lack this: {why}"))).ok()?;
            let (blob, original) = (Blob::of(&bytes), Source::Original(file.clone().into()));
            let copy = (of.location != Location::Embedded).then(|| spool.keep(bytes)).transpose();
            let copy = copy.map_err(|why| warn(format!("players get this only while it stays as it is: {why}")));
            Some(Kept { stamp, blob, source: copy.ok().flatten().unwrap_or(original) })
        }
    }
}

/// The names that snapshots are likely to spell out, each as it would be written.
pub fn dictionary(sim: &Sim) -> Vec<u8> {
    let catalog = sim.catalog();
    let sounds =
        catalog.definitions.asset_uses().into_iter().filter(|it| it.kind == AssetKind::Sound).map(|it| it.path);
    let behaviours = catalog.schemas.iter().map(|schema| schema.qualified_name());
    let actors = catalog.definitions.actors().filter(|it| !it.is_abstract).map(|it| it.id.to_string());
    let names: BTreeSet<_> = sounds.chain(behaviours).chain(actors).collect();
    let mut dictionary: Vec<u8> = names.iter().flat_map(encode).collect();
    dictionary.split_off(dictionary.len().saturating_sub(DICTIONARY_BYTES))
}
