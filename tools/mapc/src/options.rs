//! What an entity's keys ask of its own brushes, patches or model.

use brushfire_formats::entities::Entity;
use glam::Vec3;

use crate::dialect::Dialect;
use crate::keys::number;
use crate::light_keys::least_light;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shadows {
    None,
    /// On its own brush entity alone.
    OnItself,
    All,
}

#[derive(Clone, Copy, Debug)]
pub struct SurfaceOptions {
    /// Multiplies the size of its lightmap's texels.
    pub texel_scale: f64,
    pub casts: Shadows,
    pub receives_shadows: bool,
    /// Faces that meet at no more than this many degrees are shaded as one curve.
    pub smooth_angle: f32,
    pub least_light: Vec3,
    pub takes_dirt: bool,
}

impl SurfaceOptions {
    /// What `is_fixed` is part of the level. A brush entity moves, and so casts no shadow unless it asks to.
    pub fn of(entity: &Entity, is_fixed: bool, world: &Entity, dialect: Dialect) -> Self {
        let is_on = |keys: &[&str]| number(entity, keys).map(|it| it > 0.0);
        let scale = |it: &Entity| number(it, &["_lightmapscale", "lightmapscale", "_ls"]).filter(|&scale| scale > 0.0);
        let is_opaque_in_half_life = entity.number("zhlt_lightflags").is_some_and(|flags| flags as u32 & 2 != 0);
        let asked =
            is_on(&["_castshadows", "_cs"]).or(entity.number("_shadow").filter(|&it| it != 0.0).map(|it| it > 0.0));
        let casts = match asked.unwrap_or(is_fixed || is_opaque_in_half_life) {
            true => Shadows::All,
            false if is_on(&["_shadowself", "_selfshadow"]) == Some(true) => Shadows::OnItself,
            false => Shadows::None,
        };
        let angle = number(entity, &["_phong_angle", "_shadeangle", "_smoothnormals", "_smooth", "_sn", "_sa"]);
        let usual_angle = if is_on(&["_phong"]) == Some(true) { 89.0 } else { 0.0 };
        Self {
            texel_scale: scale(entity).or(scale(world)).unwrap_or(1.0).clamp(0.25, 16.0).into(),
            casts,
            receives_shadows: is_on(&["_receiveshadows", "_rs"]).unwrap_or(true),
            smooth_angle: angle.filter(|&it| it > 0.0).unwrap_or(usual_angle).min(179.0),
            least_light: least_light(entity, dialect, world),
            takes_dirt: entity.number("_dirt").is_none_or(|it| it >= 0.0),
        }
    }
}
