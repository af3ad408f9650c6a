//! Copies a world out and puts it back. Reloads, saves and rewinding are all made of that.

pub mod capture;
pub mod reload;
mod renames;
pub mod restore;
mod undo;
