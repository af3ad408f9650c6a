//! Shaders that mods write in WGSL. They may be a stranger's, so each is checked before a driver sees it. No device is needed.

mod cost;
mod library;
mod screening;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering};

use brushfire_content::Diagnostic;
use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
use wgpu::naga::{self, Function, Module, Scalar, Span, TypeInner};

pub use self::library::{ModShaders, builtin};

/// The function that both the shadows and the panorama find a direction with.
pub const CUBE: &str = include_str!("cube.wgsl");
/// Where the members of `Params` start among the instance's rows of four numbers, one to a row.
pub const FIRST_PARAM_ROW: usize = 19;
const MOST_TEXTURES: usize = 4;

/// An offset in the text, and what is wrong there.
type Problem = (usize, String);

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u8 {
        /// It is for the whole picture, and not for a surface.
        const EFFECT = 1;
        const READS_COLOR = 1 << 1;
        const READS_BLUR = 1 << 2;
        /// The scene's depths or marks.
        const READS_GEOMETRY = 1 << 3;
        const TRANSPARENT = 1 << 4;
        const TWO_SIDED = 1 << 5;
        /// It is the engine's own.
        const BUILT_IN = 1 << 6;
        const HAS_HOLES = 1 << 7;
    }
}

#[derive(Debug)]
pub struct ModShader {
    /// For messages.
    pub file: String,
    pub(crate) traits: Traits,
    /// A whole fragment shader.
    pub(crate) module: String,
    /// The members of its `Params`.
    pub(crate) params: Vec<String>,
    pub(crate) textures: Vec<String>,
    pub cost: u64,
    is_off: AtomicBool,
}

impl PartialEq for ModShader {
    fn eq(&self, other: &Self) -> bool {
        self.module == other.module
    }
}

impl Eq for ModShader {}

impl Hash for ModShader {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.module.hash(hasher);
    }
}

impl ModShader {
    pub fn compile(file: &str, text: &str) -> Result<Self, Diagnostic> {
        Self::with_traits(file, text, Traits::empty())
    }

    fn with_traits(file: &str, text: &str, traits: Traits) -> Result<Self, Diagnostic> {
        // The parser recurses, and the caller's thread may have little stack.
        let task = crate::task::Task::spawn("shader", {
            let (file, text) = (file.to_owned(), text.to_owned());
            move || Self::build(file, &text, traits)
        });
        task.join().map_err(|(offset, message)| {
            let before = &text[..text.floor_char_boundary(offset)];
            let column = before.chars().rev().take_while(|&c| c != '\n').count();
            Diagnostic::error(file, message)
                .at(before.matches('\n').count() as u32 + 1, column as u32 + 1)
                .quoting(text)
        })
    }

    fn build(file: String, text: &str, mut traits: Traits) -> Result<Self, Problem> {
        let tokens = screening::tokens(text);
        screening::screen(text, &tokens)?;
        let prelude = include_str!("prelude.wgsl");
        let own = parse(&[text, "\n", prelude].concat(), text.len())?;
        let (index, function, at) = entry(&own)?;
        traits |= traits_of(&tokens, function.name.as_deref() == Some("effect"));
        let (params, textures) = (params(&own, function).map_err(|why| (at, why))?, textures(&own, text.len())?);

        let mut module = text.to_owned();
        for (slot, (_, at)) in textures.iter().enumerate().rev() {
            module.insert_str(*at, &format!("@group(1) @binding({}) ", 5 + 2 * slot));
        }
        let added = module.len() - text.len();
        module.extend(["\n", prelude, &main(traits, &params)]);
        validate(&module, text.len() + added).map_err(|(at, why)| (unbound_offset(&module, text, at), why))?;
        let cost = cost::of_functions(&own)?[index];
        if cost > cost::MOST {
            let rule = "a texture's sample counts 40, a function 4 and any other step 1";
            return Err((at, format!("this may cost {cost} for a pixel, and the limit is {}; {rule}", cost::MOST)));
        }
        let (params, textures) =
            (params.into_iter().map(|it| it.0).collect(), textures.into_iter().map(|it| it.0).collect());
        Ok(Self { file, traits, module, params, textures, cost, is_off: AtomicBool::new(false) })
    }

    pub(crate) fn is_off(&self) -> bool {
        self.is_off.load(Ordering::Relaxed)
    }

    pub(crate) fn switch_off(&self, is_off: bool) {
        self.is_off.store(is_off, Ordering::Relaxed);
    }
}

/// The first of `spans` that is in the mod's own text.
fn own_offset(spans: impl Iterator<Item = Span>, length: usize) -> usize {
    spans.filter_map(|span| span.to_range()).map(|range| range.start).find(|at| *at < length).unwrap_or(0)
}

/// The start of the same line in the text as it was written, before bindings were put in.
fn unbound_offset(module: &str, text: &str, at: usize) -> usize {
    text.split_inclusive('\n').take(module[..at].matches('\n').count()).map(str::len).sum()
}

fn parse(source: &str, own_length: usize) -> Result<Module, Problem> {
    naga::front::wgsl::parse_str(source)
        .map_err(|it| (own_offset(it.labels().map(|it| it.0), own_length), it.message().into()))
}

fn validate(source: &str, own_length: usize) -> Result<(), Problem> {
    let module = parse(source, own_length)?;
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map(drop).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |it| it.source());
        let spans = Vec::from_iter(error.spans().map(|it| it.0));
        (own_offset(spans.into_iter().rev(), own_length), causes.last().map(ToString::to_string).unwrap_or_default())
    })
}

/// Its place among the functions, itself and its offset.
fn entry(module: &Module) -> Result<(usize, &Function, usize), Problem> {
    let is_entry = |it: &Function| matches!(it.name.as_deref(), Some("effect" | "surface"));
    let [(handle, function)] = Vec::from_iter(module.functions.iter().filter(|it| is_entry(it.1)))[..] else {
        return Err((0, "a shader has one function `effect`, for the whole picture, or `surface`".into()));
    };
    Ok((handle.index(), function, module.functions.get_span(handle).to_range().map_or(0, |it| it.start)))
}

/// How many numbers a type has, if it is `f32` or a vector of that.
fn width(kind: &TypeInner) -> Option<usize> {
    match *kind {
        TypeInner::Scalar(Scalar::F32) => Some(1),
        TypeInner::Vector { size, scalar: Scalar::F32 } => Some(size as usize),
        _ => None,
    }
}

/// The name and the width of each member of `Params`.
fn params(module: &Module, function: &Function) -> Result<Vec<(String, usize)>, String> {
    let types = Vec::from_iter(function.arguments.iter().map(|it| &module.types[it.ty]));
    let gives_color = function.result.as_ref().is_some_and(|it| width(&module.types[it.ty].inner) == Some(4));
    let members = match Vec::from_iter(types.iter().map(|it| (it.name.as_deref(), &it.inner)))[..] {
        [(Some("Pixel"), _)] if gives_color => &[][..],
        [(Some("Pixel"), _), (Some("Params"), TypeInner::Struct { members, .. })] if gives_color => members,
        _ => {
            return Err("this must take `pixel: Pixel`, then `params: Params` if it has any, and return `vec4f`".into());
        }
    };
    let param = |it: &naga::StructMember| {
        let name = it.name.clone().unwrap_or_default();
        let width = width(&module.types[it.ty].inner)
            .ok_or_else(|| format!("`Params.{name}` must be `f32`, or a vector of that"))?;
        Ok((name, width))
    };
    members.iter().map(param).collect()
}

/// The name and the offset of each, in the order of the text.
fn textures(module: &Module, own_length: usize) -> Result<Vec<(String, usize)>, Problem> {
    use naga::{ImageClass, ImageDimension, ScalarKind};
    const PLAIN: ImageClass = ImageClass::Sampled { kind: ScalarKind::Float, multi: false };
    let mut found = Vec::new();
    for (handle, variable) in module.global_variables.iter() {
        let Some(at) =
            module.global_variables.get_span(handle).to_range().map(|it| it.start).filter(|at| *at < own_length)
        else {
            continue;
        };
        let is_plain = module.types[variable.ty].inner
            == TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class: PLAIN };
        if !is_plain || found.len() == MOST_TEXTURES {
            return Err((
                at,
                format!(
                    "outside its functions, a shader's only variables are up to {MOST_TEXTURES} of `texture_2d<f32>`"
                ),
            ));
        }
        found.push((variable.name.clone().unwrap_or_default(), at));
    }
    found.sort_by_key(|it| it.1);
    Ok(found)
}

fn traits_of(tokens: &[(usize, &str)], is_effect: bool) -> Traits {
    let words = Vec::from_iter(tokens.iter().map(|it| it.1));
    let has = |any: &[&str]| any.iter().any(|word| words.contains(word));
    let is_set = |name| words.windows(3).any(|it| it == [name, "=", "true"]);
    let reads_own_pixel = is_effect && has(&["depth", "mark", "hidden_mark"]);
    let traits = [
        (Traits::EFFECT, is_effect),
        (Traits::READS_COLOR, has(&["scene_color", "scene_blur"])),
        (Traits::READS_BLUR, has(&["scene_blur"])),
        (Traits::READS_GEOMETRY, reads_own_pixel || has(&["scene_depth", "scene_mark", "scene_hidden_mark"])),
        (Traits::HAS_HOLES, has(&["discard"])),
        (Traits::TRANSPARENT, !is_effect && is_set("TRANSPARENT")),
        (Traits::TWO_SIDED, is_effect || is_set("TWO_SIDED")),
    ];
    traits.into_iter().filter(|it| it.1).map(|it| it.0).collect()
}

/// The entry point, which calls the mod's function.
fn main(traits: Traits, params: &[(String, usize)]) -> String {
    let member = |(at, (_, width)): (usize, &(String, usize))| {
        format!("engine_rows[{}].{}", FIRST_PARAM_ROW + at, &"xyzw"[..*width])
    };
    let members = Vec::from_iter(params.iter().enumerate().map(member)).join(", ");
    let params = if params.is_empty() { String::new() } else { format!(", Params({members})") };
    let (name, template) = match traits.contains(Traits::EFFECT) {
        true => ("effect", include_str!("effect.wgsl")),
        false => ("surface", include_str!("surface.wgsl")),
    };
    // A window's alpha must stay 1, or a compositor would show the desktop through it.
    let alpha = if traits.intersects(Traits::TRANSPARENT | Traits::BUILT_IN) { "result.a" } else { "1.0" };
    template.replace("CALL", &format!("{name}(pixel{params})")).replace("ALPHA", alpha)
}
