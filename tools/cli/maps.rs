//! The map compiler as every command uses it.

use std::io::{IsTerminal, Write};
use std::sync::{Mutex, PoisonError};

use brushfire_check::uncompiled_maps;
use brushfire_content::{Asset, Diagnostic, Home, Library, Mod};
use brushfire_mapc::{BakeMode, CachingCompiler};

use crate::output;

/// A line for each step. On a terminal it counts up in place.
pub fn show_progress(step: &'static str, share: f32) {
    static SHOWN: Mutex<(&str, u32)> = Mutex::new(("", 0));
    let (mut shown, percent) = (SHOWN.lock().unwrap_or_else(PoisonError::into_inner), (share * 100.0) as u32);
    if shown.0 == step && percent <= shown.1 {
        return;
    }
    let mut out = std::io::stderr().lock();
    if out.is_terminal() {
        // The cursor goes back to the start, so that whatever is written next covers the line.
        let _ = write!(out, "{:<20}\r", format!("{step} {percent}%"));
    } else if shown.0 != step {
        let _ = writeln!(out, "Compiling: {step}");
    }
    *shown = (step, percent);
}

pub fn compiler(mode: BakeMode) -> CachingCompiler {
    let mut compiler = CachingCompiler::new(Home::locate().cache().join("maps"), mode);
    compiler.warn = |warning| output::remark(warning);
    compiler.progress = show_progress;
    compiler
}

/// The full bake of each of a mod's map sources that lacks one, by the path that it is shipped at.
pub fn bake_maps(library: &Library, subject: &Mod) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
    let mut compiler = compiler(BakeMode::Wait);
    // Checking the mod has shown them.
    compiler.warn = |_| {};
    let bake = |(asset, text): (Asset, Vec<u8>)| {
        let stem = &asset.spelling()[..asset.spelling().len() - ".map".len()];
        Ok((format!("{stem}.bsp"), compiler.bytes(&asset.origin(), &text, &library.files)?))
    };
    uncompiled_maps(library, subject).into_iter().map(bake).collect()
}
