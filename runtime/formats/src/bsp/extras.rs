//! What a map that Brushfire compiled holds beyond Quake III's format. It is a BSPX lump, which other engines skip.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Bsp, LIGHTMAP_SIZE};
use crate::FormatError;
use crate::record::{Record, section};

const SIGNATURE: &[u8; 4] = b"BSPX";
const LUMP_NAME: &str = "BRUSHFIRE";
const NAME_SIZE: usize = 24;
const ENTRY_SIZE: usize = NAME_SIZE + 8;
/// The lump's first byte. The rest is [`Extras`] in `postcard`'s encoding.
const VERSION: u8 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Extras {
    /// A shader script for this map alone. It wins over all others.
    pub shaders: String,
    /// PNG files for this map alone, sorted by name.
    pub images: Vec<(String, Vec<u8>)>,
    /// Light may show a texture at up to twice its brightness, as in Quake.
    pub is_overbright: bool,
    pub light_groups: Vec<LightGroup>,
    /// The way from an entity to the void, if the map leaks.
    pub leak: Vec<Vec3>,
}

/// Baked lights whose brightness changes together. The map's own light has them as they start.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LightGroup {
    pub name: String,
    pub starts_on: bool,
    pub patches: Vec<LightPatch>,
    /// Sorted by cell.
    pub cells: Vec<GroupCell>,
}

/// What a group adds to a rectangle of a lightmap page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LightPatch {
    pub page: usize,
    pub left: u8,
    pub top: u8,
    pub width: u8,
    /// Whole rows.
    pub texels: Vec<[u8; 3]>,
}

/// What a group adds to a cell of the light grid.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GroupCell {
    pub cell: usize,
    pub ambient: [u8; 3],
    pub directed: [u8; 3],
}

impl LightPatch {
    /// Each texel with its place in the page.
    pub fn placed(&self) -> impl Iterator<Item = (usize, [u8; 3])> {
        let starts = (usize::from(self.top)..).map(|row| row * LIGHTMAP_SIZE + usize::from(self.left));
        starts.zip(self.texels.chunks(self.width.into())).flat_map(|(start, row)| (start..).zip(row.iter().copied()))
    }

    fn fits(&self, pages: usize) -> bool {
        let [left, top, width] = [self.left, self.top, self.width].map(usize::from);
        let is_across = width > 0 && left + width <= LIGHTMAP_SIZE;
        self.page < pages && is_across && top + self.texels.len().div_ceil(width) <= LIGHTMAP_SIZE
    }
}

impl Extras {
    pub fn image(&self, name: &str) -> Option<&[u8]> {
        self.images.binary_search_by(|(known, _)| known.as_str().cmp(name)).ok().map(|at| &*self.images[at].1)
    }

    /// Appends them to a map's file, whose length is a multiple of four.
    pub fn append_to(&self, file: &mut Vec<u8>) {
        if *self == Self::default() {
            return;
        }
        let lump = postcard::to_extend(self, vec![VERSION]).expect("a vector takes any bytes");
        let name = LUMP_NAME.bytes().chain(std::iter::repeat(0)).take(NAME_SIZE);
        let place = [file.len() + 8 + ENTRY_SIZE, lump.len()].map(|number| (number as u32).to_le_bytes());
        file.extend(SIGNATURE.iter().copied().chain(1u32.to_le_bytes()).chain(name).chain(place.concat()).chain(lump));
    }

    /// `end` is that of the last of the map's own lumps.
    pub(super) fn read(file: &[u8], end: usize, bsp: &Bsp) -> Result<Self, FormatError> {
        let Some(bytes) = find(file, end.next_multiple_of(4))? else { return Ok(Self::default()) };
        let Some((&VERSION, bytes)) = bytes.split_first() else {
            return Err(FormatError::new("a later Brushfire compiled this map; update, or compile it again"));
        };
        let is_sound = |extras: &Self| {
            let mut patches = extras.light_groups.iter().flat_map(|group| &group.patches);
            patches.all(|patch| patch.fits(bsp.lightmaps.len())) && extras.leak.iter().all(|point| point.is_finite())
        };
        let extras = postcard::from_bytes(bytes).ok().filter(is_sound);
        extras.ok_or_else(|| FormatError::new("the lump of Brushfire's own additions is damaged"))
    }
}

/// Another tool's table is no reason to refuse a map, whatever state it is in.
fn find(file: &[u8], start: usize) -> Result<Option<&[u8]>, FormatError> {
    let table = file.get(start..).and_then(|rest| rest.strip_prefix(SIGNATURE)?.split_first_chunk());
    let Some((count, entries)) = table else { return Ok(None) };
    let mut entries = entries.chunks_exact(ENTRY_SIZE).take(u32::from_le_bytes(*count) as usize).map(Record);
    let place = entries.find_map(|mut it| (it.name::<NAME_SIZE>() == LUMP_NAME).then(|| (it.int(), it.int())));
    place.map(|(offset, length)| section(file, offset.into(), length.into(), "Brushfire's own lump")).transpose()
}
