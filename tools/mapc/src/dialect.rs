//! Which game's habits a source has. That decides what its light keys mean, and some of its textures' names.

use crate::job::Problem;
use crate::source::SourceEntity;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Quake3,
    Quake,
    HalfLife,
}

impl Dialect {
    /// Of `worldspawn`. The compiled map has it too, for the game's scripts.
    pub const KEY: &str = "_dialect";

    pub fn name(self) -> &'static str {
        match self {
            Self::Quake3 => "quake3",
            Self::Quake => "quake",
            Self::HalfLife => "halflife",
        }
    }

    /// `sources` starts with `worldspawn`.
    pub fn of(text: &str, sources: &[SourceEntity]) -> Result<Self, Problem> {
        let world = &sources[0];
        if let Some(asked) = world.keys.get(Self::KEY).filter(|name| !name.is_empty()) {
            let named = [Self::Quake3, Self::Quake, Self::HalfLife]
                .into_iter()
                .find(|it| it.name().eq_ignore_ascii_case(asked));
            let message = format!("`{}` is `quake`, `halflife` or `quake3`, not `{asked:.40}`", Self::KEY);
            return named.ok_or_else(|| Problem::new(world.line_of(Self::KEY), message));
        }
        let names = || sources.iter().flat_map(|it| &it.brushes).flat_map(|it| &it.faces).map(|face| &face.texture);
        // A map that was converted for Quake III may still name WADs, but its textures are in folders.
        let is_bare = |name: &&String| name.matches('/').count() == 1;
        let uses_wads = world.keys.get("wad").is_some_and(|it| !it.is_empty())
            && 2 * names().filter(is_bare).count() > names().count();
        let has_colored_light =
            |it: &SourceEntity| it.keys.get("_light").is_some_and(|it| it.split_whitespace().count() >= 3);
        // TrenchBroom's first line names the game.
        Ok(match text.lines().next().and_then(|line| line.split_once("// Game:")).map(|(_, game)| game.trim()) {
            Some("Quake" | "Hexen 2") => Self::Quake,
            Some("Half-Life") => Self::HalfLife,
            _ if uses_wads && sources.iter().any(has_colored_light) => Self::HalfLife,
            _ if uses_wads => Self::Quake,
            _ => Self::Quake3,
        })
    }
}

/// TrenchBroom numbers its entities in the same way, but names the game first.
pub fn is_saved_by_radiant(text: &str) -> bool {
    text.trim_start().starts_with("// entity 0")
}
