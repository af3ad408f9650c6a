//! In Quake and Half-Life a texture's name says how it behaves. Each such habit is written out as a shader script.

use brushfire_content::Files;
use brushfire_formats::entities::Entity;
use brushfire_formats::image::Image;
use brushfire_formats::wad::WadTexture;
use brushfire_formats::wad::palette::FIRST_GLOWING;

use super::recipe::Recipe;
use super::wads::Wads;
use crate::dialect::Dialect;
use crate::job::Problem;

const LIGHTMAP: &str = "{\nmap $lightmap\nblendFunc filter\ndepthFunc equal\n}\n";
const CLEAR: [u8; 4] = [0; 4];
const BLACK: [u8; 4] = [0, 0, 0, u8::MAX];

pub struct QuakeNames<'a> {
    pub files: &'a Files,
    pub wads: &'a Wads,
    pub world: &'a Entity,
    pub dialect: Dialect,
}

/// The `surfaceparm`s of a texture that is never drawn.
fn tool(name: &str) -> Option<&'static str> {
    Some(match name {
        "clip" => "nonsolid trans noimpact playerclip",
        "skip" | "null" | "bevel" | "caulk" => "nomarks",
        "hint" => "nonsolid trans structural hint",
        "hintskip" => "nonsolid trans structural skip",
        "trigger" | "aaatrigger" => "trans",
        "origin" => "nonsolid origin",
        "#waterskip" => "trans water",
        "#slimeskip" => "trans slime",
        "#lavaskip" => "trans lava",
        _ => return None,
    })
}

fn parms(list: &str) -> String {
    list.split(' ').map(|parm| format!("surfaceparm {parm}\n")).collect()
}

fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, u8::MAX]
}

impl QuakeNames<'_> {
    /// For a name under `textures/` that no script defines. `None` if it has no such habit, and is in no WAD.
    pub fn recipe(&self, name: &str) -> Result<Option<Recipe>, Problem> {
        let bare = name.rsplit('/').next().unwrap_or(name);
        let (mut recipe, in_wad) = (Recipe::default(), self.wads.texture(bare)?);
        // Elsewhere, a plain word may well be the name of an image.
        let is_plain_image =
            self.dialect == Dialect::Quake3 && in_wad.is_none() && self.files.find_image(name).is_some();
        let is_common = name.starts_with("textures/common/");
        if let Some(list) = tool(bare).filter(|_| !is_plain_image && !is_common) {
            return Ok(Some(Recipe { body: Some(parms(list) + &parms("nodraw nolightmap")), ..recipe }));
        } else if bare.starts_with("sky") && !is_plain_image && (self.dialect != Dialect::Quake3 || in_wad.is_some()) {
            return Ok(Some(self.sky(name, in_wad)));
        }
        let (mut pictures, mut glows) = (Vec::new(), Vec::new());
        for frame in frames(name, bare) {
            match self.wads.texture(frame.rsplit('/').next().unwrap_or(&frame))? {
                Some(texture) => glows.push(add_pictures(&mut recipe, &frame, &texture, bare.starts_with('{'))),
                None if self.files.find_image(&frame).is_some() => glows.push(false),
                None => break,
            }
            pictures.push(frame);
        }
        // A frame whose sequence does not start at 0 stands alone.
        if let Some(texture) = in_wad.filter(|_| pictures.is_empty()) {
            glows.push(add_pictures(&mut recipe, name, &texture, false));
            pictures.push(name.to_owned());
        }
        let is_liquid = bare.starts_with(['#', '!']);
        if pictures.is_empty() && !is_liquid && !bare.starts_with('{') {
            return Ok(None);
        }
        recipe.is_missing = pictures.is_empty();
        let rate = if self.dialect == Dialect::HalfLife { 10 } else { 5 };
        let map = |suffix: &str| match &pictures[..] {
            [] => "map $whiteimage\nrgbGen const ( 0.6 0.1 0.6 )\n".to_owned(),
            [only] => format!("map \"{only}{suffix}\"\n"),
            all => format!("animMap {rate}{}\n", String::from_iter(all.iter().map(|it| format!(" \"{it}{suffix}\"")))),
        };
        let has_glow = glows.contains(&true);
        recipe.images.retain(|(name, _)| has_glow || !name.ends_with(" glow"));
        let motion = if is_liquid { "tcMod turb 0 0.12 0 0.16\n" } else { "" };
        let glow = if has_glow {
            format!("{{\n{}{motion}blendFunc add\ndepthFunc equal\n}}\n", map(" glow"))
        } else {
            String::new()
        };
        recipe.body = if is_liquid {
            Some(self.liquid(&bare[1..], &(map("") + motion), &glow))
        } else if bare.starts_with('{') {
            Some(format!(
                "{}{{\n{}alphaFunc GE128\ndepthWrite\n}}\n{LIGHTMAP}{glow}",
                parms("trans alphashadow"),
                map("")
            ))
        } else {
            (has_glow || pictures.len() > 1).then(|| format!("{{\n{}}}\n{LIGHTMAP}{glow}", map("")))
        };
        Ok(Some(recipe))
    }

    fn liquid(&self, name: &str, picture: &str, glow: &str) -> String {
        let kind = ["lava", "slime"].into_iter().find(|kind| name.starts_with(kind)).unwrap_or("water");
        let is_portal = name.starts_with("tele");
        let asked = |kind: &str| crate::keys::number(self.world, &[&format!("{kind}alpha"), &format!("_{kind}alpha")]);
        let alpha = if is_portal { asked("tele") } else { asked(kind).or(asked("water").filter(|_| kind == "slime")) };
        let stages = match alpha.filter(|alpha| (0.01..1.0).contains(alpha)) {
            // What is behind shows through, so the light cannot be multiplied in afterwards.
            Some(alpha) => {
                let light = if kind == "lava" || is_portal { "identity" } else { "vertex" };
                format!("{{\n{picture}blendFunc blend\nrgbGen {light}\nalphaGen const {alpha}\n}}\n")
            }
            None if kind == "lava" || is_portal => format!("{{\n{picture}}}\n{glow}"),
            None => format!("{{\n{picture}}}\n{LIGHTMAP}{glow}"),
        };
        format!("{}cull none\ntessSize 128\n{stages}", parms(&format!("trans nomarks {kind}")))
    }

    /// A sky box if the map names one that is there. Otherwise the texture's right half drifts behind its left.
    fn sky(&self, name: &str, texture: Option<WadTexture>) -> Recipe {
        let (head, mut recipe) = (parms("sky noimpact nolightmap"), Recipe::default());
        let asked = ["sky", "_sky", "skyname"].iter().find_map(|key| self.world.get(key)).unwrap_or_default();
        let boxes = ["gfx/env", "env"].map(|folder| format!("{folder}/{}", asked.trim_end_matches('_')));
        let has_sides =
            |start: &&String| ["_rt", "rt"].iter().any(|it| self.files.find_image(&format!("{start}{it}")).is_some());
        if let Some(start) = boxes.iter().find(has_sides) {
            return Recipe { body: Some(format!("{head}skyParms \"{start}\" 512 -\n")), ..recipe };
        }
        let layer = |image: &str, speed: f32, blend: &str| {
            format!("{{\nmap \"{image}\"\ntcMod scale 3 3\ntcMod scroll {speed} {speed}\n{blend}}}\n")
        };
        let layers = match texture {
            Some(texture) if texture.width == 2 * texture.height => {
                let whole = texture.image(|index, color| if index == 0 { CLEAR } else { opaque(color) });
                let half = |first| Image::from_fn(whole.height, whole.height, |x, y| whole.pixel(first + x, y));
                let (back, front) = (format!("{name} back"), format!("{name} front"));
                let layers = layer(&back, 0.03, "") + &layer(&front, 0.06, "blendFunc GL_ONE GL_ONE_MINUS_SRC_ALPHA\n");
                recipe.images = vec![(back, half(whole.height)), (front, half(0))];
                layers
            }
            Some(texture) => {
                recipe.images.push((name.to_owned(), texture.image(|_, color| opaque(color))));
                layer(name, 0.0, "")
            }
            None if self.files.find_image(name).is_some() => layer(name, 0.03, ""),
            None => {
                recipe.is_missing = true;
                "{\nmap $whiteimage\nrgbGen const ( 0.3 0.4 0.55 )\n}\n".to_owned()
            }
        };
        Recipe { body: Some(format!("{head}skyParms - 512 -\n{layers}")), ..recipe }
    }
}

/// `+0name` is one of up to ten frames, and so is `+aname`.
fn frames(name: &str, bare: &str) -> Vec<String> {
    let folder = &name[..name.len() - bare.len()];
    let sequence = match bare.as_bytes() {
        [b'+', b'0'..=b'9', ..] => '0'..='9',
        [b'+', b'a'..=b'j', ..] => 'a'..='j',
        _ => return vec![name.to_owned()],
    };
    sequence.map(|frame| format!("{folder}+{frame}{}", &bare[2..])).collect()
}

/// Adds the part of a texture that takes light, and the part that glows. Returns whether any does.
fn add_pictures(recipe: &mut Recipe, name: &str, texture: &WadTexture, has_holes: bool) -> bool {
    let is_hole = |index: u8| has_holes && index == u8::MAX;
    let glows = |index: u8| texture.has_glowing_colors && index >= FIRST_GLOWING && !is_hole(index);
    // A hole has the colour of the rest, or its edge would show the palette's marker colour when it is filtered.
    let solid = || texture.indices.iter().filter(|&&index| !is_hole(index)).map(|&it| texture.palette[usize::from(it)]);
    let count = solid().count().max(1);
    let [red, green, blue] =
        [0, 1, 2].map(|part| (solid().map(|it| usize::from(it[part])).sum::<usize>() / count) as u8);
    let lit = texture.image(|index, color| match index {
        _ if is_hole(index) => [red, green, blue, 0],
        _ if glows(index) => BLACK,
        _ => opaque(color),
    });
    let glow = texture.image(|index, color| if glows(index) { opaque(color) } else { BLACK });
    recipe.images.extend([(name.to_owned(), lit), (format!("{name} glow"), glow)]);
    texture.indices.iter().any(|&index| glows(index))
}
