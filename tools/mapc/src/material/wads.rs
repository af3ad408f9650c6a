//! The WADs that a map names.

use std::path::Path;

use brushfire_content::Files;
use brushfire_formats::wad::palette::{self, Palette};
use brushfire_formats::wad::{Wad, WadTexture};
use rayon::prelude::*;

use crate::job::Problem;
use crate::source::SourceEntity;

const MOST_WADS: usize = 64;
/// Of all of one map's WADs.
const MOST_BYTES: usize = 1 << 30;

pub struct Wads {
    /// Each with its file, for messages. An earlier one's texture wins.
    wads: Vec<(String, Wad)>,
    palette: Palette,
    /// Of the key.
    line: u32,
    /// Some were not found, which explains any texture that is missing.
    pub is_incomplete: bool,
}

impl Wads {
    /// `map` is the source's own file.
    pub fn load(world: &SourceEntity, map: &Path, files: &Files, warnings: &mut Vec<Problem>) -> Result<Self, Problem> {
        let (line, paths) =
            (world.line_of("wad"), world.keys.get("wad").or(world.keys.get("_wad")).unwrap_or_default());
        let paths = Vec::from_iter(paths.split(';').map(str::trim).filter(|path| !path.is_empty()));
        if paths.len() > MOST_WADS {
            return Err(Problem::new(line, format!("a map may name at most {MOST_WADS} WADs")));
        }
        let found: Vec<_> = paths.par_iter().map(|path| files.find_wad(path, map)).collect();
        let (mut wads, mut lost, mut total) = (Vec::new(), Vec::new(), 0);
        for (path, file) in paths.into_iter().zip(found) {
            let Some(file) = file else {
                lost.push(format!("`{:.80}`", path.rsplit(['/', '\\']).next().unwrap_or(path)));
                continue;
            };
            let damaged = |why: String| Problem::new(line, format!("{}: {why}", file.origin()));
            let bytes = file.bytes().map_err(damaged)?;
            total += bytes.len();
            if total > MOST_BYTES {
                return Err(damaged(format!("with this one, the map's WADs hold over {} MiB", MOST_BYTES >> 20)));
            }
            wads.push((file.origin(), Wad::parse(bytes).map_err(|why| damaged(why.to_string()))?));
        }
        if !lost.is_empty() {
            let (verb, them) = if lost.len() == 1 { ("is", "it") } else { ("are", "them") };
            let message =
                format!("{} {verb} not found; put {them} anywhere in the mod, or beside the map", lost.join(", "));
            warnings.push(Problem::new(line, message));
        }
        let own_palette = files.read("gfx/palette.lmp").ok().and_then(|bytes| palette::from_bytes(&bytes));
        Ok(Self { wads, palette: own_palette.unwrap_or_else(palette::quake), line, is_incomplete: !lost.is_empty() })
    }

    /// `name` has a `#` where a WAD has a `*`.
    pub fn texture(&self, name: &str) -> Result<Option<WadTexture>, Problem> {
        let name = name.replace('#', "*");
        let Some((file, wad)) = self.wads.iter().find(|(_, wad)| wad.has(&name)) else { return Ok(None) };
        wad.texture(&name, &self.palette).map(Some).map_err(|why| Problem::new(self.line, format!("{file}: {why}")))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.wads.iter().flat_map(|(_, wad)| wad.names())
    }
}
