//! What navigation is derived from, as plain data.

use std::sync::Arc;

use brushfire_physics::movement::Tuning;
use brushfire_physics::navigation::{NavGeometry, NavGraph, NavRole};
use brushfire_physics::{Aabb, Collider, Contents, Shape};
use glam::{Quat, Vec3};
use serde::Serialize;

use super::World;
use super::graphs::GraphBuild;
use crate::TICK_SECONDS;
use crate::hash::digest;

/// The scripts' answers to a `survey`. Navigation depends on nothing else that changes, so a restored world has the
/// same, however its doors and lifts stand by then.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NavSource {
    /// What was surveyed: see [`World::nav_subject`].
    pub subject: u64,
    /// The tick of the survey.
    pub drawn_at: u64,
    /// A script has asked for a new one.
    pub outdated: bool,
    pub places: Vec<Vec3>,
    pub features: Vec<NavFeature>,
}

impl NavSource {
    /// The same for two that give the same graph.
    pub fn key(&self) -> u64 {
        digest(&(self.subject, &self.places, &self.features))
    }
}

/// A navigation source whose graph is being built, while the last one stays in use.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PendingNavSource {
    pub nav_source: Arc<NavSource>,
    /// The tick in which it takes over. It does not depend on when the build ends, so the match stays repeatable.
    pub due: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NavFeature {
    /// A brush model of the level; without one, `bounds` is the shape.
    pub model: Option<usize>,
    pub bounds: Aabb,
    pub position: Vec3,
    pub rotation: Quat,
    pub role: NavRole,
}

impl NavFeature {
    pub fn new(collider: &Collider, position: Option<Vec3>, rotation: Option<Quat>, role: NavRole) -> Self {
        let rotation = rotation.unwrap_or(collider.rotation);
        let (model, rotation) = match collider.shape {
            Shape::Model(_, model) => (Some(model), rotation),
            Shape::Box(_) => (None, Quat::IDENTITY),
            _ => (None, rotation),
        };
        Self { model, bounds: collider.shape.bounds(), position: position.unwrap_or(collider.position), rotation, role }
    }
}

impl World {
    /// The navigation, once some script has needed it.
    pub fn navigation(&self) -> Option<&Arc<NavGraph>> {
        self.navigation.as_ref()
    }

    /// The level, the terrain and the water, and the movement of the mode's bots.
    fn bare_layout(&self) -> NavGeometry {
        let is_fixed = |it: &&Collider| it.shape.is_scenery() || it.contents == Contents::WATER;
        let colliders = self.space.colliders().into_iter().map(|(_, collider)| collider).filter(is_fixed);
        let parts = colliders.map(|collider| (collider.clone(), NavRole::Solid)).collect();
        NavGeometry { parts, seeds: Vec::new(), tuning: self.bot_tuning(), tick: TICK_SECONDS as f32 }
    }

    fn bot_tuning(&self) -> Tuning {
        let mut rules = self.actors().filter_map(|live| live.archetype.rules());
        let bot = rules.find_map(|rules| rules.bot.or(rules.player)).and_then(|id| self.catalog.archetype(&id));
        let tuning = bot.and_then(|archetype| Some(archetype.walking.as_ref()?.tuning));
        tuning.unwrap_or_else(|| self.catalog.default_movement().tuning(Aabb::POINT))
    }

    /// Changes when a reload brings another map, or other figures for movement.
    pub(crate) fn nav_subject(&self) -> u64 {
        self.bare_layout().fingerprint()
    }

    /// Puts a navigation source in use, and waits for its graph if that is not ready.
    pub(crate) fn use_nav_source(&mut self, nav_source: Arc<NavSource>) -> Arc<NavGraph> {
        let graph = self.graph_of(&nav_source).wait();
        self.header.nav_source = Some(nav_source);
        self.navigation.insert(graph).clone()
    }

    /// Goes on with this source's graph although the level has changed, if that graph is still in memory.
    pub(crate) fn keep_using(&mut self, nav_source: &NavSource) -> Option<Arc<NavGraph>> {
        self.navigation = self.geometry.graphs.get(nav_source.key()).map(|build| build.wait());
        self.navigation.clone()
    }

    pub(crate) fn graph_of(&mut self, nav_source: &NavSource) -> GraphBuild {
        self.geometry.graphs.get(nav_source.key()).unwrap_or_else(|| {
            // One file for each name of a map, so that editing a map does not fill the disk.
            let file = self.settings().map.as_ref().map(|map| format!("navigation/{:016x}.nav", digest(map)));
            let build = GraphBuild::new(self.layout(nav_source), self.catalog.library.cache().clone(), file);
            self.geometry.graphs.insert(nav_source.key(), build.clone());
            build
        })
    }

    fn layout(&self, nav_source: &NavSource) -> NavGeometry {
        let mut layout = NavGeometry { seeds: nav_source.places.clone(), ..self.bare_layout() };
        layout.parts.extend(nav_source.features.iter().filter_map(|feature| {
            let NavFeature { model, bounds, position, rotation, role } = *feature;
            let (shape, contents) = match model {
                Some(model) => (Shape::Model(self.level()?.collision.clone(), model), Contents::empty()),
                None => (Shape::OrientedBox(bounds), Contents::SOLID),
            };
            Some((Collider { shape, position, rotation, contents }, role))
        }));
        layout
    }
}
