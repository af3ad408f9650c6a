//! Texture archives: Quake's WAD2 and Half-Life's WAD3.

pub mod palette;

use std::collections::BTreeMap;
use std::ops::Range;

use self::palette::Palette;
use crate::FormatError;
use crate::image::{Image, LARGEST_SIDE};
use crate::name::fold_name;
use crate::record::{Record, describe_file, section};

const ENTRY_SIZE: usize = 32;
const TEXTURE_HEADER_SIZE: i64 = 40;
/// The types of lump. Tools mix up the two for textures, so either is taken in either format.
const PALETTE: u8 = 0x40;
const TEXTURES: [u8; 2] = [0x43, 0x44];

/// Only the directory is read at first, since a map uses few of the textures.
#[derive(Debug)]
pub struct Wad {
    file: Vec<u8>,
    /// Each texture has its own palette.
    is_half_life: bool,
    /// By folded name. The range is `None` for one that is compressed.
    textures: BTreeMap<String, Option<Range<usize>>>,
    palette: Option<Palette>,
}

/// A picture as numbers into a palette, top row first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WadTexture {
    pub width: u32,
    pub height: u32,
    pub indices: Vec<u8>,
    pub palette: Palette,
    /// Whether the colours from [`palette::FIRST_GLOWING`] on glow.
    pub has_glowing_colors: bool,
}

impl Wad {
    pub fn parse(file: Vec<u8>) -> Result<Self, FormatError> {
        if !file.starts_with(b"WAD2") && !file.starts_with(b"WAD3") {
            return Err(FormatError::WrongFormat { found: describe_file(&file), wanted: "a WAD2 or WAD3 of textures" });
        }
        let mut header = Record(section(&file, 4, 8, "the header")?);
        let (count, offset) = (i64::from(header.int()), i64::from(header.int()));
        let (mut textures, mut palette) = (BTreeMap::new(), None);
        for entry in section(&file, offset, count * ENTRY_SIZE as i64, "the directory")?.chunks_exact(ENTRY_SIZE) {
            let mut entry = Record(entry);
            let [start, length, _] = std::array::from_fn(|_| i64::from(entry.int()));
            let ([kind, compression, ..], name) = (entry.bytes::<4>(), fold_name(entry.name::<16>()));
            let bytes = section(&file, start, length, &format!("`{}`", name.escape_debug()))?;
            if kind == PALETTE {
                palette = palette::from_bytes(bytes);
            } else if TEXTURES.contains(&kind) {
                let range = if bytes.is_empty() { 0..0 } else { start as usize..start as usize + bytes.len() };
                textures.entry(name).or_insert((compression == 0).then_some(range));
            }
        }
        Ok(Self { is_half_life: file.starts_with(b"WAD3"), file, textures, palette })
    }

    /// Folded, and sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.textures.keys().map(String::as_str)
    }

    pub fn has(&self, folded_name: &str) -> bool {
        self.textures.contains_key(folded_name)
    }

    /// `game_palette` is for a WAD2 that has none of its own.
    pub fn texture(&self, folded_name: &str, game_palette: &Palette) -> Result<WadTexture, FormatError> {
        let fault = |why: String| FormatError::new(format!("the texture `{}`: {why}", folded_name.escape_debug()));
        let range = self.textures.get(folded_name).ok_or_else(|| fault("there is none".into()))?;
        let range = range.clone().ok_or_else(|| fault("it is compressed; save the WAD without that".into()))?;
        self.decode(&self.file[range], game_palette).map_err(|why| fault(why.to_string()))
    }

    fn decode(&self, lump: &[u8], game_palette: &Palette) -> Result<WadTexture, FormatError> {
        let mut header = Record(section(lump, 0, TEXTURE_HEADER_SIZE, "its header")?);
        header.skip(16);
        let [width, height, full_size_at, _, _, smallest_at] = std::array::from_fn(|_| i64::from(header.int()));
        if ![width, height].iter().all(|side| (1..=i64::from(LARGEST_SIDE)).contains(side)) {
            let rule = format!("a side has 1 to {LARGEST_SIDE}");
            return Err(FormatError::new(format!("it has {width} by {height} pixels, but {rule}")));
        }
        let indices = section(lump, full_size_at, width * height, "its pixels")?.to_vec();
        let own_palette = match self.is_half_life {
            // After the smallest mipmap come the count of colours, in two bytes, and the colours.
            true => palette::from_bytes(section(lump, smallest_at + width / 8 * (height / 8) + 2, 768, "its palette")?),
            false => self.palette,
        };
        let (width, height, palette) = (width as u32, height as u32, own_palette.unwrap_or(*game_palette));
        Ok(WadTexture { width, height, indices, palette, has_glowing_colors: !self.is_half_life })
    }
}

impl WadTexture {
    /// `paint` is given each pixel's number and its colour.
    pub fn image(&self, paint: impl Fn(u8, [u8; 3]) -> [u8; 4]) -> Image {
        let rgba = self.indices.iter().flat_map(|&index| paint(index, self.palette[usize::from(index)])).collect();
        Image { width: self.width, height: self.height, rgba }
    }
}

/// A WAD of these textures, for tests and fuzzing. With a palette it is a WAD3. Only the full size has its pixels.
pub fn write(textures: &[(&str, u32, &[u8])], palette: Option<&Palette>) -> Vec<u8> {
    let ints = |numbers: &[usize]| Vec::from_iter(numbers.iter().flat_map(|&it| (it as u32).to_le_bytes()));
    let (mut lumps, mut directory) = (Vec::new(), Vec::new());
    for &(name, width, indices) in textures {
        let name: [u8; 16] = std::array::from_fn(|at| name.as_bytes().get(at).copied().unwrap_or(0));
        let (width, height, smaller_at) = (width as usize, indices.len() / width as usize, 40 + indices.len());
        let mut lump = [&name, &ints(&[width, height, 40, smaller_at, smaller_at, smaller_at])[..], indices].concat();
        lump.resize(smaller_at + width / 8 * (height / 8) + 2, 0);
        lump.extend(palette.into_iter().flatten().flatten());
        directory.extend([&ints(&[12 + lumps.len(), lump.len(), lump.len(), 0x44])[..], &name].concat());
        lumps.extend(lump);
    }
    let signature = if palette.is_some() { b"WAD3" } else { b"WAD2" };
    [&signature[..], &ints(&[textures.len(), 12 + lumps.len()]), &lumps, &directory].concat()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz;

    fn file(palette: Option<&Palette>) -> Vec<u8> {
        write(&[("Wall", 8, &[15; 128]), ("*water1", 8, &[251; 64])], palette)
    }

    fn first_pixel(file: Vec<u8>, name: &str) -> [u8; 4] {
        let texture = Wad::parse(file).unwrap().texture(name, &palette::quake()).unwrap();
        texture.image(|_, [red, green, blue]| [red, green, blue, 255]).pixel(0, 0)
    }

    #[test]
    fn a_wad2_takes_the_games_colours_and_a_wad3_its_own() {
        assert_eq!(Vec::from_iter(Wad::parse(file(None)).unwrap().names()), ["*water1", "wall"]);
        assert_eq!(first_pixel(file(None), "wall"), [235, 235, 235, 255]);
        assert_eq!(first_pixel(file(None), "*water1"), [255, 0, 0, 255]);
        let own = std::array::from_fn(|index| [index as u8, 1, 2]);
        assert_eq!(first_pixel(file(Some(&own)), "wall"), [15, 1, 2, 255]);
    }

    #[test]
    fn a_file_that_is_cut_or_of_another_kind_is_named() {
        let file = file(None);
        assert!((0..file.len()).all(|length| Wad::parse(file[..length].to_vec()).is_err()));
        assert!(Wad::parse(b"PWAD\0\0\0\0\0\0\0\0".into()).unwrap_err().to_string().contains("a Doom WAD"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..fuzz::config() })]

        #[test]
        fn a_damaged_file_is_an_error_or_whole_pictures(
            file in prop_oneof![fuzz::damaged(file(None)), fuzz::damaged(file(Some(&palette::quake())))]
        ) {
            let Ok(wad) = Wad::parse(file) else { return Ok(()) };
            for texture in wad.names().filter_map(|name| wad.texture(name, &palette::quake()).ok()) {
                prop_assert_eq!(texture.indices.len(), (texture.width * texture.height) as usize);
            }
        }
    }
}
