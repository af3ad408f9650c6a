//! The program around a mod's shader: the engine's vertex shader, which hands the mod's fragment shader its `Pixel`.

use std::sync::Arc;

use brushfire_formats::shader::Cull;

use super::fold::PassBlend;
use super::program::{PassRole, Program};
use super::varyings::Varying;
use crate::mod_shader::{ModShader, Traits};

/// In the order of `mod_shader/surface.wgsl`'s inputs.
const VARYINGS: [(&str, &str); 6] = [
    ("uvs", "vec4f(v.uv, v.lightmap_uv)"),
    ("position_and_fog", "vec4f(v.position, fog_cover(fog_path(offset, out.clip.w)))"),
    ("normal_and_haze", "vec4f((instance.offset_from_local * vec4f(v.normal, 0.0)).xyz, distance_haze(offset))"),
    ("offset_and_depth", "vec4f(offset, out.clip.w)"),
    ("color", "entity"),
    ("light_and_mark", "vec4f(diffuse(v), instance.mark)"),
];

pub fn program(shader: Arc<ModShader>, textures: usize) -> Program {
    let has = |traits| shader.traits.contains(traits);
    let varyings = if has(Traits::EFFECT) { &[][..] } else { &VARYINGS };
    Program {
        role: if has(Traits::EFFECT) { PassRole::Effect } else { PassRole::Surface },
        combine: if has(Traits::TRANSPARENT) { PassBlend::Over } else { PassBlend::Replace },
        cull: if has(Traits::TWO_SIDED) { Cull::DrawBoth } else { Cull::DrawFront },
        writes_depth: !has(Traits::TRANSPARENT),
        textures,
        constants: 1,
        varyings: varyings.iter().map(|(name, _)| Varying { name: (*name).into(), width: 4 }).collect(),
        vertex: varyings.iter().map(|(name, value)| format!("out.{name} = {value};\n")).collect(),
        custom: Some(shader),
        ..Program::default()
    }
}
