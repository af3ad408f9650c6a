//! Reads a material, and its images.

use std::borrow::Cow;

use glam::{Affine2, Vec2, Vec3, Vec4, Vec4Swizzles};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::container::{WEBP, objection};
use super::{Reader, damaged, find, label, limits, to_srgb};
use crate::FormatError;
use crate::image::{self, Image};

/// Its colours are encoded as images are, in sRGB.
#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    pub name: String,
    /// Shaders or images to draw it with instead, the likeliest first.
    pub shaders: Vec<String>,
    /// It is a mistake if there is none of those.
    pub needs_shader: bool,
    /// Multiplies `image` and the vertices' colours.
    pub color: Vec4,
    pub image: Option<Sampling>,
    /// Multiplies `glow_image`, and is added whatever the light.
    pub glow: Vec3,
    pub glow_image: Option<Sampling>,
    pub alpha: Alpha,
    pub is_lit: bool,
    pub is_double_sided: bool,
    /// Multiplied by the blue and the green of `metal_image`.
    pub metallic: f32,
    pub roughness: f32,
    pub metal_image: Option<Sampling>,
    /// Each with its strength.
    pub normal_image: Option<(Sampling, f32)>,
    pub occlusion_image: Option<(Sampling, f32)>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            shaders: Vec::new(),
            needs_shader: false,
            color: Vec4::ONE,
            image: None,
            glow: Vec3::ZERO,
            glow_image: None,
            alpha: Alpha::Opaque,
            is_lit: true,
            is_double_sided: false,
            metallic: 0.0,
            roughness: 1.0,
            metal_image: None,
            normal_image: None,
            occlusion_image: None,
        }
    }
}

impl Material {
    /// The shader or image to draw it with, if not its own colours. An image does not displace one of its own.
    pub fn shader(
        &self,
        mut is_script: impl FnMut(&str) -> bool,
        mut is_image: impl FnMut(&str) -> bool,
    ) -> Option<&str> {
        let found = self.shaders.iter().find(|name| is_script(name) || self.image.is_none() && is_image(name));
        found.or(self.shaders.first().filter(|_| self.needs_shader)).map(String::as_str)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Solid where the alpha is at least this, and missing elsewhere.
    Mask(f32),
    Blend,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sampling {
    /// Into the model's images.
    pub image: usize,
    pub clamp: bool,
    /// Its pixels stay square when it is enlarged.
    pub blocky: bool,
    /// It is laid on by the vertices' second coordinates.
    pub is_second: bool,
}

/// Which of a mesh's texture coordinates an image is laid on by, and how they are moved first.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

pub fn read(
    reader: &mut Reader,
    index: Option<Index<json::Material>>,
) -> Result<(Material, [Mapping; 2]), FormatError> {
    let (root, plain) = (reader.root.clone(), json::Material::default());
    let source = index.map_or(Ok(&plain), |index| find(&root.materials, index, "material"))?;
    let label = label("material", &source.name, index.map_or(0, |index| index.value()));
    let (base, extensions) = (&source.pbr_metallic_roughness, source.extensions.as_ref());
    let is_lit = extensions.is_none_or(|it| it.unlit.is_none());
    let strength = extensions.and_then(|it| it.emissive_strength.as_ref()).map_or(1.0, |it| it.emissive_strength.0);
    let cutoff = source.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0);
    let (color, texture) = match extensions.and_then(|it| it.pbr_specular_glossiness.as_ref()) {
        Some(glossy) => (glossy.diffuse_factor.0, &glossy.diffuse_texture),
        None => (base.base_color_factor.0, &base.base_color_texture),
    };
    let glow = source.emissive_factor.0;
    let (normal, occlusion) = (source.normal_texture.as_ref(), source.occlusion_texture.as_ref());
    let (metallic, roughness) = match extensions.and_then(|it| it.pbr_specular_glossiness.as_ref()) {
        Some(glossy) => (0.0, 1.0 - glossy.glossiness_factor.0),
        None => (base.metallic_factor.0, base.roughness_factor.0),
    };
    let mapped = |info: Option<&Info>| info.map(|info| (info.index, mapping(info)));
    let colors = mapped(texture.as_ref());
    // These have no transform of their own here, and are nearly always moved as the colours are.
    let like_colors = |index, set| {
        (index, colors.map(|it| it.1).filter(|it| it.set == set).unwrap_or(Mapping { set, ..Mapping::default() }))
    };
    let others = [
        mapped(source.emissive_texture.as_ref()),
        mapped(base.metallic_roughness_texture.as_ref()),
        normal.map(|it| like_colors(it.index, it.tex_coord)),
        occlusion.map(|it| like_colors(it.index, it.tex_coord)),
    ]
    .map(|it| it.filter(|_| is_lit));
    // A vertex has two sets of coordinates.
    let mut used = colors.iter().chain(others.iter().flatten()).map(|it| it.1);
    let first = used.next().unwrap_or_default();
    let mappings = [first, used.find(|it| *it != first).unwrap_or(first)];
    let transforms = mappings.map(|mapping| mapping.transform.to_cols_array());
    let (bumps, shade) = (normal.map_or(1.0, |it| it.scale), occlusion.map_or(1.0, |it| it.strength.0));
    let numbers =
        [&color[..], &glow, &[strength, cutoff, metallic, roughness, bumps, shade], transforms.as_flattened()];
    limits::check_numbers(numbers.into_iter().flatten(), &label)?;
    let mut sample =
        |it: Option<(_, Mapping)>| it.map(|(index, mapping)| sampling(reader, index, mapping != first)).transpose();
    let (image, [glow_image, metal_image, normal_image, occlusion_image]) = (sample(colors), others.map(sample));
    let color = Vec4::from(color);
    let material = Material {
        name: source.name.clone().unwrap_or_default(),
        // Without the slash, a material called `white` would change with whatever content is mounted.
        shaders: Vec::from_iter(source.name.clone().filter(|name| name.contains('/'))),
        needs_shader: false,
        color: to_srgb(color.xyz()).extend(color.w.clamp(0.0, 1.0)),
        image: image?,
        glow: if is_lit { to_srgb(Vec3::from(glow) * strength) } else { Vec3::ZERO },
        glow_image: glow_image?,
        alpha: match source.alpha_mode {
            Valid(AlphaMode::Mask) if cutoff > 0.0 => Alpha::Mask(cutoff),
            Valid(AlphaMode::Blend) => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        is_lit,
        is_double_sided: source.double_sided,
        metallic: metallic.clamp(0.0, 1.0),
        roughness: roughness.clamp(0.0, 1.0),
        metal_image: metal_image?,
        normal_image: normal_image?.map(|it| (it, bumps)),
        occlusion_image: occlusion_image?.map(|it| (it, shade.clamp(0.0, 1.0))),
    };
    Ok((material, mappings))
}

fn mapping(info: &Info) -> Mapping {
    let Some(it) = info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref()) else {
        return Mapping { set: info.tex_coord, transform: Affine2::IDENTITY };
    };
    // The angle is anticlockwise, in a space whose y points down.
    let transform = Affine2::from_scale_angle_translation(it.scale.0.into(), -it.rotation.0, Vec2::from(it.offset.0));
    Mapping { set: it.tex_coord.unwrap_or(info.tex_coord), transform }
}

fn sampling(reader: &mut Reader, index: Index<json::Texture>, is_second: bool) -> Result<Sampling, FormatError> {
    let root = reader.root.clone();
    let texture = find(&root.textures, index, "texture")?;
    let sampler = texture.sampler.map(|sampler| find(&root.samplers, sampler, "sampler")).transpose()?;
    let wraps = sampler.map_or([Valid(WrappingMode::Repeat); 2], |sampler| [sampler.wrap_s, sampler.wrap_t]);
    if wraps[0] != wraps[1] || wraps[0] == Valid(WrappingMode::MirroredRepeat) {
        reader.warn("an image that mirrors, or extends one way only, repeats; set its Extension to Repeat or Extend");
    }
    let source = source_of(texture)?;
    let image = reader.images.iter().position(|known| *known == source).unwrap_or_else(|| {
        reader.images.push(source);
        reader.images.len() - 1
    });
    Ok(Sampling {
        image,
        is_second,
        clamp: wraps == [Valid(WrappingMode::ClampToEdge); 2],
        blocky: sampler.is_some_and(|sampler| sampler.mag_filter == Some(Valid(MagFilter::Nearest))),
    })
}

/// A texture in a format that only an extension allows may lack an image in a plain one.
fn source_of(texture: &json::Texture) -> Result<Index<json::Image>, FormatError> {
    const ABSENT: usize = u32::MAX as usize;
    let extensions = texture.extensions.as_ref().map(|extensions| &extensions.others);
    let webp = extensions.and_then(|it| u32::try_from(it.get(WEBP)?["source"].as_u64()?).ok()).map(Index::new);
    Some(texture.source).filter(|source| source.value() != ABSENT).or(webp).ok_or_else(|| {
        let extension = extensions.and_then(|it| it.keys().next());
        extension.map_or_else(|| damaged("a texture has no image"), |name| FormatError::new(objection(name)))
    })
}

/// All are measured before any is decoded.
pub fn decode_images(reader: &Reader) -> Result<Vec<Image>, FormatError> {
    let (mut files, mut bytes, mut pixels) = (Vec::new(), 0, 0);
    for &index in &reader.images {
        let source = find(&reader.root.images, index, "image")?;
        let side_file = source.uri.clone().filter(|uri| !uri.starts_with("data:"));
        let label = label("image", &side_file.clone().or(source.name.clone()), index.value());
        let (name, file) = match (source.buffer_view, &source.uri) {
            (Some(view), _) => (String::new(), Cow::from(reader.view(view)?)),
            (None, Some(uri)) => (side_file.unwrap_or_default(), reader.resources.read(uri)?.into()),
            (None, None) => return Err(damaged(format!("{label} has no data"))),
        };
        limits::IMAGE_BYTES.spend(&mut bytes, file.len())?;
        limits::PIXELS.spend(&mut pixels, image::count_pixels(&name, &file))?;
        files.push((label, name, file));
    }
    let decode = |(label, name, file): (String, String, Cow<[u8]>)| {
        image::decode(&name, &file).map_err(|why| FormatError::new(format!("{label}: {why}")))
    };
    files.into_iter().map(decode).collect()
}
