//! Writes a model of rigid objects as binary glTF, in that format's axes and units.

use brushfire_formats::glb::{Writer, json};
use glam::{Quat, Vec3, Vec3Swizzles};

use super::glb::metres;
use super::mesh::Mesh;

const UNLIT: &str = "KHR_materials_unlit";

pub enum Material {
    /// Lit, and coloured by its vertices. It adds `glow` whatever the light.
    Solid { name: &'static str, glow: Vec3, metallic: f32, roughness: f32 },
    /// Dark and glossy, with coordinates for a picture to be laid on it.
    Glass { name: &'static str },
    /// An unlit PNG, blended and seen from both sides.
    Flame { name: &'static str, image: Vec<u8> },
}

/// An object, or with no surfaces a tag.
#[derive(Default)]
pub struct Node {
    pub name: &'static str,
    pub at: Vec3,
    pub turn: Quat,
    /// Each with its material's number.
    pub surfaces: Vec<(usize, Mesh)>,
}

/// From seconds, to how far a node has moved from rest and how it is turned.
pub type Motion = fn(f32) -> (Vec3, Quat);

pub struct Clip {
    pub name: &'static str,
    pub seconds: f32,
    /// Between its evenly spaced keys.
    pub steps: usize,
    /// By the node's name.
    pub motions: &'static [(&'static str, Motion)],
}

pub struct Rigid {
    /// The first is the parent of the rest.
    pub nodes: Vec<Node>,
    pub materials: Vec<Material>,
    pub clips: &'static [Clip],
}

fn rotation(turn: Quat) -> [f32; 4] {
    [turn.y, turn.z, turn.x, turn.w]
}

/// glTF's colours are linear, and ours are sRGB.
fn linear(color: Vec3) -> [f32; 3] {
    color.to_array().map(|it| if it <= 0.04045 { it / 12.92 } else { ((it.min(1.0) + 0.055) / 1.055).powf(2.4) })
}

impl Rigid {
    pub fn encode(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        let (mut nodes, mut meshes) = (Vec::new(), Vec::new());
        for (number, node) in self.nodes.iter().enumerate() {
            let translation = metres(node.at).to_array();
            nodes.push(json!({ "name": node.name, "translation": translation, "rotation": rotation(node.turn) }));
            let mut primitives = Vec::new();
            for (material, mesh) in &node.surfaces {
                let vertices = || mesh.vertices.iter();
                let mut attributes = json!({
                    "POSITION": writer.floats(&Vec::from_iter(vertices().map(|it| metres(it.position).to_array()))),
                    "NORMAL": writer.floats(&Vec::from_iter(vertices().map(|it| it.normal.yzx().to_array()))),
                });
                let (key, accessor) = match self.materials[*material] {
                    Material::Solid { .. } => {
                        ("COLOR_0", writer.floats(&Vec::from_iter(vertices().map(|it| linear(it.color)))))
                    }
                    Material::Flame { .. } | Material::Glass { .. } => {
                        ("TEXCOORD_0", writer.floats(&Vec::from_iter(vertices().map(|it| it.uv.to_array()))))
                    }
                };
                attributes[key] = json!(accessor);
                let corners = mesh.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]).map(|corner| [corner as u16]);
                let indices = writer.shorts(&Vec::from_iter(corners));
                primitives.push(json!({ "attributes": attributes, "indices": indices, "material": material }));
            }
            if !primitives.is_empty() {
                nodes[number]["mesh"] = json!(meshes.len());
                meshes.push(json!({ "primitives": primitives }));
            }
        }
        if nodes.len() > 1 {
            nodes[0]["children"] = json!(Vec::from_iter(1..nodes.len()));
        }

        let mut animations = Vec::new();
        for clip in self.clips {
            let keys = Vec::from_iter((0..=clip.steps).map(|key| [clip.seconds * key as f32 / clip.steps as f32]));
            let (times, mut samplers, mut channels) = (writer.floats(&keys), Vec::new(), Vec::new());
            for (name, motion) in clip.motions {
                let node = self.nodes.iter().position(|it| it.name == *name).expect("a clip moves the model's nodes");
                let (rest, poses) = (&self.nodes[node], keys.iter().map(|[now]| motion(*now)));
                let (shifts, turns): (Vec<_>, Vec<_>) =
                    poses.map(|(shift, turn)| (metres(rest.at + shift).to_array(), rotation(turn * rest.turn))).unzip();
                for (path, values) in [("translation", writer.floats(&shifts)), ("rotation", writer.floats(&turns))] {
                    channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
                    samplers.push(json!({ "input": times, "output": values }));
                }
            }
            animations.push(json!({ "name": clip.name, "samplers": samplers, "channels": channels }));
        }

        let (mut images, mut textures) = (Vec::new(), Vec::new());
        let materials = Vec::from_iter(self.materials.iter().map(|material| match material {
            Material::Solid { name, glow, metallic, roughness } => json!({
                "name": name,
                "pbrMetallicRoughness": { "metallicFactor": metallic, "roughnessFactor": roughness },
                "emissiveFactor": linear(*glow),
            }),
            Material::Glass { name } => json!({
                "name": name,
                "pbrMetallicRoughness": { "baseColorFactor": [0.03, 0.1, 0.16, 1], "roughnessFactor": 0.1 },
            }),
            Material::Flame { name, image } => {
                let index = images.len();
                images.push(json!({ "bufferView": writer.view(image), "mimeType": "image/png" }));
                textures.push(json!({ "source": index }));
                json!({
                    "name": name,
                    "pbrMetallicRoughness": { "baseColorTexture": { "index": index } },
                    "alphaMode": "BLEND",
                    "doubleSided": true,
                    "extensions": { UNLIT: {} },
                })
            }
        }));

        let mut parts = json!({ "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": nodes, "meshes": meshes, "materials": materials });
        let extensions = Vec::from_iter(images.first().map(|_| json!(UNLIT)));
        let lists =
            [("animations", animations), ("images", images), ("textures", textures), ("extensionsUsed", extensions)];
        // The format forbids an empty list.
        for (key, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            parts[key] = json!(list);
        }
        writer.file(&writer.document(parts))
    }
}
