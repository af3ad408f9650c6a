//! Files, a mod and a match to hold a target's input.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use brushfire_content::{BaseLocation, Library, Scanner, Setup};
use brushfire_session::{LocalMatch, Runner};
use brushfire_sim::{Program, Sim};
use tempfile::TempDir;

const MANIFEST: &[u8] = b"<Mod id='fuzzed'><Requires mod='base'/></Mod>";

thread_local! {
    static FOLDER: TempDir = tempfile::tempdir().unwrap();
    /// Kept, so that `base` is read and compiled once. Beside it are the files that it was last given.
    static SCANNER: RefCell<(Scanner, Vec<PathBuf>)> =
        RefCell::new((Scanner::new(setup("fixtures/base", vec![path("fuzzed")])), Vec::new()));
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn path(name: &str) -> PathBuf {
    FOLDER.with(|folder| folder.path().join(name))
}

pub fn write(name: &str, bytes: &[u8]) -> PathBuf {
    let path = path(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

/// With `base` from this folder of the repository.
pub fn setup(base: &str, mods: Vec<PathBuf>) -> Setup {
    Setup { mods, ..Setup::new(BaseLocation::Folder(repository().join(base))) }
}

pub fn library(base: &str, mods: Vec<PathBuf>) -> Arc<Library> {
    Scanner::new(setup(base, mods)).scan_at_once()
}

/// The tiny `base`, and the mod `fuzzed` with these files in it.
pub fn library_with(files: &[(&str, &[u8])]) -> Arc<Library> {
    SCANNER.with_borrow_mut(|(scanner, written)| {
        written.drain(..).for_each(|file| _ = fs::remove_file(file));
        let files = [("mod.xml", MANIFEST)].into_iter().chain(files.iter().copied());
        written.extend(files.map(|(name, bytes)| write(&format!("fuzzed/{name}"), bytes)));
        scanner.scan_at_once()
    })
}

/// The tiny `base`, with the mod that has one of everything.
pub static BELFRY: LazyLock<Arc<Library>> =
    LazyLock::new(|| library("fixtures/base", vec![repository().join("fixtures/format-1/mod")]));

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
