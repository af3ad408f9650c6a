//! Wavefront models (`.obj`), with their materials (`.mtl`). The axes are glTF's, and a unit is the game's.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use crate::glb::{Glb, SideFiles, limits, to_game_axes, to_srgb};
use crate::polygon_mesh::{Corner, PolygonMesh, named_material, numbers};
use crate::text::decode_leniently;
use crate::{FormatError, signature};

/// Files of materials that one model may name.
const MOST_LIBRARIES: usize = 16;

#[derive(Default)]
struct Parser<'a> {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    libraries: Vec<&'a str>,
    /// The numbers of the materials, from 1. Faces before the first have 0.
    materials: HashMap<&'a str, usize>,
    material: usize,
    smoothing: Option<u32>,
    mesh: PolygonMesh,
}

#[derive(Clone, Default)]
struct Paint {
    color: Option<Vec3>,
    image: Option<String>,
}

/// `path` is the model's own, which its images are found from.
pub fn parse(path: &str, file: &[u8], side_files: SideFiles) -> Result<Glb, FormatError> {
    if let Some(found) = signature::unsupported(file) {
        return Err(FormatError::WrongFormat { found: found.into(), wanted: "a Wavefront model (OBJ)" });
    }
    let (text, mut parser) = (decode_leniently(file), Parser::default());
    for (line, keyword, rest) in statements(&text) {
        parser.statement(keyword, rest).map_err(|why| FormatError::at_line(line, why))?;
    }
    let (mut paints, mut warnings) = (HashMap::new(), Vec::new());
    for library in parser.libraries.iter().take(MOST_LIBRARIES) {
        match side_files(library) {
            Ok(file) => read_library(&decode_leniently(&file), &mut paints),
            // A material that is named after a shader needs none.
            Err(_) if parser.materials.keys().all(|name| name.contains('/')) => {}
            Err(why) => warnings.push(format!("the model's materials are in `{library:.200}`, {why}")),
        }
    }
    let names: HashMap<usize, &str> = parser.materials.iter().map(|(&name, &number)| (number, name)).collect();
    let model = parser.mesh.finish(|number| {
        let name = names.get(&number).copied().unwrap_or_default();
        let Paint { color, image } = paints.get(name).cloned().unwrap_or_default();
        named_material(path, name, image.as_deref(), to_srgb(color.unwrap_or(Vec3::splat(0.8))))
    })?;
    match model.surfaces.is_empty() {
        true => Err(FormatError::new("this OBJ model has no faces")),
        false => Ok(Glb { warnings, ..model }),
    }
}

/// Each line's number, its first word, and the rest.
fn statements(text: &str) -> impl Iterator<Item = (u32, &str, &str)> {
    (1..).zip(text.lines()).map(|(number, line)| {
        let line = line.split_once(" #").map_or(line, |(code, _)| code).trim();
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        (number, keyword, rest.trim_start())
    })
}

impl<'a> Parser<'a> {
    fn statement(&mut self, keyword: &str, rest: &'a str) -> Result<(), String> {
        let words = &mut rest.split_whitespace();
        match keyword {
            "v" => self.positions.push(to_game_axes(numbers(words)?.into())),
            "vn" => self.normals.push(to_game_axes(numbers(words)?.into())),
            "vt" => self.uvs.push(numbers(&mut words.chain(["0"]))?.into()),
            "f" => {
                let corners = words.take(limits::TRIANGLES.most).map(|word| self.corner(word));
                let corners = corners.collect::<Result<Vec<_>, _>>()?;
                if corners.len() < 3 {
                    return Err("a face needs at least 3 corners".into());
                }
                self.mesh.add(&corners, self.material, self.smoothing).map_err(|why| why.to_string())?;
            }
            "s" => self.smoothing = if rest == "on" { Some(1) } else { rest.parse().ok().filter(|&group| group != 0) },
            "mtllib" => self.libraries.push(rest),
            "usemtl" => {
                let next = self.materials.len() + 1;
                self.material = *self.materials.entry(rest).or_insert(next);
            }
            _ => {}
        }
        let numbers_read = 3 * (self.positions.len() + self.normals.len() + self.uvs.len());
        limits::NUMBERS
            .check(numbers_read)
            .and(limits::MATERIALS.check(self.materials.len()))
            .map_err(|it| it.to_string())
    }

    /// `1`, `1/2`, `1//3` or `1/2/3`. Numbers count from 1, or back from the last.
    fn corner(&self, word: &str) -> Result<Corner, String> {
        let mut parts = word.split('/');
        let mut place = |count: usize, what: &str| {
            let Some(part) = parts.next().filter(|part| !part.is_empty()) else { return Ok(None) };
            let number = part.parse::<isize>().ok();
            let place =
                number.and_then(|it| if it < 0 { count.checked_add_signed(it) } else { (it as usize).checked_sub(1) });
            let stray = || format!("this face has {what} `{part:.40}`, but {count} come before it");
            place.filter(|&place| place < count).map(Some).ok_or_else(stray)
        };
        let point = place(self.positions.len(), "vertex")?.ok_or("a corner of this face has no vertex")?;
        let uv = place(self.uvs.len(), "texture coordinate")?.map_or(Vec2::ZERO, |at| self.uvs[at]);
        let normal = place(self.normals.len(), "normal")?.map(|at| self.normals[at]);
        Ok(Corner { position: self.positions[point], point, uv, normal })
    }
}

fn read_library(text: &str, paints: &mut HashMap<String, Paint>) {
    let mut name = "";
    for (_, keyword, rest) in statements(text) {
        match &*keyword.to_ascii_lowercase() {
            "newmtl" => name = rest,
            "kd" => {
                paints.entry(name.into()).or_default().color =
                    numbers(&mut rest.split_whitespace()).ok().map(Vec3::from)
            }
            "map_kd" => {
                // A path may hold spaces, unless options come before it.
                let path = if rest.starts_with('-') { rest.split_whitespace().last() } else { Some(rest) };
                paints.entry(name.into()).or_default().image = path.map(str::to_owned);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LIBRARY: &str = "newmtl Red\nKd 1 0 0\nnewmtl Crate\nmap_Kd -s 1 1 1 C:\\art\\Wood.png\n";

    fn read(text: &str) -> Result<Glb, FormatError> {
        let side_files = |name: &str| (name == "a b.mtl").then(|| LIBRARY.into()).ok_or("which is not there".into());
        parse("models/a.obj", text.as_bytes(), &side_files)
    }

    #[test]
    fn faces_get_their_materials_axes_and_winding() {
        let text = "mtllib a b.mtl\r\nv 0 0 0\nv 0 0 2 # far\nv 1,5 0 0\nvt 0.25 0.25\nusemtl Red\nf 1 2 3\nusemtl Crate\nf -3/1 -2/1 -1/1";
        let [red, wooden] = &read(text).unwrap().surfaces[..] else { panic!() };
        let [a, b, c] = red.triangles[0].map(|corner| red.vertices[corner as usize]);
        assert_eq!([a, b, c].map(|it| it.position), [Vec3::ZERO, Vec3::Y * 1.5, Vec3::X * 2.0]);
        assert_eq!((a.normal, red.material.color.y, red.material.needs_shader), (Vec3::Z, 0.0, false));
        assert!(wooden.material.needs_shader && wooden.material.shaders.contains(&"models/wood.png".into()));
        assert_eq!(wooden.vertices[0].uvs[0], Vec2::new(0.25, 0.75));
    }

    #[test]
    fn a_concave_face_covers_only_itself() {
        let model = read("v 0 0 2\nv 1 0 2\nv 1 0 1\nv 2 0 1\nv 2 0 0\nv 0 0 0\nf 2 3 4 5 6 1").unwrap();
        let surface = &model.surfaces[0];
        let corners = surface.triangles.iter().map(|it| it.map(|corner| surface.vertices[corner as usize].position));
        assert_eq!(corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum::<f32>(), 3.0);
    }

    #[test]
    fn mistakes_name_their_line() {
        for (text, message) in [
            ("v 0 0 0\nv 1 2", "line 2: this line ends too soon"),
            ("v 0 nan 0", "line 1: `nan` is not a number"),
            ("v 0 0 0\n\nf 1 1 2", "line 3: this face has vertex `2`, but 1 come"),
            ("some notes", "this OBJ model has no faces"),
            ("<html>", "this is a web page"),
        ] {
            assert!(read(text).unwrap_err().to_string().starts_with(message), "{text}");
        }
        assert!(
            read("mtllib b.mtl\nusemtl a\nv 0 0 0\nf 1 1 1").unwrap().warnings[0].contains("`b.mtl`, which is not")
        );
    }

    proptest! {
        #![proptest_config(crate::fuzz::config())]

        #[test]
        fn whatever_is_read_is_whole(
            text in "(v( -?[0-9]){3}\n){4}((vt 1|vn 0 [01] 0|s [0-2]|usemtl [ab]|f( -?[1-4](/1?/1)?){3,7})\n){0,8}"
        ) {
            for surface in read(&text).iter().flat_map(|model| &model.surfaces) {
                prop_assert!(surface.triangles.iter().flatten().all(|&it| (it as usize) < surface.vertices.len()));
                prop_assert!(surface.vertices.iter().all(|it| it.normal.is_normalized() && it.position.is_finite()));
            }
        }
    }
}
