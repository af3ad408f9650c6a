//! The fuzz targets. Each reads its input as one kind of untrusted data, uses what it has read, and panics at a fault.

mod levels;
mod models;
mod mods;
mod scratch;
mod stored;

use std::fs;

use crate::scratch::repository;

/// Larger seeds slow every run down, and reach no more code.
const LARGEST_SEED: usize = 128 << 10;

type Seeds = Vec<Vec<u8>>;

pub struct Target {
    pub name: &'static str,
    pub run: fn(&[u8]),
    find_seeds: fn() -> Seeds,
}

impl Target {
    const fn new(name: &'static str, run: fn(&[u8]), find_seeds: fn() -> Seeds) -> Self {
        Self { name, run, find_seeds }
    }

    /// Sound inputs, mostly the project's own files.
    pub fn seeds(&self) -> Seeds {
        (self.find_seeds)().into_iter().filter(|seed| seed.len() <= LARGEST_SEED).collect()
    }
}

pub const TARGETS: &[Target] = &[
    Target::new("actor", mods::actor, || files(&["actors", "examples", "fixtures"], ".xml")),
    Target::new("animation", models::animation, || [files(&["art"], ".cfg"), files(&["art"], ".skin")].concat()),
    Target::new("ase", models::ase, || vec![models::ASE.into()]),
    Target::new("bsp", levels::bsp, || files(&["fixtures"], ".map").into_iter().map(levels::compiled).collect()),
    Target::new("debug", brushfire_debugger::fuzz::requests, brushfire_debugger::fuzz::seeds),
    Target::new("font", mods::font, || vec![mods::small_font()]),
    Target::new("from_client", brushfire_net::fuzz::from_client, brushfire_net::fuzz::seeds),
    Target::new("from_server", brushfire_net::fuzz::from_server, brushfire_net::fuzz::seeds),
    Target::new("gltf", models::gltf, || [files(&["examples"], ".glb"), vec![models::triangle()]].concat()),
    Target::new("index", stored::index, || files(&["fixtures"], "index.json")),
    Target::new("language", mods::language, || [".lua", ".xml"].map(|it| files(&["fixtures/format-1"], it)).concat()),
    Target::new("manifest", mods::manifest, || files(&["mod.xml", "examples", "fixtures"], "mod.xml")),
    Target::new("map", levels::map, || files(&["fixtures", "tools/cli"], ".map")),
    Target::new("md3", models::md3, || files(&["art"], ".md3")),
    Target::new("obj", models::obj, || vec![models::OBJ.into()]),
    Target::new("replay", stored::replay, || unpacked(".replay")),
    Target::new("save", stored::save, || unpacked(".save")),
    Target::new("script", mods::script, || files(&["scripts", "fixtures"], ".lua")),
    Target::new("settings", stored::settings, || files(&["fixtures"], "settings.json")),
    Target::new("shader", levels::shader, || files(&["art", "examples"], ".shader")),
    Target::new("storage", stored::storage, || unpacked(".store")),
    Target::new("translation", mods::translation, || files(&["locales", "examples"], ".ftl")),
    Target::new("wad", levels::wad, levels::wads),
    Target::new("wgsl", mods::wgsl, || files(&["scripts", "examples"], ".wgsl")),
];

/// The contents of the files under these folders of the repository whose names end so.
fn files(folders: &[&str], ending: &str) -> Seeds {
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

fn unpacked(ending: &str) -> Seeds {
    files(&["fixtures"], ending).into_iter().map(stored::unpacked).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_target_has_seeds_and_gets_through_them_whole_and_cut_short() {
        let try_all = || {
            for target in super::TARGETS {
                let seeds = target.seeds();
                assert!(!seeds.is_empty(), "`{}` has no seeds", target.name);
                seeds.iter().take(8).flat_map(|seed| [seed, &seed[..seed.len() / 2]]).for_each(target.run);
            }
        };
        let thread = std::thread::Builder::new().stack_size(brushfire_sim::limits::COMPILER_STACK);
        thread.spawn(try_all).unwrap().join().unwrap();
    }
}
