//! The sources that OpenArena ships, against the maps that it ships. `--nocapture` shows the figures.

use brushfire_content::find_openarena;
use brushfire_physics::{Aabb, CollisionMap, Contents, Sweep};

use super::*;
use crate::light::Lighting;
use crate::{PreparedMap, assemble, interior, surfaces, t_junctions};

const TRACES: usize = 4000;

/// Light and visibility take most of the time, and change no trace.
fn unlit(PreparedMap { level, file, .. }: &PreparedMap) -> Bsp {
    let (tree, _) = interior::partition(level).unwrap_or_else(|problem| panic!("{file}: {problem:?}"));
    let mut surfaces = surfaces::find(level, &tree);
    t_junctions::triangulate(&mut surfaces, &level.materials);
    let lighting = Lighting::default();
    Bsp::parse(&crate::write::to_bytes(&assemble::assemble(level, &tree, &[], &surfaces, lighting), "")).unwrap()
}

/// The share of rays and player boxes, from random places inside `shipped`, that end within a unit in both maps.
fn agreement(ours: &Bsp, shipped: &Bsp) -> f32 {
    let (maps, mut random) = ([ours, shipped].map(CollisionMap::new), fastrand::Rng::with_seed(1));
    let (mins, maxs) = (shipped.models[0].mins, shipped.models[0].maxs);
    let points = std::iter::repeat_with(|| mins + (maxs - mins) * Vec3::from([(); 3].map(|()| random.f32())));
    let inside = points.filter(|&point| shipped.leafs[shipped.leaf_at(point)].cluster >= 0);
    let inside: Vec<Vec3> = inside.take(TRACES + 1).collect();
    let player = Aabb::new(Vec3::new(-15.0, -15.0, -24.0), Vec3::new(15.0, 15.0, 32.0));
    let agrees = |&index: &usize| {
        let ray = Sweep::ray(inside[index], inside[index + 1], Contents::SOLID);
        let sweep = if index % 2 == 0 { ray } else { Sweep { bounds: player, mask: Contents::MASK_PLAYER, ..ray } };
        maps[0].trace(&sweep).position.distance(maps[1].trace(&sweep).position) < 1.0
    };
    (0..TRACES).filter(agrees).count() as f32 / TRACES as f32
}

#[test]
fn the_real_sources_collide_as_their_shipped_maps_do() {
    let content = vec![find_openarena().expect("OpenArena is installed")];
    let (files, compiler) =
        (Scanner::new(Setup { content, ..setup() }).scan_at_once().files.clone(), Compiler::default());
    let sources = files.list("sources/maps/", "map");
    assert_eq!(sources.len(), 13);
    let share = |source: &String| {
        let ours = unlit(&compiler.prepare(source, &files.read(source).unwrap(), &files).unwrap());
        let share = agreement(&ours, &files.map(&source["sources/".len()..].replace(".map", ".bsp")).unwrap());
        println!("{source}: {:.2}%", share * 100.0);
        share
    };
    assert_eq!(sources.iter().filter(|source| share(source) < 0.99).count(), 0);
}
