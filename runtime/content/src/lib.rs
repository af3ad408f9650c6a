//! File system layers, mods, actor XML, the schema, diagnostics and the watcher.
//!
//! A [`Scanner`] reads what a [`Setup`] names into a [`Library`]: the mods in load order, and the layered [`Files`].
//! Once the mods' Lua has declared its behaviours, [`Definitions::resolve`] turns their XML into actors. A [`Watcher`]
//! says when to do it all again. Nothing here runs Lua or knows what a component does.

mod asset_cache;
mod atomic_write;
mod declarations;
mod definitions;
mod diagnostic;
mod disk_cache;
mod edit;
mod files;
pub mod generate;
mod home;
mod json_file;
pub mod limits;
pub mod lua;
mod mods;
mod name_index;
mod nesting;
mod scalars;
mod schema;
pub mod ship;
mod silencing;
mod standalone;
#[cfg(test)]
mod testing;
pub mod translations;
mod types;
pub mod workers;
pub mod xml;

pub use brushfire_formats::name::{fold_name, same_name};
pub use brushfire_formats::text::{decode_leniently, decode_text};

pub use asset_cache::{Allocation, AssetCache, Evict, MemoryUsage};
pub use atomic_write::write_atomically;
pub use declarations::{Declaration, Declarations, EventSchema, MessageSchema, NameSet, Registry, sets};
pub use definitions::{
    ActorDef, AssetUse, ComponentDef, Definitions, EntitySelector, Instance, LayerDef, PlacedEntity, Placement,
    Setting, WorldDef, apply_layers,
};
pub use diagnostic::{
    Cause as DiagnosticCause, Diagnostic, Message, Severity, Source, did_you_mean, one_line, printable, quoted,
    sort_diagnostics, suggestion,
};
pub use disk_cache::DiskCache;
pub use edit::{History, LevelEditor, NewValue, PropertyEdit, Revision, write_back};
pub use files::media::{MediaType, is_mod_shader};
pub use files::names::{is_archive, is_level, mod_id, normalize_path, windows_name_error};
pub use files::tree::{FileSource, ReceivedFile};
pub use files::{Asset, EntitySpans, FileError, Files, MapCompiler, MapSource, Provider, WadFile};
pub use home::{Home, find_openarena};
pub use json_file::{JsonFile, parse_versioned, versioned_json};
pub use mods::active::ActiveMods;
pub use mods::manifest::{API_VERSION, Action, Game, Manifest, Requirement, is_in_range};
pub use mods::package::{Location, has_manifest, is_source};
pub use mods::received::{ReceivedMod, RecordedMod};
pub use mods::scanner::Scanner;
pub use mods::watcher::Watcher;
pub use mods::{BaseLocation, Checker, LeftOut, Library, Mod, Origin, Script, Setup};
pub use name_index::NameIndex;
pub use nesting::nested;
pub use scalars::color as parse_color;
pub use schema::{AssetKind, Choice, ComponentSchema, INFINITE_DENSITY, Kind, Naming, Property, Value};
pub use silencing::SILENCER;
pub use types::{Declarer, Field, Record, Signature, Type, pascal_case, snake_case};

/// The id of the mod that is the stock game.
pub const BASE: &str = "base";

/// Nothing that is locked here is left half changed by a panic.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
pub use standalone::Standalone;
