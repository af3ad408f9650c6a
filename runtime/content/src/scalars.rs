//! Values written as text, where no other definition is needed to read them.

use glam::Vec4;

use crate::diagnostic::{quoted, suggestion};
use crate::{Choice, Kind, Value};

const NUMBER: Kind = Kind::Number { min: None, max: None };

pub(crate) fn boolean(text: &str) -> Result<bool, String> {
    match &*text.to_ascii_lowercase() {
        "true" | "1" | "yes" | "on" => Ok(true),
        "false" | "0" | "no" | "off" => Ok(false),
        _ => Err(Kind::Bool.mismatch(text)),
    }
}

/// A finite number. `kind` is what an error says was expected.
fn number_of(kind: &Kind, text: &str) -> Result<f64, String> {
    // Documents and web pages put a minus sign where a keyboard has a hyphen.
    match text.parse().or_else(|_| text.replace('\u{2212}', "-").parse::<f64>()) {
        Ok(number) if (number as f32).is_finite() => Ok(number),
        Ok(_) => Err(format!("{} is not finite, or is too large", quoted(text))),
        Err(_) if text.replace([',', ' ', '\'', '_'], "").parse::<f64>().is_ok() => {
            Err(format!("{}; write decimals with a point, and thousands with no separator", kind.mismatch(text)))
        }
        Err(_) => Err(kind.mismatch(text)),
    }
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

/// Numbers split by commas or by spaces. A mix such as `1,5 2` may hold a decimal comma, and is refused.
pub(crate) fn numbers(kind: &Kind, text: &str) -> Result<Vec<f32>, String> {
    let parts: Vec<&str> =
        if text.contains(',') { text.split(',').collect() } else { text.split_whitespace().collect() };
    parts.iter().map(|part| number(part.trim()).map(|number| number as f32).map_err(|_| kind.mismatch(text))).collect()
}

pub(crate) fn color(text: &str) -> Result<Vec4, String> {
    let channels = match text.strip_prefix('#') {
        Some(hex) if hex.len() % 2 == 0 && hex.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
            let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).ok();
            (0..hex.len()).step_by(2).filter_map(byte).map(|byte| f32::from(byte) / 255.0).collect()
        }
        _ => numbers(&Kind::Color, text)?,
    };
    match channels[..] {
        [r, g, b] => Ok(Vec4::new(r, g, b, 1.0)),
        [r, g, b, a] => Ok(Vec4::new(r, g, b, a)),
        _ => Err(Kind::Color.mismatch(text)),
    }
}

pub(crate) fn choice<'a>(choices: &'a [Choice], text: &str) -> Result<&'a Choice, String> {
    let by_code = || text.parse().ok().and_then(|code| choices.iter().find(|choice| choice.code == Some(code)));
    choices.iter().find(|choice| choice.name.eq_ignore_ascii_case(text)).or_else(by_code).ok_or_else(|| {
        format!(
            "{} is not one of the choices{}",
            quoted(text),
            suggestion(text, choices.iter().map(|choice| &*choice.name))
        )
    })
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
    Ok(choices
        .iter()
        .filter(|choice| set.contains(choice))
        .map(|choice| Value::Text(choice.name.as_str().into()))
        .collect())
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
        for (text, seconds) in [("400ms", 0.4), ("2.5s", 2.5), ("600", 0.6), ("2 S", 2.0), ("-1", -1.0)] {
            assert_eq!(duration(text), Ok(seconds));
        }
        for (text, cause) in
            [("2min", "such as"), ("-2s", "negative"), ("2,5s", "point"), ("infs", "such as"), ("", "nothing")]
        {
            assert!(duration(text).unwrap_err().contains(cause), "{text}");
        }
    }

    #[test]
    fn ambiguous_and_endless_numbers_are_refused() {
        for text in ["1,5", "1,000", "1 000", "NaN", "inf", "1e40", "12abc"] {
            assert!(number(text).is_err(), "{text}");
        }
        assert!(numbers(&Kind::Vector, "1,5 2,5").is_err());
        assert_eq!(numbers(&Kind::Vector, "1, \u{2212}2,3"), Ok(vec![1.0, -2.0, 3.0]));
        assert_eq!(color("#FF000000"), Ok(Vec4::X));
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
