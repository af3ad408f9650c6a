//! What a texture's name means to the compiler: contents, flags, size, colour and light.

use std::sync::{Mutex, PoisonError};

use brushfire_content::{Asset, Files, fold_name};
use brushfire_formats::entities::leading_number;
use brushfire_formats::shader::{BlendFunc, Cull, Deform, Shader, Texture};
use glam::{DVec2, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The map format's content flags.
pub mod contents {
    pub const SOLID: u32 = 0x1;
    pub const LIQUID: u32 = 0x38;
    pub const FOG: u32 = 0x40;
    pub const ORIGIN: u32 = 0x100_0000;
    pub const DETAIL: u32 = 0x800_0000;
    pub const STRUCTURAL: u32 = 0x1000_0000;
    pub const TRANSLUCENT: u32 = 0x2000_0000;
}

/// The map format's surface flags.
pub mod flags {
    pub const SKY: u32 = 0x4;
    pub const NO_DRAW: u32 = brushfire_formats::bsp::SURFACE_NO_DRAW;
    pub const HINT: u32 = 0x100;
    pub const SKIP: u32 = 0x200;
    pub const NO_LIGHTMAP: u32 = 0x400;
    pub const NOT_SOLID: u32 = 0x4000;
}

/// Each `surfaceparm`: the contents and the flags that it sets, and whether it ends solidity.
const SURFACE_PARMS: &[(&str, u32, u32, bool)] = &[
    ("lava", 0x8, 0, true),
    ("slime", 0x10, 0, true),
    ("water", 0x20, 0, true),
    ("fog", contents::FOG, 0, true),
    ("areaportal", 0x8000, 0, true),
    ("playerclip", 0x1_0000, 0, true),
    ("monsterclip", 0x2_0000, 0, true),
    ("clusterportal", 0x10_0000, 0, true),
    ("donotenter", 0x20_0000, 0, true),
    ("botclip", 0x40_0000, 0, true),
    ("nodrop", 0x8000_0000, 0, true),
    ("origin", contents::ORIGIN, 0, true),
    ("detail", contents::DETAIL, 0, false),
    ("structural", contents::STRUCTURAL, 0, false),
    ("trans", contents::TRANSLUCENT, 0, false),
    ("nonsolid", 0, flags::NOT_SOLID, true),
    ("nodamage", 0, 0x1, false),
    ("slick", 0, 0x2, false),
    ("sky", 0, flags::SKY, false),
    ("ladder", 0, 0x8, false),
    ("noimpact", 0, 0x10, false),
    ("nomarks", 0, 0x20, false),
    ("flesh", 0, 0x40, false),
    ("nodraw", 0, flags::NO_DRAW, false),
    ("hint", 0, flags::HINT, false),
    ("skip", 0, flags::SKIP, false),
    ("nolightmap", 0, flags::NO_LIGHTMAP, false),
    ("pointlight", 0, 0x800 | flags::NO_LIGHTMAP, false),
    ("metalsteps", 0, 0x1000, false),
    ("nosteps", 0, 0x2000, false),
    ("nodlight", 0, 0x2_0000, false),
    ("dust", 0, 0x4_0000, false),
];

/// What the names under `textures/common/` mean where no script defines them. None is drawn.
const TOOL_TEXTURES: &[(&str, &str)] = &[
    ("areaportal", "nonsolid trans structural areaportal"),
    ("botclip", "nonsolid trans botclip"),
    ("caulk", "nomarks"),
    ("clip", "nonsolid trans noimpact playerclip"),
    ("clusterportal", "nonsolid trans clusterportal"),
    ("cushion", "trans nomarks nodamage"),
    ("donotenter", "nonsolid trans donotenter"),
    ("full_clip", "trans playerclip"),
    ("hint", "nonsolid trans structural hint"),
    ("hintskip", "nonsolid trans structural skip"),
    ("nodraw", "nonsolid trans"),
    ("nodrawnonsolid", "nonsolid trans"),
    ("nodrop", "nonsolid trans nodrop"),
    ("origin", "nonsolid origin"),
    ("skip", "nonsolid trans structural skip"),
    ("slick", "trans nomarks slick"),
    ("trigger", "trans"),
    ("weapclip", "trans nomarks"),
];

#[derive(Clone, Copy, Debug)]
pub struct Sun {
    pub light: Vec3,
    pub toward: Vec3,
    /// The radius of its disc, in radians.
    pub spread: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Material {
    pub name: String,
    /// Neither a script nor an image.
    pub missing: bool,
    pub contents: u32,
    pub flags: u32,
    /// The size of the image that the editor shows.
    pub pixels: DVec2,
    /// The share of light that it sends back.
    pub albedo: Vec3,
    /// What a surface gets from it, if it sees nothing else. In the units of a lightmap.
    pub glow: Vec3,
    pub suns: Vec<Sun>,
    /// Its stages let what is behind show, whatever its contents say.
    pub see_through: bool,
    pub two_sided: bool,
    /// Its faces turn to the viewer, so they must stay whole quads.
    pub sprite: bool,
    /// Faces are cut to this size, so that their vertices can move.
    pub cell_size: Option<f64>,
}

impl Material {
    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    pub fn is_drawn(&self) -> bool {
        !self.has(flags::NO_DRAW | flags::SKIP | flags::HINT)
    }

    pub fn blocks_light(&self) -> bool {
        !self.see_through && self.contents & (contents::TRANSLUCENT | contents::LIQUID | contents::FOG) == 0
    }

    fn apply_parm(&mut self, parm: &str) {
        if let Some(&(_, contents, flags, passable)) = SURFACE_PARMS.iter().find(|known| known.0 == parm) {
            self.contents = (self.contents | contents) & !if passable { contents::SOLID } else { 0 };
            self.flags |= flags;
        }
    }

    fn apply_stages(&mut self, shader: &Shader) {
        let first = shader.stages.first();
        self.flags |= if shader.sky.is_some() { flags::SKY } else { 0 };
        self.see_through = shader.sky.is_none()
            && first.is_some_and(|stage| stage.blend != BlendFunc::REPLACE || stage.alpha_test.is_some());
        self.two_sided = shader.cull != Cull::DrawFront;
        self.sprite = shader.deforms.iter().any(|deform| matches!(deform, Deform::Sprite | Deform::AxialSprite));
        if !shader.stages.iter().any(|stage| stage.texture == Texture::Lightmap) {
            self.flags |= flags::NO_LIGHTMAP;
        }
    }
}

#[derive(Clone, Copy)]
struct TextureInfo {
    pixels: DVec2,
    average: Vec3,
}

/// Remembers images between compiles, since decoding them takes longer than a small map does.
#[derive(Default)]
pub struct TextureCache(Mutex<FxHashMap<String, (u64, TextureInfo)>>);

impl TextureCache {
    fn get(&self, files: &Files, name: &str) -> Option<TextureInfo> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let asset = files.asset(&files.find_image(name)?)?;
        if let Some(&(_, info)) = known().get(&asset.origin()).filter(|(stamp, _)| *stamp == asset.stamp()) {
            return Some(info);
        }
        let image = asset.image().ok()?;
        let sum = |part: usize| image.pixels().iter().map(|pixel| u64::from(pixel[part])).sum::<u64>() as f32;
        let average = Vec3::from([0, 1, 2].map(sum)) / (255.0 * image.pixels().len().max(1) as f32);
        let info = TextureInfo { pixels: DVec2::new(image.width.into(), image.height.into()), average };
        known().insert(asset.origin(), (asset.stamp(), info));
        Some(info)
    }

    /// The material of each name.
    pub fn materials(&self, files: &Files, names: &[&str]) -> Vec<Material> {
        let read = |asset: Asset| Some((asset.shader_script()?, asset));
        let scripts: Vec<_> = files.shader_scripts().into_par_iter().filter_map(read).collect();
        let mut definitions = FxHashMap::default();
        for (script, asset) in &scripts {
            for definition in script.definitions.iter().filter(|it| !files.hides_shader(asset, &it.name)) {
                definitions.entry(definition.name.as_str()).or_insert((script, definition));
            }
        }
        let material = |name: &&str| {
            let script =
                definitions.get(&*fold_name(*name)).map(|(script, it)| (script.source(it), script.shader(it).0));
            self.material(files, name, script)
        };
        names.par_iter().map(material).collect()
    }

    fn material(&self, files: &Files, name: &str, script: Option<(&str, Shader)>) -> Material {
        let mut material = Material { name: name.to_owned(), contents: contents::SOLID, ..Material::default() };
        let tool = TOOL_TEXTURES.iter().find(|tool| name.strip_prefix("textures/common/") == Some(tool.0));
        if let Some((_, shader)) = &script {
            material.apply_stages(shader);
        } else if let Some((_, parms)) = tool {
            parms.split(' ').chain(["nodraw", "nolightmap"]).for_each(|parm| material.apply_parm(parm));
        }
        let text = script.as_ref().map(|(text, _)| text.to_ascii_lowercase().replace('"', "")).unwrap_or_default();
        let words: Vec<&str> = text.split_whitespace().collect();
        let (mut editor_image, mut light_image, mut tint, mut glow) = (None, None, None, 0.0);
        for (index, pair) in words.windows(2).enumerate() {
            let numbers: Vec<f32> = words[index + 1..].iter().take(7).map_while(|it| leading_number(it)).collect();
            match (pair[0], &numbers[..]) {
                ("surfaceparm", _) => material.apply_parm(pair[1]),
                ("q3map_nolightmap", _) => material.flags |= flags::NO_LIGHTMAP,
                ("qer_editorimage", _) => editor_image = Some(pair[1]),
                ("q3map_lightimage", _) => light_image = Some(pair[1]),
                ("q3map_lightrgb", &[red, green, blue, ..]) => tint = Some(Vec3::new(red, green, blue)),
                // These two factors give the brightness that Quake III's maps are made for.
                ("q3map_surfacelight", &[value, ..]) => glow += value * 0.75,
                ("q3map_skylight", &[value, ..]) => glow += value * 0.5,
                ("tesssize" | "q3map_tesssize", &[size, ..]) if size > 0.0 => {
                    material.cell_size = Some(f64::from(size.max(16.0)));
                }
                ("q3map_sun" | "q3map_sunext", &[red, green, blue, power, around, up, ref spread @ ..]) => {
                    let ((y, x), (z, level)) = (around.to_radians().sin_cos(), up.to_radians().sin_cos());
                    material.suns.push(Sun {
                        light: hue(Vec3::new(red, green, blue)) * power.max(0.0),
                        toward: Vec3::new(x * level, y * level, z),
                        spread: spread.first().unwrap_or(&1.0).clamp(0.0, 45.0).to_radians(),
                    });
                }
                _ => {}
            }
        }
        if material.is_drawn() {
            let stage_image = script.as_ref().and_then(|(_, shader)| shader.main_image());
            let info = [editor_image, Some(name), light_image, stage_image].into_iter().flatten();
            let info = info.filter_map(|name| self.get(files, name)).next();
            material.missing = script.is_none() && info.is_none();
            material.pixels = info.map_or(DVec2::splat(64.0), |info| info.pixels);
            material.albedo = info.map_or(Vec3::splat(0.5), |info| info.average);
        }
        if glow > 0.0 {
            let tint = tint.or_else(|| Some(self.get(files, light_image?)?.average));
            material.glow = hue(tint.unwrap_or(material.albedo)) * glow.min(1e7);
        }
        material
    }
}

/// A colour scaled until its strongest part is 1. Black stands for white.
pub fn hue(color: Vec3) -> Vec3 {
    if color.max_element() > 1e-6 { color.max(Vec3::ZERO) / color.max_element() } else { Vec3::ONE }
}
