//! Maps, their sources, and what they are dressed with.

use brushfire_formats::bsp::Bsp;
use brushfire_formats::shader::ShaderScript;
use brushfire_formats::wad::Wad;
use brushfire_formats::wad::palette::quake;
use brushfire_mapc::{Compiler, Job, Quality};
use brushfire_physics::{Aabb, CollisionMap, Contents, Sweep};
use glam::Vec3;

use crate::scratch::BELFRY;

const LUMPS: usize = 17;
const LIGHTMAPS: usize = 14;

/// Without its lightmaps, which would be nearly all of the file.
pub fn compiled(source: Vec<u8>) -> Vec<u8> {
    let prepared = Compiler::default().prepare("seed.map", &source, &BELFRY.files).unwrap();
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

/// A map, and the collision that is built from it.
pub fn bsp(file: &[u8]) {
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
}

/// A map's source. Whatever compiles must load.
pub fn map(source: &[u8]) {
    let Ok(prepared) = Compiler::default().prepare("fuzzed.map", source, &BELFRY.files) else { return };
    if let Ok(file) = prepared.compile(&Job::new(Quality::Quick)).bsp {
        CollisionMap::new(&Bsp::parse(&file).unwrap());
    }
}

/// A shader script, with each of its definitions read.
pub fn shader(file: &[u8]) {
    let Ok(script) = ShaderScript::parse(&String::from_utf8_lossy(file)) else { return };
    for definition in &script.definitions {
        let (shader, _) = script.shader(definition);
        assert!(shader.draw_order().is_finite());
        shader.main_image();
    }
}

/// Quake's kind and Half-Life's.
pub fn wads() -> Vec<Vec<u8>> {
    [None, Some(&quake())].map(|palette| brushfire_formats::wad::write(&[("{a", 16, &[7; 256])], palette)).into()
}

/// A WAD, with every texture in it decoded.
pub fn wad(file: &[u8]) {
    let Ok(wad) = Wad::parse(file.to_vec()) else { return };
    for texture in wad.names().take(16).filter_map(|name| wad.texture(name, &quake()).ok()) {
        texture.image(|_, [red, green, blue]| [red, green, blue, 255]);
    }
}
