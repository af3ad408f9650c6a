//! What a player could see or hear from where they are.

use std::collections::BTreeSet;
use std::sync::Arc;

use brushfire_content::is_level;
use brushfire_physics::{Aabb, Shape};
use brushfire_sim::natives::Look;
use brushfire_sim::{ActorId, Level, LiveActor, World};
use glam::{Quat, Vec3};

/// Where the mixer falls silent, unless a sound has a range of its own.
const HEARING_RANGE: f32 = 1_330.0;
/// How far a listener may run while a sound is on its way.
const HEARING_MARGIN: f32 = 200.0;
/// Room around the eye, for a camera behind the player and for turning back.
const EYE_MARGIN: f32 = 100.0;
/// A client's own player is ahead of the server's by about this many seconds at most.
const LOOKAHEAD: f32 = 0.3;
/// A box that touches more leaves than this counts as seen from everywhere.
const MAX_LEAVES: usize = 256;
/// For one player.
const MOST_VIEWPOINTS: usize = 16;

/// How far a model, an effect or a moment's movement may reach past an actor's box.
pub const BOUNDS_MARGIN: f32 = 48.0;

/// The clusters of a level that something is in. None is all of them.
pub type Clusters = Option<Vec<i32>>;

/// The level, if it is the only ground and stands where it was built, so that its visibility data holds.
pub fn pvs_level(world: &World) -> Option<Arc<Level>> {
    let mut grounds = world.space().colliders().into_iter().filter(|(slot, _)| world.is_level_geometry(*slot));
    let (ground, level) = (grounds.next()?.1, world.level()?);
    let is_level = matches!(&ground.shape, Shape::Model(map, _) if Arc::ptr_eq(map, &level.collision));
    let is_in_place = ground.position == Vec3::ZERO && ground.rotation == Quat::IDENTITY;
    (is_level && is_in_place && grounds.next().is_none()).then(|| level.clone())
}

pub fn clusters(pvs_level: Option<&Level>, bounds: Aabb) -> Clusters {
    let bsp = &pvs_level?.bsp;
    let leaves = bsp.leaves_touching(bounds.mins, bounds.maxs).take(MAX_LEAVES + 1);
    let mut clusters: Vec<_> = leaves.map(|leaf| bsp.leafs[leaf].cluster).collect();
    (clusters.len() <= MAX_LEAVES).then_some(())?;
    clusters.retain(|cluster| *cluster >= 0);
    clusters.sort_unstable();
    clusters.dedup();
    // From inside a wall, or for something that is inside one, the data says nothing.
    (!clusters.is_empty()).then_some(clusters)
}

/// Whether it is seen or heard from anywhere at all.
pub fn is_ambient(look: &Look) -> bool {
    let is_music = look.audio.as_ref().is_some_and(|it| it.everywhere || it.music || it.fade_in > 0.0);
    let is_map = look.mesh.iter().flat_map(|it| &it.mesh).any(|path| path.starts_with('*') || is_level(path));
    is_music
        || is_map
        || look.baked_light.is_some()
        || look.sky.is_some()
        || look.fog.is_some()
        || look.terrain.is_some()
        || look.water.is_some()
}

pub fn reach(look: &Look) -> f32 {
    BOUNDS_MARGIN * look.scale.abs().max_element().max(1.0) + look.light.as_ref().map_or(0.0, |light| light.radius)
}

#[derive(Clone)]
pub struct Viewer {
    pub player: Option<ActorId>,
    /// The player's eye, any camera that a script has given them, and their viewpoints.
    eyes: Vec<(Vec3, Clusters)>,
    pub pvs_level: Option<Arc<Level>>,
}

impl Viewer {
    /// `viewpoints` are the actors that have a `ViewpointComponent`.
    pub fn new(
        world: &World,
        player: Option<ActorId>,
        viewpoints: &BTreeSet<ActorId>,
        pvs_level: Option<Arc<Level>>,
    ) -> Self {
        let eye_of = |live: &LiveActor| {
            let carrier = world.get(world.root(live.id)).unwrap_or(live);
            (carrier.actor.position + Vec3::Z * live.eye_height(), carrier.actor.velocity)
        };
        let live = player.and_then(|id| world.get(id));
        let camera = live.and_then(|live| live.actor.controller.as_ref()?.camera);
        let camera =
            camera.and_then(|it| it.follow.map_or(Some((it.position, Vec3::ZERO)), |id| world.get(id).map(eye_of)));
        let is_theirs = |it: &&LiveActor| {
            let is_owned = player.is_some() && (it.actor.owner == player || Some(world.root(it.id)) == player);
            it.archetype.look.viewpoint.as_ref().is_some_and(|viewpoint| viewpoint.public || is_owned)
        };
        let viewpoints = viewpoints.iter().filter_map(|id| world.get(*id)).filter(is_theirs);
        let eyes = live.map(eye_of).into_iter().chain(camera).chain(viewpoints.take(MOST_VIEWPOINTS).map(eye_of)).map(
            |(eye, velocity)| {
                let soon = eye + velocity * LOOKAHEAD;
                let bounds = Aabb::new(eye.min(soon), eye.max(soon)).expanded(Vec3::splat(EYE_MARGIN));
                (eye, clusters(pvs_level.as_deref(), bounds))
            },
        );
        Self { player: live.map(|live| live.id), eyes: eyes.collect(), pvs_level }
    }

    pub fn sees(&self, there: &Clusters) -> bool {
        self.eyes.iter().any(|(_, here)| match (&self.pvs_level, here, there) {
            (Some(level), Some(here), Some(there)) => {
                here.iter().any(|from| there.iter().any(|to| level.bsp.cluster_sees(*from, *to)))
            }
            _ => true,
        })
    }

    /// Whether both are sure to see the same.
    pub fn sees_alike(&self, other: &Self) -> bool {
        self.eyes.iter().map(|(_, clusters)| clusters).eq(other.eyes.iter().map(|(_, clusters)| clusters))
    }

    pub fn hears(&self, point: Vec3) -> bool {
        self.hears_within(point, None)
    }

    pub fn hears_within(&self, point: Vec3, range: Option<f32>) -> bool {
        self.distance(point) <= range.unwrap_or(HEARING_RANGE) + HEARING_MARGIN
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        self.eyes.iter().map(|(eye, _)| eye.distance(point)).fold(f32::MAX, f32::min)
    }
}
