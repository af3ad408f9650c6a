//! Makes the base game's textures, models, sounds and map sources. Every run gives the same files.

mod images;
mod maps;
mod models;
mod output;
mod sounds;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::process::ExitCode;

use output::Output;

type Part = (&'static str, fn(&mut Output));

const PARTS: [Part; 4] =
    [("maps", maps::make), ("images", images::make), ("models", models::make), ("sounds", sounds::make)];

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no part `{unknown}`\nusage: artgen [{}]...", names.join("|"));
        return ExitCode::from(2);
    }
    for (name, make) in PARTS.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name)) {
        let mut output = Output::default();
        make(&mut output);
        match output.save(&checkout()) {
            Ok(changed) => {
                println!("{name}: {} files, {} KB, {changed} changed", output.files.len(), output.size() / 1024);
            }
            Err(error) => {
                eprintln!("{error}");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}

fn checkout() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}
