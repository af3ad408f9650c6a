//! Decodes the lumps, and checks each reference as it is read.

use super::*;
use crate::entities;
use crate::record::{Record, expect_signature, section, text};

/// Code that walks the tree may recurse this far. Real maps stay under 100.
const DEEPEST_TREE: usize = 2048;
/// Records may share ranges, so a small file could describe a huge map. This caps the sum of all ranges.
const MOST_REFERENCES: usize = 1 << 24;
/// Control points along a side of a patch. Editors stop at 31.
const WIDEST_PATCH: i32 = 129;

#[derive(Clone, Copy)]
struct Lump {
    slot: usize,
    name: &'static str,
    record_size: usize,
}

const fn lump(slot: usize, name: &'static str, record_size: usize) -> Lump {
    Lump { slot, name, record_size }
}

const ENTITIES: Lump = lump(0, "entity", 1);
const SHADERS: Lump = lump(1, "shader", 72);
const PLANES: Lump = lump(2, "plane", 16);
const NODES: Lump = lump(3, "node", 36);
const LEAFS: Lump = lump(4, "leaf", 48);
const LEAF_SURFACES: Lump = lump(5, "leaf surface", 4);
const LEAF_BRUSHES: Lump = lump(6, "leaf brush", 4);
const MODELS: Lump = lump(7, "model", 40);
const BRUSHES: Lump = lump(8, "brush", 12);
const BRUSH_SIDES: Lump = lump(9, "brush side", 8);
const VERTICES: Lump = lump(10, "vertex", 44);
const INDICES: Lump = lump(11, "index", 4);
const FOGS: Lump = lump(12, "fog", 72);
const SURFACES: Lump = lump(13, "surface", 104);
const LIGHTMAPS: Lump = lump(14, "lightmap", LIGHTMAP_SIZE * LIGHTMAP_SIZE * 3);
const LIGHT_GRID: Lump = lump(15, "light grid", 8);
const VIS: Lump = lump(16, "visibility", 1);
#[rustfmt::skip]
const LUMPS: [Lump; 17] = [
    ENTITIES, SHADERS, PLANES, NODES, LEAFS, LEAF_SURFACES, LEAF_BRUSHES, MODELS, BRUSHES, BRUSH_SIDES, VERTICES,
    INDICES, FOGS, SURFACES, LIGHTMAPS, LIGHT_GRID, VIS,
];

/// What is wrong with one record. [`Lumps::records`] adds which record it is.
type Checked<T> = Result<T, String>;

struct Lumps<'a> {
    bytes: [&'a [u8]; LUMPS.len()],
    /// Of the one that is last in the file.
    end: usize,
    references: usize,
}

impl<'a> Lumps<'a> {
    fn locate(file: &'a [u8]) -> Result<Self, FormatError> {
        expect_signature(file, b"IBSP", 46, "a Quake III map (IBSP version 46)")?;
        let mut table = Record(section(file, 8, 8 * LUMPS.len() as i64, "the table of lumps")?);
        let (mut bytes, mut end) = ([&file[..0]; LUMPS.len()], 0);
        for lump in LUMPS {
            let (offset, length) = (table.int(), table.int());
            bytes[lump.slot] = section(file, offset.into(), length.into(), &format!("the {} lump", lump.name))?;
            if length > 0 {
                end = end.max(offset as usize + length as usize);
            }
        }
        Ok(Self { bytes, end, references: 0 })
    }

    fn count(&self, lump: Lump) -> usize {
        self.bytes[lump.slot].len() / lump.record_size
    }

    /// Lighting is cosmetic, so a ragged end is ignored rather than refused.
    fn whole_records(&self, lump: Lump) -> impl Iterator<Item = Record<'a>> + use<'a> {
        self.bytes[lump.slot].chunks_exact(lump.record_size).map(Record)
    }

    fn records<T>(
        &mut self,
        lump: Lump,
        mut decode: impl FnMut(&mut Self, &mut Record) -> Checked<T>,
    ) -> Result<Vec<T>, FormatError> {
        let (Lump { name, record_size, .. }, length) = (lump, self.bytes[lump.slot].len());
        if length % record_size != 0 {
            let problem = format!("the {name} lump has {length} bytes, which is not a multiple of {record_size}");
            return Err(FormatError::new(problem));
        }
        let mut records = Vec::with_capacity(self.count(lump));
        for (number, mut record) in self.whole_records(lump).enumerate() {
            let decoded = decode(self, &mut record);
            records.push(decoded.map_err(|problem| FormatError::new(format!("{name} {number} {problem}")))?);
        }
        Ok(records)
    }

    fn index(&self, lump: Lump, index: i32) -> Checked<usize> {
        let count = self.count(lump);
        let found = usize::try_from(index).ok().filter(|&index| index < count);
        found.ok_or_else(|| format!("refers to {} {index}, but the map has {count}", lump.name))
    }

    fn range(&mut self, lump: Lump, first: i32, count: i32) -> Checked<Range<usize>> {
        if count <= 0 {
            return Ok(0..0);
        }
        let range = self.index(lump, first)?..self.index(lump, first.saturating_add(count - 1))? + 1;
        self.references += range.len();
        if self.references > MOST_REFERENCES {
            return Err(format!("takes the map past the limit of {MOST_REFERENCES} references between records"));
        }
        Ok(range)
    }

    fn child(&self, number: i32) -> Checked<Child> {
        if number < 0 {
            self.index(LEAFS, !number).map(Child::Leaf)
        } else {
            self.index(NODES, number).map(Child::Node)
        }
    }

    fn surface(&mut self, record: &mut Record, indices: &[u32]) -> Checked<Surface> {
        let [shader, fog, kind, first_vertex, mut vertex_count, first_index, mut index_count, lightmap] =
            std::array::from_fn(|_| record.int());
        record.skip(16);
        let [origin, color, _, normal] = std::array::from_fn(|_| record.vec3());
        let (width, height) = (record.int(), record.int());
        let kind = match kind {
            1 => SurfaceKind::Planar,
            2 if [width, height].iter().all(|side| (3..=WIDEST_PATCH).contains(side)) => {
                (vertex_count, index_count) = (width * height, 0);
                SurfaceKind::Patch { width: width as usize, height: height as usize }
            }
            2 => return Err(format!("is a patch of {width} by {height} points; a side has 3 to {WIDEST_PATCH}")),
            3 => SurfaceKind::Mesh,
            4 => {
                (vertex_count, index_count) = (0, 0);
                SurfaceKind::Flare
            }
            _ => return Err(format!("has type {kind}, but the types are 1 to 4")),
        };
        let vertices = self.range(VERTICES, first_vertex, vertex_count)?;
        let triangles = self.range(INDICES, first_index, index_count - index_count % 3)?;
        if let Some(stray) = indices[triangles.clone()].iter().find(|&&index| index as usize >= vertices.len()) {
            return Err(format!("has a triangle with vertex {stray}, but only {} vertices", vertices.len()));
        }
        Ok(Surface {
            kind,
            shader: self.index(SHADERS, shader)?,
            // Maps with no fog at all often say 0 here.
            fog: self.index(FOGS, fog).ok(),
            vertices,
            indices: triangles,
            lightmap,
            origin,
            color,
            normal,
        })
    }

    fn fog(&self, record: &mut Record, brushes: &[Brush]) -> Checked<Fog> {
        let (shader, brush, side) = (record.name::<64>(), record.int(), record.int());
        let brush = (brush != -1).then(|| self.index(BRUSHES, brush)).transpose()?;
        let visible_side = brush.and_then(|brush| brushes[brush].sides.clone().nth(side.try_into().ok()?));
        Ok(Fog { shader, brush, visible_side })
    }
}

pub(super) fn read(file: &[u8]) -> Result<Bsp, FormatError> {
    let mut lumps = Lumps::locate(file)?;
    if let Some(empty) = [NODES, LEAFS, MODELS].into_iter().find(|&lump| lumps.count(lump) == 0) {
        return Err(FormatError::new(format!("the {} lump is empty", empty.name)));
    }
    let indices = lumps.records(INDICES, |_, record| Ok(record.int() as u32))?;
    let brushes = lumps.records(BRUSHES, |lumps, record| {
        let sides = lumps.range(BRUSH_SIDES, record.int(), record.int())?;
        Ok(Brush { sides, shader: lumps.index(SHADERS, record.int())? })
    })?;
    let cell = |mut it: Record| LightCell { ambient: it.bytes(), directed: it.bytes(), angles: it.bytes() };
    let bsp = Bsp {
        entities: entities::parse(&text(lumps.bytes[ENTITIES.slot]))
            .map_err(|error| FormatError::new(format!("in the entity lump, {error}")))?,
        shaders: lumps.records(SHADERS, |_, record| {
            Ok(Shader { name: record.name::<64>(), surface_flags: record.int() as u32, contents: record.int() as u32 })
        })?,
        planes: lumps.records(PLANES, |_, record| Ok(Plane { normal: record.vec3(), distance: record.float() }))?,
        nodes: lumps.records(NODES, |lumps, record| {
            Ok(Node {
                plane: lumps.index(PLANES, record.int())?,
                children: [lumps.child(record.int())?, lumps.child(record.int())?],
                mins: record.int_vec3(),
                maxs: record.int_vec3(),
            })
        })?,
        leafs: lumps.records(LEAFS, |lumps, record| {
            Ok(Leaf {
                cluster: record.int(),
                area: record.int(),
                mins: record.int_vec3(),
                maxs: record.int_vec3(),
                surfaces: lumps.range(LEAF_SURFACES, record.int(), record.int())?,
                brushes: lumps.range(LEAF_BRUSHES, record.int(), record.int())?,
            })
        })?,
        leaf_surfaces: lumps.records(LEAF_SURFACES, |lumps, record| Ok(lumps.index(SURFACES, record.int())? as u32))?,
        leaf_brushes: lumps.records(LEAF_BRUSHES, |lumps, record| Ok(lumps.index(BRUSHES, record.int())? as u32))?,
        models: lumps.records(MODELS, |lumps, record| {
            Ok(Model {
                mins: record.vec3(),
                maxs: record.vec3(),
                surfaces: lumps.range(SURFACES, record.int(), record.int())?,
                brushes: lumps.range(BRUSHES, record.int(), record.int())?,
            })
        })?,
        brush_sides: lumps.records(BRUSH_SIDES, |lumps, record| {
            Ok(BrushSide { plane: lumps.index(PLANES, record.int())?, shader: lumps.index(SHADERS, record.int())? })
        })?,
        vertices: lumps.records(VERTICES, |_, record| {
            Ok(Vertex {
                position: record.vec3(),
                uv: record.vec2(),
                lightmap_uv: record.vec2(),
                normal: record.vec3(),
                color: record.bytes(),
            })
        })?,
        fogs: lumps.records(FOGS, |lumps, record| lumps.fog(record, &brushes))?,
        surfaces: lumps.records(SURFACES, |lumps, record| lumps.surface(record, &indices))?,
        lightmaps: lumps.whole_records(LIGHTMAPS).map(|page| page.0.to_vec()).collect(),
        light_grid: lumps.whole_records(LIGHT_GRID).map(cell).collect(),
        vis: vis(lumps.bytes[VIS.slot])?,
        indices,
        brushes,
        extras: Extras::default(),
    };
    check_tree(&bsp.nodes)?;
    Ok(Bsp { extras: Extras::read(file, lumps.end, &bsp)?, ..bsp })
}

fn vis(lump: &[u8]) -> Result<Vis, FormatError> {
    let Some((header, bits)) = lump.split_at_checked(8) else { return Ok(Vis::default()) };
    let mut header = Record(header);
    let [clusters, row_bytes] = [header.int(), header.int()].map(|number| u64::from(number as u32));
    if row_bytes * 8 < clusters || clusters * row_bytes > bits.len() as u64 {
        let length = bits.len();
        let problem = format!("the visibility lump's {length} bytes cannot hold {clusters} rows of {row_bytes} bytes");
        return Err(FormatError::new(problem));
    }
    Ok(Vis { clusters: clusters as usize, row_bytes: row_bytes as usize, bits: bits.to_vec() })
}

/// A node with two parents is refused too: a chain of them makes a walk take exponential time.
fn check_tree(nodes: &[Node]) -> Result<(), FormatError> {
    let mut seen = vec![false; nodes.len()];
    let mut pending = vec![(Child::Node(0), 1)];
    while let Some((child, depth)) = pending.pop() {
        let Child::Node(index) = child else { continue };
        if std::mem::replace(&mut seen[index], true) {
            return Err(FormatError::new(format!("node {index} is reached twice, so the nodes do not form a tree")));
        }
        if depth > DEEPEST_TREE {
            return Err(FormatError::new(format!("the tree of nodes is deeper than the limit of {DEEPEST_TREE}")));
        }
        pending.extend(nodes[index].children.map(|child| (child, depth + 1)));
    }
    Ok(())
}
