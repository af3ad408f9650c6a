//! Loads an asset ahead of its first use, and lists the pipelines that drawing it will need.

use rustc_hash::FxHashSet;

use crate::assets::{Assets, Names, Usage};
use crate::frame::DrawList;
use crate::level::{Level, Look};
use crate::material::Variant;
use crate::{Asset, MaterialId};

pub fn load(asset: Asset, assets: &mut Assets, list: &mut DrawList) {
    let (materials, variant): (Vec<MaterialId>, _) = match asset {
        Asset::Map(map) => {
            list.rehearse(&assets.material(Usage::Depth), Variant::empty());
            list.rehearse(&assets.surface(Names::SHADOW), Variant::TINTED | Variant::DECAL);
            return assets.level(map).iter().for_each(|level| rehearse_level(level, list));
        }
        Asset::Material(material) => (vec![material], Variant::TINTED),
        Asset::Skin(skin) => {
            (assets.skin(skin).iter().flat_map(|skin| skin.iter().map(|it| it.1)).collect(), Variant::KEYFRAMES)
        }
        Asset::Model(model) => {
            let (model, sources) = (assets.model(model), &assets.loader.sources);
            let own = model.iter().flat_map(|model| &model.surfaces).map(|surface| surface.material);
            // A model that is meant to wear a skin names materials that need not exist.
            (
                own.filter(|own| sources.scripts.resolves(&sources.files, &sources.names.name(own.0))).collect(),
                Variant::KEYFRAMES,
            )
        }
    };
    for material in materials {
        let material = assets.surface(material);
        list.rehearse(&material, if material.facing.is_some() { variant - Variant::KEYFRAMES } else { variant });
        // One that swells its vertices is probably a model's shell.
        if material.reach > 0.0 && material.facing.is_none() {
            list.rehearse(&material, Variant::KEYFRAMES);
        }
    }
}

fn rehearse_level(level: &Level, list: &mut DrawList) {
    let uses: FxHashSet<_> =
        level.surfaces.iter().flatten().map(|surface| (surface.look, surface.fog.is_some())).collect();
    for (look, is_in_fog) in uses {
        let fog = if is_in_fog { Variant::FOG } else { Variant::empty() };
        match &level.looks[look] {
            Look::Material { material, .. } => {
                [fog, fog | Variant::LIT].into_iter().for_each(|it| list.rehearse(material, it))
            }
            Look::Sky(sky) => sky.parts.iter().for_each(|part| list.rehearse(&part.material, Variant::empty())),
        }
    }
}
