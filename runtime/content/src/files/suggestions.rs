//! Finds the file that a missing path is most likely a typo of, without going through every file each time.

use rustc_hash::FxHashMap;

use crate::{NameIndex, did_you_mean};

pub(super) struct Suggestions {
    names_by_folder: FxHashMap<String, NameIndex>,
    folders_by_name: FxHashMap<String, NameIndex>,
}

/// The folder keeps its slash.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

impl<'a> FromIterator<&'a str> for Suggestions {
    fn from_iter<I: IntoIterator<Item = &'a str>>(paths: I) -> Self {
        let (mut names, mut folders) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (folder, name) in paths.into_iter().map(split) {
            names.entry(folder).or_default().push(name.to_owned());
            folders.entry(name).or_default().push(folder.to_owned());
        }
        let indexed = |lists: FxHashMap<&str, Vec<String>>| {
            lists.into_iter().map(|(key, list)| (key.to_owned(), NameIndex::from_iter(list))).collect()
        };
        Self { names_by_folder: indexed(names), folders_by_name: indexed(folders) }
    }
}

impl Suggestions {
    /// A like name in the same folder, or else the same name in another.
    pub fn nearest(&self, path: &str) -> Option<String> {
        let (folder, name) = split(path);
        let sibling = self.names_by_folder.get(folder).and_then(|names| did_you_mean(name, names.near(name)));
        sibling.map(|sibling| format!("{folder}{sibling}")).or_else(|| {
            let others = self.folders_by_name.get(name)?.near(folder).into_iter();
            others.min_by_key(|other| (strsim::osa_distance(other, folder), *other)).map(|it| format!("{it}{name}"))
        })
    }
}
