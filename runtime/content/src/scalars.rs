//! Values written as text, where no other definition is needed to read them.

use std::ops::RangeInclusive;

use brushfire_formats::numbers::{self as typed, NumberError};
use glam::Vec4;

use crate::diagnostic::quoted;
use crate::schema::no_such_choice;
use crate::{Choice, Kind, Value};

const NUMBER: Kind = Kind::Number { min: None, max: None };

/// The items of a list that is split at spaces or commas.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
}

pub(crate) fn boolean(text: &str) -> Result<bool, String> {
    match &*text.to_ascii_lowercase() {
        "true" | "1" | "yes" | "on" => Ok(true),
        "false" | "0" | "no" | "off" => Ok(false),
        _ => Err(Kind::Bool.mismatch(text)),
    }
}

/// A finite number. `kind` is what an error says was expected.
fn number_of(kind: &Kind, text: &str) -> Result<f64, String> {
    match typed::number(text) {
        Ok(number) if (number as f32).is_finite() => Ok(number),
        Ok(_) => Err(format!("{} is not finite, or is too large", quoted(text))),
        Err(_) if text.replace([',', ' ', '\'', '_'], "").parse::<f64>().is_ok() => Err(separators(kind, text)),
        Err(_) => Err(kind.mismatch(text)),
    }
}

fn separators(kind: &Kind, text: &str) -> String {
    format!("{}; write decimals with a point, and thousands with no separator", kind.mismatch(text))
}

pub(crate) fn number(text: &str) -> Result<f64, String> {
    number_of(&NUMBER, text)
}

pub(crate) fn not_negative(text: &str) -> Result<f64, String> {
    let number = number(text)?;
    Kind::Number { min: Some(0.0), max: None }.check(&Value::Number(number)).map(|()| number)
}

/// In seconds. Quake's `-1` for "never" is the only negative one.
pub(crate) fn duration(text: &str) -> Result<f64, String> {
    let lower = text.to_ascii_lowercase();
    let (figure, per_second) = match (lower.strip_suffix("ms"), lower.strip_suffix('s')) {
        (None, Some(figure)) => (figure, 1.0),
        (figure, _) => (figure.unwrap_or(&lower), 1000.0),
    };
    match number_of(&Kind::Duration, figure.trim_end()) {
        Ok(-1.0) => Ok(-1.0),
        Ok(..0.0) => Err(format!("{} is negative, which a duration cannot be", quoted(text))),
        Ok(figure) => Ok(figure / per_second),
        Err(why) if figure.contains(',') => Err(why),
        Err(_) => Err(Kind::Duration.mismatch(text)),
    }
}

/// The parts of a vector or colour.
pub(crate) fn numbers(kind: &Kind, text: &str, count: RangeInclusive<usize>) -> Result<Vec<f32>, String> {
    match typed::numbers(text, count).map(|parts| Vec::from_iter(parts.into_iter().map(|part| part as f32))) {
        Ok(parts) if parts.iter().all(|part| part.is_finite()) => Ok(parts),
        Err(NumberError::Ambiguous) => Err(separators(kind, text)),
        _ => Err(kind.mismatch(text)),
    }
}

/// Refuses a list of numbers or durations in which a comma may be a decimal one, as in `0,5 1,5` or `0,5s`.
pub(crate) fn check_commas(item: &Kind, list: &str) -> Result<(), String> {
    for line in list.lines() {
        let words: Vec<&str> = line.split_whitespace().map(|word| word.trim_matches(',')).collect();
        let is_doubtful = |word: &&str| {
            let figure = word.trim_end_matches(char::is_alphabetic);
            let is_one_number = figure.contains(',') && typed::number(figure) != Err(NumberError::Malformed);
            is_one_number && (words.len() > 1 || figure.len() < word.len())
        };
        if let Some(word) = words.iter().copied().find(is_doubtful) {
            let (word, what) = (quoted(word), if *item == Kind::Duration { "durations" } else { "numbers" });
            return Err(format!(
                "{word} could be one or two {what}; write decimals with a point, or put a space after the comma"
            ));
        }
    }
    Ok(())
}

pub fn color(text: &str) -> Result<Vec4, String> {
    let mut channels: Vec<f32> = match text.strip_prefix('#') {
        Some(hex) if [6, 8].contains(&hex.len()) && hex.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
            let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).ok();
            (0..hex.len()).step_by(2).filter_map(byte).map(|byte| f32::from(byte) / 255.0).collect()
        }
        _ => numbers(&Kind::Color, text, 3..=4)?,
    };
    channels.resize(4, 1.0);
    let (color, alpha) = channels.split_at_mut(3);
    scale_channels(color).and(scale_channels(alpha)).map_err(|why| format!("{}: {why}", quoted(text)))?;
    Ok(Vec4::from_slice(&channels))
}

/// Brings channels that count to 255, as paint programs do, down to 1. Give alpha apart: CSS counts it to 1 either way.
pub(crate) fn scale_channels(channels: &mut [f32]) -> Result<(), &'static str> {
    /// Up to this, a channel over 1 is as likely to be brighter than white as nearly black.
    const BRIGHTEST: f32 = 8.0;
    let most = channels.iter().copied().fold(0.0, f32::max);
    let are_whole = channels.iter().all(|channel| channel.fract() == 0.0);
    if channels.iter().any(|channel| !(0.0..=255.0).contains(channel)) {
        Err("a colour's channels go from 0 to 1, or from 0 to 255")
    } else if most <= 1.0 || (most <= BRIGHTEST && !are_whole) {
        Ok(())
    } else if most <= BRIGHTEST || channels.iter().any(|channel| *channel > 0.0 && *channel < 1.0) {
        Err("it is unclear whether this colour counts to 1 or to 255; keep to 0 to 1, or write it as `#rrggbb`")
    } else {
        channels.iter_mut().for_each(|channel| *channel /= 255.0);
        Ok(())
    }
}

pub(crate) fn choice<'a>(choices: &'a [Choice], text: &str) -> Result<&'a Choice, String> {
    let by_code = || text.parse().ok().and_then(|code| choices.iter().find(|choice| choice.code == Some(code)));
    let by_name = choices.iter().find(|choice| choice.name.eq_ignore_ascii_case(text));
    by_name.or_else(by_code).ok_or_else(|| no_such_choice(choices, text))
}

/// The names of the flags that are set, in the schema's order.
pub(crate) fn flags(choices: &[Choice], text: &str) -> Result<Vec<Value>, String> {
    let mut set = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || c == ',' || c == '|').filter(|word| !word.is_empty()) {
        let Ok(mask) = word.parse::<i64>() else {
            set.push(choice(choices, word)?);
            continue;
        };
        let within = choices.iter().filter(|choice| choice.code.is_some_and(|code| code != 0 && mask & code == code));
        let unknown = within.clone().fold(mask, |rest, choice| rest & !choice.code.unwrap_or(0));
        if unknown != 0 {
            let known: Vec<_> =
                choices.iter().filter_map(|choice| Some(format!("{} {}", choice.code?, choice.name))).collect();
            return Err(format!("the mask {mask} holds {unknown}, which is no flag; they are: {}", known.join(", ")));
        }
        set.extend(within);
    }
    let in_order = choices.iter().filter(|choice| set.contains(choice));
    Ok(in_order.map(|choice| Value::Text(choice.name.as_str().into())).collect())
}

pub(crate) fn ranged(kind: &Kind, text: &str) -> Result<Value, String> {
    let value = Value::Number(number_of(kind, text)?);
    kind.check(&value).map(|()| value)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn durations() {
        for (text, seconds) in [("400ms", 0.4), ("2.5s", 2.5), ("600", 0.6), ("2 S", 2.0), ("-1", -1.0), ("2,5s", 2.5)]
        {
            assert_eq!(duration(text), Ok(seconds));
        }
        for (text, cause) in
            [("2min", "such as"), ("-2s", "negative"), ("2,500s", "point"), ("infs", "such as"), ("", "nothing")]
        {
            assert!(duration(text).unwrap_err().contains(cause), "{text}");
        }
    }

    #[test]
    fn ambiguous_and_endless_numbers_are_refused() {
        for text in ["1,000", "1 000", "NaN", "inf", "1e40", "12abc"] {
            assert!(number(text).is_err(), "{text}");
        }
        assert!(numbers(&Kind::Vector, "1,5 2,5", 3..=3).is_err());
        assert_eq!(numbers(&Kind::Vector, "1, \u{2212}2,3", 3..=3), Ok(vec![1.0, -2.0, 3.0]));
    }

    #[test]
    fn a_colour_counts_to_1_or_to_255() {
        for text in
            ["#FF3300", "1 0.2 0", "1 0,2 0", "255 51 0", "255, 51, 0,", "255 51 0 255", "255 51 0 1", "1 0.2 0 255"]
        {
            assert_eq!(color(text), Ok(Vec4::new(1.0, 0.2, 0.0, 1.0)), "{text}");
        }
        assert_eq!(color("255 1 0 0.5"), Ok(Vec4::new(1.0, 1.0 / 255.0, 0.0, 0.5)));
        assert_eq!(color("1.5 1 0"), Ok(Vec4::new(1.5, 1.0, 0.0, 1.0)));
        for text in ["2 2 2", "255 0.5 0", "256 0 0", "-1 0 0", "1,0,0,5", "#ff00", "1, 0,5, 0"] {
            assert!(color(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_list_whose_commas_may_be_decimal_ones_is_refused() {
        for list in ["1,2,3", "1,2", "1, 2.5, 3,", "1,2,3 4,5,6", "1s,2s", "1,2\n3,4"] {
            assert_eq!(check_commas(&NUMBER, list), Ok(()), "{list}");
        }
        for list in ["0,5 1,5", "0,5, 1", "0,5s", "1,000 2,000"] {
            assert!(check_commas(&NUMBER, list).unwrap_err().contains("with a point"), "{list}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_spelt_duration_reads_back_exactly(milliseconds in 0u32..5000, seconds in 0.0..100.0f64) {
            for seconds in [f64::from(milliseconds) / 1000.0, seconds] {
                prop_assert_eq!(duration(&Kind::Duration.spell(&Value::Number(seconds))), Ok(seconds));
            }
        }

        #[test]
        fn any_text_gives_finite_values_or_an_error(text in "[#0-9a-fé., e+ms-]{0,12}") {
            prop_assert!(color(&text).is_ok_and(Vec4::is_finite) || color(&text).is_err());
            prop_assert!(duration(&text).unwrap_or(0.0).is_finite());
        }
    }
}
