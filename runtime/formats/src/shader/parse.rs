//! Reads the text of shader scripts.

use std::iter::Peekable;

use super::*;
use crate::entities::leading_number;
use crate::name::fold_name;
use crate::tokenizer::Token;

/// Limits on the lists in one shader. Quake III's are 3, 4 and 8.
const MOST_DEFORMS: usize = 4;
const MOST_TC_MODS: usize = 8;
const MOST_FRAMES: usize = 64;

/// Keywords that only tools and other engines act on.
const IGNORED: &[&str] = &["surfaceparm", "tesssize", "nopicmip", "entitymergable", "light", "clamptime", "detail"];

/// Unlike in [`Tokenizer`], a comment may start inside a word. Line breaks stay.
pub(super) fn without_comments(source: &str) -> String {
    let (mut text, mut rest) = (String::with_capacity(source.len()), source);
    while let Some(at) = rest.bytes().position(|byte| byte == b'/' || byte == b'"') {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        let through =
            |skip: usize, closer: &str| rest[skip..].find(closer).map_or(rest.len(), |at| skip + at + closer.len());
        let (length, is_comment) = match rest.as_bytes() {
            [b'/', b'/', ..] => (through(2, "\n"), true),
            [b'/', b'*', ..] => (through(2, "*/"), true),
            [b'"', ..] => (through(1, "\""), false),
            _ => (1, false),
        };
        text.extend(rest[..length].chars().filter(|&c| !is_comment || c == '\n'));
        rest = &rest[length..];
    }
    text + rest
}

pub(super) fn definitions(text: &str) -> Result<Vec<Definition>, FormatError> {
    let offset = |word: &Token| word.text.as_ptr().addr() - text.as_ptr().addr() - usize::from(word.quoted);
    let (mut words, mut found) = (Tokenizer::new(text), Vec::new());
    while let Some(name) = words.next() {
        if !words.next().is_some_and(|word| word.is("{")) {
            let message = match name.text {
                "}" => "this `}` closes nothing".to_owned(),
                name => format!("`{name}` stands outside every shader, but no `{{` follows it"),
            };
            return Err(FormatError::at_line(name.line, message));
        }
        let mut depth = 1;
        let closer = words.find(|word| {
            depth += i32::from(word.is("{")) - i32::from(word.is("}"));
            depth == 0
        });
        let unclosed = || FormatError::at_line(name.line, format!("the shader `{}` lacks a closing `}}`", name.text));
        let span = offset(&name)..offset(&closer.ok_or_else(unclosed)?) + 1;
        found.push(Definition { name: fold_name(name.text).replace('\\', "/"), line: name.line, span });
    }
    Ok(found)
}

pub(super) fn shader(mut words: Tokenizer, lines_before: u32) -> (Shader, Vec<Problem>) {
    words.nth(1);
    let mut parser = Parser { words: words.peekable(), line: 0, lines_before, problems: Vec::new() };
    let mut shader = Shader::default();
    while let Some(word) = parser.next_statement() {
        let outcome = if word.is("{") {
            let stage = parser.stage();
            stage.and_then(|stage| parser.push(&mut shader.stages, stage, MOST_STAGES, "stages"))
        } else {
            parser.shader_statement(word.text, &mut shader)
        };
        parser.recover(outcome);
    }
    (shader, parser.problems)
}

type Parsed<T> = Result<T, Problem>;
/// Reads the arguments of one keyword into a `T`.
type Reader<T> = fn(&mut Parser, &mut T) -> Parsed<()>;
/// Reads the arguments of one variant of a `T`.
type Variant<T> = fn(&mut Parser) -> Parsed<T>;

struct Parser<'a> {
    words: Peekable<Tokenizer<'a>>,
    /// Of the statement being read, counted from the definition's first.
    line: u32,
    lines_before: u32,
    problems: Vec<Problem>,
}

fn set<T>(field: &mut T, value: T) -> Parsed<()> {
    *field = value;
    Ok(())
}

impl<'a> Parser<'a> {
    /// `None` at the end of the block.
    fn next_statement(&mut self) -> Option<Token<'a>> {
        let word = self.words.next()?;
        self.line = word.line;
        (!word.is("}")).then_some(word)
    }

    fn recover(&mut self, outcome: Parsed<()>) {
        if let Err(problem) = outcome {
            self.problems.push(problem);
            self.skip_line();
        }
    }

    fn skip_line(&mut self) {
        while self.optional().is_some() {}
    }

    fn problem(&self, message: String) -> Problem {
        Problem { line: self.lines_before + self.line, message, unknown: None }
    }

    fn push<T>(&self, list: &mut Vec<T>, item: T, most: usize, what: &str) -> Parsed<()> {
        if list.len() == most {
            return Err(self.problem(format!("there may be at most {most} {what}")));
        }
        list.push(item);
        Ok(())
    }

    /// The next argument on the statement's line. Parentheses only decorate vectors, and are dropped.
    fn optional(&mut self) -> Option<&'a str> {
        loop {
            let word = self.words.next_if(|word| word.line == self.line && !word.is("{") && !word.is("}"))?;
            if !word.is("(") && !word.is(")") {
                return Some(word.text);
            }
        }
    }

    fn word(&mut self, what: &str) -> Parsed<&'a str> {
        self.optional().ok_or_else(|| self.problem(format!("{what} is missing at the end of this line")))
    }

    fn as_number(&self, word: &str) -> Parsed<f32> {
        leading_number(word.trim_start_matches('(')).ok_or_else(|| self.problem(format!("`{word}` is not a number")))
    }

    fn number(&mut self) -> Parsed<f32> {
        let word = self.word("a number")?;
        self.as_number(word)
    }

    fn pair(&mut self) -> Parsed<Vec2> {
        Ok(Vec2::new(self.number()?, self.number()?))
    }

    fn vector(&mut self) -> Parsed<Vec3> {
        let vector = self.pair()?.extend(self.number()?);
        self.words.next_if(|word| word.is(")"));
        Ok(vector)
    }

    fn look_up<T: Copy>(&self, word: &str, what: &str, table: &[(&'static str, T)]) -> Parsed<T> {
        let found = table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        found.map(|&(_, value)| value).ok_or_else(|| Problem {
            unknown: Some((word.to_owned(), table.iter().map(|&(name, _)| name).collect())),
            ..self.problem(format!("`{word}` is not {what}"))
        })
    }

    fn choice<T: Copy>(&mut self, what: &str, table: &[(&'static str, T)]) -> Parsed<T> {
        let word = self.word(what)?;
        self.look_up(word, what, table)
    }

    fn statement<T>(
        &mut self,
        word: &str,
        what: &str,
        table: &[(&'static str, Reader<T>)],
        into: &mut T,
    ) -> Parsed<()> {
        let lower = word.to_ascii_lowercase();
        if lower.starts_with("q3map_") || lower.starts_with("qer_") || IGNORED.contains(&lower.as_str()) {
            self.skip_line();
            return Ok(());
        }
        self.look_up(word, what, table)?(self, into)
    }

    fn shader_statement(&mut self, word: &str, shader: &mut Shader) -> Parsed<()> {
        let table: &[(_, Reader<Shader>)] = &[
            ("cull", |it, shader| set(&mut shader.cull, it.cull()?)),
            ("sort", |it, shader| set(&mut shader.sort, Some(it.sort()?))),
            ("portal", |_, shader| set(&mut shader.sort, Some(sort::PORTAL))),
            ("polygonOffset", |_, shader| set(&mut shader.polygon_offset, true)),
            ("noMipmaps", |_, shader| set(&mut shader.no_mipmaps, true)),
            ("skyParms", |it, shader| set(&mut shader.sky, Some(it.sky()?))),
            ("fogParms", |it, shader| {
                shader.fog = Some(FogParms { color: it.vector()?, opaque_distance: it.number()?.max(1.0) });
                it.skip_line();
                Ok(())
            }),
            ("deformVertexes", |it, shader| {
                let deform = it.deform()?;
                it.push(&mut shader.deforms, deform, MOST_DEFORMS, "deformations in a shader")
            }),
        ];
        self.statement(word, "a keyword of a shader", table, shader)
    }

    fn cull(&mut self) -> Parsed<Cull> {
        use Cull::*;
        let both = [("none", DrawBoth), ("disable", DrawBoth), ("twoSided", DrawBoth)];
        let back = [("back", DrawBack), ("backSide", DrawBack), ("backSided", DrawBack)];
        self.choice("a side to cull", &[&[("front", DrawFront)][..], &both, &back].concat())
    }

    fn sort(&mut self) -> Parsed<f32> {
        let table = [
            ("portal", sort::PORTAL),
            ("sky", sort::SKY),
            ("opaque", sort::OPAQUE),
            ("decal", sort::DECAL),
            ("seeThrough", sort::SEE_THROUGH),
            ("banner", sort::BANNER),
            ("underwater", sort::UNDERWATER),
            ("additive", sort::ADDITIVE),
            ("nearest", sort::NEAREST),
        ];
        let word = self.word("a place in the draw order")?;
        self.as_number(word).or_else(|_| self.look_up(word, "a place in the draw order", &table))
    }

    fn sky(&mut self) -> Parsed<SkyParms> {
        let far_box = Some(self.word("a sky box, or `-`,")?).filter(|&name| name != "-").map(str::to_owned);
        let height = self.optional().and_then(leading_number).filter(|&height| height > 0.0);
        self.skip_line();
        Ok(SkyParms { far_box, cloud_height: height.unwrap_or(512.0) })
    }

    fn deform(&mut self) -> Parsed<Deform> {
        let table: &[(_, Variant<Deform>)] = &[
            ("wave", |it| {
                let length = it.number()?;
                Ok(Deform::Wave { spread: if length == 0.0 { 100.0 } else { length.recip() }, wave: it.wave()? })
            }),
            ("normal", |it| Ok(Deform::Normal { amplitude: it.number()?, frequency: it.number()? })),
            ("bulge", |it| Ok(Deform::Bulge { width: it.number()?, height: it.number()?, speed: it.number()? })),
            ("move", |it| Ok(Deform::Move { direction: it.vector()?, wave: it.wave()? })),
            ("autosprite", |_| Ok(Deform::Sprite)),
            ("autosprite2", |_| Ok(Deform::AxialSprite)),
        ];
        self.choice("a kind of deformation", table)?(self)
    }

    fn wave(&mut self) -> Parsed<Wave> {
        let table = [
            ("sin", Waveform::Sine),
            ("triangle", Waveform::Triangle),
            ("square", Waveform::Square),
            ("sawtooth", Waveform::Sawtooth),
            ("inverseSawtooth", Waveform::InverseSawtooth),
            ("noise", Waveform::Noise),
        ];
        let form = self.choice("a waveform", &table)?;
        let (base, amplitude) = (self.number()?, self.number()?);
        Ok(Wave { form, base, amplitude, phase: self.number()?, frequency: self.number()? })
    }

    fn stage(&mut self) -> Parsed<Stage> {
        let table: &[(_, Reader<Stage>)] = &[
            ("map", |it, stage| it.map(stage, false)),
            ("clampMap", |it, stage| it.map(stage, true)),
            ("animMap", |it, stage| it.animation(stage, false)),
            ("clampAnimMap", |it, stage| it.animation(stage, true)),
            ("blendFunc", |it, stage| set(&mut stage.blend, it.blend()?)),
            ("alphaFunc", |it, stage| {
                use AlphaTest::*;
                let table = [("GT0", AboveZero), ("LT128", BelowHalf), ("GE128", AtLeastHalf)];
                set(&mut stage.alpha_test, Some(it.choice("an alpha test", &table)?))
            }),
            ("depthFunc", |it, stage| {
                set(&mut stage.depth_equal, it.choice("a depth test", &[("equal", true), ("lequal", false)])?)
            }),
            ("depthWrite", |_, stage| set(&mut stage.depth_write, true)),
            ("rgbGen", |it, stage| {
                stage.rgb = it.rgb()?;
                if stage.rgb == RgbGen::Vertex && stage.alpha == AlphaGen::Identity {
                    stage.alpha = AlphaGen::Vertex;
                }
                Ok(())
            }),
            ("alphaGen", |it, stage| set(&mut stage.alpha, it.alpha()?)),
            ("tcGen", |it, stage| set(&mut stage.tc_gen, it.tc_gen()?)),
            ("texGen", |it, stage| set(&mut stage.tc_gen, it.tc_gen()?)),
            ("tcMod", |it, stage| {
                let change = it.tc_mod()?;
                it.skip_line();
                it.push(&mut stage.tc_mods, change, MOST_TC_MODS, "`tcMod` lines in a stage")
            }),
        ];
        let none = Texture::Images { names: Vec::new(), rate: 0.0 };
        let mut stage = Stage { line: self.lines_before + self.line, texture: none.clone(), ..Stage::default() };
        while let Some(word) = self.next_statement() {
            let outcome = self.statement(word.text, "a keyword of a stage", table, &mut stage);
            self.recover(outcome);
        }
        if stage.texture == none {
            return Err(Problem { line: stage.line, ..self.problem("this stage has no `map`".to_owned()) });
        }
        Ok(stage)
    }

    fn map(&mut self, stage: &mut Stage, clamp: bool) -> Parsed<()> {
        let name = self.word("an image")?;
        stage.clamp = clamp;
        stage.texture = match name.to_ascii_lowercase().as_str() {
            "$whiteimage" | "*white" => Texture::White,
            "$lightmap" => Texture::Lightmap,
            _ => Texture::image(name),
        };
        if stage.texture == Texture::Lightmap && stage.tc_gen == TcGen::Base {
            stage.tc_gen = TcGen::Lightmap;
        }
        Ok(())
    }

    fn animation(&mut self, stage: &mut Stage, clamp: bool) -> Parsed<()> {
        let rate = self.number()?;
        let mut names = vec![self.word("an image")?.to_owned()];
        while let Some(name) = self.optional() {
            self.push(&mut names, name.to_owned(), MOST_FRAMES, "images in an animation")?;
        }
        (stage.texture, stage.clamp) = (Texture::Images { names, rate }, clamp);
        Ok(())
    }

    fn blend(&mut self) -> Parsed<BlendFunc> {
        let factors = [
            ("GL_ONE", Factor::One),
            ("GL_ZERO", Factor::Zero),
            ("GL_SRC_COLOR", Factor::SourceColor),
            ("GL_ONE_MINUS_SRC_COLOR", Factor::OneMinusSourceColor),
            ("GL_SRC_ALPHA", Factor::SourceAlpha),
            ("GL_ONE_MINUS_SRC_ALPHA", Factor::OneMinusSourceAlpha),
            ("GL_DST_COLOR", Factor::DestinationColor),
            ("GL_ONE_MINUS_DST_COLOR", Factor::OneMinusDestinationColor),
            ("GL_DST_ALPHA", Factor::One),
            ("GL_ONE_MINUS_DST_ALPHA", Factor::Zero),
            ("GL_SRC_ALPHA_SATURATE", Factor::Zero),
        ];
        let word = self.word("a blend")?;
        if !word.to_ascii_lowercase().starts_with("gl_") {
            let table = [("add", BlendFunc::ADD), ("filter", BlendFunc::FILTER), ("blend", BlendFunc::ALPHA)];
            return self.look_up(word, "a blend", &table);
        }
        // As in Quake III, a colour cannot be its own factor, and counts as one.
        let source = match self.look_up(word, "a blend factor", &factors)? {
            Factor::SourceColor | Factor::OneMinusSourceColor => Factor::One,
            factor => factor,
        };
        let destination = match self.choice("a blend factor", &factors)? {
            Factor::DestinationColor | Factor::OneMinusDestinationColor => Factor::One,
            factor => factor,
        };
        Ok(BlendFunc { source, destination })
    }

    fn rgb(&mut self) -> Parsed<RgbGen> {
        let table: &[(_, Variant<RgbGen>)] = &[
            ("identity", |_| Ok(RgbGen::Identity)),
            ("identityLighting", |_| Ok(RgbGen::Identity)),
            ("const", |it| it.vector().map(RgbGen::Constant)),
            ("wave", |it| it.wave().map(RgbGen::Wave)),
            ("vertex", |_| Ok(RgbGen::Vertex)),
            ("exactVertex", |_| Ok(RgbGen::Vertex)),
            ("oneMinusVertex", |_| Ok(RgbGen::OneMinusVertex)),
            ("entity", |_| Ok(RgbGen::Entity)),
            ("oneMinusEntity", |_| Ok(RgbGen::OneMinusEntity)),
            ("lightingDiffuse", |_| Ok(RgbGen::Diffuse)),
        ];
        self.choice("a source of colour", table)?(self)
    }

    fn alpha(&mut self) -> Parsed<AlphaGen> {
        let table: &[(_, Variant<AlphaGen>)] = &[
            ("identity", |_| Ok(AlphaGen::Identity)),
            ("const", |it| it.number().map(AlphaGen::Constant)),
            ("wave", |it| it.wave().map(AlphaGen::Wave)),
            ("vertex", |_| Ok(AlphaGen::Vertex)),
            ("oneMinusVertex", |_| Ok(AlphaGen::OneMinusVertex)),
            ("entity", |_| Ok(AlphaGen::Entity)),
            ("oneMinusEntity", |_| Ok(AlphaGen::OneMinusEntity)),
            ("lightingSpecular", |_| Ok(AlphaGen::Specular)),
            ("portal", |it| Ok(AlphaGen::Portal(it.number().unwrap_or(256.0).max(1.0)))),
        ];
        self.choice("a source of alpha", table)?(self)
    }

    fn tc_gen(&mut self) -> Parsed<TcGen> {
        let table: &[(_, Variant<TcGen>)] = &[
            ("base", |_| Ok(TcGen::Base)),
            ("texture", |_| Ok(TcGen::Base)),
            ("lightmap", |_| Ok(TcGen::Lightmap)),
            ("environment", |_| Ok(TcGen::Environment)),
            ("vector", |it| Ok(TcGen::Vector([it.vector()?, it.vector()?]))),
        ];
        self.choice("a source of texture coordinates", table)?(self)
    }

    fn tc_mod(&mut self) -> Parsed<TcMod> {
        let table: &[(_, Variant<TcMod>)] = &[
            ("scale", |it| Ok(TcMod::Transform { matrix: Mat2::from_diagonal(it.pair()?), offset: Vec2::ZERO })),
            ("transform", |it| {
                Ok(TcMod::Transform { matrix: Mat2::from_cols(it.pair()?, it.pair()?), offset: it.pair()? })
            }),
            ("scroll", |it| it.pair().map(TcMod::Scroll)),
            ("rotate", |it| it.number().map(TcMod::Rotate)),
            ("stretch", |it| it.wave().map(TcMod::Stretch)),
            ("turb", |it| {
                // Some scripts name a waveform here. It takes the place of the unused base.
                it.word("a number")?;
                let (amplitude, phase, frequency) = (it.number()?, it.number()?, it.number()?);
                Ok(TcMod::Turbulence(Wave { amplitude, phase, frequency, ..Wave::default() }))
            }),
            ("entityTranslate", |_| Ok(TcMod::Scroll(Vec2::ZERO))),
        ];
        self.choice("a change of texture coordinates", table)?(self)
    }
}
