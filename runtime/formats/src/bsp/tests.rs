use proptest::prelude::*;

use super::*;
use crate::fuzz::{self, floats, ints, name};

const NODES: usize = 3;
const SURFACES: usize = 13;

fn surface(kind: i32, fog: i32, vertices: i32, indices: i32, patch_size: i32) -> Vec<u8> {
    [ints(&[0, fog, kind, 0, vertices, 0, indices, -1]), vec![0; 64], ints(&[patch_size; 2])].concat()
}

/// One of everything: a floor at z = 0 with a triangle and a patch on it.
fn lumps() -> [Vec<u8>; 17] {
    let vertex = |i: i32| [floats(&[(i % 3) as f32, (i / 3) as f32, 0.0, f32::NAN]), vec![0; 28]].concat();
    [
        name("{ \"classname\" \"worldspawn\" }", 32),
        [name("textures/Floor", 64), ints(&[0, 1])].concat(),
        floats(&[0.0, 0.0, 1.0, 0.0]),
        ints(&[0, -1, -2, 0, 0, 0, 0, 0, 0]),
        [ints(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0]), ints(&[-1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1])].concat(),
        ints(&[0, 1]),
        ints(&[0]),
        [floats(&[-1.0, -1.0, -1.0, 64.0, 1.0, 1.0]), ints(&[0, 2, 0, 1])].concat(),
        ints(&[0, 1, 0]),
        ints(&[0, 0]),
        (0..9).flat_map(vertex).collect(),
        ints(&[0, 3, 1]),
        [name("fog", 64), ints(&[0, 0])].concat(),
        [surface(1, 0, 4, 3, 0), surface(2, 7, 9, 0, 3)].concat(),
        Vec::new(),
        vec![9; 16],
        ints(&[2, 4, 0b01, 0b11]),
    ]
}

fn assemble(lumps: &[Vec<u8>; 17]) -> Vec<u8> {
    let mut file = [b"IBSP".to_vec(), ints(&[46])].concat();
    let mut offset = 8 + 17 * 8;
    for lump in lumps {
        file.extend(ints(&[offset, lump.len() as i32]));
        offset += lump.len() as i32;
    }
    [file, lumps.concat()].concat()
}

fn with_lump(slot: usize, bytes: Vec<u8>) -> Vec<u8> {
    let mut lumps = lumps();
    lumps[slot] = bytes;
    assemble(&lumps)
}

#[test]
fn a_small_map_reads_whole() {
    let bsp = Bsp::parse(&assemble(&lumps())).unwrap();
    assert_eq!(bsp.worldspawn().unwrap().classname(), Some("worldspawn"));
    assert_eq!((bsp.leaf_at(Vec3::Z), bsp.leaf_at(-Vec3::Z)), (0, 1));
    assert_eq!([(0, 1), (1, 0), (-1, 1), (0, -1)].map(|(a, b)| bsp.cluster_sees(a, b)), [false, true, true, false]);
    assert_eq!(bsp.surfaces[1].kind, SurfaceKind::Patch { width: 3, height: 3 });
    assert_eq!((bsp.surfaces[0].fog, bsp.surfaces[1].fog), (Some(0), None));
    assert_eq!(bsp.vertices[0].uv, Vec2::ZERO);
    assert_eq!(bsp.light_grid_layout().unwrap().counts, [2, 1, 1]);
    assert_eq!(bsp.drawn_shaders().map(|shader| &shader.name).collect::<Vec<_>>(), ["textures/Floor"]);
}

#[test]
fn errors_say_what_was_found_and_what_is_wanted() {
    for (file, message) in [
        (ints(&[29; 40]), "this is a Quake 1 map (BSP version 29), but a Quake III map (IBSP version 46) is needed"),
        (Vec::new(), "this is an empty file, but a Quake III map"),
        (assemble(&lumps())[..200].to_vec(), "it has 200 bytes, but 248 are needed to hold the shader lump"),
        (with_lump(NODES, ints(&[0, 0, -1, 0, 0, 0, 0, 0, 0])), "node 0 is reached twice"),
        (with_lump(NODES, ints(&[5, -1, -1, 0, 0, 0, 0, 0, 0])), "node 0 refers to plane 5, but the map has 1"),
        (with_lump(NODES, vec![0; 40]), "the node lump has 40 bytes, which is not a multiple of 36"),
        (with_lump(SURFACES, surface(1, 0, 3, 3, 0).repeat(2)), "surface 0 has a triangle with vertex 3"),
        (with_lump(SURFACES, surface(2, 0, 9, 0, 9999).repeat(2)), "surface 0 is a patch of 9999 by 9999"),
    ] {
        let error = Bsp::parse(&file).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let file = assemble(&lumps());
    assert!((0..file.len()).all(|length| Bsp::parse(&file[..length]).is_err()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, ..fuzz::config() })]

    #[test]
    fn whatever_loads_can_be_indexed(file in fuzz::damaged(assemble(&lumps()))) {
        let Ok(bsp) = Bsp::parse(&file) else { return Ok(()) };
        let from = bsp.leafs[bsp.leaf_at(Vec3::ONE)].cluster;
        for leaf in &bsp.leafs {
            bsp.cluster_sees(from, leaf.cluster);
            prop_assert!(bsp.leaf_surfaces[leaf.surfaces.clone()].iter().all(|&i| (i as usize) < bsp.surfaces.len()));
            prop_assert!(bsp.leaf_brushes[leaf.brushes.clone()].iter().all(|&i| (i as usize) < bsp.brushes.len()));
        }
        for model in &bsp.models {
            for side in bsp.brushes[model.brushes.clone()].iter().flat_map(|it| &bsp.brush_sides[it.sides.clone()]) {
                prop_assert!(bsp.planes[side.plane].normal.is_finite() && side.shader < bsp.shaders.len());
            }
            for surface in &bsp.surfaces[model.surfaces.clone()] {
                let vertices = &bsp.vertices[surface.vertices.clone()];
                prop_assert!(bsp.indices[surface.indices.clone()].iter().all(|&i| vertices[i as usize].position.is_finite()));
                let grid = crate::patch::tessellate(&bsp, surface, 1.0);
                prop_assert!(grid.is_none_or(|grid| grid.vertices.len() == grid.width * grid.height));
            }
        }
    }
}
