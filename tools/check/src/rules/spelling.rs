//! Whether a name that may be new is really an old one, misspelt.

/// Stricter than a suggestion, which is for a name that is known to be wrong: `nail` is not a slip for `rail`.
fn is_slip(word: &str, known: &str) -> bool {
    let letters = |text: &str| String::from_iter(text.chars().filter(|it| !it.is_ascii_digit()));
    if word == known || word.len().abs_diff(known.len()) > 2 || word.len() > 64 || letters(word) == letters(known) {
        return false;
    }
    let (word, known) = (word.to_lowercase(), known.to_lowercase());
    // Only the words that differ count, or `weapon_nailgun` would be a slip for `weapon_railgun`.
    let shared: usize = word
        .split_inclusive('_')
        .zip(known.split_inclusive('_'))
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len())
        .sum();
    let (word, known) = (&word[shared..], &known[shared..]);
    let is_swap = || strsim::levenshtein(word, known) == 2;
    let starts_alike = word.chars().take(2).eq(known.chars().take(2));
    match strsim::osa_distance(word, known) {
        0 => true,
        1 if word.len() == known.len() => is_swap() && word.len() >= 4 || starts_alike && word.len() >= 7,
        1 => starts_alike && known.len() >= 4,
        2 => starts_alike && word.len() >= 9,
        _ => false,
    }
}

pub(super) fn slip_of<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known
        .into_iter()
        .filter(|known| is_slip(word, known))
        .min_by_key(|known| (strsim::osa_distance(word, known), *known))
}

#[test]
fn a_typo_is_a_slip_and_another_word_is_not() {
    let known = ["bullets", "speed", "splash", "rail", "shells", "cancelled", "team1", "weapon_railgun"];
    for (word, meant) in
        [("bulets", "bullets"), ("sped", "speed"), ("spalsh", "splash"), ("canceled", "cancelled"), ("Speed", "speed")]
    {
        assert_eq!(slip_of(word, known), Some(meant));
    }
    for word in ["slash", "nail", "spells", "team2", "speed", "flash", "weapon_nailgun"] {
        assert_eq!(slip_of(word, known), None, "{word}");
    }
}
