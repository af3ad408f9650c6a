//! Sorts a source's entities into models, lights and what the game will read.

use brushfire_content::{AssetKind, Files, limits};
use brushfire_formats::entities::Entity;
use brushfire_formats::numbers;
use brushfire_formats::patch::Grid;
use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::brush::Brush;
use crate::bvh::Bvh;
use crate::geometry::DAabb;
use crate::job::Problem;
use crate::material::{Material, TextureCache, contents};
use crate::source::SourceEntity;

/// Quake III's limit, the level included.
const MOST_MODELS: usize = 256;

pub struct Patch {
    pub material: usize,
    pub controls: Grid,
    pub texel_scale: f64,
}

/// The level or a brush entity, in the level's coordinates.
pub struct Model {
    /// What it is stored relative to.
    pub origin: DVec3,
    pub brushes: Vec<Brush>,
    pub patches: Vec<Patch>,
    pub brush_tree: Bvh,
}

impl Model {
    fn new(origin: DVec3, brushes: Vec<Brush>, patches: Vec<Patch>) -> Self {
        Self { origin, brush_tree: Bvh::new(brushes.iter().map(|brush| brush.bounds)), brushes, patches }
    }

    pub fn bounds(&self) -> DAabb {
        let controls = self.patches.iter().flat_map(|patch| &patch.controls.vertices);
        let curves = DAabb::of_points(controls.map(|vertex| vertex.position.as_dvec3()));
        self.brushes.iter().fold(curves, |bounds, brush| bounds.union(brush.bounds))
    }

    /// Around its own origin, in whole units, so that single precision changes nothing.
    pub fn stored_bounds(&self) -> DAabb {
        let DAabb { mins, maxs } = self.bounds().grown(-1e-3);
        DAabb { mins: (mins - self.origin).floor(), maxs: (maxs - self.origin).ceil() }
    }

    pub fn brushes_at(&self, point: DVec3, margin: f64) -> impl Iterator<Item = &Brush> {
        let near = self.brush_tree.near(DAabb::of_points([point]).grown(margin)).into_iter();
        near.map(|index| &self.brushes[index]).filter(move |brush| brush.holds(point, margin))
    }
}

pub struct Level {
    /// `worldspawn` is first.
    pub entities: Vec<Entity>,
    /// The level is first.
    pub models: Vec<Model>,
    pub materials: Vec<Material>,
}

impl Level {
    pub fn new(
        mut sources: Vec<SourceEntity>,
        files: &Files,
        textures: &TextureCache,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self, Problem> {
        drop_omitted_layers(&mut sources);
        let world = sources.iter().position(|source| is_a(&source.keys, "worldspawn"));
        sources[..=world.ok_or_else(|| Problem::new(0, "this map has no `worldspawn` entity"))?].rotate_right(1);
        let (materials, numbers) = find_materials(&sources, files, textures, warnings);
        let world_scale = texel_scale(&sources[0].keys).unwrap_or(1.0);

        let (mut entities, mut models) = (Vec::new(), Vec::new());
        let (mut world_brushes, mut world_patches) = (Vec::new(), Vec::new());
        for source in &sources {
            warnings.extend(unreadable_keys(source));
            let mut keys = source.keys.clone();
            keys.pairs.retain(|(key, _)| !key.is_empty() && !key.starts_with("_tb_"));
            let (detail, texel_scale) = (is_a(&keys, "func_detail"), texel_scale(&keys).unwrap_or(world_scale));
            let built = source.brushes.par_iter().map(|brush| {
                let used: Vec<usize> = brush.faces.iter().map(|face| numbers[face.texture.as_str()]).collect();
                Brush::new(brush, &used, &materials, detail).map(|brush| Brush { texel_scale, ..brush })
            });
            let built = built.collect::<Vec<_>>().into_iter();
            let built = built.filter_map(|brush| brush.map_err(|problem| warnings.push(problem)).ok());
            let (pivots, brushes): (Vec<_>, Vec<_>) = built.partition(|brush| brush.contents & contents::ORIGIN != 0);
            let patches = source.patches.iter().map(|patch| Patch {
                material: numbers[patch.texture.as_str()],
                controls: patch.controls.clone(),
                texel_scale,
            });

            if detail || is_a(&keys, "worldspawn") || is_a(&keys, "func_group") {
                world_brushes.extend(brushes);
                world_patches.extend(patches);
                if !entities.is_empty() {
                    continue;
                }
            } else if is_a(&keys, "misc_model") {
                let message = "`misc_model` is not compiled into the level; place an actor with a mesh instead";
                warnings.push(Problem::new(keys.line, message));
                continue;
            } else if !brushes.is_empty() || !source.patches.is_empty() {
                if models.len() + 1 == MOST_MODELS {
                    return Err(Problem::new(keys.line, format!("a map has at most {} brush entities", models.len())));
                }
                if let Some(DVec3 { x, y, z }) = pivots.first().map(|pivot| pivot.bounds.center().round()) {
                    set_key(&mut keys, "origin", format!("{x} {y} {z}"));
                }
                models.push(Model::new(keys.vector("origin").unwrap_or_default().into(), brushes, patches.collect()));
                set_key(&mut keys, "model", format!("*{}", models.len()));
            } else if !source.brushes.is_empty() {
                warnings.push(Problem::new(keys.line, "this entity has no solid brush, so it is left out"));
                continue;
            }
            entities.push(keys);
        }
        models.insert(0, Model::new(DVec3::ZERO, world_brushes, world_patches));
        if models[0].brushes.is_empty() {
            return Err(Problem::new(entities[0].line, "the level has no brushes"));
        }
        Ok(Self { entities, models, materials })
    }
}

pub fn is_a(entity: &Entity, class: &str) -> bool {
    entity.classname().is_some_and(|name| name.eq_ignore_ascii_case(class))
}

pub fn set_key(entity: &mut Entity, key: &str, value: String) {
    entity.pairs.retain(|(name, _)| name != key);
    entity.pairs.push((key.to_owned(), value));
}

/// Those that the compiler reads. The game checks its own.
fn unreadable_keys(source: &SourceEntity) -> impl Iterator<Item = Problem> {
    let lights = is_a(&source.keys, "light") || is_a(&source.keys, "worldspawn");
    source.keys.pairs.iter().zip(&source.key_lines).filter_map(move |((key, text), line)| {
        let (is_sound, wanted) = match key.trim_start_matches('_') {
            "color" | "gridsize" if lights => (numbers::numbers(text, 3..=3).is_ok(), "three numbers"),
            "light" | "radius" | "deviance" | "fade" | "scale" | "ambient" | "minlight" if lights => {
                (numbers::number(text).is_ok(), "a number")
            }
            "lightmapscale" => (numbers::number(text).is_ok(), "a number"),
            _ => return None,
        };
        let text = &text[..text.floor_char_boundary(40)];
        let message =
            format!("`{key}` should be {wanted}, with a decimal point and no other separator, but is `{text}`");
        (!is_sound).then(|| Problem::new(*line, message))
    })
}

fn texel_scale(entity: &Entity) -> Option<f64> {
    let scale = entity.number("_lightmapscale").or_else(|| entity.number("lightmapscale"));
    scale.filter(|&scale| scale > 0.0).map(|scale| f64::from(scale.clamp(0.25, 16.0)))
}

/// TrenchBroom's "Omit from export", which reaches the layer's groups and whatever is in them.
pub fn drop_omitted_layers(sources: &mut Vec<SourceEntity>) {
    const HOLDERS: [&str; 2] = ["_tb_layer", "_tb_group"];
    let is_omitted = |keys: &Entity| keys.get("_tb_layer_omit_from_export") == Some("1");
    let (mut members, mut pending) = (FxHashMap::<&str, Vec<usize>>::default(), Vec::new());
    for (index, SourceEntity { keys, .. }) in sources.iter().enumerate() {
        for holder in HOLDERS.into_iter().filter_map(|key| keys.get(key)) {
            members.entry(holder).or_default().push(index);
        }
        if is_omitted(keys) && !is_a(keys, "worldspawn") {
            pending.push(index);
        }
    }
    let mut omitted = vec![false; sources.len()];
    // The default layer is `worldspawn`, and holds whatever names no other.
    if sources.iter().any(|it| is_a(&it.keys, "worldspawn") && is_omitted(&it.keys)) {
        let is_elsewhere = |keys: &Entity| {
            is_a(keys, "worldspawn")
                || keys.get("_tb_type") == Some("_tb_layer")
                || HOLDERS.iter().any(|it| keys.get(it).is_some())
        };
        pending.extend((0..sources.len()).filter(|index| !is_elsewhere(&sources[*index].keys)));
    }
    while let Some(index) = pending.pop() {
        omitted[index] = true;
        pending.extend(sources[index].keys.get("_tb_id").and_then(|id| members.remove(id)).unwrap_or_default());
    }
    let mut omitted = omitted.into_iter();
    sources.retain(|_| omitted.next() == Some(false));
    for world in sources.iter_mut().filter(|it| is_omitted(&it.keys)) {
        (world.brushes, world.patches) = Default::default();
    }
}

fn find_materials<'a>(
    sources: &'a [SourceEntity],
    files: &Files,
    textures: &TextureCache,
    warnings: &mut Vec<Problem>,
) -> (Vec<Material>, FxHashMap<&'a str, usize>) {
    let (mut names, mut lines, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
    for source in sources {
        let faces = source.brushes.iter().flat_map(|brush| &brush.faces).map(|face| (&face.texture, face.line));
        for (name, line) in faces.chain(source.patches.iter().map(|patch| (&patch.texture, patch.line))) {
            numbers.entry(name.as_str()).or_insert_with(|| {
                names.push(name.as_str());
                lines.push(line);
                names.len() - 1
            });
        }
    }
    let materials = textures.materials(files, &names);
    let missing =
        materials.iter().zip(lines).filter(|(material, _)| material.missing).take(limits::DIAGNOSTICS_PER_FILE);
    warnings.extend(missing.map(|(it, line)| Problem::new(line, files.explain_missing(AssetKind::Texture, &it.name))));
    (materials, numbers)
}
