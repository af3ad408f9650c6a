//! Names match whatever their letter case and Unicode form: a Mac stores `ü` as `u` and a mark, and keyboards type it whole.

use unicode_normalization::UnicodeNormalization;

/// The form in which names are compared: lower case, and composed (NFC).
pub fn fold_name(name: impl Into<String>) -> String {
    let mut name = name.into();
    name.make_ascii_lowercase();
    if name.is_ascii() { name } else { name.to_lowercase().nfc().collect() }
}

pub fn same_name(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || !a.is_ascii() && !b.is_ascii() && fold_name(a) == fold_name(b)
}

/// Whether two names look alike, though their bytes may differ.
pub fn same_letters(a: &str, b: &str) -> bool {
    a.nfc().eq(b.nfc())
}

/// The path's extension without its dot, and what comes before.
pub fn split_extension(path: &str) -> (&str, &str) {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains(['/', '\\'])).unwrap_or((path, ""))
}

/// The name of the definition that a use of a shader asks for. As in Quake III, only the use drops its extension.
pub fn shader_name(used: &str) -> String {
    fold_name(split_extension(used).0.replace('\\', "/"))
}

pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let (_, extension) = split_extension(path);
    extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_form_do_not_matter_and_accents_do() {
        assert_eq!(["TÜR", "Tu\u{308}r", "\u{1106}\u{116e}\u{11ab}"].map(fold_name), ["tür", "tür", "문"]);
        assert!(same_name("TÜR", "tu\u{308}r") && !same_name("tür", "tur"));
        assert!(same_letters("Tür", "Tu\u{308}r") && !same_letters("Tür", "tür"));
    }
}
