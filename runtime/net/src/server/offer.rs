//! The files that clients may ask for, by hash. They are the mods' alone: content is never among them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use brushfire_content::{Asset, AssetKind, Diagnostic};
use brushfire_sim::Sim;
use rustc_hash::FxHashMap;

use crate::wire::encode;
use crate::wire::messages::{Blob, Briefing, Hash, LevelFile, Listing};
use crate::wire::squeeze::DICTIONARY_BYTES;

#[derive(Clone)]
pub enum Source {
    Listing(Arc<Vec<u8>>),
    File(Box<Asset>),
}

#[derive(Default)]
pub struct Offer {
    sources: FxHashMap<Hash, Source>,
    /// By origin and stamp, so that a reload reads only what has changed.
    blobs: FxHashMap<(String, u64), Blob>,
}

impl Offer {
    pub fn source(&self, hash: Hash) -> Option<Source> {
        self.sources.get(&hash).cloned()
    }

    /// Writes the mods and the level into the briefing. A file that cannot be read is left out, with a warning.
    pub fn renew(&mut self, sim: &Sim, briefing: &mut Briefing) -> Vec<Diagnostic> {
        let (known, library, mut problems) = (std::mem::take(self).blobs, &sim.catalog().library, Vec::new());
        let mut blob_of = |file: &Asset| {
            let key = (file.origin(), file.stamp());
            let blob = known.get(&key).copied().map_or_else(|| file.read().map(|bytes| Blob::of(&bytes)), Ok);
            let blob = blob
                .map_err(|why| problems.push(Diagnostic::warning(&key.0, format!("players will lack this: {why}"))));
            Some(*self.blobs.entry(key).or_insert(blob.ok()?))
        };
        briefing.mods.clear();
        for each in &library.mods {
            let mut listing = Listing::new();
            for file in each.files_for_players() {
                let Some(blob) = blob_of(&file) else { continue };
                listing.push((file.spelling().into(), blob));
                self.sources.insert(blob.hash, Source::File(file.into()));
            }
            let listing = encode(&listing);
            let blob = Blob::of(&listing);
            self.sources.insert(blob.hash, Source::Listing(listing.into()));
            briefing.mods.push((each.id.clone(), blob));
        }
        briefing.level = sim.world().level().and_then(|level| {
            let file = library.files.find(AssetKind::Model, &level.path)?;
            let origin = file.origin();
            let mut folders = Path::new(&origin).iter().map(|name| name.to_string_lossy().into_owned());
            let archive = folders.rfind(|name| name.to_ascii_lowercase().ends_with(".pk3"));
            Some(LevelFile { path: level.path.to_string(), hash: blob_of(&file)?.hash, archive })
        });
        problems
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
