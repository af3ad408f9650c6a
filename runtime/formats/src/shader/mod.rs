//! Shader scripts: Quake III's descriptions of materials.
//!
//! [`ShaderScript::parse`] only finds where each definition starts, since a map uses a few dozen of the thousands there are.
//! [`ShaderScript::shader`] reads one. It skips whatever it cannot read, and says what that was.

mod parse;
#[cfg(test)]
mod tests;

use std::ops::Range;

use glam::{Mat2, Vec2, Vec3};

use crate::FormatError;
use crate::tokenizer::Tokenizer;

/// Further stages are skipped.
pub const MOST_STAGES: usize = 8;

/// Of a sky box: each side's image, its middle, and the ways that the image's right and top point.
pub const SKY_SIDES: [(&str, Vec3, Vec3, Vec3); 6] = [
    ("rt", Vec3::X, Vec3::NEG_Y, Vec3::Z),
    ("lf", Vec3::NEG_X, Vec3::Y, Vec3::Z),
    ("bk", Vec3::Y, Vec3::X, Vec3::Z),
    ("ft", Vec3::NEG_Y, Vec3::NEG_X, Vec3::Z),
    ("up", Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X),
    ("dn", Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X),
];

/// The places in the draw order that have names. Any number is allowed, and lower is drawn first.
pub mod sort {
    pub const PORTAL: f32 = 1.0;
    pub const SKY: f32 = 2.0;
    pub const OPAQUE: f32 = 3.0;
    pub const DECAL: f32 = 4.0;
    pub const SEE_THROUGH: f32 = 5.0;
    pub const BANNER: f32 = 6.0;
    pub const FOG: f32 = 7.0;
    pub const UNDERWATER: f32 = 8.0;
    pub const BLENDED: f32 = 9.0;
    pub const ADDITIVE: f32 = 10.0;
    pub const NEAREST: f32 = 16.0;
}

/// One `.shader` file.
#[derive(Debug, Clone)]
pub struct ShaderScript {
    /// Without comments, on the same lines as in the file.
    text: String,
    pub definitions: Vec<Definition>,
}

#[derive(Debug, Clone)]
pub struct Definition {
    /// In lower case, with forward slashes.
    pub name: String,
    pub line: u32,
    /// From the name to the closing brace.
    span: Range<usize>,
}

/// Something in a definition that was skipped.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub line: u32,
    pub message: String,
    /// For a word that is not known: the word, and those that would be.
    pub unknown: Option<(String, Vec<&'static str>)>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shader {
    pub stages: Vec<Stage>,
    pub deforms: Vec<Deform>,
    pub cull: Cull,
    /// As written: see [`Shader::draw_order`].
    pub sort: Option<f32>,
    pub polygon_offset: bool,
    pub no_mipmaps: bool,
    pub sky: Option<SkyParms>,
    pub fog: Option<FogParms>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SkyParms {
    /// What the six images' names start with.
    pub far_box: Option<String>,
    pub cloud_height: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FogParms {
    pub color: Vec3,
    pub opaque_distance: f32,
}

/// Which side of a triangle is drawn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Cull {
    #[default]
    DrawFront,
    DrawBack,
    DrawBoth,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Deform {
    /// Along the normal. `spread` is the phase added for each unit of x + y + z.
    Wave {
        spread: f32,
        wave: Wave,
    },
    Normal {
        amplitude: f32,
        frequency: f32,
    },
    /// Along the normal, by `height × sin(s × width + time × speed)`.
    Bulge {
        width: f32,
        height: f32,
        speed: f32,
    },
    Move {
        direction: Vec3,
        wave: Wave,
    },
    /// Each quad turns to face the viewer.
    Sprite,
    /// Each quad turns about its long axis to face the viewer.
    AxialSprite,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stage {
    pub line: u32,
    pub texture: Texture,
    pub clamp: bool,
    /// Its pixels stay square when it is enlarged. No script can ask for this.
    pub blocky: bool,
    /// Its image holds half of the light that it stands for. No script can ask for this.
    pub doubled: bool,
    pub blend: BlendFunc,
    pub alpha_test: Option<AlphaTest>,
    pub depth_equal: bool,
    /// As written: see [`Stage::writes_depth`].
    pub depth_write: bool,
    pub rgb: RgbGen,
    pub alpha: AlphaGen,
    pub tc_gen: TcGen,
    pub tc_mods: Vec<TcMod>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Texture {
    #[default]
    White,
    Lightmap,
    /// At least one. Several are shown in turn, `rate` of them in a second.
    Images {
        names: Vec<String>,
        rate: f32,
    },
}

/// The result is `source × the stage's colour + destination × what is there`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct BlendFunc {
    pub source: Factor,
    pub destination: Factor,
}

impl BlendFunc {
    pub const REPLACE: Self = Self { source: Factor::One, destination: Factor::Zero };
    pub const ADD: Self = Self { source: Factor::One, destination: Factor::One };
    pub const FILTER: Self = Self { source: Factor::DestinationColor, destination: Factor::Zero };
    pub const ALPHA: Self = Self { source: Factor::SourceAlpha, destination: Factor::OneMinusSourceAlpha };
}

impl Default for BlendFunc {
    fn default() -> Self {
        Self::REPLACE
    }
}

/// The frame has no alpha of its own, so the factors that read it are `One` or `Zero`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Factor {
    Zero,
    One,
    SourceColor,
    OneMinusSourceColor,
    SourceAlpha,
    OneMinusSourceAlpha,
    DestinationColor,
    OneMinusDestinationColor,
}

/// The alphas that are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum AlphaTest {
    AboveZero,
    BelowHalf,
    AtLeastHalf,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum RgbGen {
    #[default]
    Identity,
    Constant(Vec3),
    Wave(Wave),
    Vertex,
    OneMinusVertex,
    Entity,
    OneMinusEntity,
    Diffuse,
    /// This times a model's own vertex colours, and the light if it is lit. No script can ask for this.
    Painted {
        color: Vec3,
        is_lit: bool,
    },
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum AlphaGen {
    #[default]
    Identity,
    Constant(f32),
    Wave(Wave),
    Vertex,
    OneMinusVertex,
    Entity,
    OneMinusEntity,
    Specular,
    /// Rises from 0 at the eye to 1 at this distance.
    Portal(f32),
    /// This times the alpha of a model's own vertex colours. No script can ask for this.
    Painted(f32),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum TcGen {
    #[default]
    Base,
    Lightmap,
    Environment,
    /// The position's dot product with each.
    Vector([Vec3; 2]),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TcMod {
    /// Also `scale`.
    Transform {
        matrix: Mat2,
        offset: Vec2,
    },
    /// Repeats in a second.
    Scroll(Vec2),
    /// Degrees in a second, clockwise.
    Rotate(f32),
    Stretch(Wave),
    /// The wave's form and base are unused.
    Turbulence(Wave),
}

/// `base + amplitude × form(phase + time × frequency)`, where the form's period is 1.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Wave {
    pub form: Waveform,
    pub base: f32,
    pub amplitude: f32,
    pub phase: f32,
    pub frequency: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Waveform {
    #[default]
    Sine,
    Triangle,
    Square,
    Sawtooth,
    InverseSawtooth,
    Noise,
}

impl ShaderScript {
    /// Fails if the braces do not pair up. Such a file defines nothing.
    pub fn parse(source: &str) -> Result<Self, FormatError> {
        let source = source.split('\0').next().unwrap_or_default();
        let text = parse::without_comments(source);
        // The braces must pair up both ways, since a comment that starts inside a word may hide one.
        parse::definitions(source)?;
        Ok(Self { definitions: parse::definitions(&text)?, text })
    }

    /// Reads one of this script's own definitions.
    pub fn shader(&self, definition: &Definition) -> (Shader, Vec<Problem>) {
        parse::shader(Tokenizer::new(self.source(definition)), definition.line - 1)
    }

    /// A definition's text without its comments, to tell whether it has changed.
    pub fn source(&self, definition: &Definition) -> &str {
        &self.text[definition.span.clone()]
    }
}

impl Shader {
    pub fn draw_order(&self) -> f32 {
        self.sort.unwrap_or(match self.stages.first() {
            _ if self.sky.is_some() => sort::SKY,
            None => sort::FOG,
            _ if self.polygon_offset => sort::DECAL,
            Some(first) if first.blend == BlendFunc::REPLACE => sort::OPAQUE,
            Some(first) if first.depth_write => sort::SEE_THROUGH,
            Some(_) => sort::BLENDED,
        })
    }

    /// The image that best stands for the shader, as on an icon.
    pub fn main_image(&self) -> Option<&str> {
        let images = self.stages.iter().filter_map(|stage| match &stage.texture {
            Texture::Images { names, .. } => Some((stage.tc_gen != TcGen::Base, names[0].as_str())),
            _ => None,
        });
        images.min_by_key(|&(is_projected, _)| is_projected).map(|(_, name)| name)
    }
}

impl Stage {
    pub fn writes_depth(&self) -> bool {
        self.depth_write || self.blend == BlendFunc::REPLACE
    }
}

impl Texture {
    pub fn image(name: impl Into<String>) -> Self {
        Self::Images { names: vec![name.into()], rate: 0.0 }
    }
}
