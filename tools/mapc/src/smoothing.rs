//! Blends the normals of faces that are meant to look like one curve.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::material::Material;
use crate::surfaces::{Shape, Surface};

/// Neighbours already share each vertex of a common edge, so those are found by their position.
pub fn smooth(surfaces: &mut [Surface], materials: &[Material]) {
    let smooth_face = |surface: &Surface| {
        let (material, Shape::Face(face)) = (&materials[surface.material], &surface.shape) else { return None };
        let angle = surface.options.smooth_angle.max(material.smooth_angle);
        (angle > 0.0 && material.is_drawn()).then(|| (face.plane.normal.as_vec3(), angle.to_radians().cos() - 1e-4))
    };
    let key = |model: usize, position: Vec3| (model, (position + 0.0).to_array().map(f32::to_bits));
    let mut meeting = FxHashMap::<_, Vec<(Vec3, f32)>>::default();
    for (surface, face) in surfaces.iter().filter_map(|surface| Some((surface, smooth_face(surface)?))) {
        for vertex in &surface.vertices {
            let faces = meeting.entry(key(surface.model, vertex.position)).or_default();
            // A face that was cut in parts counts once.
            if !faces.iter().any(|(normal, _)| normal.abs_diff_eq(face.0, 1e-3)) {
                faces.push(face);
            }
        }
    }
    for surface in surfaces {
        let Some((own, own_cosine)) = smooth_face(surface) else { continue };
        for vertex in &mut surface.vertices {
            let faces = meeting[&key(surface.model, vertex.position)].iter();
            let near = faces.filter(|(normal, cosine)| normal.dot(own) >= cosine.max(own_cosine));
            vertex.normal = near.map(|(normal, _)| normal).sum::<Vec3>().normalize_or(own);
        }
        // A face that is cut from its middle has that vertex last.
        if let (Shape::Face(face), [ring @ .., middle]) = (&surface.shape, &mut surface.vertices[..])
            && face.triangles.len() == ring.len()
        {
            middle.normal = ring.iter().map(|vertex| vertex.normal).sum::<Vec3>().normalize_or(own);
        }
    }
}
