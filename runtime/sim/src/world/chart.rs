//! What navigation is derived from, as plain data.

use std::sync::Arc;

use brushfire_physics::movement::Tuning;
use brushfire_physics::navigation::{Layout, Navigation, Role};
use brushfire_physics::{Aabb, Collider, Contents, Shape};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::World;
use super::graphs::GraphBuild;
use crate::TICK_SECONDS;
use crate::hash::digest;

/// The scripts' answers to a `survey`. Navigation depends on nothing else that changes, so a restored world has the
/// same, however its doors and lifts stand by then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// What it was drawn for: see [`World::chart_subject`].
    pub subject: u64,
    pub drawn_at: u64,
    /// A script has asked for a new one.
    pub outdated: bool,
    pub places: Vec<Vec3>,
    pub features: Vec<Feature>,
}

impl Chart {
    /// The same for two that give the same graph.
    pub fn key(&self) -> u64 {
        digest(&(self.subject, &self.places, &self.features))
    }
}

/// A chart whose graph is being built, while the last one stays in use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextChart {
    pub chart: Arc<Chart>,
    /// The tick in which it takes over. It does not depend on when the build ends, so the match stays repeatable.
    pub due: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// A brush model of the level; without one, `bounds` is the shape.
    pub model: Option<usize>,
    pub bounds: Aabb,
    pub position: Vec3,
    pub rotation: Quat,
    pub role: Role,
}

impl Feature {
    pub fn new(collider: &Collider, position: Option<Vec3>, rotation: Option<Quat>, role: Role) -> Self {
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
    pub fn navigation(&self) -> Option<&Arc<Navigation>> {
        self.navigation.as_ref()
    }

    /// The level, the terrain and the water, and the movement of the mode's bots.
    fn bare_layout(&self) -> Layout {
        let is_fixed = |it: &&Collider| it.shape.is_scenery() || it.contents == Contents::WATER;
        let colliders = self.space.colliders().into_iter().map(|(_, collider)| collider).filter(is_fixed);
        let parts = colliders.map(|collider| (collider.clone(), Role::Solid)).collect();
        Layout { parts, seeds: Vec::new(), tuning: self.bot_tuning(), tick: TICK_SECONDS as f32 }
    }

    fn bot_tuning(&self) -> Tuning {
        let mut rules = self.actors().filter_map(|live| live.form.rules());
        let bot = rules.find_map(|rules| rules.bot.or(rules.player)).and_then(|id| self.catalog.form(&id));
        let tuning = bot.and_then(|form| Some(form.walking.as_ref()?.tuning));
        tuning.unwrap_or_else(|| self.catalog.default_movement().tuning(Aabb::POINT))
    }

    /// Changes when a reload brings another map, or other figures for movement.
    pub(crate) fn chart_subject(&self) -> u64 {
        self.bare_layout().fingerprint()
    }

    /// Puts a chart in use, and waits for its graph if that is not ready.
    pub(crate) fn use_chart(&mut self, chart: Arc<Chart>) -> Arc<Navigation> {
        let graph = self.graph_of(&chart).wait();
        self.header.chart = Some(chart);
        self.navigation.insert(graph).clone()
    }

    /// Goes on with the chart's graph although the level has changed, if that graph is still in memory.
    pub(crate) fn keep_using(&mut self, chart: &Chart) -> Option<Arc<Navigation>> {
        self.navigation = self.geometry.graphs.get(chart.key()).map(|build| build.wait());
        self.navigation.clone()
    }

    pub(crate) fn graph_of(&mut self, chart: &Chart) -> GraphBuild {
        self.geometry.graphs.get(chart.key()).unwrap_or_else(|| {
            // One file for each name of a map, so that editing a map does not fill the disk.
            let file = self.settings().map.as_ref().map(|map| format!("navigation/{:016x}.nav", digest(map)));
            let build = GraphBuild::new(self.layout(chart), self.catalog.library.cache().clone(), file);
            self.geometry.graphs.insert(chart.key(), build.clone());
            build
        })
    }

    fn layout(&self, chart: &Chart) -> Layout {
        let mut layout = Layout { seeds: chart.places.clone(), ..self.bare_layout() };
        layout.parts.extend(chart.features.iter().filter_map(|feature| {
            let Feature { model, bounds, position, rotation, role } = *feature;
            let (shape, contents) = match model {
                Some(model) => (Shape::Model(self.level()?.collision.clone(), model), Contents::empty()),
                None => (Shape::OrientedBox(bounds), Contents::SOLID),
            };
            Some((Collider { shape, position, rotation, contents }, role))
        }));
        layout
    }
}
