//! A map as the bytes of an IBSP 46 file.

use std::ops::Range;

use brushfire_formats::bsp::{Bsp, Child, Surface, SurfaceKind};
use glam::Vec3;

use crate::provenance::HEADER_BYTES;

#[derive(Default)]
struct Lump(Vec<u8>);

impl Lump {
    fn of<T>(records: &[T], write: impl for<'a> Fn(&'a mut Self, &T) -> &'a mut Self) -> Self {
        let mut lump = Self::default();
        for record in records {
            write(&mut lump, record);
        }
        lump
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    fn int(&mut self, number: i32) -> &mut Self {
        self.bytes(&number.to_le_bytes())
    }

    fn index(&mut self, index: usize) -> &mut Self {
        self.int(index as i32)
    }

    fn optional(&mut self, index: Option<usize>) -> &mut Self {
        self.int(index.map_or(-1, |index| index as i32))
    }

    fn range(&mut self, range: &Range<usize>) -> &mut Self {
        self.index(range.start).index(range.len())
    }

    fn floats(&mut self, numbers: &[f32]) -> &mut Self {
        numbers.iter().fold(self, |lump, number| lump.bytes(&number.to_le_bytes()))
    }

    fn vector(&mut self, vector: Vec3) -> &mut Self {
        self.floats(&vector.to_array())
    }

    fn whole_box(&mut self, mins: Vec3, maxs: Vec3) -> &mut Self {
        mins.to_array().into_iter().chain(maxs.to_array()).fold(self, |lump, part| lump.int(part as i32))
    }

    fn child(&mut self, child: Child) -> &mut Self {
        match child {
            Child::Node(node) => self.index(node),
            Child::Leaf(leaf) => self.int(!(leaf as i32)),
        }
    }

    fn name(&mut self, name: &str) -> &mut Self {
        self.bytes(&std::array::from_fn::<u8, 64, _>(|at| name.as_bytes().get(at).copied().unwrap_or(0)))
    }

    fn surface(&mut self, surface: &Surface, bsp: &Bsp) -> &mut Self {
        let (kind, width, height, vectors) = match surface.kind {
            SurfaceKind::Planar => (1, 0, 0, [surface.color, Vec3::ZERO]),
            // Quake III coarsens patches by their distance from this box. With one box for all, none parts from another.
            SurfaceKind::Patch { width, height } => (2, width, height, [bsp.models[0].mins, bsp.models[0].maxs]),
            SurfaceKind::Mesh => (3, 0, 0, [surface.color, Vec3::ZERO]),
            SurfaceKind::Flare => (4, 0, 0, [surface.color, Vec3::ZERO]),
        };
        self.index(surface.shader).optional(surface.fog).int(kind).range(&surface.vertices).range(&surface.indices);
        self.int(surface.lightmap).bytes(&[0; 16]).vector(surface.origin);
        self.vector(vectors[0]).vector(vectors[1]).vector(surface.normal).index(width).index(height)
    }
}

/// `provenance` follows the header.
pub fn to_bytes(bsp: &Bsp, provenance: &str) -> Vec<u8> {
    let mut entities = Lump::of(&bsp.entities, |lump, entity| {
        let pairs: String = entity.pairs.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
        lump.bytes(format!("{{\n{pairs}}}\n").as_bytes())
    });
    entities.bytes(&[0]);
    let lumps = [
        entities,
        Lump::of(&bsp.shaders, |lump, it| lump.name(&it.name).int(it.surface_flags as i32).int(it.contents as i32)),
        Lump::of(&bsp.planes, |lump, it| lump.vector(it.normal).floats(&[it.distance])),
        Lump::of(&bsp.nodes, |lump, it| {
            lump.index(it.plane).child(it.children[0]).child(it.children[1]).whole_box(it.mins, it.maxs)
        }),
        Lump::of(&bsp.leafs, |lump, it| {
            lump.int(it.cluster).int(it.area).whole_box(it.mins, it.maxs).range(&it.surfaces).range(&it.brushes)
        }),
        Lump::of(&bsp.leaf_surfaces, |lump, &it| lump.int(it as i32)),
        Lump::of(&bsp.leaf_brushes, |lump, &it| lump.int(it as i32)),
        Lump::of(&bsp.models, |lump, it| lump.vector(it.mins).vector(it.maxs).range(&it.surfaces).range(&it.brushes)),
        Lump::of(&bsp.brushes, |lump, it| lump.range(&it.sides).index(it.shader)),
        Lump::of(&bsp.brush_sides, |lump, it| lump.index(it.plane).index(it.shader)),
        Lump::of(&bsp.vertices, |lump, it| {
            lump.vector(it.position).floats(&it.uv.to_array()).floats(&it.lightmap_uv.to_array());
            lump.vector(it.normal).bytes(&it.color)
        }),
        Lump::of(&bsp.indices, |lump, &it| lump.int(it as i32)),
        Lump::of(&bsp.fogs, |lump, it| {
            let side = it.brush.zip(it.visible_side).map(|(brush, side)| side - bsp.brushes[brush].sides.start);
            lump.name(&it.shader).optional(it.brush).optional(side)
        }),
        Lump::of(&bsp.surfaces, |lump, it| lump.surface(it, bsp)),
        Lump::of(&bsp.lightmaps, |lump, it| lump.bytes(it)),
        Lump::of(&bsp.light_grid, |lump, it| lump.bytes(&it.ambient).bytes(&it.directed).bytes(&it.angles)),
        Lump::of(&[&bsp.vis], |lump, it| lump.index(it.clusters).index(it.row_bytes).bytes(&it.bits)),
    ];
    let mut file = Lump::default();
    file.bytes(b"IBSP").int(46);
    let mut offset = HEADER_BYTES + provenance.len().next_multiple_of(4);
    for Lump(bytes) in &lumps {
        file.index(offset).index(bytes.len());
        offset += bytes.len().next_multiple_of(4);
    }
    for bytes in [provenance.as_bytes()].into_iter().chain(lumps.iter().map(|lump| &lump.0[..])) {
        file.bytes(bytes).bytes(&[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()]);
    }
    bsp.extras.append_to(&mut file.0);
    file.0
}
