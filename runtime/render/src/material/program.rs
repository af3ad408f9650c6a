//! Turns folded stages into WGSL. A shader's numbers go into a uniform array rather than into the code, so that
//! materials of the same build share one pipeline.

use std::fmt::Write;

use brushfire_formats::shader::{
    AlphaGen, AlphaTest, BlendFunc, Cull, Deform, Factor, RgbGen, Shader, Stage, TcGen, TcMod, Texture, Wave, Waveform,
};
use glam::{Mat2, Vec2, Vec4};

use super::finish::{Finish, Reflectance};
use super::fold::{PassBlend, StageGroup};
use super::varyings::Varying;

/// What a program is for, where that changes more than its stages do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PassRole {
    #[default]
    Surface,
    /// A surface whose image is a layer of an array.
    Layered,
    Sky,
    /// The face of a fog volume, which shows the fog between itself and the eye.
    FogFace,
    Water,
    Lines,
    /// Writes depth and no colour.
    Depth,
    /// Writes the distance to red, and the mark to green.
    Distance,
    /// Writes the mark to blue, whatever is in front.
    Mark,
    /// Darkens where the shadow atlas has an actor.
    ActorShadow,
    /// Covers the whole target, which has no depth.
    Effect,
}

/// One pass of a material, short of the [`super::Variant`] that completes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    pub role: PassRole,
    pub combine: PassBlend,
    pub cull: Cull,
    pub writes_depth: bool,
    pub depth_equal: bool,
    pub polygon_offset: bool,
    /// Whether dynamic lights change it.
    pub takes_light: bool,
    /// Whether the tint is left to the end, because no stage reads its colour, or its alpha.
    pub needs_tint: [bool; 2],
    pub textures: usize,
    pub constants: usize,
    pub varyings: Vec<Varying>,
    /// Statements that move the vertex `v`.
    pub deform: String,
    /// Statements that fill `out` from `v`, `entity`, and `paint`: the vertex's colour before any tint.
    pub vertex: String,
    /// Statements that blend each stage into `color`, and into `behind`: how much of the frame shows through.
    pub fragment: String,
    /// Statements that fill `finish` from `normal`, if it has one. Its stages then read that, `glow_toward` and `REFLECTION`.
    pub finish: String,
    /// It takes the place of `fragment`.
    pub custom: Option<std::sync::Arc<crate::ModShader>>,
}

/// Builds a program and its constants together.
pub struct ProgramWriter<'a> {
    shader: &'a Shader,
    program: Program,
    constants: Vec<Vec4>,
}

/// Appends a line of code.
macro_rules! emit {
    ($code:expr, $($format:tt)*) => { writeln!($code, $($format)*).expect("a string takes any text") };
}

impl<'a> ProgramWriter<'a> {
    /// The stages that have a texture bind theirs in order, and then come the maps of `finish`.
    pub fn write(
        shader: &'a Shader,
        fold: &StageGroup,
        role: PassRole,
        finish: Option<&Finish>,
    ) -> (Program, Vec<Vec4>) {
        let reads_rgb = shader.stages.iter().any(|stage| {
            matches!(stage.rgb, RgbGen::Vertex | RgbGen::OneMinusVertex | RgbGen::Entity | RgbGen::OneMinusEntity)
        });
        let reads_alpha = shader.stages.iter().any(|stage| {
            use AlphaGen::*;
            matches!(stage.alpha, Vertex | OneMinusVertex | Entity | OneMinusEntity)
        });
        let program = Program {
            role,
            combine: fold.combine,
            cull: shader.cull,
            writes_depth: fold.writes_depth && !matches!(role, PassRole::Sky | PassRole::Lines | PassRole::Mark),
            depth_equal: fold.stages.first().is_some_and(|stage| stage.depth_equal),
            polygon_offset: shader.polygon_offset,
            needs_tint: [!reads_rgb && matches!(fold.combine, PassBlend::Replace | PassBlend::Over), !reads_alpha],
            ..Program::default()
        };
        let mut writer = Self { shader, program, constants: Vec::new() };
        for deform in &shader.deforms {
            writer.deform(deform);
        }
        let lit_stage = finish.and(lit_stage(fold.stages));
        for (index, stage) in fold.stages.iter().enumerate() {
            writer.stage(index, stage, lit_stage == Some(index));
        }
        finish.filter(|_| lit_stage.is_some()).into_iter().for_each(|finish| writer.finish(finish));
        if writer.constants.is_empty() {
            writer.constant(Vec4::ZERO);
        }
        (writer.program, writer.constants)
    }

    fn constant(&mut self, value: impl Into<Vec4>) -> String {
        self.constants.push(value.into());
        self.program.constants = self.constants.len();
        format!("constants[{}]", self.constants.len() - 1)
    }

    fn scalar(&mut self, value: f32) -> String {
        self.constant(Vec4::splat(value)) + ".x"
    }

    fn wave_constant(&mut self, wave: &Wave) -> String {
        self.constant([wave.base, wave.amplitude, wave.phase, wave.frequency])
    }

    fn shifted_wave(&mut self, wave: &Wave, shift: &str) -> String {
        let form = match wave.form {
            Waveform::Sine => "sine",
            Waveform::Triangle => "triangle_wave",
            Waveform::Square => "square",
            Waveform::Sawtooth => "sawtooth",
            Waveform::InverseSawtooth => "inverse_sawtooth",
            Waveform::Noise => "noise",
        };
        let wave = self.wave_constant(wave);
        format!("({wave}.x + {wave}.y * {form}(phase({wave}){shift}))")
    }

    fn wave(&mut self, wave: &Wave) -> String {
        self.shifted_wave(wave, "")
    }

    fn deform(&mut self, deform: &Deform) {
        let statement = match *deform {
            Deform::Wave { spread, wave } => {
                // A wave that stands still moves every vertex alike.
                let spread = self.scalar(if wave.frequency == 0.0 { 0.0 } else { spread });
                let height = self.shifted_wave(&wave, &format!(" + dot(v.position, vec3f({spread}))"));
                format!("v.position += v.normal * {height}")
            }
            Deform::Normal { amplitude, frequency } => {
                format!("v.normal = wobble(v, {}, {})", self.scalar(amplitude), self.scalar(frequency))
            }
            Deform::Bulge { width, height, speed } => {
                let it = self.constant([width, height, speed, 0.0]);
                format!("v.position += v.normal * {it}.y * sine((v.uv.x * {it}.x + instance.time * {it}.z) / TURN)")
            }
            Deform::Move { direction, wave } => {
                format!("v.position += {}.xyz * {}", self.constant(direction.extend(0.0)), self.wave(&wave))
            }
            Deform::Sprite => "v = face_viewer(v)".to_owned(),
            Deform::AxialSprite => "v = face_viewer_on_axis(v)".to_owned(),
        };
        emit!(self.program.deform, "{statement};");
    }

    /// Works `value` out at each vertex, and returns what a pixel calls it.
    fn varying(&mut self, width: usize, value: &str) -> String {
        let name = format!("stage{}", self.program.varyings.len());
        self.program.varyings.push(Varying { name: name.clone(), width });
        emit!(self.program.vertex, "out.{name} = {value};");
        format!("in.{name}")
    }

    fn coordinates(&mut self, stage: &Stage) -> String {
        let mut uv = match stage.tc_gen {
            TcGen::Base => "v.uv".to_owned(),
            TcGen::Lightmap => "v.lightmap_uv".to_owned(),
            TcGen::Environment => "environment(v)".to_owned(),
            TcGen::Vector(axes) => {
                let [s, t] = axes.map(|axis| self.constant(axis.extend(0.0)));
                format!("vec2f(dot(v.position, {s}.xyz), dot(v.position, {t}.xyz))")
            }
        };
        let is_slide = |change: &TcMod| matches!(change, TcMod::Transform { .. } | TcMod::Scroll(_));
        for run in stage.tc_mods.chunk_by(|a, b| is_slide(a) && is_slide(b)) {
            uv = match &run[0] {
                TcMod::Transform { .. } | TcMod::Scroll(_) => {
                    let [columns, motion] = compose_slides(run).map(|value| self.constant(value));
                    format!("slide({uv}, {columns}, {motion})")
                }
                TcMod::Rotate(degrees) => format!("rotate({uv}, {})", self.scalar(degrees / 360.0)),
                TcMod::Stretch(wave) => format!("stretch({uv}, {})", self.wave(wave)),
                TcMod::Turbulence(wave) => format!("turbulence({uv}, {}, v.position)", self.wave_constant(wave)),
            };
        }
        self.varying(2, &uv)
    }

    fn rgb(&mut self, rgb: &RgbGen) -> String {
        let value = match rgb {
            RgbGen::Identity => return "vec3f(1.0)".to_owned(),
            RgbGen::Constant(color) => return self.constant(color.extend(1.0).clamp(Vec4::ZERO, Vec4::ONE)) + ".rgb",
            RgbGen::Wave(wave) => {
                let level = format!("saturate({})", self.wave(wave));
                return format!("vec3f({})", self.varying(1, &level));
            }
            RgbGen::Painted { color, is_lit } => {
                let paint = format!("paint.rgb * {}.rgb", self.constant(color.extend(1.0)));
                if *is_lit {
                    self.program.takes_light = true;
                    return format!("{} * ({} + glow)", self.varying(3, &paint), self.varying(3, "diffuse(v)"));
                }
                &paint.clone()
            }
            RgbGen::Vertex => "v.color.rgb",
            RgbGen::OneMinusVertex => "1.0 - v.color.rgb",
            RgbGen::Entity => "entity.rgb",
            RgbGen::OneMinusEntity => "1.0 - entity.rgb",
            RgbGen::Diffuse => "diffuse(v)",
        };
        self.varying(3, value)
    }

    fn alpha(&mut self, alpha: &AlphaGen) -> String {
        let value = match *alpha {
            AlphaGen::Identity => return "1.0".to_owned(),
            AlphaGen::Constant(alpha) => return self.scalar(alpha.clamp(0.0, 1.0)),
            AlphaGen::Wave(wave) => format!("saturate({})", self.wave(&wave)),
            AlphaGen::Vertex => "v.color.a".to_owned(),
            AlphaGen::OneMinusVertex => "1.0 - v.color.a".to_owned(),
            AlphaGen::Entity => "entity.a".to_owned(),
            AlphaGen::OneMinusEntity => "1.0 - entity.a".to_owned(),
            AlphaGen::Painted(alpha) => format!("paint.a * {}", self.scalar(alpha)),
            AlphaGen::Specular => "specular(v)".to_owned(),
            AlphaGen::Portal(range) => format!("saturate(distance(v.position, instance.eye) / {})", self.scalar(range)),
        };
        self.varying(1, &value)
    }

    /// The stage's colour and alpha at a pixel.
    fn source(&mut self, stage: &Stage) -> String {
        let mut texel = "vec4f(1.0)".to_owned();
        if stage.texture != Texture::White {
            let (slot, mut place) = (self.program.textures, self.coordinates(stage));
            if self.program.role == PassRole::Layered && slot == 0 {
                place = format!("{place}, i32({} + 0.5)", self.varying(1, "v.layer"));
            }
            self.program.textures += 1;
            texel = format!("textureSample(texture{slot}, sampler{slot}, {place})");
        }
        let (mut rgb, alpha) = (self.rgb(&stage.rgb), self.alpha(&stage.alpha));
        // Dynamic light adds to whatever stands for light in the shader.
        if stage.texture == Texture::Lightmap {
            let gain = if stage.doubled { " * vec4f(2.0, 2.0, 2.0, 1.0)" } else { "" };
            texel = format!("({texel}{gain} + vec4f(glow, 0.0))");
            self.program.takes_light = true;
        } else if matches!(stage.rgb, RgbGen::Vertex | RgbGen::Diffuse)
            && self.shader.stages.iter().all(|stage| stage.texture != Texture::Lightmap)
        {
            rgb += " + glow";
            self.program.takes_light = true;
        }
        format!("{texel} * vec4f({rgb}, {alpha})")
    }

    /// Reads a finish's maps.
    fn finish(&mut self, finish: &Finish) {
        let [normal, reflectance, occlusion] = finish.maps().map(|map| {
            let (slot, uv) = (self.program.textures, if map?.is_second { "in.uvs.zw" } else { "in.uvs.xy" });
            self.program.textures += 1;
            Some((format!("textureSample(texture{slot}, sampler{slot}, {uv})"), uv))
        });
        self.program.varyings.push(Varying { name: "uvs".into(), width: 4 });
        emit!(self.program.vertex, "out.uvs = vec4f(v.uv, v.lightmap_uv);");
        let mut code = String::from("var finish = Finish(normal, vec3f(0.04), 0.0, 0.8, 1.0);\n");
        if let Some(((texel, uv), (_, scale))) = normal.zip(finish.normal.as_ref()) {
            emit!(
                code,
                "finish.normal = bumped(normal, in.offset, {uv}, {texel}.rgb, {}.xy);",
                self.constant((*scale, 0.0, 0.0))
            );
        }
        match (&finish.reflectance, reflectance) {
            (Reflectance::Metallic { metallic, roughness, .. }, map) => {
                let texel = map.map_or("vec4f(1.0)".into(), |it| it.0);
                emit!(code, "let amounts = {texel}.bg * {}.xy;", self.constant([*metallic, *roughness, 0.0, 0.0]));
                emit!(code, "finish.metallic = amounts.x; finish.roughness = amounts.y;");
            }
            (Reflectance::Specular(_), Some((texel, _))) => {
                emit!(
                    code,
                    "let gloss = {texel}; finish.reflectance = gloss.rgb * gloss.rgb; finish.roughness = 1.0 - gloss.a;"
                );
            }
            (Reflectance::Specular(_), None) => {}
        }
        if let Some(((texel, _), (_, strength))) = occlusion.zip(finish.occlusion.as_ref()) {
            emit!(code, "finish.occlusion = sqrt(mix(1.0, {texel}.r, {}));", self.scalar(*strength));
        }
        (self.program.finish, self.program.takes_light) = (code, true);
    }

    /// The source of the stage that brings the light, for a surface with a finish.
    fn shaded_source(&mut self, stage: &Stage) -> String {
        let lighting = "finish, in.offset, light, REFLECTION(finish, in.offset, light))";
        if stage.texture == Texture::Lightmap {
            // A wall's vertices have the direction of its light as their colour.
            let toward = self.varying(3, "(instance.offset_from_local * vec4f(paint.rgb * 2.0 - 1.0, 0.0)).xyz");
            let (slot, place, gain) = (self.program.textures, self.coordinates(stage), 1 + u8::from(stage.doubled));
            self.program.textures += 1;
            let stored = format!("textureSample(texture{slot}, sampler{slot}, {place}).rgb * {gain}.0");
            emit!(
                self.program.fragment,
                "let light = lightmap_light({stored}, normal, normalize({toward}), glow, glow_toward);"
            );
            return format!("vec4f(shade(color, {lighting}, 1.0)");
        }
        let rgb = match stage.rgb {
            RgbGen::Painted { color, .. } => RgbGen::Painted { color, is_lit: false },
            _ => RgbGen::Identity,
        };
        let unlit = self.source(&Stage { rgb, ..stage.clone() });
        let toward = "normalize((instance.offset_from_local * vec4f(instance.light_direction.xyz, 0.0)).xyz + 1e-9)";
        emit!(
            self.program.fragment,
            "let light = Illumination(instance.ambient.rgb, instance.directed.rgb, {toward}, glow, glow_toward);"
        );
        emit!(self.program.fragment, "source = {unlit};");
        format!("vec4f(shade(source.rgb, {lighting}, source.a)")
    }

    fn stage(&mut self, index: usize, stage: &Stage, is_shaded: bool) {
        let source = if is_shaded { self.shaded_source(stage) } else { self.source(stage) };
        let blend = if is_shaded && stage.texture == Texture::Lightmap { BlendFunc::REPLACE } else { stage.blend };
        let code = &mut self.program.fragment;
        emit!(code, "source = {source};");
        let BlendFunc { source: taken, destination: kept } = blend;
        let sum = format!("source.rgb * {} + color * {}", factor(taken), factor(kept));
        let blend = match self.program.combine {
            PassBlend::Other(_) => "color = source.rgb; behind = 1.0 - source.a;".to_owned(),
            PassBlend::Over => format!("color = min({sum}, vec3f(1.0)); behind *= {};", factor(kept)),
            PassBlend::Replace if kept != Factor::Zero => format!("color = min({sum}, vec3f(1.0));"),
            PassBlend::Replace | PassBlend::Darken | PassBlend::Scale => format!("color = {sum};"),
        };
        let test = stage.alpha_test.map(|test| match test {
            AlphaTest::AboveZero => "source.a > 0.0",
            AlphaTest::BelowHalf => "source.a < 0.5",
            AlphaTest::AtLeastHalf => "source.a >= 0.5",
        });
        match test {
            Some(test) if index == 0 => emit!(code, "is_hole = !({test});\n{blend}"),
            Some(test) => emit!(code, "if {test} {{ {blend} }}"),
            None => emit!(code, "{blend}"),
        }
    }
}

/// The stage that lights the image, if that is done in a way that a finish can take over.
pub fn lit_stage(stages: &[Stage]) -> Option<usize> {
    let reads_color = |it: &Stage| matches!(it.rgb, RgbGen::Vertex | RgbGen::OneMinusVertex);
    match stages {
        [first, ..] if matches!(first.rgb, RgbGen::Diffuse | RgbGen::Painted { is_lit: true, .. }) => Some(0),
        [first, second, ..] if first.blend == BlendFunc::REPLACE && !stages.iter().any(reads_color) => {
            (second.texture == Texture::Lightmap && second.blend == BlendFunc::FILTER).then_some(1)
        }
        _ => None,
    }
}

fn factor(factor: Factor) -> &'static str {
    match factor {
        Factor::Zero => "0.0",
        Factor::One => "1.0",
        Factor::SourceColor => "source.rgb",
        Factor::OneMinusSourceColor => "(1.0 - source.rgb)",
        Factor::SourceAlpha => "source.a",
        Factor::OneMinusSourceAlpha => "(1.0 - source.a)",
        Factor::DestinationColor => "color",
        Factor::OneMinusDestinationColor => "(1.0 - color)",
    }
}

/// Any run of scales, transforms and scrolls is one matrix, one offset and one speed.
fn compose_slides(run: &[TcMod]) -> [Vec4; 2] {
    let (mut total, mut shift, mut speed) = (Mat2::IDENTITY, Vec2::ZERO, Vec2::ZERO);
    for change in run {
        match *change {
            TcMod::Transform { matrix, offset } => {
                (total, shift, speed) = (matrix * total, matrix * shift + offset, matrix * speed);
            }
            TcMod::Scroll(added) => speed += added,
            _ => {}
        }
    }
    [total.to_cols_array().into(), Vec4::new(shift.x, shift.y, speed.x, speed.y)]
}
