//! A map's entities: blocks of keys and values.

use glam::Vec3;

use crate::tokenizer::Tokenizer;
use crate::{FormatError, numbers};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Entity {
    /// In file order, repeats included, with the keys in lower case.
    pub pairs: Vec<(String, String)>,
    /// Of the opening brace, within the entity text.
    pub line: u32,
}

impl Entity {
    /// Of a repeated key, the last value counts.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().rev().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value.as_str())
    }

    /// The name, such as `*3`, of the brushes that it is made of.
    pub fn brush_model(&self) -> Option<&str> {
        self.get("model").filter(|model| model.starts_with('*'))
    }

    pub fn classname(&self) -> Option<&str> {
        self.get("classname")
    }

    /// The number that the value starts with: real maps hold values such as `"90.5f"`.
    pub fn number(&self, key: &str) -> Option<f32> {
        let text = self.get(key)?;
        numbers::number(text).ok().map(|it| it as f32).filter(|it| it.is_finite()).or_else(|| leading_number(text))
    }

    /// Missing parts are zero.
    pub fn vector(&self, key: &str) -> Option<Vec3> {
        let text = self.get(key)?;
        if let Ok(&[x, y, z]) = numbers::numbers(text, 3..=3).as_deref() {
            return Some(glam::dvec3(x, y, z).as_vec3()).filter(|it| it.is_finite());
        }
        let mut parts = text.split_whitespace().map_while(leading_number);
        Some(Vec3::new(parts.next()?, parts.next().unwrap_or(0.0), parts.next().unwrap_or(0.0)))
    }
}

/// The finite number at the start of `text`, whatever follows it.
pub fn leading_number(text: &str) -> Option<f32> {
    const LONGEST: usize = 48;
    let text = text.trim_start();
    let numeric = text.bytes().take(LONGEST).take_while(|byte| b"+-.0123456789eE".contains(byte)).count();
    (1..=numeric).rev().find_map(|end| text[..end].parse::<f32>().ok()).filter(|number| number.is_finite())
}

pub fn parse(source: &str) -> Result<Vec<Entity>, FormatError> {
    let mut words = Tokenizer::new(source);
    let mut entities = Vec::new();
    while let Some(opening) = words.next() {
        if !opening.is("{") {
            let found: String = opening.text.chars().take(40).collect();
            return Err(FormatError::at_line(opening.line, format!("an entity starts with `{{`, not {found:?}")));
        }
        let mut entity = Entity { pairs: Vec::new(), line: opening.line };
        loop {
            let key = words.next().ok_or_else(|| FormatError::at_line(opening.line, "this entity has no `}`"))?;
            if key.is("}") {
                break;
            }
            let value = words.next().filter(|value| !value.is("}"));
            let value = value.ok_or_else(|| FormatError::at_line(key.line, "this key has no value"))?;
            entity.pairs.push((key.text.to_ascii_lowercase(), value.text.to_owned()));
        }
        entities.push(entity);
    }
    Ok(entities)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn keys_ignore_case_and_the_last_repeat_wins() {
        let source = "// made by hand\r\n{\r\n\"Angle\" \"1\" /* a\nb */ \"ANGLE\" \"90.5f\"\n\"text\" \"} //\" }\n{ origin \"1 2\" }";
        let entities = parse(source).unwrap();
        assert_eq!(entities[0].number("angle"), Some(90.5));
        assert_eq!(entities[0].get("text"), Some("} //"));
        assert_eq!(entities[1].vector("origin"), Some(Vec3::new(1.0, 2.0, 0.0)));
        assert_eq!((entities[0].line, entities[1].line), (2, 6));
    }

    #[test]
    fn decimal_and_stray_commas_are_read_as_meant() {
        let entity = &parse(r#"{ "wait" "0,5" "origin" "100,5 -80,5 32" "angles" "0, 90, 0" }"#).unwrap()[0];
        assert_eq!(entity.number("wait"), Some(0.5));
        assert_eq!(entity.vector("origin"), Some(Vec3::new(100.5, -80.5, 32.0)));
        assert_eq!(entity.vector("angles"), Some(Vec3::Y * 90.0));
    }

    #[test]
    fn errors_name_the_line() {
        for (source, message) in [
            ("{ }\nstray", "line 2: an entity starts with `{`, not \"stray\""),
            ("\n{\n\"a\" \"b\"", "line 2: this entity has no `}`"),
            ("{\n\"a\"\n}", "line 2: this key has no value"),
        ] {
            assert_eq!(parse(source).unwrap_err().to_string(), message);
        }
    }

    proptest! {
        #![proptest_config(crate::fuzz::config())]

        #[test]
        fn what_is_written_reads_back(pairs in prop::collection::vec(("[a-z_{}]{1,8}", "[^\"]{0,12}"), 0..6)) {
            let body: String = pairs.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
            prop_assert_eq!(parse(&format!("{{\n{body}}}")).unwrap(), [Entity { pairs, line: 1 }]);
        }

        #[test]
        fn any_text_is_read_or_refused_at_one_of_its_lines(source in "[{}\"/* \naé1]{0,40}") {
            if let Err(FormatError::Syntax { line, .. }) = parse(&source) {
                prop_assert!(line as usize <= source.split('\n').count());
            }
        }
    }
}
