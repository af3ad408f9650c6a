//! What a mod may hold. Every figure is far above real use, and is listed in `docs/limits.md`.

const MIB: u64 = 1 << 20;

/// One XML or Lua file.
pub const TEXT_FILE_BYTES: u64 = 4 * MIB;
/// All the XML and Lua of one mod.
pub const MOD_TEXT_BYTES: u64 = 64 * MIB;
/// Any one file, unpacked.
pub const FILE_BYTES: u64 = 256 * MIB;
/// All the files of one mod, unpacked.
pub const MOD_BYTES: u64 = 2048 * MIB;
/// Files and folders in one mod, content folder or archive.
pub const FILES: usize = 60_000;
/// Folders within folders.
pub const FOLDER_DEPTH: usize = 32;
/// How far below the top of a folder or archive its `mod.xml` is looked for.
pub const MANIFEST_DEPTH: usize = 3;
/// Elements within elements.
pub const XML_DEPTH: usize = 32;
/// Attributes of one element.
pub const XML_ATTRIBUTES: usize = 256;
/// Actors in one chain of `extends`.
pub const INHERITANCE_DEPTH: usize = 64;
/// Properties in all the actors and instances of one mod, once merged. Inheritance can multiply a small file many times.
pub const MOD_VALUES: usize = 2_000_000;
/// `<Patch with>` elements in one mod. Each is tried on every actor.
pub const BROAD_PATCHES: usize = 1_000;
/// Blocks, brackets and operators open at one point of a script.
pub const LUA_DEPTH: usize = 500;
/// Mistakes reported for one file; the rest show once those are fixed.
pub const DIAGNOSTICS_PER_FILE: usize = 100;

/// A size as the messages and the manual write it.
pub(crate) fn mebibytes(bytes: u64) -> String {
    format!("{} MiB", bytes.div_ceil(MIB))
}
