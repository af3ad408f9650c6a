//! The files that clients may ask for, by hash. They are the mods' alone: content is never among them.

use std::path::Path;
use std::sync::{Arc, Weak};

use brushfire_content::{Asset, AssetKind, Diagnostic, Location, Mod};
use brushfire_sim::Sim;
use rustc_hash::FxHashMap;

use super::file_sender::FileSender;
use super::file_store::{FileStore, Source};
use crate::transport::Peer;
use crate::wire::encode;
use crate::wire::messages::{Blob, FileList, Hash, LevelFile, ServerInfo};

/// A file as it was when it was first listed.
#[derive(Clone)]
struct ServedFile {
    stamp: u64,
    blob: Blob,
    source: Source,
}

pub struct FileServer {
    pub sender: FileSender,
    sources: FxHashMap<Hash, Source>,
    /// By origin, so that a reload reads only what has changed.
    served: FxHashMap<String, ServedFile>,
    /// By origin, each level that has been played: how it was parsed, and the hash of its file then.
    levels: FxHashMap<String, (Weak<dyn Send + Sync>, Hash)>,
}

impl FileServer {
    pub fn start() -> std::io::Result<Self> {
        let (sources, served, levels) = Default::default();
        Ok(Self { sender: FileSender::start()?, sources, served, levels })
    }

    pub fn send(&self, peer: &Peer, hashes: Vec<Hash>) {
        self.sender.send(peer, hashes.into_iter().map(|hash| (hash, self.sources.get(&hash).cloned())).collect());
    }

    /// Writes the mods and the level into `info`. A file that cannot be read is left out, with a warning.
    pub fn update(&mut self, sim: &Sim, info: &mut ServerInfo) -> Vec<Diagnostic> {
        info.level = self.describe_level(sim);
        let (library, earlier) = (&sim.catalog().library, std::mem::take(&mut self.served));
        let (mut store, mut problems) = (FileStore::new(library.cache().folder()), Vec::new());
        self.sources.clear();
        info.mods.clear();
        for each in &library.mods {
            let mut listing = FileList::new();
            for file in each.files_for_players() {
                let origin = file.origin();
                let mut warn = |message| problems.push(Diagnostic::warning(&origin, message));
                let Some(served) = serve(each, &file, earlier.get(&origin), &mut store, &mut warn) else { continue };
                listing.push((file.spelling().into(), served.blob));
                self.sources.insert(served.blob.hash, served.source.clone());
                self.served.insert(origin, served);
            }
            let listing = encode(&listing);
            let blob = Blob::of(&listing);
            self.sources.insert(blob.hash, Source::Memory(listing.into()));
            info.mods.push((each.id.clone(), blob));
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
            self.served.remove(&origin);
            self.served.remove(&files.map_asset(&level.path)?.origin());
        }
        let mut folders = Path::new(&origin).iter().map(|name| name.to_string_lossy().into_owned());
        let archive = folders.rfind(|name| name.to_ascii_lowercase().ends_with(".pk3"));
        Some(LevelFile { path: level.path.to_string(), hash: self.levels[&origin].1, archive })
    }
}

fn serve(
    of: &Mod,
    file: &Asset,
    earlier: Option<&ServedFile>,
    store: &mut FileStore,
    warn: &mut dyn FnMut(String),
) -> Option<ServedFile> {
    let stamp = file.stamp();
    match (of.loaded_bytes(&file.path), earlier) {
        (Some(text), Some(ServedFile { source: Source::Memory(known), .. })) if Arc::ptr_eq(text, known) => {
            earlier.cloned()
        }
        (Some(text), _) => Some(ServedFile { stamp, blob: Blob::of(text), source: Source::Memory(text.clone()) }),
        (None, Some(earlier)) if earlier.stamp == stamp => Some(earlier.clone()),
        (None, _) => {
            let bytes = file.read().map_err(|why| warn(format!("players will lack this: {why}"))).ok()?;
            let (blob, original) = (Blob::of(&bytes), Source::Original(file.clone().into()));
            let copy = (of.location != Location::Embedded).then(|| store.add(bytes)).transpose();
            let copy = copy.map_err(|why| warn(format!("players get this only while it stays as it is: {why}")));
            Some(ServedFile { stamp, blob, source: copy.ok().flatten().unwrap_or(original) })
        }
    }
}
