//! The shapes of actors that collide as their models do.

use std::cell::RefCell;
use std::sync::Arc;

use brushfire_content::{AssetKind, Files};
use brushfire_formats::glb::Glb;
use brushfire_physics::{CollisionMap, Shape};
use glam::Vec3;
use rustc_hash::FxHashMap;

/// Of one `Mesh` shape.
const MOST_TRIANGLES: usize = 65_536;
/// In all the shapes that are kept for the next actor. A script may ask for any number of sizes.
const CACHED_TRIANGLES: usize = 1 << 20;

#[derive(Clone, Default)]
pub(crate) struct MeshShapes {
    models: FxHashMap<Arc<str>, Loaded>,
    triangles: usize,
}

#[derive(Clone)]
struct Loaded {
    model: Arc<Glb>,
    /// The model's own stamp, then each file that it names with that file's.
    stamps: (u64, Vec<(String, Option<u64>)>),
    /// By the bits of the scale, and whether it is a hull.
    shapes: FxHashMap<([u32; 3], bool), Arc<CollisionMap>>,
}

impl MeshShapes {
    pub fn get(&mut self, files: &Files, path: &Arc<str>, scale: Vec3, is_hull: bool) -> Result<Shape, String> {
        if self.triangles > CACHED_TRIANGLES {
            *self = Self::default();
        }
        let asset = files.asset(path).ok_or_else(|| files.explain_missing(AssetKind::Model, path))?;
        let beside = |name: &str| files.side_file(&asset, name).map(|file| file.stamp());
        let is_current = |(own, others): &(u64, Vec<(String, _)>)| {
            *own == asset.stamp() && others.iter().all(|it| beside(&it.0) == it.1)
        };
        if !self.models.get(path).is_some_and(|loaded| is_current(&loaded.stamps)) {
            let others = RefCell::new(Vec::new());
            let model = files.model(&asset, &|name| others.borrow_mut().push((name.to_owned(), beside(name))));
            let model = Arc::new(Glb { images: Vec::new(), ..model.map_err(|why| format!("{path}: {why}"))?.still(0) });
            let loaded = Loaded { model, stamps: (asset.stamp(), others.into_inner()), shapes: FxHashMap::default() };
            self.models.insert(path.clone(), loaded);
        }
        let Loaded { model, shapes, .. } = self.models.get_mut(path).expect("it was loaded above");
        let count: usize = model.surfaces.iter().map(|surface| surface.triangles.len()).sum();
        if count > MOST_TRIANGLES && !is_hull {
            let cure = "use a `Hull`, or give the PhysicsComponent a simpler `Mesh` of its own";
            return Err(format!("{path} has {count} triangles, and a `Mesh` shape may have {MOST_TRIANGLES}; {cure}"));
        }
        let shape = shapes.entry((scale.to_array().map(f32::to_bits), is_hull)).or_insert_with(|| {
            self.triangles += if is_hull { 256 } else { count + 16 };
            Arc::new(if is_hull { hull(model, scale) } else { triangles(model, scale) })
        });
        Ok(Shape::Mesh(shape.clone()))
    }
}

fn hull(model: &Glb, scale: Vec3) -> CollisionMap {
    let vertices = model.surfaces.iter().flat_map(|surface| &surface.vertices);
    CollisionMap::of_hull(&Vec::from_iter(vertices.map(|vertex| vertex.position * scale)))
}

/// A face stops things on the sides that it is drawn from.
fn triangles(model: &Glb, scale: Vec3) -> CollisionMap {
    let is_mirrored = scale.element_product() < 0.0;
    let triangles = (0..).zip(&model.surfaces).flat_map(|(number, surface)| {
        surface.triangles.iter().flat_map(move |triangle| {
            let [a, b, c] = triangle.map(|corner| surface.vertices[corner as usize].position * scale);
            let sides = if is_mirrored { [[a, c, b], [a, b, c]] } else { [[a, b, c], [a, c, b]] };
            sides.into_iter().take(1 + usize::from(surface.material.is_double_sided)).map(move |it| (it, number))
        })
    });
    CollisionMap::of_triangles(model.surfaces.iter().map(|it| it.material.name.clone()).collect(), triangles)
}
