//! Which script a `require` means.

use super::{Library, Mod, Script};
use crate::{did_you_mean, normalize_path, quoted};

impl Script {
    /// Its path under `scripts/`, with no extension.
    pub fn module_path(&self) -> &str {
        let path = self.path.strip_prefix("scripts/").unwrap_or(&self.path);
        path.strip_suffix(".lua").unwrap_or(path)
    }

    pub fn is_screen(&self) -> bool {
        self.path.starts_with("scripts/screens/") && !self.is_view()
    }

    pub fn is_view(&self) -> bool {
        self.path.ends_with(".view.lua") && !self.is_test()
    }

    /// Whether its text has the call that declares this behaviour, even if that has failed.
    pub fn declares(&self, behaviour: &str) -> bool {
        ['"', '\''].iter().any(|quote| self.text.contains(&format!("behaviour({quote}{behaviour}{quote}")))
    }

    pub fn is_test(&self) -> bool {
        self.path.starts_with("tests/")
    }
}

impl Library {
    /// Whether it has the same mods, with the same manifests, and scripts of the same names.
    pub fn has_layout_of(&self, other: &Self) -> bool {
        let is_same = |(own, other): (&Mod, &Mod)| {
            own.manifest == other.manifest
                && own.scripts.iter().map(|it| &it.file).eq(other.scripts.iter().map(|it| &it.file))
        };
        self.mods.len() == other.mods.len() && self.mods.iter().zip(&other.mods).all(is_same)
    }

    /// The module that the mod at `from` means by `name`: its mod's place in the load order, and its own in the mod.
    /// `caller` is the path of the script that asks, which a relative name starts from.
    pub fn find_module(&self, from: usize, caller: Option<&str>, name: &str) -> Result<(usize, usize), String> {
        let requirer = &self.mods[from];
        let (owner, path) = match name.strip_prefix('@').and_then(|aliased| aliased.split_once('/')) {
            Some(("self", path)) if let Some(caller) = caller => {
                let module = caller.strip_suffix(".lua").unwrap_or(caller);
                (requirer.id.clone(), under_scripts(module.strip_suffix("/init").unwrap_or(module), path))
            }
            // Luau's aliases ignore case.
            Some((alias, path)) => (alias.to_ascii_lowercase(), path.to_owned()),
            None if let Some(caller) = caller.filter(|_| name.starts_with('.')) => {
                (requirer.id.clone(), under_scripts(caller, &format!("../{name}")))
            }
            None => name.split_once(':').map_or((requirer.id.clone(), name.into()), |(a, b)| (a.into(), b.into())),
        };
        let place = self.mods.iter().position(|it| it.id == owner);
        let Some(place) = place.filter(|_| owner == requirer.id || requirer.dependencies.contains(&owner)) else {
            let nearest = did_you_mean(&owner, requirer.dependencies.iter().chain([&requirer.id]).map(String::as_str));
            let hint = nearest.map(|id| format!("; did you mean `@{id}/{path}`?")).unwrap_or_default();
            return Err(match place {
                Some(_) => {
                    format!("`{}` uses `{name}` without <Requires mod=\"{owner}\"/> in its mod.xml", requirer.id)
                }
                None => format!("`{name}` is in the mod `{owner}`, which is not loaded{hint}"),
            });
        };
        let path = normalize_path(&path).unwrap_or(path);
        let (path, scripts) = (path.strip_suffix(".lua").unwrap_or(&path), &self.mods[place].scripts);
        // Plain Lua writes `a.b` for `a/b`, and takes a folder's `init` for the folder.
        let slashed = path.replace('.', "/");
        let mut files =
            [path, &slashed].into_iter().flat_map(|it| ["", "/init"].map(|end| format!("scripts/{it}{end}.lua")));
        let found = files.find_map(|file| scripts.binary_search_by(|script| script.path.cmp(&file)).ok());
        found.map(|index| (place, index)).ok_or_else(|| self.no_such_module(place, &slashed))
    }

    fn no_such_module(&self, owner: usize, path: &str) -> String {
        let paths = |each: &Mod| each.scripts.iter().map(|it| it.module_path().to_owned()).collect();
        let known = &self.modules.get_or_init(|| self.mods.iter().map(paths).collect())[owner];
        let id = &self.mods[owner].id;
        let hint = did_you_mean(path, known.near(path)).map(|nearest| format!("; did you mean `@{id}/{nearest}`?"));
        format!("there is no module in `{id}` named {}{}", quoted(path), hint.unwrap_or_default())
    }
}

/// Where `path` leads from `start`, which is from the mod's root.
fn under_scripts(start: &str, path: &str) -> String {
    let mut steps: Vec<&str> = start.split('/').collect();
    for step in path.split('/').filter(|step| *step != ".") {
        if step != ".." || steps.pop().is_none() {
            steps.push(step);
        }
    }
    steps.strip_prefix(&["scripts"]).map_or_else(|| format!("../{}", steps.join("/")), |steps| steps.join("/"))
}
