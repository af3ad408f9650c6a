//! The shaders of things that have no script.

use brushfire_formats::glb::{self, Alpha, Sampling};
use brushfire_formats::shader::{AlphaGen, AlphaTest, BlendFunc, Cull, Factor, RgbGen, Shader, Stage, TcGen, Texture};
use glam::Vec3;

use crate::Blend;

const ADD_BY_ALPHA: BlendFunc = BlendFunc { source: Factor::SourceAlpha, destination: Factor::One };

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
    of_stages([match blend {
        Blend::Opaque => blended(BlendFunc::REPLACE, RgbGen::Diffuse),
        Blend::Transparent if !has_transparency => blended(ADD_BY_ALPHA, RgbGen::Identity),
        Blend::Transparent | Blend::Alpha => blended(BlendFunc::ALPHA, RgbGen::Diffuse),
        Blend::Add => blended(ADD_BY_ALPHA, RgbGen::Identity),
    }])
}

/// Its images have no names: they come from the model's file.
pub fn for_gltf(material: &glb::Material) -> Shader {
    let sampling = |sampling: Option<Sampling>, rgb| match sampling {
        Some(Sampling { clamp, blocky, is_second, .. }) => {
            let tc_gen = if is_second { TcGen::Lightmap } else { TcGen::Base };
            Stage { clamp, blocky, tc_gen, ..stage(Texture::image(""), rgb) }
        }
        None => stage(Texture::White, rgb),
    };
    let paint = RgbGen::Painted { color: material.color.truncate(), is_lit: material.is_lit };
    let mut base = sampling(material.image, paint);
    let mut glow = sampling(material.glow_image, RgbGen::Constant(material.glow));
    glow.blend = BlendFunc::ADD;
    match material.alpha {
        Alpha::Opaque => {}
        Alpha::Mask(cutoff) => {
            base.alpha = AlphaGen::Painted(material.color.w * 0.5 / cutoff.max(1e-6));
            (base.alpha_test, glow.depth_equal) = (Some(AlphaTest::AtLeastHalf), true);
        }
        Alpha::Blend => {
            (base.blend, base.alpha) = (BlendFunc::ALPHA, AlphaGen::Painted(material.color.w));
            (glow.blend, glow.alpha) = (ADD_BY_ALPHA, base.alpha);
        }
    }
    let stages = if material.glow == Vec3::ZERO { vec![base] } else { vec![base, glow] };
    Shader { cull: if material.is_double_sided { Cull::DrawBoth } else { Cull::DrawFront }, ..of_stages(stages) }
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

pub fn for_role(role: super::PassRole) -> Shader {
    let blend = if role == super::PassRole::ActorShadow { BlendFunc::ALPHA } else { BlendFunc::REPLACE };
    of_stages([Stage { blend, ..Stage::default() }])
}
