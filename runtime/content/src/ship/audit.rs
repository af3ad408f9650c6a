//! Mistakes in how a mod's files are named and placed, and in whose files it relies on.

use brushfire_formats::name::{same_letters, same_name};

use crate::files::names::{has_extension, split_extension, windows_name_error};
use crate::mods::package::{FileRole, Package};
use crate::xml::Document;
use crate::{AssetUse, BASE, Diagnostic, Library, Mod, Provider, Severity, decode_text, limits, normalize_path};

/// An error for each of the mod's files that Windows would refuse to unpack.
pub fn invalid_names(subject: &Mod) -> Vec<Diagnostic> {
    invalid_names_in(&subject.package)
}

pub(super) fn invalid_names_in(package: &Package) -> Vec<Diagnostic> {
    let refusal = |name: &str| {
        let why = name.split('/').find_map(windows_name_error)?;
        Some(Diagnostic::error(package.tree.describe(name), format!("{why}; rename it")))
    };
    package.shipped().into_iter().filter_map(|(_, entry)| refusal(&entry.name)).collect()
}

/// A warning for each file that looks like a script or a definition, and lies where neither is loaded from.
pub fn misplaced_files(subject: &Mod) -> Vec<Diagnostic> {
    let tree = &subject.package.tree;
    let root_element = |entry| {
        let text = decode_text(&tree.read_up_to(entry, limits::TEXT_FILE_BYTES).ok()?).ok()?;
        Some(Document::parse("".into(), text.into()).ok()?.root.name)
    };
    let warning = |(path, entry): (&str, _)| {
        let fix = match split_extension(path) {
            _ if FileRole::of(path) != FileRole::Asset => return None,
            (_, "lua") => "scripts go under scripts/, and tests directly in tests/",
            (stem, "luau") if !stem.ends_with(".d") => "a script's name ends in .lua",
            (stem, "txt") if has_extension(stem, &["lua", "xml"]) => "take the .txt off its name",
            (_, "xml") => match &*root_element(entry)? {
                "Actor" | "Patch" | "Patches" => "actors and patches go under actors/",
                "World" => "worlds go under maps/",
                "Layer" => "layers go under maps/",
                _ => return None,
            },
            _ => return None,
        };
        Some(Diagnostic::warning(tree.describe(&entry.name), format!("this file is never loaded; {fix}")).at(1, 1))
    };
    tree.sorted().into_iter().filter_map(warning).collect()
}

/// A warning for each name whose letter case is not its file's. Brushfire does not mind, but other tools do.
pub fn case_mismatches(library: &Library, subject: &Mod, uses: &[AssetUse]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    if let Some(manifest) = subject.package.tree.entries.get("mod.xml").filter(|entry| entry.name != "mod.xml") {
        let message = format!("`{}` is in the wrong letter case; rename it to `mod.xml`", manifest.name);
        warnings.push(Diagnostic::warning(subject.package.tree.describe(&manifest.name), message).at(1, 1));
    }
    let own = library.files.filtered(|provider| matches!(provider, Provider::Mod(id) if **id == subject.id));
    for used in uses.iter().filter(|used| subject.owns(&used.source.file)) {
        let Some(asset) = own.find(used.kind, &used.path) else { continue };
        let (written, real) = (used.path.replace('\\', "/"), asset.spelling());
        let steps = |path| split_extension(path).0.rsplit('/');
        let differs_in_case = |(written, real)| same_name(written, real) && !same_letters(written, real);
        if steps(&written).zip(steps(real)).any(differs_in_case) {
            let message = format!("`{}` differs in letter case from the file `{real}`", used.path);
            warnings.push(library.diagnostic(Severity::Warning, &used.source, message));
        }
    }
    warnings
}

/// An error for each asset that `subject` uses and that only content or a mod that it does not declare supplies.
pub fn borrowed_assets(library: &Library, subject: &Mod, uses: &[AssetUse]) -> Vec<Diagnostic> {
    let declared = library.files.filtered(|provider| match provider {
        Provider::Mod(id) => {
            **id == subject.id || &**id == BASE || subject.dependencies.iter().any(|known| **known == **id)
        }
        Provider::Content(_) => !subject.manifest.content.is_empty(),
        Provider::Map => false,
    });
    let (in_declared, anywhere) = (declared.finder(), library.files.finder());
    let (own, others): (Vec<_>, Vec<_>) = uses.iter().partition(|used| subject.owns(&used.source.file));
    // Whatever a dependency shows for a path, on any machine, this mod shows too.
    let shared_with_dependency = |used: &AssetUse| {
        others.iter().filter(|other| normalize_path(&other.path) == normalize_path(&used.path)).any(|other| {
            library.owner_of(&other.source.file).is_some_and(|owner| subject.dependencies.contains(&owner.id))
        })
    };
    let error = |used: &AssetUse| {
        let asset = anywhere(used).filter(|_| in_declared(used).is_none() && !shared_with_dependency(used))?;
        let (lender, declaration) = match &asset.provider {
            Provider::Mod(id) => (format!("the mod `{id}`"), format!("<Requires mod=\"{id}\"/>")),
            _ => (asset.origin(), "<Content name=\"…\"/>".into()),
        };
        let fix = format!("ship a file of your own, or add {declaration} to mod.xml");
        let message = format!("`{}` is borrowed from {lender}, which players may not have; {fix}", used.path);
        Some(library.diagnostic(Severity::Error, &used.source, message))
    };
    own.into_iter().filter_map(error).collect()
}
