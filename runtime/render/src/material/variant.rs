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
        /// Its first dynamic light casts shadows.
        const SHADOWED = 1 << 9;
        /// So do more of them.
        const MUCH_SHADOWED = 1 << 10;
        /// It fades where it comes near to what is behind it.
        const SOFT = 1 << 11;
        /// Its finish reflects the level.
        const REFLECTS = 1 << 12;
        /// Its only dynamic light is a point light that casts shadows.
        const LONE_POINT = 1 << 13;
        /// The same, for a spot light.
        const LONE_SPOT = 1 << 14;
    }
}

impl Variant {
    /// Those that say where its triangles are.
    pub const OF_VERTICES: Self = Self::KEYFRAMES.union(Self::JOINTED).union(Self::MIRRORED);

    /// Whether the shader reads the textures that belong to the frame.
    pub fn reads_frame(self, program: &Program) -> bool {
        self.intersects(Self::SHADOWED | Self::SOFT | Self::REFLECTS)
            || program.custom.is_some()
            || program.role == PassRole::ActorShadow
    }

    /// Drops the flags that make no difference to `program`, and adds those that it always has.
    pub fn fitted_to(mut self, program: &Program) -> Self {
        if program.custom.is_some() {
            self &= Self::OF_VERTICES | Self::TINTED;
        }
        if !program.takes_light {
            self -= Self::LIT | Self::SHADOWED | Self::MUCH_SHADOWED | Self::LONE_POINT | Self::LONE_SPOT;
        }
        self.set(Self::REFLECTS, self.contains(Self::REFLECTS) && !program.finish.is_empty());
        self.set(Self::SOFT, self.contains(Self::SOFT) && program.combine != PassBlend::Replace);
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

    let has_finish = !program.finish.is_empty();
    if has_finish || variant.reads_frame(program) {
        libraries.extend([crate::mod_shader::CUBE, include_str!("lighting.wgsl")]);
    }
    if has(Variant::LIT | Variant::HAZE) || role == PassRole::Water || has_finish {
        source.varying("offset", 3, "offset");
    }
    if has(Variant::LIT) || has_finish {
        source.varying("normal", 3, "normalize((instance.offset_from_local * vec4f(v.normal, 0.0)).xyz)");
    }
    if role == PassRole::Water {
        libraries.push(include_str!("water.wgsl"));
        deform += "v = raise_waves(v);\n";
        source.varying("point", 2, "v.lightmap_uv");
        source.fragment += "source = shade_water(source * instance.tint, in.point, in.offset);\n";
        source.fragment += "color = source.rgb; behind = 1.0 - source.a;\n";
    }
    if matches!(role, PassRole::Distance | PassRole::Mark) {
        source.varying("distance", 1, "out.clip.w");
        source.fragment += "color = vec3f(min(in.distance, 60000.0), instance.mark, instance.mark);\n";
    }
    if role == PassRole::ActorShadow {
        source.varying("shadow", 3, "vec3f(v.uv, v.color.a)");
        source.fragment += "color = vec3f(0.0); behind = 1.0 - in.shadow.z * actor_shadow(in.shadow.xy);\n";
    }
    if has(Variant::SOFT) {
        source.varying("soft", 4, "vec4f(out.clip.xyw, v.layer)");
        source.fragment += "let softened = soft_edge(in.soft.xyz, in.soft.w);\n";
        source.fade(combine, "softened");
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
    let light = light_statements(program, variant);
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
    let fragment =
        fragment.replace("REFLECTION", if has(Variant::REFLECTS) { "level_reflection" } else { "guessed_reflection" });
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
{light}var color = vec3f({first_color});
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

/// Works out the program's `finish`, the `glow` of the dynamic lights, and for a finish the way toward them.
fn light_statements(program: &Program, variant: Variant) -> String {
    let (mut code, mut normals) = (String::new(), ["in.normal"; 2]);
    if !program.finish.is_empty() {
        let side = if program.cull == Cull::DrawBoth { " * select(-1.0, 1.0, pixel.is_front)" } else { "" };
        (code, normals) =
            (format!("let normal = normalize(in.normal){side};\n{}", program.finish), ["normal", "finish.normal"]);
    }
    if !variant.contains(Variant::LIT) {
        return code + "let glow = vec3f(0.0);\nlet glow_toward = vec3f(0.0, 0.0, 1.0);\n";
    }
    let [flat, bumped] = normals;
    let (slots, shadow_of) = match variant & (Variant::LONE_POINT | Variant::LONE_SPOT) {
        Variant::LONE_POINT => (0..1, "point_shadow"),
        Variant::LONE_SPOT => (0..1, "spot_shadow"),
        _ => (0..4, "shadow_of"),
    };
    for slot in slots.clone() {
        let is_shadowed = variant.contains(if slot == 0 { Variant::SHADOWED } else { Variant::MUCH_SHADOWED });
        let shadow = if is_shadowed {
            format!(" * {shadow_of}(instance.lights[{slot}], in.offset, {flat})")
        } else {
            String::new()
        };
        code += &format!("let glow{slot} = glow_of(instance.lights[{slot}], in.offset, {bumped}){shadow};\n");
    }
    if !program.finish.is_empty() {
        let pulls = Vec::from_iter(
            slots.clone().map(|slot| format!("pull_of(instance.lights[{slot}], in.offset, glow{slot})")),
        );
        code += &format!("let glow_toward = normalize({});\n", pulls.join(" + "));
    }
    code + &format!("let glow = {};\n", Vec::from_iter(slots.map(|slot| format!("glow{slot}"))).join(" + "))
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
