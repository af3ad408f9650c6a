//! The XML files of one edit, until they are saved together.

use std::path::Path;

use super::revision::FileChange;
use super::splice::OpenFile;
use crate::{Library, Mod};

#[derive(Default)]
pub(super) struct Draft {
    files: Vec<OpenFile>,
}

impl Draft {
    /// `blank` is what the file starts as, if it may be new.
    pub fn open(&mut self, path: &Path, blank: Option<&str>) -> Result<&mut OpenFile, String> {
        match self.files.iter().position(|file| file.path == path) {
            Some(at) => Ok(&mut self.files[at]),
            None => Ok(self.files.push_mut(OpenFile::read(path, blank)?)),
        }
    }

    /// Adds the mod `id` to what `owner`'s manifest requires, unless it is there.
    pub fn require(&mut self, library: &Library, owner: &Mod, id: &str, optional: bool) -> Result<(), String> {
        let manifest = self.open(Path::new(&*owner.manifest.source.file), None)?;
        let root = &manifest.document.root;
        let mut required = root.children.iter().filter(|child| &*child.name == "Requires");
        if id == owner.id || required.any(|child| child.get("mod").is_some_and(|it| it.eq_ignore_ascii_case(id))) {
            return Ok(());
        } else if depends_on(library, id, &owner.id) {
            let fix = format!("name `{id}`'s folder with --mod");
            return Err(format!("`{id}` builds on `{}`, which therefore cannot use it; {fix}", owner.id));
        }
        let optional = if optional { " optional=\"true\"" } else { "" };
        manifest.splice(vec![manifest.add_child(root, &format!("<Requires mod=\"{id}\"{optional}/>"))])
    }

    /// Manifests come first, so that a reload between two writes finds what it needs.
    pub fn changes(mut self) -> Vec<FileChange> {
        self.files.sort_by_key(|file| &*file.document.root.name != "Mod");
        self.files.into_iter().filter_map(OpenFile::change).collect()
    }
}

fn depends_on(library: &Library, id: &str, other: &str) -> bool {
    // A mod comes after its dependencies, so one pass finds all that build on `other`.
    let mut builders = vec![other];
    for each in &library.mods {
        if other == crate::BASE || each.dependencies.iter().any(|needed| builders.contains(&&**needed)) {
            builders.push(&each.id);
        }
    }
    builders.contains(&id)
}
