//! ASCII Scene Export models (`.ase`), as 3ds Max, Blender's add-ons and q3map2 write them. Axes and units are the game's.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use crate::FormatError;
use crate::glb::{Glb, limits};
use crate::polygon_mesh::{Corner, PolygonMesh, named_material, numbers};
use crate::record::describe_file;
use crate::text::decode_leniently;

/// Blocks within blocks. Exporters stay under 10.
const DEEPEST: usize = 64;

/// The number of a material, and that of one of its sub-materials.
type MaterialKey = (usize, Option<usize>);

#[derive(Default)]
struct SourceMaterial<'a> {
    name: &'a str,
    bitmap: Option<&'a str>,
    color: Option<Vec3>,
}

struct Face {
    line: u32,
    points: [usize; 3],
    uvs: Option<[usize; 3]>,
    sub_material: usize,
    smoothing: Option<u32>,
}

#[derive(Default)]
struct Object {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    faces: Vec<Face>,
    material: usize,
}

#[derive(Default)]
struct Parser<'a> {
    /// The keyword of each block that is open, with its number if it has one.
    blocks: Vec<(&'a str, usize)>,
    materials: BTreeMap<MaterialKey, SourceMaterial<'a>>,
    objects: Vec<Object>,
    faces: usize,
    numbers: usize,
}

/// `path` is the model's own, which its images are found from.
pub fn parse(path: &str, file: &[u8]) -> Result<Glb, FormatError> {
    let (text, mut parser) = (decode_leniently(file), Parser::default());
    if !text.trim_start().starts_with('*') {
        return Err(FormatError::WrongFormat { found: describe_file(file), wanted: "an ASE model" });
    }
    for (line, statement) in (1..).zip(text.lines()) {
        parser.statement(line, statement.trim()).map_err(|why| FormatError::at_line(line, why))?;
    }
    if let Some((block, _)) = parser.blocks.last() {
        return Err(FormatError::new(format!("the file is cut off: it ends inside `{block:.40}`")));
    }
    parser.finish(path)
}

fn index<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<usize, String> {
    let word = words.next().unwrap_or_default();
    word.parse().map_err(|_| format!("expected a whole number, but found `{word:.40}`"))
}

impl<'a> Parser<'a> {
    fn statement(&mut self, line: u32, text: &'a str) -> Result<(), String> {
        let mut words = text.split(|c: char| c.is_whitespace() || c == ':').filter(|word| !word.is_empty());
        let Some(keyword) = words.next() else { return Ok(()) };
        if keyword.starts_with('}') {
            return self.blocks.pop().map(drop).ok_or_else(|| "this `}` closes nothing".into());
        } else if text.ends_with('{') {
            if self.blocks.len() == DEEPEST {
                return Err(format!("blocks are nested over {DEEPEST} deep"));
            }
            self.blocks.push((keyword, index(&mut words).unwrap_or(0)));
            self.objects.extend((keyword == "*GEOMOBJECT").then(Object::default));
            return limits::PRIMITIVES.check(self.objects.len()).map_err(|why| why.to_string());
        }
        let quoted = || text.split('"').nth(1).unwrap_or_default();
        let (key, property_of) = match self.blocks[..] {
            [_, ("*MATERIAL", number), ("*SUBMATERIAL", sub), ref rest @ ..] => ((number, Some(sub)), rest),
            [_, ("*MATERIAL", number), ref rest @ ..] => ((number, None), rest),
            _ => return self.geometry(line, keyword, words),
        };
        let material = self.materials.entry(key).or_default();
        match (property_of, keyword) {
            ([], "*MATERIAL_NAME") => material.name = quoted(),
            ([], "*MATERIAL_DIFFUSE") => material.color = Some(numbers(&mut words)?.into()),
            ([("*MAP_DIFFUSE", _)], "*BITMAP") => {
                material.bitmap = Some(quoted()).filter(|it| !["", "None"].contains(it))
            }
            _ => {}
        }
        limits::PRIMITIVES.check(self.materials.len()).map_err(|why| why.to_string())
    }

    fn geometry(&mut self, line: u32, keyword: &str, mut words: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let Some(object) = self.objects.last_mut() else { return Ok(()) };
        let words = &mut words;
        // Further sets of texture coordinates, and the frames of an animation, have the same keywords deeper down.
        let is_in_mesh = matches!(self.blocks[..], [.., ("*GEOMOBJECT", _), ("*MESH", _), _]);
        match keyword {
            "*MATERIAL_REF" => object.material = index(words)?,
            _ if !is_in_mesh => {}
            "*MESH_VERTEX" => object.positions.push(numbers(&mut words.skip(1))?.into()),
            "*MESH_TVERT" => object.uvs.push(numbers(&mut words.skip(1))?.into()),
            "*MESH_FACE" => {
                limits::TRIANGLES.spend(&mut self.faces, 1).map_err(|why| why.to_string())?;
                let words = Vec::from_iter(words.take(32));
                let after = |label: &'static str| words.iter().copied().skip_while(move |word| *word != label).skip(1);
                let points = [index(&mut after("A"))?, index(&mut after("B"))?, index(&mut after("C"))?];
                let smoothing = after("*MESH_SMOOTHING").next().and_then(|it| it.split(',').next()?.parse().ok());
                let sub_material = index(&mut after("*MESH_MTLID")).unwrap_or(0);
                object.faces.push(Face { line, points, uvs: None, sub_material, smoothing });
            }
            "*MESH_TFACE" => {
                let (number, count) = (index(words)?, object.faces.len());
                let face =
                    object.faces.get_mut(number).ok_or_else(|| format!("this is for face {number} of {count}"))?;
                face.uvs = Some([index(words)?, index(words)?, index(words)?]);
            }
            _ => {}
        }
        limits::NUMBERS.spend(&mut self.numbers, 3).map_err(|why| why.to_string())
    }

    fn finish(self, path: &str) -> Result<Glb, FormatError> {
        let (keys, mut mesh, mut first_point) = (Vec::from_iter(self.materials.keys()), PolygonMesh::default(), 0);
        for object in &self.objects {
            let subs = self.materials.range((object.material, Some(0))..=(object.material, Some(usize::MAX))).count();
            for face in &object.faces {
                let corner = |at: usize| {
                    let uv = face.uvs.map_or(Some(Vec2::ZERO), |uvs| object.uvs.get(uvs[at]).copied())?;
                    let (position, point) = (*object.positions.get(face.points[at])?, first_point + face.points[at]);
                    Some(Corner { position, point, uv, normal: None })
                };
                let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(corner) else {
                    return Err(FormatError::at_line(face.line, "this face has a corner that its object lacks"));
                };
                let key = (object.material, face.sub_material.checked_rem(subs));
                mesh.add(&[a, b, c], keys.binary_search(&&key).unwrap_or(keys.len()), face.smoothing)?;
            }
            first_point += object.positions.len();
        }
        if self.faces == 0 {
            return Err(FormatError::new("this ASE model has no faces"));
        }
        mesh.finish(|number| {
            let plain = SourceMaterial::default();
            let source = keys.get(number).map_or(&plain, |key| &self.materials[key]);
            named_material(path, source.name, source.bitmap, source.color.unwrap_or(Vec3::splat(0.8)))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const MODEL: &str = r#"*3DSMAX_ASCIIEXPORT 200
*MATERIAL_LIST {
  *MATERIAL 0 {
    *SUBMATERIAL 0 {
      *MATERIAL_NAME "textures/a/wall"
    }
    *SUBMATERIAL 1 {
      *MATERIAL_NAME "Material #2"
      *MAP_DIFFUSE {
        *BITMAP "C:\game\Models\lamp\skin.tga"
      }
    }
  }
}
*GEOMOBJECT {
  *MESH {
    *MESH_VERTEX_LIST {
      *MESH_VERTEX 0 0 0 0
      *MESH_VERTEX 1 8 0 0
      *MESH_VERTEX 2 0 8 0
      *MESH_VERTEX 3 8 8 4
    }
    *MESH_FACE_LIST {
      *MESH_FACE 0: A: 0 B: 1 C: 2 AB: 1 BC: 1 CA: 1 *MESH_SMOOTHING 1,2 *MESH_MTLID 0
      *MESH_FACE 1: A:1 B:3 C:2 *MESH_SMOOTHING 1 *MESH_MTLID 3
    }
    *MESH_TVERTLIST {
      *MESH_TVERT 0 0.5 0.25 0
    }
    *MESH_TFACELIST {
      *MESH_TFACE 1 0 0 0
    }
  }
  *MATERIAL_REF 0
}"#;

    fn read(text: &str) -> Result<Glb, FormatError> {
        parse("models/a.ase", text.as_bytes())
    }

    #[test]
    fn faces_get_their_sub_materials_and_blend_within_a_smoothing_group() {
        let [wall, skin] = &read(MODEL).unwrap().surfaces[..] else { panic!() };
        assert_eq!([wall, skin].map(|it| &*it.material.shaders[0]), ["textures/a/wall", "models/lamp/skin.tga"]);
        let [a, b, c] = wall.triangles[0].map(|corner| wall.vertices[corner as usize]);
        assert_eq!([a, b, c].map(|it| it.position), [Vec3::ZERO, Vec3::Y * 8.0, Vec3::X * 8.0]);
        assert!(a.normal == Vec3::Z && b.normal == c.normal && b.normal.x < -0.1);
        assert_eq!(skin.vertices[0].uvs[0], Vec2::new(0.5, 0.75));
    }

    #[test]
    fn mistakes_name_their_line() {
        for (text, message) in [
            (MODEL.replace("B:3", "B:9"), "line 25: this face has a corner that"),
            (MODEL.replace("3 8 8 4", "3 8 8 x"), "line 21: `x` is not a number"),
            (MODEL[..MODEL.len() - 30].into(), "the file is cut off"),
            ("hello there".into(), "this is a file that starts with"),
        ] {
            assert!(read(&text).unwrap_err().to_string().starts_with(message), "{message}");
        }
    }

    proptest! {
        #![proptest_config(crate::fuzz::config())]

        #[test]
        fn whatever_is_read_is_whole(edits in prop::collection::vec((0..MODEL.len(), "[0-9{}\n :-]{0,2}"), 1..4)) {
            let mut text = MODEL.to_owned() + "    ";
            edits.iter().for_each(|(at, with)| text.replace_range(*at..=*at, with));
            for surface in read(&text).iter().flat_map(|model| &model.surfaces) {
                prop_assert!(surface.triangles.iter().flatten().all(|&it| (it as usize) < surface.vertices.len()));
            }
        }
    }
}
