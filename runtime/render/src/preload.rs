//! Loads an asset ahead of its first use, and lists the pipelines that drawing it will need.

use rustc_hash::FxHashSet;

use crate::Asset;
use crate::assets::{Assets, Finish, Names, Usage};
use crate::frame::DrawList;
use crate::level::{Level, Look};
use crate::material::Variant;

pub fn load(asset: Asset, assets: &mut Assets, list: &mut DrawList) {
    let (finishes, variant): (Vec<Finish>, _) = match asset {
        Asset::Map(map) => {
            list.rehearse(&assets.material(Usage::Depth), Variant::empty());
            list.rehearse(&assets.surface(Names::SHADOW), Variant::TINTED | Variant::DECAL);
            return assets.level(map).iter().for_each(|level| rehearse_level(level, list));
        }
        Asset::Material(material) => (vec![Finish::Named(material)], Variant::TINTED),
        Asset::Skin(skin) => (
            assets.skin(skin).iter().flat_map(|skin| skin.iter().map(|it| Finish::Named(it.1))).collect(),
            Variant::KEYFRAMES,
        ),
        Asset::Model(model) => {
            let (model, sources) = (assets.model(model), &assets.loader.sources);
            let own = model.iter().flat_map(|model| &model.surfaces).map(|surface| surface.finish.clone());
            // A model that is meant to wear a skin names materials that need not exist.
            let exists = |finish: &Finish| match finish {
                Finish::Named(id) => sources.scripts.resolves(&sources.files, &sources.names.name(id.0)),
                Finish::Own(_) => true,
            };
            let is_jointed = model.as_ref().is_some_and(|model| model.skeleton().is_some());
            (own.filter(exists).collect(), if is_jointed { Variant::JOINTED } else { Variant::KEYFRAMES })
        }
    };
    for finish in finishes {
        let material = assets.finish(finish);
        list.rehearse(&material, if material.facing.is_some() { variant & Variant::TINTED } else { variant });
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
