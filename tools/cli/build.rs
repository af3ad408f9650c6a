//! Lists the files of `base`, so that the binary carries the game with it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const BASE: [&str; 6] = ["mod.xml", "actors", "scripts", "maps", "art", "locales"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut files = Vec::new();
    for name in BASE.into_iter().filter(|name| root.join(name).exists()) {
        println!("cargo::rerun-if-changed={name}");
        collect(&root.join(name), &mut files)?;
    }
    files.sort();
    let mut list = String::from("&[\n");
    for file in files {
        let name = file.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
        writeln!(list, "({name:?}, include_bytes!({file:?})),")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("base.rs"), list + "]")?)
}

fn collect(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if path.is_file() {
        files.push(path.into());
        return Ok(());
    }
    let visible = fs::read_dir(path)?.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    visible.into_iter().try_for_each(|entry| collect(&entry.path(), files))
}
