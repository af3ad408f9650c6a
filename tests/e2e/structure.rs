//! No two modules of a crate import each other, directly or by way of others.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

type ModulePath = Vec<String>;
/// For each module, the paths from the crate's root that it names, each with the name that it is known by there.
type Imports = BTreeMap<ModulePath, Vec<(String, ModulePath)>>;

/// The paths in a `use` tree, such as `a::{b, c::{self, d}}`, which runs to the first `;`.
fn flatten(tree: &str) -> Vec<ModulePath> {
    let (mut paths, mut current, mut depths) = (Vec::new(), ModulePath::new(), vec![0]);
    for piece in tree.split_inclusive(['{', '}', ',', ';']) {
        let (words, mark) = piece.split_at(piece.floor_char_boundary(piece.len() - 1));
        let words = words.split(" as ").next().unwrap().split("::").map(str::trim).filter(|it| !it.is_empty());
        current.extend(words.map(String::from));
        if mark == "{" {
            depths.push(current.len());
            continue;
        }
        if current.len() > depths[depths.len() - 1] {
            paths.push(current.clone());
        }
        match mark {
            "}" if depths.len() > 1 => drop(depths.pop()),
            "," if depths.len() > 1 => {}
            _ => break,
        }
        current.truncate(depths[depths.len() - 1]);
    }
    paths
}

fn imports_of(module: &[String], source: &str) -> Vec<(String, ModulePath)> {
    let source = source.split("\n#[cfg(test)]\nmod tests {").next().unwrap();
    let code = source.lines().filter_map(|line| line.split("//").next()).collect::<Vec<_>>().join("\n");
    let mut paths: Vec<_> = code.split("use ").skip(1).flat_map(flatten).collect();
    for (at, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        let inline = code[at..].split(|it: char| !it.is_alphanumeric() && !"_:".contains(it)).next().unwrap();
        paths.push(inline.split("::").map(String::from).collect());
    }
    let absolute = |path: ModulePath| {
        let mut whole = module.to_vec();
        let is_child = code.contains(&format!("mod {};", path[0]));
        (is_child || ["crate", "super", "self"].contains(&&*path[0])).then_some(())?;
        for step in path {
            match &*step {
                "crate" => whole.clear(),
                "super" => drop(whole.pop()),
                "self" | "" => {}
                _ => whole.push(step),
            }
        }
        Some((whole.last()?.clone(), whole))
    };
    paths.into_iter().filter_map(absolute).collect()
}

fn read(folder: &Path, module: &[String], imports: &mut Imports) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [module, &[name.to_owned()]].concat();
        if path.is_dir() && name != "tests" {
            read(&path, &inner, imports);
        } else if path.extension().is_some_and(|it| it == "rs") && !name.ends_with("tests") {
            let own = if ["mod", "lib", "main"].contains(&name) { module } else { &inner };
            imports.insert(own.to_vec(), imports_of(own, &fs::read_to_string(&path).unwrap()));
        }
    }
}

/// The module that defines what a path names, past any re-exports.
fn home<'a>(imports: &'a Imports, path: &'a [String]) -> &'a [String] {
    let length = (0..=path.len()).rfind(|length| imports.contains_key(&path[..*length])).unwrap();
    let mut known = imports[&path[..length]].iter();
    let source = known.find(|(name, source)| path.get(length) == Some(name) && !path.starts_with(source));
    source.map_or(&path[..length], |(_, source)| home(imports, source))
}

/// The modules that are in a circle. A module counts as importing whatever those inside it do.
fn circles(folder: &Path) -> Vec<String> {
    let (mut imports, mut edges) = (Imports::new(), BTreeMap::<_, BTreeSet<_>>::new());
    read(folder, &[], &mut imports);
    for (module, paths) in &imports {
        for target in paths.iter().map(|(_, path)| home(&imports, path)) {
            if let Some(fork) = module.iter().zip(target).position(|(one, other)| one != other) {
                edges.entry(&module[..=fork]).or_default().insert(&target[..=fork]);
            }
        }
    }
    let reaches_itself = |start: &&&[String]| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![**start]);
        while let Some(module) = pending.pop() {
            pending.extend(edges.get(module).into_iter().flatten().filter(|next| seen.insert(**next)));
        }
        seen.contains(**start)
    };
    edges.keys().filter(reaches_itself).map(|module| module.join("::")).collect()
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = ["runtime", "tools"].into_iter().flat_map(|it| fs::read_dir(root.join(it)).unwrap());
    let sources: Vec<PathBuf> = crates.map(|it| it.unwrap().path().join("src")).filter(|it| it.is_dir()).collect();
    assert!(sources.len() > 10);
    for folder in sources.into_iter().chain([root.join("tools/cli")]) {
        assert_eq!(circles(&folder), [""; 0], "in {}", folder.display());
    }
}

#[test]
fn a_circle_is_found_through_a_folder_and_a_re_export() {
    let folder = tempfile::tempdir().unwrap();
    for (name, source) in [
        ("lib.rs", "mod a; mod b; mod c; pub use b::{inner::Thing, Other};"),
        ("a.rs", "use std::fmt; use crate::{Thing, c};"),
        ("b/mod.rs", "pub mod inner; pub struct Other;"),
        ("b/inner.rs", "pub struct Thing(crate::a::Part);"),
        ("c.rs", "// use crate::a;"),
    ] {
        brushfire_content::write_atomically(&folder.path().join(name), source.as_bytes()).unwrap();
    }
    assert_eq!(circles(folder.path()), ["a", "b"]);
}
