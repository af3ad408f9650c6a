//! The limits of the map compiler.

use std::f64::consts::TAU;
use std::fs;

use brushfire_formats::bsp::{Bsp, LIGHTMAP_SIZE};
use glam::DVec3;

use super::files::each;
use super::{Limit, Outcome, Trial, limit};

const CAULK: &str = "common/caulk";
const DRAWN: &str = "stone";
const DETAIL: u32 = 1 << 27;

fn face(on: DVec3, outward: DVec3, texture: &str, contents: u32) -> String {
    let (right, up) = outward.any_orthonormal_pair();
    let points = [on + right * 64.0, on, on + up * 64.0].map(|DVec3 { x, y, z }| format!("( {x} {y} {z} )"));
    format!("{} {texture} 0 0 0 1 1 {contents} 0 0\n", points.join(" "))
}

/// `texture` is given each face's normal.
fn painted<'a>(mins: [i32; 3], maxs: [i32; 3], contents: u32, texture: impl Fn(DVec3) -> &'a str) -> String {
    let [mins, maxs] = [mins, maxs].map(|corner| DVec3::from(corner.map(f64::from)));
    let sides = DVec3::AXES.into_iter().flat_map(|axis| [(mins, -axis), (maxs, axis)]);
    format!("{{\n{}}}\n", sides.map(|(on, normal)| face(on, normal, texture(normal), contents)).collect::<String>())
}

fn block(mins: [i32; 3], maxs: [i32; 3], texture: &str, contents: u32) -> String {
    painted(mins, maxs, contents, |_| texture)
}

/// Six brushes, 4 units thick, around the space between two corners. All but the floor are caulk.
fn room(mins: [i32; 3], maxs: [i32; 3], floor: &str) -> String {
    each(6, |side| {
        let (axis, mut low, mut high) = (side / 2, mins.map(|it| it - 4), maxs.map(|it| it + 4));
        if side % 2 == 0 {
            high[axis] = mins[axis]
        } else {
            low[axis] = maxs[axis]
        }
        block(low, high, if side == 4 { floor } else { CAULK }, 0)
    })
}

fn small_room() -> String {
    room([-256; 3], [256; 3], CAULK)
}

/// Flat, and `width` points wide, with its last ones at x = `end`.
fn patch(width: usize, end: usize) -> String {
    let column = |x| format!("( {} )\n", each(3, |y| format!("( {} {} 0 0 0 ) ", end - 4 * (width - 1 - x), y * 32)));
    format!("{{\npatchDef2\n{{\n{DRAWN}\n( {width} 3 0 0 0 )\n(\n{})\n}}\n}}\n", each(width, column))
}

fn world(keys_and_brushes: &str) -> String {
    format!("{{\n\"classname\" \"worldspawn\"\n{keys_and_brushes}}}\n")
}

/// Small cubes that do not touch, with a lamp among them.
fn cubes(count: usize, texture: &str) -> String {
    let cube = |index: usize| {
        let corner = [index % 32, index / 32 % 32, index / 1024].map(|it| it as i32 * 16 - 252);
        block(corner, corner.map(|it| it + 8), texture, DETAIL)
    };
    world(&(small_room() + &each(count - 6, cube))) + "{\n\"classname\" \"light\"\n\"origin\" \"0 0 0\"\n}\n"
}

/// One open hall that hints cut into cells, which is the most work that visibility can have.
fn hinted(cells: usize) -> String {
    const SIDE: i32 = 128;
    let cut = |axis: usize, mins: [i32; 3], maxs: [i32; 3]| {
        painted(mins, maxs, 0, |normal| if normal[axis] < 0.0 { "common/hint" } else { "common/skip" })
    };
    let (rows, rest) = (cells as i32 / SIDE, cells as i32 % SIDE);
    let lines = |axis: usize, count: i32| {
        each(count as usize - 1, |index| {
            let (mut mins, mut maxs) = ([0; 3], [8 * SIDE, 8 * rows, 64]);
            (mins[axis], maxs[axis]) = (8 * index as i32 + 8, 8 * index as i32 + 10);
            cut(axis, mins, maxs)
        })
    };
    let halved = if rest > 0 { cut(2, [0, 0, 32], [8 * rest, 8, 34]) } else { String::new() };
    world(&[room([0; 3], [8 * SIDE, 8 * rows, 64], CAULK), lines(0, SIDE), lines(1, rows), halved].concat())
}

impl Trial {
    /// The compiled map, once it has also been played.
    fn compile(&self, source: &str) -> Result<Bsp, String> {
        self.shop.write("a.map", source);
        let ran = self.caps.run(&self.shop.tiny(&["compile", "--quick", "a.map"]));
        let said = ran.out + &ran.err;
        if ran.code != Some(0) || said.contains("left out") {
            return Err(said);
        }
        self.run(&["sim", "a.bsp", "--seconds", "0.1"])?;
        Ok(Bsp::parse(&fs::read(self.shop.path("a.bsp")).unwrap()).unwrap())
    }

    /// Compiles `source`, in which `count` must then find so many.
    fn keeps(&self, source: &str, wanted: usize, count: impl Fn(&Bsp) -> usize) -> Outcome {
        let found = count(&self.compile(source)?);
        if found == wanted { Ok(()) } else { Err(format!("it has {found} in place of {wanted}")) }
    }
}

pub fn limits() -> Vec<Limit> {
    vec![
        limit("Brushes and patches", "at most 65536 brushes", |it, count| {
            it.keeps(&cubes(count, "common/clip"), count, |bsp| bsp.brushes.len())
        }),
        limit("Brushes and patches", "at most 65536 brushes", |it, count| {
            it.keeps(&cubes(count, DRAWN), 6 * (count - 6), |bsp| bsp.surfaces.len())
        })
        .heavy(),
        limit("Faces of a brush", "at most 256 faces", |it, count| {
            let around = (0..count - 2).map(|index| (TAU * index as f64 / (count - 2) as f64).sin_cos());
            let normals = around.map(|(y, x)| DVec3::new(x, y, 0.0)).chain([DVec3::Z, DVec3::NEG_Z]);
            let faces: String = normals.map(|normal| face(normal * 200.0, normal, DRAWN, DETAIL)).collect();
            let drawn_faces = |bsp: &Bsp| bsp.surfaces.chunk_by(|a, b| a.normal == b.normal).count();
            it.keeps(&world(&format!("{}{{\n{faces}}}\n", small_room())), count, drawn_faces)
        }),
        limit("Points along a patch", "from 3 to 31", |it, count| {
            it.keeps(&world(&(small_room() + &patch(count | 1, 200))), 3 * count, |bsp| bsp.vertices.len())
        }),
        limit("Cells of visibility", "over 32768 cells", |it, count| {
            it.keeps(&hinted(count), count, |bsp| bsp.vis.clusters)
        })
        .heavy(),
        limit("Bytes in a texture's path", "at most 63 bytes", |it, bytes| {
            let source = world(&room([0; 3], [64; 3], &"a".repeat(bytes - "textures/".len())));
            it.keeps(&source, bytes, |bsp| bsp.drawn_shaders().map(|shader| shader.name.len()).sum())
        }),
        limit("Units from the origin to a brush", "within 65536 of the origin", |it, units| {
            let far = units as i32 - 4;
            let rooms = room([far - 256; 3], [far; 3], DRAWN) + &room([-far; 3], [256 - far; 3], DRAWN);
            it.keeps(&world(&(rooms + &small_room())), 18, |bsp| bsp.brushes.len())
        }),
        limit("Units from the origin to a brush", "within 65536 of the origin", |it, units| {
            let far = units as i32 - 4;
            let hall = room([-65_000; 3], [65_000; 3], DRAWN) + &block([far; 3], [far + 4; 3], CAULK, 0);
            it.keeps(&world(&hall), 7, |bsp| bsp.brushes.len())
        })
        .heavy(),
        limit("Units from the origin to a patch", "over 65536 from the origin", |it, units| {
            let hall = room([65_000, -256, -256], [65_532, 256, 256], CAULK);
            it.keeps(&world(&(hall + &patch(3, units))), 9, |bsp| bsp.vertices.len())
        }),
        limit("Texels", "it has 20 in place of 30", |it, texels| {
            // At this scale a floor is cut into squares of 240 units, each with 31 by 31 texels of 8.
            let length = (texels / (31 * 31) / 20) as i32;
            let hall = room([0; 3], [240 * 20, 240 * length, 64], DRAWN);
            it.keeps(&world(&format!("\"_lightmapscale\" \"0.25\"\n{hall}")), 30, |bsp| {
                let across = bsp.vertices[bsp.surfaces[0].vertices.clone()].iter().map(|it| it.lightmap_uv.x);
                let width = across.clone().fold(0.0, f32::max) - across.fold(1.0, f32::min);
                (width * LIGHTMAP_SIZE as f32).round() as usize
            })
        })
        .within(0.01)
        .heavy(),
        limit("Cells of the light grid", "it has 10 in place of 8", |it, cells| {
            let hall = room([0; 3], [56, 56, 8 * (cells.div_ceil(8 * 8) as i32 - 1)], DRAWN);
            it.keeps(&world(&format!("\"gridsize\" \"8 8 8\"\n{hall}")), 8, |bsp| {
                bsp.light_grid_layout().map_or(0, |layout| layout.cell_size.x as usize)
            })
        }),
    ]
}
