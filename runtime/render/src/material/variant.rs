//! Completes a program for the circumstances of one draw. What a draw does not need is left out of its shader
//! altogether: on a software driver even a branch that is never taken costs every pixel.

use brushfire_formats::shader::Cull;

use super::fold::PassBlend;
use super::program::{PassRole, Program};
use super::varyings::{self, Varying};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Variant: u16 {
        /// The vertices are two frames of a model.
        const KEYFRAMES = 1;
        /// The instance's tint and the vertices' colours are the entity's colour.
        const TINTED = 1 << 1;
        /// The tint's alpha makes even a solid material see-through.
        const FADED = 1 << 2;
        /// Dynamic lights reach it.
        const LIT = 1 << 3;
        /// It is in a fog volume.
        const FOG = 1 << 4;
        /// The scene has distance fog.
        const HAZE = 1 << 5;
        /// Its triangles wind the other way.
        const MIRRORED = 1 << 6;
        /// It lies on another surface.
        const DECAL = 1 << 7;
        /// The vertices hang from bones.
        const JOINTED = 1 << 8;
    }
}

impl Variant {
    /// Drops the flags that make no difference to `program`, and adds those that it always has.
    pub fn fitted_to(mut self, program: &Program) -> Self {
        self.set(Self::LIT, self.contains(Self::LIT) && program.takes_light);
        self.set(Self::FADED, self.contains(Self::FADED) && program.combine == PassBlend::Replace);
        self.set(Self::MIRRORED, self.contains(Self::MIRRORED) && program.cull != Cull::DrawBoth);
        self.set(Self::HAZE, self.contains(Self::HAZE) && program.role != PassRole::Depth);
        self.set(Self::DECAL, self.contains(Self::DECAL) || program.polygon_offset);
        self
    }
}

/// Brings a decal's depth this much nearer, in proportion to its distance.
const DECAL_LIFT: f32 = 1.0002;

struct Source {
    varyings: Vec<Varying>,
    vertex: String,
    fragment: String,
}

impl Source {
    fn varying(&mut self, name: &str, width: usize, value: &str) {
        self.varyings.push(Varying { name: name.into(), width });
        self.vertex += &format!("out.{name} = {value};\n");
    }

    /// Weakens the pass, until at an `amount` of 0 it leaves the frame as it is.
    fn fade(&mut self, combine: PassBlend, amount: &str) {
        self.fragment += &match combine {
            PassBlend::Darken | PassBlend::Scale => format!("color = mix(vec3f(1.0), color, {amount});\n"),
            _ => format!("color *= {amount}; behind = mix(1.0, behind, {amount});\n"),
        };
    }

    /// What hides the frame takes the fog's colour. What only changes it fades, since the frame has its fog already.
    fn apply_fog(&mut self, combine: PassBlend, color: &str, cover: &str) {
        match combine {
            PassBlend::Replace | PassBlend::Over => {
                self.fragment += &format!("color = mix(color, {color} * (1.0 - behind), {cover});\n");
            }
            _ => self.fade(combine, &format!("1.0 - {cover}")),
        }
    }
}

pub fn wgsl(program: &Program, variant: Variant) -> String {
    let has = |flags| variant.intersects(flags);
    let (combine, role) = (program.combine, program.role);
    let Program { varyings, vertex, fragment, mut deform, .. } = program.clone();
    let mut source = Source { varyings, vertex, fragment };
    let mut libraries = vec![include_str!("common.wgsl")];

    if has(Variant::LIT | Variant::HAZE) || role == PassRole::Water {
        source.varying("offset", 3, "offset");
    }
    if has(Variant::LIT) {
        source.varying("normal", 3, "normalize((instance.offset_from_local * vec4f(v.normal, 0.0)).xyz)");
    }
    if role == PassRole::Water {
        libraries.push(include_str!("water.wgsl"));
        deform += "v = raise_waves(v);\n";
        source.varying("point", 2, "v.lightmap_uv");
        source.fragment += "source = shade_water(source * instance.tint, in.point, in.offset);\n";
        source.fragment += "color = source.rgb; behind = 1.0 - source.a;\n";
    }
    if has(Variant::TINTED) && program.needs_tint.contains(&true) {
        source.varying("tint", 4, "entity");
        if program.needs_tint[0] {
            source.fragment += "color *= in.tint.rgb;\n";
        }
    }
    if has(Variant::TINTED) && (has(Variant::FADED) || program.needs_tint[1] && combine != PassBlend::Replace) {
        source.fade(combine, if program.needs_tint.contains(&true) { "in.tint.a" } else { "instance.tint.a" });
    }
    if has(Variant::FOG) {
        source.varying("fog", 2, "fog_path(offset, out.clip.w)");
        if role == PassRole::FogFace {
            source.fragment += "behind = 1.0 - fog_cover(in.fog); color = instance.fog_color * (1.0 - behind);\n";
        } else {
            source.apply_fog(combine, "instance.fog_color", "fog_cover(in.fog)");
        }
    }
    if has(Variant::HAZE) {
        let cover = if role == PassRole::Sky { "horizon_haze(in.offset)" } else { "distance_haze(in.offset)" };
        source.apply_fog(combine, "instance.haze_color", cover);
    }
    if has(Variant::DECAL) {
        source.vertex += &format!("out.clip.z *= {DECAL_LIFT};\n");
    }

    let (input, read) = if has(Variant::JOINTED) {
        libraries.push(include_str!("bones.wgsl"));
        ("Jointed", "follow_bones")
    } else if has(Variant::KEYFRAMES) {
        ("Keyframes", "blend_keyframes")
    } else {
        ("Vertex", "")
    };
    let entity = match (has(Variant::TINTED), has(Variant::JOINTED)) {
        (true, true) => "v.color *= instance.tint; let entity = instance.tint",
        (true, false) => "v.color *= instance.tint; let entity = v.color",
        (false, _) => "let entity = vec4f(1.0)",
    };
    let glow = if has(Variant::LIT) { "dynamic_glow(in.offset, in.normal)" } else { "vec3f(0.0)" };
    let (first_color, first_behind, gain) = match combine {
        PassBlend::Replace => ("0.0", "0.0", "1.0"),
        PassBlend::Over | PassBlend::Other(_) => ("0.0", "1.0", "1.0"),
        PassBlend::Darken => ("1.0", "1.0", "1.0"),
        // The device doubles it again, which is how a colour above 1 gets through.
        PassBlend::Scale => ("1.0", "1.0", "0.5"),
    };
    // The discard comes last, since textures can only be sampled while a pixel's neighbours still run.
    let discard = if program.fragment.contains("is_hole") { "if is_hole { discard; }" } else { "" };
    let varyings = varyings::wgsl(&source.varyings);
    let (bindings, Source { vertex, fragment, .. }) = (bindings(program), source);
    let code = format!(
        "{bindings}{varyings}
@vertex
fn vertex(input: {input}) -> Packed {{
var v = {read}(input);
let paint = v.color;
{entity};
{deform}var out: Varyings;
out.clip = instance.clip_from_local * vec4f(v.position, 1.0);
let offset = (instance.offset_from_local * vec4f(v.position, 1.0)).xyz;
{vertex}return pack(out);
}}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {{
let in = unpack(pixel);
let glow = {glow};
var color = vec3f({first_color});
var behind = {first_behind};
var source: vec4f;
var is_hole = false;
{fragment}{discard}
return vec4f(color * {gain}, 1.0 - behind + in.spare);
}}
"
    );
    libraries.into_iter().rfold(code, link)
}

/// Adds a library's declarations, and only those of its functions that are called: the rest would take most of the
/// time that translating does. A library has its functions last, each below those that it calls.
fn link(mut code: String, library: &str) -> String {
    const START: &str = "\nfn ";
    let (declarations, functions) = library.split_once(START).unwrap_or((library, ""));
    for function in functions.rsplit(START) {
        if function.split_inclusive('(').next().is_some_and(|call| code.contains(call)) {
            code.extend([START, function]);
        }
    }
    code + "\n" + declarations
}

fn bindings(program: &Program) -> String {
    let constants = format!("@group(1) @binding(0) var<uniform> constants: array<vec4f, {}>;\n", program.constants);
    (0..program.textures).fold(constants, |code, slot| {
        let kind = if program.role == PassRole::Layered && slot == 0 { "texture_2d_array" } else { "texture_2d" };
        let (texture, sampler) = (1 + 2 * slot, 2 + 2 * slot);
        code + &format!("@group(1) @binding({texture}) var texture{slot}: {kind}<f32>;\n")
            + &format!("@group(1) @binding({sampler}) var sampler{slot}: sampler;\n")
    })
}
