//! `.skin` files, which give a model's surfaces their shaders.

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Skin {
    /// Surface names, in lower case, and their shaders.
    pub surfaces: Vec<(String, String)>,
}

impl Skin {
    /// Reads lines of `surface,shader`. Any other line, such as a tag's, is skipped.
    pub fn parse(source: &str) -> Self {
        let unquoted =
            |field: &str| field.trim_matches(|c: char| c.is_whitespace() || "\"\u{feff}\0".contains(c)).to_owned();
        let lines = source.split(['\n', '\r']).map(|line| line.split_once("//").map_or(line, |(code, _)| code));
        let pairs = lines.filter_map(|line| line.split_once(','));
        let pairs = pairs.map(|(surface, shader)| (unquoted(surface).to_ascii_lowercase(), unquoted(shader)));
        Self {
            surfaces: pairs.filter(|(surface, shader)| !surface.starts_with("tag_") && !shader.is_empty()).collect(),
        }
    }

    pub fn shader(&self, surface: &str) -> Option<&str> {
        self.surfaces.iter().find(|(name, _)| name.eq_ignore_ascii_case(surface)).map(|(_, shader)| shader.as_str())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn tags_comments_and_quotes_are_left_out() {
        let skin = Skin::parse("\u{feff}H_Head, \"skins/Head.tga\" // face\r\ntag_head,\r\n\r\nu_torso,skins/body");
        assert_eq!(skin.surfaces.len(), 2);
        assert_eq!((skin.shader("h_head"), skin.shader("U_TORSO")), (Some("skins/Head.tga"), Some("skins/body")));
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
