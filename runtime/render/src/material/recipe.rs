//! The shaders of things that have no script.

use brushfire_formats::shader::{AlphaGen, BlendFunc, Cull, Factor, RgbGen, Shader, Stage, TcGen, Texture};

use crate::Blend;

pub fn of_stages(stages: impl Into<Vec<Stage>>) -> Shader {
    Shader { stages: stages.into(), ..Shader::default() }
}

pub fn stage(texture: Texture, rgb: RgbGen) -> Stage {
    Stage { texture, rgb, ..Stage::default() }
}

/// An image on a wall.
pub fn for_level(image: Texture, has_lightmap: bool) -> Shader {
    if has_lightmap {
        let light =
            Stage { blend: BlendFunc::FILTER, tc_gen: TcGen::Lightmap, ..stage(Texture::Lightmap, RgbGen::Identity) };
        of_stages([stage(image, RgbGen::Identity), light])
    } else {
        of_stages([stage(image, RgbGen::Vertex)])
    }
}

/// An image on anything else.
pub fn for_entity(image: Texture, blend: Blend, has_transparency: bool) -> Shader {
    let blended = |blend, rgb| Stage { blend, ..stage(image.clone(), rgb) };
    let adding = BlendFunc { source: Factor::SourceAlpha, destination: Factor::One };
    of_stages([match blend {
        Blend::Opaque => blended(BlendFunc::REPLACE, RgbGen::Diffuse),
        Blend::Transparent if !has_transparency => blended(adding, RgbGen::Identity),
        Blend::Transparent | Blend::Alpha => blended(BlendFunc::ALPHA, RgbGen::Diffuse),
        Blend::Add => blended(adding, RgbGen::Identity),
        Blend::Multiply => blended(BlendFunc::FILTER, RgbGen::Entity),
    }])
}

pub fn for_water(image: Texture) -> Shader {
    Shader { cull: Cull::DrawBoth, ..of_stages([Stage { blend: BlendFunc::ALPHA, ..stage(image, RgbGen::Identity) }]) }
}

pub fn for_depth() -> Shader {
    Shader { sort: Some(f32::MIN), ..of_stages([Stage::default()]) }
}

pub fn for_lines() -> Shader {
    let line = Stage { blend: BlendFunc::ALPHA, alpha: AlphaGen::Vertex, ..stage(Texture::White, RgbGen::Vertex) };
    Shader { cull: Cull::DrawBoth, sort: Some(f32::MAX), ..of_stages([line]) }
}

/// Where there is no lightmap, its stages are white, lit by `light`.
pub fn drop_lightmap(shader: &mut Shader, light: RgbGen) {
    for stage in shader.stages.iter_mut().filter(|stage| stage.texture == Texture::Lightmap) {
        stage.texture = Texture::White;
        if stage.rgb == RgbGen::Identity {
            stage.rgb = light;
        }
    }
}
