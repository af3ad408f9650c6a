//! What navigation is derived from, as plain data, and the cache of what it gives.

use std::path::PathBuf;
use std::sync::Arc;

use brushfire_physics::movement::Tuning;
use brushfire_physics::navigation::{Layout, Navigation, Role};
use brushfire_physics::{Aabb, Collider, Contents, Shape};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::World;
use crate::TICK_SECONDS;
use crate::natives::Movement;

/// The scripts' answers to a `survey`. Navigation depends on nothing else that changes, so a restored world has the
/// same, however its doors and lifts stand by then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chart {
    /// What it was drawn for: see [`World::chart_subject`].
    pub subject: u64,
    pub drawn_at: u64,
    /// A script has asked for a new one.
    pub outdated: bool,
    pub places: Vec<Vec3>,
    pub features: Vec<Feature>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Feature {
    /// A brush model of the level; without one, `bounds` is the shape.
    model: Option<usize>,
    bounds: Aabb,
    position: Vec3,
    rotation: Quat,
    role: Role,
}

impl Feature {
    pub fn new(collider: &Collider, position: Option<Vec3>, role: Role) -> Self {
        let (model, rotation) = match collider.shape {
            Shape::Model(_, model) => (Some(model), collider.rotation),
            Shape::Box(_) => (None, Quat::IDENTITY),
            _ => (None, collider.rotation),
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
        let bot = self.actors().find_map(|live| live.form.rules()?.bot).and_then(|id| self.catalog.form(&id));
        let tuning = bot.and_then(|form| Some(form.walking.as_ref()?.tuning));
        tuning.unwrap_or_else(|| Movement::standard().tuning(Tuning::default().bounds))
    }

    /// Changes when a reload brings another map, or other figures for movement.
    pub(crate) fn chart_subject(&self) -> u64 {
        self.bare_layout().fingerprint()
    }

    /// Takes the chart's navigation from memory or from the disk, or else builds it.
    pub(crate) fn derive_navigation(&mut self, chart: &Chart) -> Arc<Navigation> {
        let mut layout = Layout { seeds: chart.places.clone(), ..self.bare_layout() };
        layout.parts.extend(chart.features.iter().filter_map(|feature| {
            let Feature { model, bounds, position, rotation, role } = *feature;
            let (shape, contents) = match model {
                Some(model) => (Shape::Model(self.level()?.collision.clone(), model), Contents::empty()),
                None => (Shape::OrientedBox(bounds), Contents::SOLID),
            };
            Some((Collider { shape, position, rotation, contents }, role))
        }));
        let remembered = self.geometry.navigation.take().filter(|it| it.fingerprint() == layout.fingerprint());
        let navigation = remembered.unwrap_or_else(|| Arc::new(load_or_build(&layout, self.cache_file())));
        self.geometry.navigation = Some(navigation.clone());
        self.navigation.insert(navigation).clone()
    }

    /// One for each name of a map, so that editing a map does not fill the disk.
    fn cache_file(&self) -> Option<PathBuf> {
        let name = format!("{:016x}.nav", crate::snapshot::digest(self.settings().map.as_ref()?));
        Some(self.catalog.library.cache_folder()?.join("navigation").join(name))
    }
}

/// The cache only saves time, so a failure to read or write it is no error.
fn load_or_build(layout: &Layout, file: Option<PathBuf>) -> Navigation {
    let stored = file.as_ref().and_then(|file| Navigation::from_bytes(&std::fs::read(file).ok()?, layout));
    stored.unwrap_or_else(|| {
        let navigation = Navigation::build(layout);
        file.map(|file| brushfire_content::write_atomically(&file, &navigation.to_bytes()));
        navigation
    })
}
