//! `.skin` files, which give a model's surfaces their shaders.

use crate::FormatError;
use crate::name::fold_name;

/// From one file. More would only bury the first.
const MOST_PROBLEMS: usize = 20;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Skin {
    /// Surface names, in lower case, and their shaders.
    pub surfaces: Vec<(String, String)>,
    /// The lines of which something was skipped.
    pub problems: Vec<FormatError>,
}

impl Skin {
    /// Reads lines of `surface,shader`. As in Quake III, a tag needs no line of its own, and spaces do for the comma.
    pub fn parse(source: &str) -> Self {
        let mut skin = Self::default();
        for (number, line) in (1..).zip(source.lines()) {
            let line = line.split_once("//").map_or(line, |(code, _)| code);
            let has_comma = line.contains(',');
            let fields = line.split(|c: char| c == ',' || c == '\r' || !has_comma && c.is_whitespace());
            let fields = fields.map(|it| it.trim_matches(|c: char| c.is_whitespace() || "\"\u{feff}\0".contains(c)));
            let mut fields = fields.filter(|field| !field.is_empty());
            while let Some(surface) = fields.find(|field| !field.to_ascii_lowercase().starts_with("tag_")) {
                match fields.next() {
                    Some(shader) => skin.surfaces.push((fold_name(surface), shader.to_owned())),
                    // The surface keeps the model's own shader.
                    None if line.trim_end().ends_with(',') => {}
                    None if skin.problems.len() == MOST_PROBLEMS => {}
                    None => {
                        let problem = format!("`{surface:.64}` is skipped; each line is `surface,shader`");
                        skin.problems.push(FormatError::at_line(number, problem));
                    }
                }
            }
        }
        skin
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    impl Skin {
        fn shader(&self, surface: &str) -> Option<&str> {
            self.surfaces
                .iter()
                .find(|(name, _)| crate::name::same_name(name, surface))
                .map(|(_, shader)| shader.as_str())
        }
    }

    #[test]
    fn tags_comments_and_quotes_are_left_out() {
        let skin = Skin::parse("\u{feff}H_Head, \"skins/Head.tga\" // face\r\ntag_head,\r\n\r\nu_torso,skins/body");
        assert_eq!(skin.surfaces.len(), 2);
        assert_eq!((skin.shader("h_head"), skin.shader("U_TORSO")), (Some("skins/Head.tga"), Some("skins/body")));
    }

    #[test]
    fn other_spellings_are_read_and_what_is_left_over_is_named() {
        for source in ["tag_torso,a,b", "a\tb", "a,b,", "TAG_HEAD\nc,\na , b"] {
            assert_eq!(Skin::parse(source), Skin { surfaces: vec![("a".into(), "b".into())], problems: vec![] });
        }
        let skin = Skin::parse("a;b\nwet cloth,c,checked");
        assert_eq!(skin.surfaces, [("wet cloth".into(), "c".into())]);
        let problems = Vec::from_iter(skin.problems.iter().map(ToString::to_string));
        let advice = "is skipped; each line is `surface,shader`";
        assert_eq!(problems, [format!("line 1: `a;b` {advice}"), format!("line 2: `checked` {advice}")]);
    }

    proptest! {
        #![proptest_config(crate::fuzz::config())]

        #[test]
        fn every_listed_surface_has_a_shader(source in "[,\"/ \r\naAé]{0,40}") {
            let skin = Skin::parse(&source);
            prop_assert!(skin.surfaces.iter().all(|(name, _)| skin.shader(name).is_some_and(|it| !it.is_empty())));
        }
    }
}
