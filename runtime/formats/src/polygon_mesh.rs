//! What the text formats of models share: polygons whose corners are looked up in lists, made into a model.

use std::collections::{BTreeMap, HashMap};

use glam::{Vec2, Vec3};

use crate::FormatError;
use crate::glb::{Glb, Material, Surface, Vertex, limits};
use crate::name::split_extension;

/// Faces that meet at more than 60 degrees keep their edge.
const LEAST_SMOOTH_COSINE: f32 = 0.499;
/// Of the faces at one point, those that a normal is blended from. It bounds the work at the tip of a cone.
const MOST_BLENDED: usize = 64;

#[derive(Clone, Copy)]
pub struct Corner {
    pub position: Vec3,
    /// The same for corners that the file shares between faces.
    pub point: usize,
    /// With t running up, as both formats have it.
    pub uv: Vec2,
    pub normal: Option<Vec3>,
}

struct Triangle {
    /// Anticlockwise.
    corners: [Corner; 3],
    material: usize,
    /// Its normals blend with those of the same group.
    smoothing: Option<u32>,
}

impl Triangle {
    fn area_vector(&self) -> Vec3 {
        let [a, b, c] = self.corners.map(|corner| corner.position);
        (b - a).cross(c - a)
    }
}

#[derive(Default)]
pub struct PolygonMesh {
    triangles: Vec<Triangle>,
}

impl PolygonMesh {
    pub fn add(&mut self, corners: &[Corner], material: usize, smoothing: Option<u32>) -> Result<(), FormatError> {
        limits::TRIANGLES.check(self.triangles.len() + corners.len().saturating_sub(2))?;
        let triangles = triangulate(&Vec::from_iter(corners.iter().map(|corner| corner.position))).into_iter();
        self.triangles.extend(triangles.map(|it| Triangle { corners: it.map(|at| corners[at]), material, smoothing }));
        Ok(())
    }

    /// `material` describes each number that [`Self::add`] was given.
    pub fn finish(self, material: impl Fn(usize) -> Material) -> Result<Glb, FormatError> {
        let mut around = HashMap::<_, Vec<Vec3>>::new();
        for (triangle, group) in self.triangles.iter().filter_map(|it| Some((it, it.smoothing?))) {
            for corner in triangle.corners.iter().filter(|corner| corner.normal.is_none()) {
                around.entry((corner.point, group)).or_default().push(triangle.area_vector());
            }
        }
        let mut surfaces = BTreeMap::<usize, (Vec<Vertex>, Vec<[u32; 3]>, HashMap<[u32; 8], u32>)>::new();
        for triangle in &self.triangles {
            let flat = triangle.area_vector().normalize_or(Vec3::Z);
            let (vertices, triangles, numbers) = surfaces.entry(triangle.material).or_default();
            let [a, b, c] = triangle.corners.map(|Corner { position, point, uv, normal }| {
                let neighbours = triangle.smoothing.and_then(|group| around.get(&(point, group))).into_iter().flatten();
                let like = neighbours.take(MOST_BLENDED).filter(|it| it.dot(flat) >= LEAST_SMOOTH_COSINE * it.length());
                let (normal, uv) = (normal.unwrap_or_else(|| like.sum()).normalize_or(flat), uv.with_y(1.0 - uv.y));
                let key = bytemuck::cast([position.extend(uv.x), normal.extend(uv.y)]);
                *numbers.entry(key).or_insert_with(|| {
                    vertices.push(Vertex::still(position, normal, uv));
                    vertices.len() as u32 - 1
                })
            });
            triangles.push([a, c, b]);
        }
        limits::MATERIALS.check(surfaces.len())?;
        limits::VERTICES.check(surfaces.values().map(|(vertices, ..)| vertices.len()).sum())?;
        let surface = |(number, (vertices, triangles, _))| Surface::new(material(number), vertices, triangles);
        Ok(Glb::still(surfaces.into_iter().map(surface).collect()))
    }
}

/// A concave polygon has its ears cut off one by one. The time for that is cubic, so a long one is cut as a fan.
fn triangulate(points: &[Vec3]) -> Vec<[usize; 3]> {
    const MOST_CLIPPED: usize = 64;
    let normal: Vec3 = (2..points.len()).map(|at| (points[at - 1] - points[0]).cross(points[at] - points[0])).sum();
    let turn = |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]).dot(normal);
    let (mut left, mut triangles) = (Vec::from_iter(0..points.len()), Vec::new());
    while (4..=MOST_CLIPPED).contains(&left.len()) {
        let at_tip = |tip: usize| [left.len() - 1, 0, 1].map(|step| left[(tip + step) % left.len()]);
        let is_ear = |ear @ [a, b, c]: [usize; 3]| {
            let covers = |&it: &usize| [[a, b, it], [b, c, it], [c, a, it]].into_iter().all(|side| turn(side) >= 0.0);
            turn(ear) > 0.0 && !left.iter().filter(|it| !ear.contains(it)).any(covers)
        };
        let Some(tip) = (0..left.len()).find(|&tip| is_ear(at_tip(tip))) else { break };
        triangles.push(at_tip(tip));
        left.remove(tip);
    }
    triangles.extend((2..left.len()).map(|at| [left[0], left[at - 1], left[at]]));
    triangles
}

/// A material that is drawn with the shader or the image that it names. Exporters write an image's path as it was on
/// their own machine, so the likely parts of it are tried in turn.
pub fn named_material(model_path: &str, name: &str, image: Option<&str>, color: Vec3) -> Material {
    let folder = &model_path[..model_path.rfind('/').map_or(0, |slash| slash + 1)];
    let mut shaders = Vec::from_iter(Some(name.replace('\\', "/")).filter(|name| name.contains('/')));
    if let Some(path) = image.map(|image| image.replace('\\', "/").to_ascii_lowercase()) {
        let from_root = ["models/", "textures/"].into_iter().filter_map(|root| path.find(root)).min();
        shaders.extend(from_root.map(|start| path[start..].to_owned()));
        let file_name = path.rsplit('/').next().unwrap_or(&path);
        shaders.extend([format!("{folder}{path}"), format!("{folder}{file_name}"), path.clone()]);
    }
    let needs_shader = !shaders.is_empty();
    shaders.extend((!name.is_empty()).then(|| format!("{folder}{}", split_extension(name).0)));
    let color = if needs_shader { Vec3::ONE } else { color.clamp(Vec3::ZERO, Vec3::ONE) };
    Material { name: name.to_owned(), shaders, needs_shader, color: color.extend(1.0), ..Material::default() }
}

/// The next `N` words, as numbers of a size that a model may have.
pub fn numbers<'a, const N: usize>(words: &mut impl Iterator<Item = &'a str>) -> Result<[f32; N], String> {
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        let word = words.next().ok_or_else(|| format!("this line ends too soon: it needs {N} numbers"))?;
        // Exporters that follow the system's language write a decimal comma.
        let read = word.parse().or_else(|_| word.replace(',', ".").parse()).ok();
        *number = read.filter(|it: &f32| it.abs() <= limits::LARGEST_NUMBER).ok_or_else(|| {
            format!("`{}` is not a number within ±{}", format!("{word:.40}").escape_debug(), limits::LARGEST_NUMBER)
        })?;
    }
    Ok(numbers)
}
