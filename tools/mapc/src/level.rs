//! Sorts a source's entities into models, lights and what the game will read.

use std::path::Path;

use brushfire_content::Files;
use brushfire_formats::Bvh;
use brushfire_formats::entities::Entity;
use brushfire_formats::patch::Grid;
use glam::DVec3;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use crate::brush::{Brush, Role};
use crate::dialect::{Dialect, is_saved_by_radiant};
use crate::geometry::DAabb;
use crate::job::Problem;
use crate::key_checks;
use crate::keys::{is_a, number, set_key};
use crate::light_keys::Lights;
use crate::material::{Material, MaterialLibrary, TextureCache, contents};
use crate::misc_model::{Mesh, ModelPlacer};
use crate::options::SurfaceOptions;
use crate::source::{self, SourceEntity};

pub struct Patch {
    pub material: usize,
    pub controls: Grid,
    pub options: SurfaceOptions,
}

/// The level or a brush entity, in the level's coordinates.
pub struct Model {
    /// What it is stored relative to.
    pub origin: DVec3,
    pub brushes: Vec<Brush>,
    pub patches: Vec<Patch>,
    pub meshes: Vec<Mesh>,
    pub brush_tree: Bvh,
}

impl Model {
    fn new(origin: DVec3, brushes: Vec<Brush>, patches: Vec<Patch>) -> Self {
        let brush_tree = Bvh::new(brushes.iter().map(|brush| brush.bounds));
        Self { origin, brush_tree, brushes, patches, meshes: Vec::new() }
    }

    pub fn bounds(&self) -> DAabb {
        let controls = self.patches.iter().flat_map(|patch| &patch.controls.vertices);
        let vertices = controls.chain(self.meshes.iter().flat_map(|mesh| &mesh.vertices));
        let others = DAabb::of_points(vertices.map(|vertex| vertex.position.as_dvec3()));
        self.brushes.iter().fold(others, |bounds, brush| bounds.union(brush.bounds))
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

/// A room whose contents are drawn, enlarged, behind the sky.
#[derive(Clone, Copy, Debug)]
pub struct Skybox {
    pub line: u32,
    pub origin: DVec3,
    pub scale: DVec3,
    pub yaw: f64,
}

pub struct Level {
    /// Those that the game reads. `worldspawn` is first.
    pub entities: Vec<Entity>,
    /// The entities that are in no wall and not in the void, if the map is sound, each with its place.
    pub occupants: Vec<(Entity, DVec3)>,
    /// The level is first.
    pub models: Vec<Model>,
    pub materials: Vec<Material>,
    pub lights: Lights,
    pub skybox: Option<Skybox>,
    pub dialect: Dialect,
    /// Equal for sources that differ only in what the game alone reads.
    pub digest: u64,
}

impl Level {
    /// `file` is that of the text.
    pub fn new(
        text: &str,
        file: &Path,
        files: &Files,
        textures: &TextureCache,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self, Problem> {
        let mut sources = source::parse(text)?;
        source::drop_omitted_layers(&mut sources);
        let world = sources.iter().position(|source| is_a(&source.keys, "worldspawn"));
        sources[..=world.ok_or_else(|| Problem::new(0, "this map has no `worldspawn` entity"))?].rotate_right(1);
        warnings.extend(key_checks::problems(&sources));
        let (dialect, mut library) = (Dialect::of(text, &sources)?, MaterialLibrary::new(files, textures));
        library.add_faces(&sources, file, dialect)?;

        let mut sorter = Sorter { world: &sources[0].keys, dialect, library, warnings, digest: Xxh3::new() };
        let (mut entities, mut models) = sorter.sort(&sources)?;
        sorter.place_models(&sources, files, &entities, &mut models)?;
        let Sorter { library, mut digest, warnings, .. } = sorter;
        let (materials, occupants) = (library.finish(warnings), occupants(&entities));
        if dialect == Dialect::Quake3 && is_saved_by_radiant(text) {
            // Such a map was lit for the switches that q3map2 is mostly run with.
            let unset = Vec::from_iter(
                [("_bounce", "0"), ("_fast", "1")].into_iter().filter(|it| entities[0].get(it.0).is_none()),
            );
            unset.into_iter().for_each(|(key, value)| set_key(&mut entities[0], key, value.into()));
        }
        let (lights, skybox) = (Lights::take(&mut entities, dialect, warnings), take_skybox(&mut entities));
        if dialect != Dialect::Quake3 {
            set_key(&mut entities[0], Dialect::KEY, dialect.name().into());
        }
        let (room, grid) = (skybox.map(|it| Skybox { line: 0, ..it }), entities[0].get("gridsize"));
        digest.update(format!("{dialect:?} {materials:?} {lights:?} {room:?} {grid:?}").as_bytes());
        Ok(Self { entities, occupants, models, materials, lights, skybox, dialect, digest: digest.digest() })
    }
}

struct Sorter<'a> {
    world: &'a Entity,
    dialect: Dialect,
    library: MaterialLibrary<'a>,
    warnings: &'a mut Vec<Problem>,
    digest: Xxh3,
}

impl Sorter<'_> {
    fn sort(&mut self, sources: &[SourceEntity]) -> Result<(Vec<Entity>, Vec<Model>), Problem> {
        let (mut entities, mut models) = (Vec::new(), Vec::new());
        let (mut world_brushes, mut world_patches) = (Vec::new(), Vec::new());
        for source in sources.iter().filter(|source| !is_a(&source.keys, "misc_model")) {
            let mut keys = source.keys.clone();
            keys.pairs.retain(|(key, _)| !key.is_empty() && !key.starts_with("_tb_"));
            let role = Role::in_level(keys.classname().unwrap_or_default());
            let (pivot, brushes, patches) = self.shapes(source, role);
            if role.is_some() {
                world_brushes.extend(brushes);
                world_patches.extend(patches);
                if !entities.is_empty() {
                    continue;
                }
            } else if !brushes.is_empty() || !patches.is_empty() {
                if let Some(DVec3 { x, y, z }) = pivot {
                    set_key(&mut keys, "origin", format!("{x} {y} {z}"));
                }
                models.push(Model::new(keys.vector("origin").unwrap_or_default().into(), brushes, patches));
                set_key(&mut keys, "model", format!("*{}", models.len()));
            } else if !source.brushes.is_empty() {
                self.warnings.push(Problem::new(keys.line, "this entity has no solid brush, so it is left out"));
                continue;
            }
            entities.push(keys);
        }
        if world_brushes.is_empty() {
            return Err(Problem::new(entities[0].line, "the level has no brushes"));
        }
        models.insert(0, Model::new(DVec3::ZERO, world_brushes, world_patches));
        Ok((entities, models))
    }

    /// With the middle of its origin brush. `role` is `None` for a brush entity.
    fn shapes(&mut self, source: &SourceEntity, role: Option<Role>) -> (Option<DVec3>, Vec<Brush>, Vec<Patch>) {
        let (library, options) =
            (&self.library, SurfaceOptions::of(&source.keys, role.is_some(), self.world, self.dialect));
        if !source.brushes.is_empty() || !source.patches.is_empty() {
            let (shapes, origin) = (source.shapes_digest, source.keys.get("origin"));
            self.digest.update(format!("{shapes} {role:?} {options:?} {origin:?}").as_bytes());
        }
        let built = source.brushes.par_iter().map(|brush| {
            let used: Vec<usize> = brush.faces.iter().map(|face| library.number(&face.texture)).collect();
            Brush::new(brush, &used, library.materials(), role.unwrap_or(Role::Structural), options)
        });
        let built = built.collect::<Vec<_>>().into_iter();
        let built = built.filter_map(|brush| brush.map_err(|problem| self.warnings.push(problem)).ok());
        let (pivots, brushes): (Vec<_>, Vec<_>) = built.partition(|brush| brush.contents & contents::ORIGIN != 0);
        let patches = source.patches.iter();
        let patches =
            patches.map(|it| Patch { material: library.number(&it.texture), controls: it.controls.clone(), options });
        (pivots.first().map(|pivot| pivot.bounds.center().round()), brushes, patches.collect())
    }

    /// A model whose `target` is a brush entity becomes part of that, and moves with it.
    fn place_models(
        &mut self,
        sources: &[SourceEntity],
        files: &Files,
        entities: &[Entity],
        models: &mut [Model],
    ) -> Result<(), Problem> {
        let sources = Vec::from_iter(sources.iter().filter(|source| is_a(&source.keys, "misc_model")));
        let carriers = entities.iter().rev().filter_map(|it| Some((it.get("targetname")?, brush_model(it)?)));
        let carriers: rustc_hash::FxHashMap<_, _> = carriers.filter(|(_, model)| *model < models.len()).collect();
        let mut placer = ModelPlacer::new(&sources, files, self.warnings)?;
        for SourceEntity { keys, .. } in sources {
            let carrier = keys.get("target").and_then(|name| carriers.get(name)).copied().unwrap_or(0);
            let options = SurfaceOptions::of(keys, carrier == 0, self.world, self.dialect);
            for mesh in placer.place(keys, options, &mut self.library)? {
                self.digest.update(format!("{carrier} {options:?} {} {}", mesh.material, mesh.is_solid).as_bytes());
                for vertex in &mesh.vertices {
                    let numbers = [vertex.position.extend(vertex.uv.x), vertex.normal.extend(vertex.uv.y)];
                    self.digest.update(bytemuck::cast_slice(&numbers));
                    self.digest.update(&vertex.color);
                }
                self.digest.update(bytemuck::cast_slice(&mesh.triangles));
                models[carrier].meshes.push(mesh);
            }
        }
        Ok(())
    }
}

fn brush_model(entity: &Entity) -> Option<usize> {
    entity.get("model")?.strip_prefix('*')?.parse().ok()
}

/// An entity that stands on a floor is lifted clear of it. A brush entity's origin is only a pivot.
fn occupants(entities: &[Entity]) -> Vec<(Entity, DVec3)> {
    let points = entities[1..].iter().filter(|entity| brush_model(entity).is_none());
    points.filter_map(|entity| Some((entity.clone(), entity.vector("origin")?.as_dvec3() + DVec3::Z))).collect()
}

fn take_skybox(entities: &mut Vec<Entity>) -> Option<Skybox> {
    let entity = Vec::from_iter(entities.extract_if(.., |entity| is_a(entity, "_skybox"))).into_iter().next()?;
    let scale = entity.vector("_scale").map(|it| if it.y == 0.0 { glam::Vec3::splat(it.x) } else { it });
    Some(Skybox {
        line: entity.line,
        origin: entity.vector("origin")?.into(),
        scale: scale
            .filter(|it| it.min_element() > 0.0)
            .map_or(DVec3::splat(64.0), |it| it.min(glam::Vec3::splat(1024.0)).into()),
        yaw: number(&entity, &["angle"]).unwrap_or(0.0).into(),
    })
}
