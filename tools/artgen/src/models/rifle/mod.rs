//! The models and the icon of `examples/rifle`.

mod clips;
mod finish;
mod flash;
mod parts;

use glam::{Quat, Vec3, vec3};

use self::finish::{BRASS, Finish, Pieces};
use super::icon::render_icon;
use super::mesh::Mesh;
use super::rigid::{Clip, Material, Node, Rigid};
use crate::output::Output;

/// Right, up and a little back.
const EJECTION: Vec3 = vec3(-0.25, -1.0, 0.55);

pub fn make(output: &mut Output) {
    let mut add = |path: &str, bytes| output.files.insert(format!("examples/rifle/art/{path}"), bytes);
    let objects = [("body", parts::body()), ("magazine", parts::magazine()), ("bolt", parts::bolt())];
    let whole: Mesh = objects.iter().flat_map(|(_, pieces)| pieces.surfaces()).map(|(_, mesh)| mesh).sum();
    add("icons/rifle.png", render_icon(&whole.turned(Vec3::X, 10.0).turned(Vec3::Y, -30.0)));

    let mut rifle = model(&objects, &clips::ALL);
    rifle.nodes[0].surfaces.push((rifle.materials.len(), parts::lens()));
    rifle.materials.push(Material::Glass { name: "lens" });
    let tag = |name, at, toward: Vec3| Node {
        name,
        at,
        turn: Quat::from_rotation_arc(Vec3::X, toward.normalize()),
        surfaces: Vec::new(),
    };
    rifle.nodes.extend([
        tag("tag_flash", parts::MUZZLE, Vec3::X),
        tag("tag_eject", parts::PORT, EJECTION),
        tag("tag_laser", parts::LENS, Vec3::X),
        tag("tag_light", parts::LAMP, Vec3::X),
        tag("tag_sight", parts::WINDOW, Vec3::X),
    ]);
    add("models/rifle/rifle.glb", rifle.encode());

    let profile = [(-0.8, 0.0), (-0.8, 0.22), (0.35, 0.2), (0.52, 0.13), (0.8, 0.13), (0.6, 0.0)];
    add("models/rifle/casing.glb", model(&[("casing", BRASS.lathe(&profile, 6))], &[]).encode());
    add("models/rifle/flash.glb", flash::model().encode());
}

/// It has a material for each finish that is used.
fn model(objects: &[(&'static str, Pieces)], clips: &'static [Clip]) -> Rigid {
    let (mut nodes, mut used) = (Vec::new(), Vec::<Finish>::new());
    for (name, pieces) in objects {
        let mut node = Node { name, ..Node::default() };
        for (finish, mesh) in pieces.surfaces() {
            let material = used.iter().position(|it| *it == finish).unwrap_or_else(|| {
                used.push(finish);
                used.len() - 1
            });
            node.surfaces.push((material, mesh));
        }
        nodes.push(node);
    }
    Rigid { nodes, materials: used.into_iter().map(Finish::material).collect(), clips }
}
