//! Numbers as people type them, with a decimal point or a decimal comma.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    Malformed,
    /// Its commas could mean two things, as in `1,500`.
    Ambiguous,
}

/// It may be infinite, or NaN.
pub fn number(text: &str) -> Result<f64, NumberError> {
    // Documents and web pages put a minus sign where a keyboard has a hyphen.
    let parse = |text: &str| text.parse().or_else(|_| text.replace('\u{2212}', "-").parse());
    let text = text.trim();
    let Some((whole, fraction)) = text.split_once(',') else { return parse(text).map_err(|_| NumberError::Malformed) };
    let digits = whole.trim_start_matches(['-', '+', '\u{2212}']);
    let are_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if !are_digits(digits) || !are_digits(fraction) {
        Err(NumberError::Malformed)
    } else if fraction.len() == 3 && digits.len() <= 3 && !digits.starts_with('0') {
        Err(NumberError::Ambiguous)
    } else {
        parse(&format!("{whole}.{fraction}")).map_err(|_| NumberError::Malformed)
    }
}

/// The parts of a vector or a colour. Their count tells a comma that splits two from one inside a number.
pub fn numbers(text: &str, count: RangeInclusive<usize>) -> Result<Vec<f64>, NumberError> {
    let text = text.trim();
    let text = text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(text);
    let text = text.trim_matches(|c: char| c == ',' || c.is_whitespace());
    let read = |parts: Vec<&str>| match count.contains(&parts.len()) {
        true => parts.into_iter().map(number).collect::<Result<Vec<_>, _>>(),
        false => Err(NumberError::Malformed),
    };
    let words = text.split(|c: char| c == ';' || c.is_whitespace()).map(|word| word.trim_matches(','));
    let by_spaces = read(words.filter(|word| !word.is_empty()).collect());
    match (read(text.splitn(count.end() + 1, ',').collect()), by_spaces) {
        (Ok(one), Ok(other)) if one.len() != other.len() => Err(NumberError::Ambiguous),
        (Ok(numbers), _) => Ok(numbers),
        (Err(_), by_spaces) => by_spaces,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_comma_is_a_decimal_one_unless_it_could_mark_thousands() {
        for (text, value) in
            [("0,5", 0.5), ("-12,25", -12.25), ("0,125", 0.125), ("1024,125", 1024.125), ("\u{2212}2", -2.0)]
        {
            assert_eq!(number(text), Ok(value), "{text}");
        }
        assert_eq!(number("1,500"), Err(NumberError::Ambiguous));
        for text in ["1,000,000", "1.000,5", "1, 5", "5,", ",5", "1 000", ""] {
            assert_eq!(number(text), Err(NumberError::Malformed), "{text}");
        }
    }

    #[test]
    fn the_count_decides_what_a_comma_is() {
        for text in ["1.5 2 -3", "1,5 2 -3", "1,5, 2, -3", "1.5,2,-3", "1.5, 2, -3,", "1.5 2, -3", "(1,5; 2; -3)"] {
            assert_eq!(numbers(text, 3..=3), Ok(vec![1.5, 2.0, -3.0]), "{text}");
        }
        assert_eq!(numbers("1, 0,5, 0", 3..=4), Err(NumberError::Ambiguous));
        assert_eq!(numbers("1,500 0 0", 3..=3), Err(NumberError::Ambiguous));
        for text in ["1,5 2,5", "1,,2", "1 2", "1 2 3 4", "1,2,3,4"] {
            assert_eq!(numbers(text, 3..=3), Err(NumberError::Malformed), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::fuzz::config())]

        #[test]
        fn a_vector_is_read_as_meant_however_it_is_punctuated(
            quarters in prop::array::uniform3(-9999..9999),
            separator in prop::sample::select(vec![" ", ", ", "  ", "; ", "\t"]),
            point in prop::sample::select(vec![".", ","]),
        ) {
            let meant = quarters.map(|it| f64::from(it) / 4.0);
            let text = meant.map(|it| it.to_string().replace('.', point)).join(separator);
            prop_assert_eq!(numbers(&text, 3..=3), Ok(meant.to_vec()));
        }
    }
}
