//! Rules for the names of files.

use brushfire_formats::name::fold_name;

use crate::diagnostic::quoted;
pub(crate) use brushfire_formats::name::{has_extension, split_extension};

/// The form in which paths are compared: [folded](fold_name), with forward slashes and no empty or `.` steps.
/// `None` if the path climbs out of its root.
pub fn normalize_path(path: &str) -> Option<String> {
    let mut normal = String::with_capacity(path.len());
    for step in path.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." if normal.is_empty() => return None,
            ".." => normal.truncate(normal.rfind('/').unwrap_or(0)),
            _ => {
                if !normal.is_empty() {
                    normal.push('/');
                }
                normal.push_str(step);
            }
        }
    }
    Some(fold_name(normal))
}

/// Whether the name is that of a zip archive.
pub fn is_archive(path: &str) -> bool {
    has_extension(path, &["pk3", "zip"])
}

/// Whether the name is that of a level, its source, or an archive that may hold one.
pub fn is_level(path: &str) -> bool {
    has_extension(path, &["bsp", "map"]) || is_archive(path)
}

/// Whether a file or folder of this name was left by an editor, a file manager or version control.
pub(crate) fn is_junk(name: &str) -> bool {
    // Vim writes `4913` to see whether it may; JetBrains editors end their temporary names in underscores.
    const NAMES: [&str; 5] = ["__MACOSX", "Thumbs.db", "desktop.ini", "4913", "Icon\r"];
    name.starts_with(['.', '~'])
        || name.ends_with(['~', '#'])
        || name.ends_with("___")
        || NAMES.iter().any(|junk| junk.eq_ignore_ascii_case(name))
        || has_extension(
            name,
            &["swp", "swo", "swx", "tmp", "bak", "orig", "rej", "part", "crdownload", "blend1", "lin"],
        )
}

/// Whether a file ships with its mod but means nothing to the game, so that changing it need not reload anything.
/// A game whose output goes to such a file in its own mod would otherwise reload for ever.
pub(crate) fn is_notes_or_log(path: &str) -> bool {
    has_extension(path, &["txt", "md", "log", "out", "csv", "json", "jsonl"])
}

/// Why Windows would refuse to create a file or folder of this name.
pub fn windows_name_error(name: &str) -> Option<String> {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    if let Some(forbidden) = name.chars().find(|&c| c.is_control() || r#"<>:"|?*\"#.contains(c)) {
        Some(format!("Windows does not allow {forbidden:?} in a name"))
    } else if name.ends_with(['.', ' ']) {
        Some("Windows does not allow a name to end in a dot or a space".into())
    } else if ["CON", "PRN", "AUX", "NUL"].contains(&&*stem)
        || port.is_some_and(|n| matches!(n.as_bytes(), [b'0'..=b'9']))
    {
        Some(format!("Windows keeps the name {stem} for a device"))
    } else {
        None
    }
}

/// A mod's id in lower case. It is also a file name and part of an element name, hence the rules.
pub fn mod_id(text: &str) -> Result<String, String> {
    const LONGEST: usize = 64;
    let allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    if !text.starts_with(|c: char| c.is_ascii_alphanumeric()) || !text.chars().all(allowed) || text.len() > LONGEST {
        let rule = format!("up to {LONGEST} letters, digits, `_` and `-`, starting with a letter or digit");
        return Err(format!("{} cannot be a mod's id, which is {rule}", quoted(text)));
    }
    windows_name_error(text).map_or_else(|| Ok(text.to_ascii_lowercase()), Err)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_compare_whatever_their_spelling_and_never_climb_out() {
        assert_eq!(normalize_path(r"\Models//.\x\..\É.MD3").as_deref(), Some("models/é.md3"));
        assert_eq!(normalize_path("models/../../secret"), None);
    }

    #[test]
    fn names_that_windows_refuses() {
        for name in ["aux.xml", "COM1", "what?.wav", "a:b", "dots.", "nul .lua"] {
            assert!(windows_name_error(name).is_some(), "{name}");
        }
        for name in ["auxiliary.xml", "com10.lua", "con_tent", "a b.png"] {
            assert_eq!(windows_name_error(name), None);
        }
    }
}
