//! What the targets share: seeds from the project's own files, and a mod that holds the input.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use brushfire_content::{BaseLocation, Library, Scanner, Setup};
use brushfire_session::{LocalMatch, Runner};
use brushfire_sim::{Program, Sim};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

/// Larger seeds slow every run down, and reach no more code.
const LARGEST_SEED: usize = 128 << 10;
/// The signature and the version of a save or a replay.
const HEADER: usize = 12;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The contents of the files under these folders of the repository whose names end so.
pub fn files(folders: &[&str], ending: &str) -> Vec<Vec<u8>> {
    let (mut pending, mut found) = (Vec::from_iter(folders.iter().map(|it| repository().join(it))), Vec::new());
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(items) => pending.extend(items.map(|item| item.unwrap().path())),
            Err(_) if path.to_string_lossy().ends_with(ending) => found.push(fs::read(path).unwrap()),
            Err(_) => {}
        }
    }
    found.sort();
    found
}

/// Adds to a target's corpus. Call it in `init`, which runs before libFuzzer reads that.
pub fn seed(target: &str, seeds: impl IntoIterator<Item = Vec<u8>>) {
    let corpus = repository().join("fuzz/corpus").join(target);
    let seeds: Vec<_> = seeds.into_iter().filter(|seed| seed.len() <= LARGEST_SEED).collect();
    assert!(!seeds.is_empty(), "`{target}` has no seeds");
    fs::create_dir_all(&corpus).unwrap();
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}

/// Writes a file in this target's own folder, where it stays for a look after a fault.
pub fn scratch(name: &str, bytes: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let program = std::env::current_exe().unwrap();
        repository().join("fuzz/artifacts").join(program.file_stem().unwrap()).join("scratch")
    });
    let path = FOLDER.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

/// With `base` from this folder of the repository.
pub fn library(base: &str, mods: Vec<PathBuf>) -> Arc<Library> {
    let base = BaseLocation::Folder(repository().join(base));
    Scanner::new(Setup { mods, ..Setup::new(base) }).scan_at_once()
}

/// The tiny `base`, and the mod `fuzzed` with these files written into it.
pub fn library_with(files: &[(&str, &[u8])]) -> Arc<Library> {
    let manifest = scratch("fuzzed/mod.xml", b"<Mod id='fuzzed'><Requires mod='base'/></Mod>");
    files.iter().for_each(|(name, bytes)| _ = scratch(&format!("fuzzed/{name}"), bytes));
    library("fixtures/base", vec![manifest])
}

/// The tiny `base`, with the mod that has one of everything.
pub fn belfry() -> Arc<Library> {
    library("fixtures/base", vec![repository().join("fixtures/format-1/mod")])
}

/// Empty space under the tiny `base`.
pub fn tiny_match() -> LocalMatch {
    static LIBRARY: LazyLock<Arc<Library>> = LazyLock::new(|| library("fixtures/base", Vec::new()));
    LocalMatch::new(Runner::empty(Program::build(LIBRARY.clone()).ok().unwrap()).unwrap())
}

/// Whatever has loaded must also run, and come through a snapshot.
pub fn exercise(sim: &mut Sim) {
    (0..3).for_each(|_| sim.tick());
    let snapshot = sim.snapshot();
    sim.restore(&snapshot).unwrap();
    sim.tick();
}

/// A save or replay without its gzip, whose checksum would stop nearly every mutation.
pub fn unpacked(file: Vec<u8>) -> Vec<u8> {
    let mut plain = file[..HEADER].to_vec();
    GzDecoder::new(&file[HEADER..]).read_to_end(&mut plain).unwrap();
    plain
}

/// The reverse of [`unpacked`].
pub fn packed(plain: &[u8]) -> Vec<u8> {
    let (header, body) = plain.split_at(HEADER.min(plain.len()));
    let mut packer = GzEncoder::new(header.to_vec(), Compression::none());
    packer.write_all(body).unwrap();
    packer.finish().unwrap()
}

pub fn follow_indices(model: &brushfire_formats::glb::Glb) {
    for surface in &model.surfaces {
        let corners = surface.triangles.as_flattened().iter();
        assert!(corners.map(|&corner| surface.vertices[corner as usize].position).all(|it| it.is_finite()));
    }
}
