//! Writes a skinned model as binary glTF, in that format's axes and units.

use brushfire_formats::glb::{UNITS_PER_METRE, Writer, json};
use glam::{Mat4, Quat, Vec3, Vec3Swizzles};

use super::mesh::Mesh;

/// Keys in each clip.
const KEYS: usize = 13;

pub struct Joint {
    pub name: &'static str,
    pub parent: Option<usize>,
    /// In the model, at rest. Every joint rests unturned.
    pub at: Vec3,
}

pub struct Clip {
    pub name: &'static str,
    pub seconds: f32,
    /// From the share of it that is done, to how far the first joint has moved and each joint's turn.
    pub pose: fn(f32) -> (Vec3, Vec<Quat>),
}

pub struct Skinned<'a> {
    pub mesh: Mesh,
    /// For each vertex, two joints and the second one's share.
    pub pulls: Vec<(usize, usize, f32)>,
    pub joints: &'a [Joint],
    pub clips: &'a [Clip],
    /// PNG files: the paint, and the glow.
    pub images: [Vec<u8>; 2],
}

pub fn metres(point: Vec3) -> Vec3 {
    point.yzx() / UNITS_PER_METRE
}

impl Skinned<'_> {
    pub fn encode(&self) -> Vec<u8> {
        let (mut writer, vertices) = (Writer::default(), &self.mesh.vertices);
        let attributes = json!({
            "POSITION": writer.floats(&Vec::from_iter(vertices.iter().map(|it| metres(it.position).to_array()))),
            "NORMAL": writer.floats(&Vec::from_iter(vertices.iter().map(|it| it.normal.yzx().to_array()))),
            "TEXCOORD_0": writer.floats(&Vec::from_iter(vertices.iter().map(|it| it.uv.to_array()))),
            "JOINTS_0": writer.shorts(&Vec::from_iter(self.pulls.iter().map(|it| [it.0 as u16, it.1 as u16, 0, 0]))),
            "WEIGHTS_0": writer.floats(&Vec::from_iter(self.pulls.iter().map(|it| [1.0 - it.2, it.2, 0.0, 0.0]))),
        });
        let corners = self.mesh.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]).map(|corner| [corner as u16]);
        let indices = writer.shorts(&Vec::from_iter(corners));
        let binds = self.joints.iter().map(|joint| Mat4::from_translation(-metres(joint.at)).to_cols_array());
        let binds = writer.floats(&Vec::from_iter(binds));

        let all = 0..self.joints.len();
        let mut nodes = Vec::new();
        for (number, joint) in self.joints.iter().enumerate() {
            let offset = joint.at - joint.parent.map_or(Vec3::ZERO, |parent| self.joints[parent].at);
            nodes.push(json!({ "name": joint.name, "translation": metres(offset).to_array() }));
            let children = Vec::from_iter(all.clone().filter(|&child| self.joints[child].parent == Some(number)));
            if !children.is_empty() {
                nodes[number]["children"] = json!(children);
            }
        }
        nodes.push(json!({ "name": "body", "mesh": 0, "skin": 0 }));

        let mut animations = Vec::new();
        for clip in self.clips {
            let shares: [f32; KEYS] = std::array::from_fn(|key| key as f32 / (KEYS - 1) as f32);
            let (times, poses) = (writer.floats(&shares.map(|share| [share * clip.seconds])), shares.map(clip.pose));
            let shifts = poses.each_ref().map(|(shift, _)| metres(self.joints[0].at + shift).to_array());
            let mut tracks = vec![(0, "translation", writer.floats(&shifts))];
            for joint in all.clone() {
                let turns = poses.each_ref().map(|(_, turns)| turns[joint]).map(|it| [it.y, it.z, it.x, it.w]);
                tracks.push((joint, "rotation", writer.floats(&turns)));
            }
            let samplers = Vec::from_iter(tracks.iter().map(|it| json!({ "input": times, "output": it.2 })));
            let channels = tracks.iter().enumerate().map(
                |(sampler, (node, path, _))| json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
            );
            animations.push(json!({ "name": clip.name, "samplers": samplers, "channels": Vec::from_iter(channels) }));
        }

        let images = self.images.each_ref().map(|it| json!({ "bufferView": writer.view(it), "mimeType": "image/png" }));
        writer.file(&writer.document(json!({
            "scene": 0,
            "scenes": [{ "nodes": [0, self.joints.len()] }],
            "nodes": nodes,
            "meshes": [{ "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }],
            "skins": [{ "joints": Vec::from_iter(all), "inverseBindMatrices": binds }],
            "animations": animations,
            "materials": [{
                "name": "paint",
                "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0 },
                "emissiveTexture": { "index": 1 },
                "emissiveFactor": [1, 1, 1],
            }],
            "textures": [{ "source": 0 }, { "source": 1 }],
            "images": images,
        })))
    }
}
