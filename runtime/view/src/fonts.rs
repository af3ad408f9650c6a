//! The built-in fonts, and those that mods ship in `fonts/`.

use std::sync::Arc;

use brushfire_content::{Asset, Diagnostic, Library, Mod};
use egui::{FontData, FontDefinitions, FontFamily};
use skrifa::raw::TableProvider;

use crate::theme::bold;

const LARGEST_FILE: u64 = 64 << 20;
/// Of all the mods together.
const MOST_FONTS: usize = 16;
/// What screens call the built-in ones. A mod's font with such a name takes its place there.
pub const BUILT_IN: [&str; 3] = ["regular", "bold", "mono"];

/// What screens draw a font of this name with. The application's own text keeps its fonts, so that no mod can garble a
/// question.
pub fn family(name: &str) -> FontFamily {
    FontFamily::Name(format!("screens/{name}").into())
}

/// Each with the name that screens know it by.
fn files(subject: &Mod) -> impl Iterator<Item = (String, Asset)> {
    subject.all_files().into_iter().filter_map(|asset| {
        let (name, extension) = asset.path.strip_prefix("fonts/")?.rsplit_once('.')?;
        ["ttf", "otf", "ttc", "woff", "woff2"].contains(&extension).then(|| (name.to_owned(), asset.clone()))
    })
}

fn read(asset: &Asset) -> Result<Vec<u8>, String> {
    if asset.size() > LARGEST_FILE {
        return Err(format!("it is over {} MiB, which is the limit for a font", LARGEST_FILE >> 20));
    }
    let bytes = asset.read().map_err(|error| error.to_string())?;
    let size = skrifa::FontRef::from_index(&bytes, 0)
        .and_then(|font| font.cmap().and(font.head()).map(|it| it.units_per_em()));
    match size {
        Ok(16..) => Ok(bytes),
        _ if bytes.starts_with(b"wOF") => Err("a web font cannot be used; convert it to .ttf or .otf".into()),
        _ => Err("this is not a TrueType or OpenType font, or it is damaged".into()),
    }
}

pub fn font_problems(subject: &Mod) -> Vec<Diagnostic> {
    let problem = |(number, (_, asset)): (usize, (_, Asset))| {
        let why =
            if number < MOST_FONTS { read(&asset).err()? } else { format!("at most {MOST_FONTS} fonts are used") };
        Some(Diagnostic::error(asset.origin(), why))
    };
    files(subject).enumerate().filter_map(problem).collect()
}

/// The mods' fonts, the last mod's first.
#[derive(Default)]
pub struct ModFonts(Vec<(String, Asset)>);

impl ModFonts {
    pub fn of(library: &Library) -> Self {
        Self(library.mods.iter().rev().flat_map(files).take(MOST_FONTS).collect())
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let key = |(name, asset): &(String, Asset)| (name.clone(), asset.stamp());
        self.0.iter().map(key).eq(other.0.iter().map(key))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        BUILT_IN.into_iter().chain(self.0.iter().map(|(name, _)| name.as_str()))
    }

    /// A letter that one font lacks is taken from the first of the others that has it.
    pub fn definitions(&self) -> FontDefinitions {
        let mut fonts = FontDefinitions::empty();
        let mut spares = vec![FontFamily::Proportional.to_string()];
        for (name, bytes) in
            self.0.iter().filter_map(|(name, asset)| Some((family(name).to_string(), read(asset).ok()?)))
        {
            fonts.font_data.entry(name.clone()).or_insert_with(|| Arc::new(FontData::from_owned(bytes)));
            spares.push(name);
        }
        let built_in = [
            (FontFamily::Proportional, dejavu::sans_condensed::regular()),
            (bold(), dejavu::sans_condensed::bold_oblique()),
            (FontFamily::Monospace, dejavu::sans_mono::regular()),
        ];
        for (name, (own, bytes)) in BUILT_IN.into_iter().zip(built_in) {
            fonts.font_data.insert(own.to_string(), Arc::new(FontData::from_static(bytes)));
            let chain = [vec![own.to_string()], spares.clone()].concat();
            fonts.families.extend([(family(name), chain.clone()), (own, chain)]);
        }
        for name in self.0.iter().map(|(name, _)| family(name)) {
            let own = Some(name.to_string()).filter(|own| fonts.font_data.contains_key(own));
            fonts.families.insert(name, own.into_iter().chain(spares.clone()).collect());
        }
        fonts
    }
}
