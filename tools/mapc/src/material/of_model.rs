//! Writes the material that a model's own file describes as a shader script.

use brushfire_formats::glb::{Alpha, Glb, Sampling, Surface};
use brushfire_formats::image::Image;
use glam::{Vec3, Vec4Swizzles};

use super::recipe::Recipe;

/// `prefix` starts the names of the model's images. With `is_painted`, the vertices hold its colours.
pub fn recipe(prefix: &str, model: &Glb, surface: &Surface, is_painted: bool) -> Recipe {
    let (material, mut recipe) = (&surface.material, Recipe::default());
    let mut map = |sampling: Option<Sampling>, cutoff: Option<f32>| {
        let Some(Sampling { image: number, clamp, .. }) = sampling else { return "map $whiteimage\n".to_owned() };
        let image = &model.images[number];
        // A script can only test for half, so the holes are decided here.
        let cut = |cutoff: f32| {
            let pixels = image.pixels().iter().flat_map(|&[red, green, blue, alpha]| {
                [red, green, blue, if f32::from(alpha) * material.color.w >= cutoff * 255.0 { u8::MAX } else { 0 }]
            });
            (format!("{prefix} {number} {cutoff}"), Image { rgba: pixels.collect(), ..*image })
        };
        let (name, image) = cutoff.map_or_else(|| (format!("{prefix} {number}"), image.clone()), cut);
        let line = format!("{} \"{name}\"\n", if clamp { "clampMap" } else { "map" });
        recipe.images.push((name, image));
        line
    };
    let constant = |Vec3 { x, y, z }| format!("rgbGen const ( {x} {y} {z} )\n");
    let color = if is_painted { "rgbGen vertex\n".to_owned() } else { constant(material.color.xyz()) };
    let mut body = String::from(if material.is_double_sided { "cull none\n" } else { "" });
    body += &match material.alpha {
        Alpha::Opaque => format!("{{\n{}{color}}}\n", map(material.image, None)),
        Alpha::Mask(cutoff) => {
            format!("{{\n{}{color}alphaFunc GE128\ndepthWrite\n}}\n", map(material.image, Some(cutoff)))
        }
        Alpha::Blend => {
            let (map, alpha) = (map(material.image, None), material.color.w);
            format!("{{\n{map}{color}blendFunc blend\nalphaGen const {alpha}\n}}\n")
        }
    };
    if material.alpha != Alpha::Blend {
        body += if material.is_lit { "{\nmap $lightmap\nblendFunc filter\ndepthFunc equal\n}\n" } else { "" };
        if material.glow != Vec3::ZERO {
            body += &format!(
                "{{\n{}{}blendFunc add\ndepthFunc equal\n}}\n",
                map(material.glow_image, None),
                constant(material.glow)
            );
        }
    }
    Recipe { body: Some(body), ..recipe }
}
