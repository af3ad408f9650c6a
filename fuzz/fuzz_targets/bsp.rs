//! A map, and the collision that is built from it.
#![no_main]

use brushfire_formats::bsp::Bsp;
use brushfire_fuzz::{belfry, files, seed};
use brushfire_mapc::{Compiler, Job, Quality};
use brushfire_physics::{Aabb, CollisionMap, Contents, Sweep};
use glam::Vec3;

const LUMPS: usize = 17;
const LIGHTMAPS: usize = 14;

/// Without its lightmaps, which would be nearly all of the file.
fn compiled(source: Vec<u8>) -> Vec<u8> {
    let prepared = Compiler::default().prepare("seed.map", &source, &belfry().files).unwrap();
    let file = prepared.compile(&Job::new(Quality::Quick)).bsp.unwrap();
    let word = |index: usize| u32::from_le_bytes(file.as_chunks().0[index]) as usize;
    let (mut header, mut body) = (file[..8].to_vec(), Vec::new());
    for lump in 0..LUMPS {
        let length = if lump == LIGHTMAPS { 0 } else { word(3 + 2 * lump) };
        header.extend([8 + 8 * LUMPS + body.len(), length].map(|it| (it as u32).to_le_bytes()).as_flattened());
        body.extend(&file[word(2 + 2 * lump)..][..length]);
    }
    [header, body].concat()
}

libfuzzer_sys::fuzz_target!(init: seed("bsp", files(&["fixtures"], ".map").into_iter().map(compiled)), |file: &[u8]| {
    let Ok(bsp) = Bsp::parse(file) else { return };
    let cluster = bsp.leafs[bsp.leaf_at(Vec3::Z)].cluster;
    bsp.leafs.iter().for_each(|leaf| _ = bsp.cluster_sees(cluster, leaf.cluster));
    bsp.light_grid_layout();
    bsp.drawn_shaders().count();
    bsp.entities.iter().for_each(|entity| _ = entity.vector("origin"));

    let collision = CollisionMap::new(&bsp);
    for bounds in [Aabb::POINT, Aabb::around(Vec3::ZERO, Vec3::splat(15.0))] {
        for to in [Vec3::new(-300.0, 0.0, 0.0), Vec3::splat(400.0), Vec3::NEG_Z * 100.0] {
            let hit = collision.trace(&Sweep { from: Vec3::Z * 50.0, to, bounds, mask: Contents::all() });
            assert!((0.0..=1.0).contains(&hit.fraction) && hit.position.is_finite() && hit.normal.is_finite());
        }
    }
});
