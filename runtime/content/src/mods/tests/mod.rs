mod finding;
mod game;
mod order;
mod reloading;

use crate::Library;
use crate::testing::Disk;

fn ids(library: &Library) -> Vec<&str> {
    library.mods.iter().map(|each| &*each.id).collect()
}

fn reasons(disk: &Disk, library: &Library) -> Vec<String> {
    disk.lines(library.left_out.iter().flat_map(|each| &each.diagnostics))
}
