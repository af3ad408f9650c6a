//! Enlarges what stands in the `_skybox`'s room, and shows it wherever the sky is seen.

use brushfire_formats::bsp::Vertex;
use glam::{DAffine3, DQuat};

use crate::islands::Islands;
use crate::job::Problem;
use crate::level::Level;
use crate::material::flags;
use crate::surfaces::{Shape, Surface};
use crate::tree::Tree;

/// Quake III draws no surface of 1,000 vertices.
const MOST_TRIANGLES: usize = 333;

/// For each leaf, whether it is in the room. `None` if there is no `_skybox`.
pub fn room(level: &Level, tree: &Tree) -> Result<Option<Vec<bool>>, Problem> {
    let Some(skybox) = level.skybox else { return Ok(None) };
    let room = tree.connected_to(tree.leaf_at(skybox.origin));
    let mut starts =
        level.occupants.iter().filter(|(it, _)| it.classname().is_some_and(|it| it.starts_with("info_player")));
    match room.contains(&true) && !starts.any(|(_, point)| room[tree.leaf_at(*point)]) {
        true => Ok(Some(room)),
        false => Err(Problem::new(skybox.line, "this `_skybox` is left out: it needs a sealed room of its own")),
    }
}

/// The surfaces are lit already, where they were built.
pub fn enlarge(level: &Level, room: &[bool], surfaces: &mut Vec<Surface>) {
    let Some(skybox) = level.skybox else { return };
    let turn = DQuat::from_rotation_z(skybox.yaw.to_radians());
    let placement =
        DAffine3::from_quat(turn) * DAffine3::from_scale(skybox.scale) * DAffine3::from_translation(-skybox.origin);
    let is_sky = |surface: &Surface| level.materials[surface.material].has(flags::SKY);
    let built = Vec::from_iter(
        surfaces
            .extract_if(.., |it| it.model == 0 && !it.leaves.is_empty() && it.leaves.iter().all(|&leaf| room[leaf])),
    );
    let mut leaves = Vec::from_iter(surfaces.iter().filter(|it| is_sky(it)).flat_map(|it| it.leaves.iter().copied()));
    leaves.sort_unstable();
    leaves.dedup();
    for surface in built.iter().filter(|it| !is_sky(it) && level.materials[it.material].is_drawn()) {
        let placed = |vertex: &Vertex| Vertex {
            position: placement.transform_point3(vertex.position.into()).as_vec3(),
            normal: turn.as_quat() * vertex.normal,
            ..*vertex
        };
        // As triangles, a curve is not solid, and is not cut more finely for its new size.
        surfaces.extend(surface.triangles(0.25).chunks(MOST_TRIANGLES).map(|triangles| {
            let mesh = Islands {
                triangles: (0..triangles.len()).map(|at| [0, 1, 2].map(|it| 3 * at + it)).collect(),
                islands: Vec::new(),
            };
            let vertices = triangles.as_flattened().iter().map(placed).collect();
            Surface { shape: Shape::Mesh(mesh.into()), vertices, leaves: leaves.clone(), fog: None, ..*surface }
        }));
    }
}
