//! Turns an actor's components into its collider and rigid body. Maps and terrain are built once and shared.

use std::sync::Arc;

use brushfire_content::{Diagnostic, Files, Severity};
use brushfire_formats::bsp::Bsp;
use brushfire_formats::image::Heightmap;
use brushfire_physics::bodies::{BodySpec, BodyState};
use brushfire_physics::{Aabb, Collider, CollisionMap, Contents, Heightfield, Shape};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::graphs::Graphs;
use super::mesh_shapes::MeshShapes;
use super::{ActorId, LiveActor, World};
use crate::natives::{self, Blocks, Physics, Terrain, Volume};
use crate::{Archetype, rotation};

const MOST_HEIGHTMAP_PIXELS: u32 = Heightfield::LARGEST as u32;
const CACHED_TERRAINS: usize = 16;

pub struct Level {
    /// As [`Files::map`] takes it.
    pub path: Arc<str>,
    pub bsp: Arc<Bsp>,
    pub collision: Arc<CollisionMap>,
}

/// Outlives reloads and restores, which would otherwise spend most of their time here.
#[derive(Clone, Default)]
pub(crate) struct Geometry {
    pub level: Option<Arc<Level>>,
    levels: FxHashMap<Arc<str>, Arc<Level>>,
    terrains: Vec<(Terrain, Option<u64>, Arc<Heightfield>)>,
    meshes: MeshShapes,
    pub graphs: Graphs,
    /// Shapes that could not be made, for the host to report.
    pub problems: Vec<(ActorId, String)>,
}

impl Geometry {
    pub fn load(&mut self, files: &Files, path: &Arc<str>) -> Result<Arc<Level>, Diagnostic> {
        let bsp = files.map(path)?;
        if let Some(level) = self.levels.get(path).filter(|level| Arc::ptr_eq(&level.bsp, &bsp)) {
            return Ok(level.clone());
        }
        let level = Arc::new(Level { path: path.clone(), collision: Arc::new(CollisionMap::new(&bsp)), bsp });
        self.levels.insert(path.clone(), level.clone());
        Ok(level)
    }

    fn model(&mut self, files: &Files, mesh: &Arc<str>) -> Result<Shape, String> {
        let Some(number) = mesh.strip_prefix('*') else {
            let level = self.load(files, mesh).map_err(|problem| format!("{}: {}", problem.file, problem.message))?;
            return Ok(Shape::Model(level.collision.clone(), 0));
        };
        let collision = self.level.as_ref().map(|level| &level.collision);
        let found = collision.zip(number.parse().ok()).filter(|(collision, index)| *index < collision.model_count());
        found
            .map(|(it, index)| Shape::Model(it.clone(), index))
            .ok_or_else(|| format!("the map has no brush model `{mesh}`"))
    }

    fn terrain(&mut self, files: &Files, terrain: &Terrain) -> Result<Shape, String> {
        let image = (terrain.heightmap.as_ref())
            .map(|name| files.find_image(name).ok_or_else(|| format!("there is no heightmap `{name}`")))
            .transpose()?;
        let stamp = image.as_ref().and_then(|path| files.stamp(path));
        if let Some((.., field)) = self.terrains.iter().find(|(known, at, _)| known == terrain && *at == stamp) {
            return Ok(Shape::Terrain(field.clone()));
        }
        let field = Arc::new(match image {
            Some(path) => heightmap(files, &path, terrain).map_err(|problem| format!("{path}: {problem}"))?,
            None => {
                let points = terrain.cells as usize + 1;
                let Terrain { seed, cell_size, height, hill_size, .. } = *terrain;
                Heightfield::from_noise(seed.into(), points, points, cell_size, height, hill_size)
            }
        });
        self.terrains.truncate(CACHED_TERRAINS - 1);
        self.terrains.insert(0, (terrain.clone(), stamp, field.clone()));
        Ok(Shape::Terrain(field))
    }

    /// Loads the level or the terrain that an actor of this archetype is.
    pub fn load_ground(&mut self, files: &Files, archetype: &Archetype) -> Result<(), Diagnostic> {
        match (&archetype.look.terrain, archetype.bsp_mesh(), &archetype.definition) {
            (Some(terrain), _, Some(definition)) => (self.terrain(files, terrain).map(drop))
                .map_err(|problem| Diagnostic::new(Severity::Error, &definition.source, problem)),
            (_, Some(mesh), _) if !mesh.starts_with('*') => self.load(files, mesh).map(drop),
            _ => Ok(()),
        }
    }

    /// The actor's shape, and what it is filled with.
    fn shape(&mut self, files: &Files, live: &LiveActor) -> Result<Option<(Shape, Contents)>, String> {
        let archetype = &live.archetype;
        if let Some(terrain) = &archetype.look.terrain {
            return Ok(Some((self.terrain(files, terrain)?, Contents::SOLID)));
        }
        if let Some(water) = &archetype.look.water {
            let half = water.size.abs().truncate() / 2.0;
            let bounds = Aabb { mins: (-half).extend(-water.size.z.abs()), maxs: half.extend(0.0) };
            return Ok(Some((Shape::Box(bounds), Contents::WATER)));
        }
        let Some(physics) = &archetype.physics else { return Ok(None) };
        let bounds = physics.bounds();
        let sphere = Shape::Sphere { center: physics.offset, radius: physics.size.x.abs() / 2.0 };
        let moves = archetype.motion.is_some() || archetype.walking.is_some();
        let mut filling = match physics.blocks {
            Blocks::Everything if archetype.is_rigid_body() => Contents::PROP,
            Blocks::Everything if moves => Contents::BODY,
            Blocks::Everything => Contents::SOLID,
            Blocks::Shots => Contents::CORPSE,
            Blocks::Nothing => Contents::empty(),
        };
        filling.set(Contents::LADDER, physics.ladder);
        filling.set(Contents::WALKER, archetype.walking.is_some());
        filling.set(Contents::RIGID, archetype.is_rigid_body());
        Ok(match (physics.shape, &physics.mesh) {
            (natives::Shape::None, _) | (natives::Shape::Bsp, None) => None,
            (natives::Shape::Bsp, Some(mesh)) if physics.ladder => {
                Some((self.model(files, mesh)?, Contents::OPEN_LADDER))
            }
            (natives::Shape::Bsp, Some(mesh)) => Some((self.model(files, mesh)?, Contents::empty())),
            (natives::Shape::Trigger, Some(mesh)) => Some((self.model(files, mesh)?, Contents::TRIGGER)),
            (natives::Shape::Trigger, None) => {
                let shape = match physics.volume {
                    Volume::Box => Shape::Box(bounds),
                    Volume::TurnedBox => Shape::OrientedBox(bounds),
                    Volume::Sphere => sphere,
                };
                Some((shape, Contents::TRIGGER))
            }
            (natives::Shape::Controller, _) => Some((Shape::Box(live.walker_bounds().unwrap_or(bounds)), filling)),
            (natives::Shape::Box, _) => Some((Shape::OrientedBox(bounds), filling)),
            (natives::Shape::Sphere, _) => Some((sphere, filling)),
            (natives::Shape::Mesh | natives::Shape::Hull, own) => {
                let path = own.as_ref().or(archetype.look.mesh.as_ref().and_then(|it| it.mesh.as_ref()));
                let is_hull = physics.shape == natives::Shape::Hull;
                let shape = path.map(|path| self.meshes.get(files, path, archetype.look.scale, is_hull)).transpose()?;
                shape.map(|shape| (shape, filling))
            }
        })
    }
}

fn heightmap(files: &Files, path: &str, terrain: &Terrain) -> Result<Heightfield, String> {
    let Heightmap { width, height, levels } = files.asset(path).ok_or("there is no such file")?.heightmap()?;
    if ![width, height].iter().all(|side| (2..=MOST_HEIGHTMAP_PIXELS).contains(side)) {
        return Err(format!("a heightmap needs sides of 2 to {MOST_HEIGHTMAP_PIXELS} pixels, not {width}x{height}"));
    }
    // The top of the picture is the far end of y.
    let heights = levels.chunks_exact(width as usize).rev().flatten().map(|level| level * terrain.height).collect();
    Ok(Heightfield::new(width as usize, height as usize, heights, terrain.cell_size))
}

impl World {
    /// Brings the actor's collider and rigid body into line with its components and state.
    pub(crate) fn reshape(&mut self, id: ActorId) {
        self.disturb(id.slot);
        let Some(Some(live)) = self.actors.get(id.slot as usize) else { return };
        let actor = &live.actor;
        let wanted = live.archetype.has_shape && actor.collides && actor.parent.is_none() && !live.removed;
        let shape = if wanted { self.geometry.shape(&self.catalog.library.files, live) } else { Ok(None) };
        let shape = shape.unwrap_or_else(|problem| {
            self.geometry.problems.push((id, problem));
            None
        });
        let Some((shape, contents)) = shape else {
            self.space.remove(id.slot);
            self.bodies.remove(id.slot);
            return;
        };
        let fresh = BodyState {
            position: actor.position,
            rotation: rotation(actor.angles),
            velocity: actor.velocity,
            spin: actor.spin,
        };
        let mut pose = fresh;
        match live.archetype.physics.as_ref().filter(|_| live.archetype.is_rigid_body() && self.is_authoritative()) {
            Some(physics) => {
                pose = self.bodies.pose(id.slot).unwrap_or(fresh);
                self.bodies.set(id.slot, &body(physics, shape.clone()), pose);
            }
            None => self.bodies.remove(id.slot),
        }
        self.space.set(id.slot, Collider { shape, position: pose.position, rotation: pose.rotation, contents });
    }

    /// The box around the actor in the world: a point if it has no shape.
    pub fn bounds(&self, live: &LiveActor) -> Aabb {
        let position = self.position(live);
        if !live.archetype.has_shape {
            return Aabb { mins: position, maxs: position };
        }
        if let Some(bounds) = self.space.bounds(live.id.slot) {
            return bounds;
        }
        let local = live.walker_bounds().or_else(|| self.unplaced_bounds(live.archetype.physics.as_ref()?));
        local.map_or(Aabb { mins: position, maxs: position }, |it| it.translated(position))
    }

    fn unplaced_bounds(&self, physics: &Physics) -> Option<Aabb> {
        let Some(mesh) = &physics.mesh else { return Some(physics.bounds()) };
        let (collision, index) = (&self.level()?.collision, mesh.strip_prefix('*')?.parse().ok()?);
        (index < collision.model_count()).then(|| collision.model_bounds(index))
    }

    /// Whether this is the map or terrain itself, as opposed to something in it.
    pub fn is_level_geometry(&self, slot: u32) -> bool {
        self.space.get(slot).is_some_and(|it| matches!(it.shape, Shape::Model(_, 0) | Shape::Terrain(_)))
    }

    pub(crate) fn distance_squared(&self, live: &LiveActor, point: Vec3) -> f32 {
        let bounds = self.bounds(live);
        point.max(bounds.mins).min(bounds.maxs).distance_squared(point)
    }
}

fn body(physics: &Physics, shape: Shape) -> BodySpec {
    let natives::Surface { restitution, friction } = physics.surface;
    BodySpec { shape, density: physics.density, restitution, friction, gravity: physics.gravity }
}
