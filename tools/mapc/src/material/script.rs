//! Reads what a shader script says to the compiler.

use brushfire_formats::entities::leading_number;
use brushfire_formats::shader::{AlphaTest, BlendFunc, Cull, Deform, Shader, Texture};
use glam::{DVec2, Vec3};

use super::{Cutout, Material, Sun, contents, flags, hue};

/// Each `surfaceparm`: the contents and the flags that it sets, and whether it ends solidity.
const SURFACE_PARMS: &[(&str, u32, u32, bool)] = &[
    ("lava", 0x8, 0, true),
    ("slime", 0x10, 0, true),
    ("water", 0x20, 0, true),
    ("fog", contents::FOG, 0, true),
    ("areaportal", 0x8000, 0, true),
    ("playerclip", contents::PLAYER_CLIP, 0, true),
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

/// q3map2's directives that change what is drawn, and that are not followed.
const UNSUPPORTED: [&str; 8] = [
    "q3map_alphaMod",
    "q3map_backShader",
    "q3map_cloneShader",
    "q3map_fur",
    "q3map_invert",
    "q3map_offset",
    "q3map_surfaceModel",
    "q3map_tcMod",
];

#[derive(Clone)]
pub struct ImageInfo {
    pub pixels: DVec2,
    pub average: Vec3,
    pub cutout: Option<Cutout>,
}

/// What is known only once the images are.
#[derive(Default)]
struct Deferred<'a> {
    editor_image: Option<&'a str>,
    light_image: Option<&'a str>,
    tint: Option<Vec3>,
    glow: f32,
    has_sky_light: bool,
    panel_size: Option<f32>,
    pixels: Option<DVec2>,
    has_alpha_shadow: bool,
}

impl Material {
    /// `script` has the text of its definition, and what that means to the renderer.
    pub(super) fn new(name: &str, script: Option<(&str, Shader)>, image: impl Fn(&str) -> Option<ImageInfo>) -> Self {
        let mut material = Self { name: name.to_owned(), contents: contents::SOLID, ..Self::default() };
        let tool = TOOL_TEXTURES.iter().find(|tool| name.strip_prefix("textures/common/") == Some(tool.0));
        let shader = script.as_ref().map(|(_, shader)| shader);
        if let Some(shader) = shader {
            material.apply_stages(shader);
        } else if let Some((_, parms)) = tool {
            parms.split(' ').chain(["nodraw", "nolightmap"]).for_each(|parm| material.apply_parm(parm));
        }
        let text = script.as_ref().map(|(text, _)| text.to_ascii_lowercase()).unwrap_or_default();
        let words = text.split('"').enumerate().flat_map(|(at, part)| match at % 2 {
            0 => {
                Vec::from_iter(part.split(|c: char| c.is_whitespace() || "()".contains(c)).filter(|it| !it.is_empty()))
            }
            _ => vec![part],
        });
        let (words, mut deferred) = (Vec::from_iter(words), Deferred::default());
        (1..words.len()).for_each(|at| material.apply_directive(words[at - 1], &words[at..], &mut deferred));
        if material.is_drawn() {
            let stage_image = shader.and_then(Shader::main_image);
            let info = [deferred.editor_image, Some(name), deferred.light_image, stage_image]
                .into_iter()
                .flatten()
                .find_map(&image);
            material.missing = script.is_none() && info.is_none();
            material.pixels = deferred.pixels.or(info.as_ref().map(|info| info.pixels)).unwrap_or(DVec2::splat(64.0));
            material.albedo = info.map_or(Vec3::splat(0.5), |info| info.average);
            let test = shader.and_then(|it| it.stages.first()?.alpha_test);
            if deferred.has_alpha_shadow || test.is_some_and(|test| test != AlphaTest::BelowHalf) {
                material.cutout = stage_image.and_then(&image).and_then(|info| info.cutout);
            }
        }
        if deferred.glow > 0.0 {
            let tint = deferred.tint.or_else(|| Some(image(deferred.light_image?)?.average));
            material.glow = hue(tint.unwrap_or(material.albedo)) * deferred.glow.min(1e7);
            // Where one of q3map2's panels gives 1, at a middling slant.
            let reach = deferred.panel_size.unwrap_or(999.0) * (0.5 * deferred.glow / std::f32::consts::PI).sqrt();
            material.glow_reach = (!deferred.has_sky_light).then_some(reach);
        }
        material
    }

    fn apply_directive<'a>(&mut self, word: &str, rest: &[&'a str], deferred: &mut Deferred<'a>) {
        let numbers = |from: usize| Vec::from_iter(rest.iter().skip(from).take(7).map_while(|it| leading_number(it)));
        match (word, &numbers(0)[..]) {
            ("surfaceparm", _) if rest[0] == "alphashadow" => deferred.has_alpha_shadow = true,
            ("surfaceparm", _) => self.apply_parm(rest[0]),
            ("q3map_nolightmap", _) => self.flags |= flags::NO_LIGHTMAP,
            ("q3map_clipmodel", _) => self.clips_models = true,
            ("qer_editorimage", _) => deferred.editor_image = Some(rest[0]),
            ("q3map_lightimage", _) => deferred.light_image = Some(rest[0]),
            ("q3map_lightrgb", &[red, green, blue, ..]) => deferred.tint = Some(Vec3::new(red, green, blue)),
            ("q3map_texturesize", &[width, height, ..]) => {
                deferred.pixels = Some(DVec2::new(width.into(), height.into()))
            }
            ("q3map_shadeangle", &[angle, ..]) => self.smooth_angle = angle.clamp(0.0, 179.0),
            // These two factors give the brightness that Quake III's maps are made for.
            ("q3map_surfacelight", &[value, ..]) => deferred.glow += value * 0.75,
            ("q3map_skylight", &[value, ..]) => {
                (deferred.glow, deferred.has_sky_light) = (deferred.glow + value * 0.5, true)
            }
            ("q3map_lightsubdivide", &[size, ..]) if size > 0.0 => deferred.panel_size = Some(size),
            ("tesssize" | "q3map_tesssize", &[size, ..]) if size > 0.0 => {
                self.cell_size = Some(f64::from(size.max(16.0)))
            }
            ("q3map_sun" | "q3map_sunext", &[red, green, blue, power, around, up, ref spread @ ..]) => {
                let ((y, x), (z, level)) = (around.to_radians().sin_cos(), up.to_radians().sin_cos());
                self.suns.push(Sun {
                    light: hue(Vec3::new(red, green, blue)) * power.max(0.0),
                    toward: Vec3::new(x * level, y * level, z),
                    spread: spread.first().unwrap_or(&1.0).clamp(0.0, 45.0).to_radians(),
                    angle_scale: 1.0,
                });
            }
            ("q3map_tcgen", _) if let [a, b, c, d, e, f, ..] = numbers(1)[..] => {
                let part = |it: f32| if rest[0] == "ivector" && it != 0.0 { it.recip() } else { it };
                self.projection = Some([[a, b, c], [d, e, f]].map(|row| Vec3::from(row.map(part)).as_dvec3()));
            }
            _ => {
                self.unsupported = self.unsupported.or(UNSUPPORTED.into_iter().find(|it| it.eq_ignore_ascii_case(word)))
            }
        }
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
