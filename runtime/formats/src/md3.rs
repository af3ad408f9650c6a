//! Quake III models (MD3): meshes with a set of vertices for each frame, and tags that other models hang from.

use glam::{Mat3, Vec2, Vec3};

use crate::FormatError;
use crate::name::{fold_name, same_name};
use crate::record::{Record, expect_signature, section};

const HEADER_SIZE: usize = 108;
const UNITS_PER_STEP: f32 = 1.0 / 64.0;

#[derive(Debug, Clone)]
pub struct Md3 {
    /// At least one.
    pub frames: Vec<Frame>,
    /// In file order, with their case kept.
    pub tag_names: Vec<String>,
    /// Frame by frame, one for each name.
    pub tags: Vec<Tag>,
    /// May be empty: some models only carry tags.
    pub surfaces: Vec<Surface>,
}

#[derive(Debug, Clone, Copy)]
pub struct Frame {
    pub mins: Vec3,
    pub maxs: Vec3,
    pub origin: Vec3,
    pub radius: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tag {
    pub origin: Vec3,
    /// The columns are the tag's forward, left and up. They may carry a scale.
    pub axes: Mat3,
}

#[derive(Debug, Clone)]
pub struct Surface {
    /// As skins know it: in lower case, without the `_1` or `_2` that marks a lower level of detail.
    pub name: String,
    pub shaders: Vec<String>,
    /// Clockwise, and each corner less than `uvs.len()`.
    pub triangles: Vec<[u32; 3]>,
    pub uvs: Vec<Vec2>,
    /// Frame by frame, one for each of `uvs`.
    pub vertices: Vec<Vertex>,
}

/// As stored, which is also a compact form to draw from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In 64ths of a unit.
    pub steps: [i16; 3],
    /// The normal's angle from straight up, then its angle around z, in 256ths of a turn.
    pub angles: [u8; 2],
}

impl Vertex {
    pub fn position(&self) -> Vec3 {
        Vec3::from(self.steps.map(f32::from)) * UNITS_PER_STEP
    }

    pub fn normal(&self) -> Vec3 {
        crate::bsp::unpack_direction(self.angles)
    }
}

impl Surface {
    /// The vertices of one frame, which must exist.
    pub fn frame(&self, frame: usize) -> &[Vertex] {
        &self.vertices[frame * self.uvs.len()..][..self.uvs.len()]
    }
}

impl Md3 {
    pub fn parse(file: &[u8]) -> Result<Self, FormatError> {
        expect_signature(file, b"IDP3", 15, "a Quake III model (MD3 version 15)")?;
        let mut reader = Reader { file, unread: file.len() * 2 };
        let [frame_count, tag_count, surface_count, _, frames_at, tags_at, mut surface_at] = {
            let mut header = Record(section(file, 0, HEADER_SIZE as i64, "the header")?);
            header.skip(76);
            std::array::from_fn(|_| i64::from(header.int()))
        };
        if frame_count < 1 || surface_count < 0 {
            return Err(FormatError::new(format!("the model has {frame_count} frames and {surface_count} surfaces")));
        }
        let frames = reader.records(frames_at, frame_count, 56, "the frames", |it| Frame {
            mins: it.vec3(),
            maxs: it.vec3(),
            origin: it.vec3(),
            radius: it.float(),
        })?;
        let tags = reader.records(tags_at, frame_count * tag_count, 112, "the tags", |it| {
            it.skip(64);
            Tag { origin: it.vec3(), axes: Mat3::from_cols(it.vec3(), it.vec3(), it.vec3()) }
        })?;
        let tag_names = reader.records(tags_at, tag_count, 112, "the tags", |it| it.name::<64>())?;
        let surfaces = (0..surface_count).map(|number| reader.surface(number, &mut surface_at, frame_count));
        Ok(Self { frames, tag_names, tags, surfaces: surfaces.collect::<Result<_, _>>()? })
    }

    /// A frame past the end gives the last.
    pub fn tag(&self, name: &str, frame: usize) -> Option<Tag> {
        let index = self.tag_names.iter().position(|known| same_name(known, name))?;
        Some(self.tags[frame.min(self.frames.len() - 1) * self.tag_names.len() + index])
    }

    /// How many there are of each part, by name. Vertices are one frame's worth.
    pub fn counts(&self) -> [(&'static str, usize); 4] {
        [
            ("frames", self.frames.len()),
            ("surfaces", self.surfaces.len()),
            ("vertices", self.surfaces.iter().map(|surface| surface.uvs.len()).sum()),
            ("triangles", self.surfaces.iter().map(|surface| surface.triangles.len()).sum()),
        ]
    }
}

struct Reader<'a> {
    file: &'a [u8],
    /// Sections may overlap, so this budget of bytes keeps a small file from decoding into a huge model.
    unread: usize,
}

impl Reader<'_> {
    fn records<T>(
        &mut self,
        offset: i64,
        count: i64,
        size: usize,
        what: &str,
        decode: impl Fn(&mut Record) -> T,
    ) -> Result<Vec<T>, FormatError> {
        let bytes = section(self.file, offset, count.saturating_mul(size as i64), what)?;
        let overlap = || FormatError::new(format!("{what} overlap other parts of the model"));
        self.unread = self.unread.checked_sub(bytes.len()).ok_or_else(overlap)?;
        Ok(bytes.chunks_exact(size).map(|record| decode(&mut Record(record))).collect())
    }

    /// Reads the surface at `offset`, and moves that to the next.
    fn surface(&mut self, number: i64, offset: &mut i64, frames: i64) -> Result<Surface, FormatError> {
        let part = |name: &str| format!("the {name} of surface {number}");
        let start = *offset;
        let mut header = Record(section(self.file, start, HEADER_SIZE as i64, &part("header"))?);
        header.skip(4);
        let name = skin_name(header.name::<64>());
        header.skip(8);
        let [shaders, vertices, triangles, triangles_at, shaders_at, uvs_at, vertices_at, size] =
            std::array::from_fn(|_| i64::from(header.int()));
        if size < HEADER_SIZE as i64 {
            return Err(FormatError::new(format!("surface {number} is {size} bytes long, less than its header")));
        }
        *offset += size;
        let surface = Surface {
            name,
            shaders: self.records(start + shaders_at, shaders, 68, &part("shaders"), |it| it.name::<64>())?,
            triangles: self.records(start + triangles_at, triangles, 12, &part("triangles"), |it| {
                std::array::from_fn(|_| it.int() as u32)
            })?,
            uvs: self.records(start + uvs_at, vertices, 8, &part("texture coordinates"), |it| it.vec2())?,
            vertices: self.records(start + vertices_at, frames * vertices, 8, &part("vertices"), |it| Vertex {
                steps: std::array::from_fn(|_| it.short()),
                angles: it.bytes(),
            })?,
        };
        if let Some(stray) = surface.triangles.iter().flatten().find(|&&corner| i64::from(corner) >= vertices) {
            let problem = format!("surface {number} has a triangle with vertex {stray}, but only {vertices} vertices");
            return Err(FormatError::new(problem));
        }
        Ok(surface)
    }
}

fn skin_name(mut name: String) -> String {
    if let [_, .., b'_', _] = name.as_bytes() {
        name.truncate(name.len() - 2);
    }
    fold_name(name)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::{self, floats, ints, name};

    /// Two frames of one triangle and one tag.
    fn model() -> Vec<u8> {
        let tag = |x| [name("tag_Head", 64), floats(&[x, 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.])].concat();
        [
            [b"IDP3".to_vec(), ints(&[15]), name("", 64), ints(&[0, 2, 1, 1, 0, 108, 220, 444, 704])].concat(),
            vec![0; 112],
            [tag(1.0), tag(2.0)].concat(),
            [b"IDP3".to_vec(), name("Head_1", 64), ints(&[0, 2, 1, 3, 1, 108, 120, 188, 212, 260])].concat(),
            ints(&[0, 1, 2]),
            name("skins/head", 68),
            vec![0; 24],
            (0..6).flat_map(|x| [x * 32, 0, 0, 0, 0, 0, 64, 0]).collect(),
        ]
        .concat()
    }

    #[test]
    fn a_small_model_reads_whole() {
        let model = Md3::parse(&model()).unwrap();
        assert_eq!(model.counts(), [("frames", 2), ("surfaces", 1), ("vertices", 3), ("triangles", 1)]);
        assert_eq!(model.tag("tag_head", 9).unwrap().origin.x, 2.0);
        let surface = &model.surfaces[0];
        assert_eq!((surface.name.as_str(), surface.shaders[0].as_str()), ("head", "skins/head"));
        assert_eq!(surface.frame(1)[0].position(), Vec3::X * 1.5);
        assert!(surface.frame(1)[0].normal().abs_diff_eq(Vec3::X, 1e-6));
    }

    #[test]
    fn a_file_cut_anywhere_is_refused() {
        let file = model();
        assert!((0..file.len()).all(|length| Md3::parse(&file[..length]).is_err()));
        assert!(Md3::parse(b"IDP2\x08\0\0\0").unwrap_err().to_string().contains("a Quake II model"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, ..fuzz::config() })]

        #[test]
        fn whatever_loads_can_be_indexed(file in fuzz::damaged(model())) {
            let Ok(model) = Md3::parse(&file) else { return Ok(()) };
            for frame in 0..model.frames.len() {
                prop_assert!(model.tag_names.iter().all(|name| model.tag(name, frame).is_some()));
                for surface in &model.surfaces {
                    let count = surface.frame(frame).len();
                    prop_assert!(surface.triangles.iter().flatten().all(|&corner| (corner as usize) < count));
                }
            }
        }
    }
}
