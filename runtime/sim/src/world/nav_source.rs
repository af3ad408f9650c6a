//! What navigation is derived from, as plain data.

use std::sync::Arc;

use brushfire_physics::movement::Tuning;
use brushfire_physics::navigation::{MOST_GATES, NavGeometry, NavGraph, NavRole};
use brushfire_physics::{Aabb, Collider, Contents, Shape};
use glam::{Quat, Vec3};
use serde::Serialize;

use super::World;
use super::graphs::GraphBuild;
use super::nav_bodies::NavBodies;
use crate::hash::digest;
use crate::{ActorId, LiveActor, TICK_SECONDS};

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
    /// Of a gate, which is asked whom it lets through.
    pub actor: Option<ActorId>,
}

impl NavFeature {
    pub fn new(collider: &Collider, position: Option<Vec3>, rotation: Option<Quat>, role: NavRole) -> Self {
        let rotation = rotation.unwrap_or(collider.rotation);
        let (model, rotation) = match collider.shape {
            Shape::Model(_, model) => (Some(model), rotation),
            Shape::Box(_) => (None, Quat::IDENTITY),
            _ => (None, rotation),
        };
        let (bounds, position) = (collider.shape.bounds(), position.unwrap_or(collider.position));
        Self { model, bounds, position, rotation, role, actor: None }
    }
}

/// What is derived from the source in use.
pub(super) struct Navigation {
    source: Arc<NavSource>,
    /// For the mode's bots.
    graph: Arc<NavGraph>,
    bodies: NavBodies,
    /// For those of the other bodies that have needed one.
    graphs: Vec<(Tuning, Arc<NavGraph>)>,
    gates: Vec<ActorId>,
}

impl World {
    /// The navigation, once some script has needed it.
    pub fn navigation(&self) -> Option<&Arc<NavGraph>> {
        self.navigation.as_ref().map(|it| &it.graph)
    }

    /// As the graphs number them.
    pub(crate) fn gates(&self) -> &[ActorId] {
        self.navigation.as_ref().map_or(&[], |it| &it.gates)
    }

    /// The graph for a walker whose body is not that of the mode's bots. It waits for one that is not ready.
    pub(crate) fn navigation_for(&mut self, id: ActorId) -> Option<Arc<NavGraph>> {
        let navigation = self.navigation.as_ref()?;
        let body = navigation.bodies.of(self.get(id)?)?;
        if let Some((_, graph)) = navigation.graphs.iter().find(|(known, _)| *known == body) {
            return Some(graph.clone());
        }
        let graph = self.graph_of(&navigation.source.clone(), Some(body)).wait();
        self.navigation.as_mut()?.graphs.push((body, graph.clone()));
        Some(graph)
    }

    /// Starts to build a source's graphs on another thread: for the bots, and for each body that is in the world.
    pub(crate) fn start_graphs(&mut self, nav_source: &NavSource) {
        let (bodies, mut wanted) = (NavBodies::new(&self.catalog, self.bot_tuning()), vec![None]);
        for body in self.walkers.iter().filter_map(|slot| self.at(slot)).map(|live: &LiveActor| bodies.of(live)) {
            wanted.extend((!wanted.contains(&body)).then_some(body));
        }
        GraphBuild::start(wanted.into_iter().map(|body| self.graph_of(nav_source, body)).collect());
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
        let graph = self.graph_of(&nav_source, None).wait();
        self.header.nav_source = Some(nav_source.clone());
        self.navigate_by(nav_source, graph)
    }

    fn navigate_by(&mut self, source: Arc<NavSource>, graph: Arc<NavGraph>) -> Arc<NavGraph> {
        let gates = source.features.iter().filter_map(|feature| feature.actor).take(MOST_GATES).collect();
        let bodies = NavBodies::new(&self.catalog, self.bot_tuning());
        self.navigation.insert(Navigation { source, graph, bodies, graphs: Vec::new(), gates }).graph.clone()
    }

    /// Goes on with this source's graph although the level has changed, if that graph is still in memory.
    pub(crate) fn keep_using(&mut self, nav_source: &Arc<NavSource>) -> Option<Arc<NavGraph>> {
        let graph = self.geometry.graphs.get(digest(&(nav_source.key(), None::<Tuning>)))?.wait();
        Some(self.navigate_by(nav_source.clone(), graph))
    }

    /// With no body, that of the mode's bots.
    fn graph_of(&mut self, nav_source: &NavSource, body: Option<Tuning>) -> GraphBuild {
        let key = digest(&(nav_source.key(), body));
        self.geometry.graphs.get(key).unwrap_or_else(|| {
            // One file for each name of a map and each body, so that editing a map does not fill the disk.
            let name = |map| body.map_or_else(|| digest(map), |body| digest(&(map, body)));
            let file = self.settings().map.as_ref().map(|map| format!("navigation/{:016x}.nav", name(map)));
            let build = GraphBuild::new(self.layout(nav_source, body), self.catalog.library.cache().clone(), file);
            self.geometry.graphs.insert(key, build.clone());
            build
        })
    }

    fn layout(&self, nav_source: &NavSource, body: Option<Tuning>) -> NavGeometry {
        let mut layout = NavGeometry { seeds: nav_source.places.clone(), ..self.bare_layout() };
        if let Some(body) = body {
            let longer_legs = (layout.tuning.bounds.mins.z - body.bounds.mins.z).max(0.0);
            layout.seeds.iter_mut().for_each(|seed| seed.z += longer_legs);
            layout.tuning = body;
        }
        layout.parts.extend(nav_source.features.iter().filter_map(|feature| {
            let NavFeature { model, bounds, position, rotation, role, .. } = *feature;
            let (shape, contents) = match model {
                Some(model) => (Shape::Model(self.level()?.collision.clone(), model), Contents::empty()),
                None => (Shape::OrientedBox(bounds), Contents::SOLID),
            };
            Some((Collider { shape, position, rotation, contents }, role))
        }));
        layout
    }
}
