//! Places the models that `misc_model` entities name, as triangles in the level.

use brushfire_content::{AssetKind, Files, MediaType, decode_leniently, fold_name};
use brushfire_formats::bsp::Vertex;
use brushfire_formats::entities::Entity;
use brushfire_formats::glb::{self, Glb};
use brushfire_formats::name::{shader_name, split_extension};
use brushfire_formats::skin::Skin;
use glam::{Affine3A, EulerRot, Quat, Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::geometry::WORLD_EXTENT;
use crate::job::Problem;
use crate::keys::{number, spawnflags};
use crate::material::{MaterialLibrary, contents};
use crate::options::SurfaceOptions;
use crate::source::SourceEntity;

/// In all of a map's models, and in those that are solid.
const MOST_TRIANGLES: usize = 1_000_000;
const MOST_SOLID_TRIANGLES: usize = 200_000;
/// The spawn flag that q3map2 has for this.
const SOLID: u32 = 2;

/// One surface of a model, in the level's coordinates.
pub struct Mesh {
    pub material: usize,
    pub vertices: Vec<Vertex>,
    /// Clockwise.
    pub triangles: Vec<[u32; 3]>,
    pub options: SurfaceOptions,
    pub is_solid: bool,
}

/// A model's folded path, and a frame.
type ModelKey = (String, usize);

pub struct ModelPlacer<'a> {
    files: &'a Files,
    /// `None` for one that is left out.
    models: FxHashMap<ModelKey, Option<Glb>>,
    triangles: usize,
    solid_triangles: usize,
}

fn key_of(entity: &Entity) -> ModelKey {
    let path = fold_name(entity.get("model").unwrap_or_default().replace('\\', "/"));
    (path, number(entity, &["_frame", "frame"]).unwrap_or(0.0) as usize)
}

impl<'a> ModelPlacer<'a> {
    /// Reads each model once. One that is damaged is an error, and one that is missing a warning.
    pub fn new(entities: &[&SourceEntity], files: &'a Files, warnings: &mut Vec<Problem>) -> Result<Self, Problem> {
        let (mut models, mut firsts, mut triangles) = (FxHashMap::default(), entities.to_vec(), 0);
        firsts.retain(|entity| models.insert(key_of(&entity.keys), None).is_none());
        let load = |entity: &&SourceEntity| {
            let ((path, frame), line) = (key_of(&entity.keys), entity.line_of("model"));
            let left_out = |why: String| Ok((None, vec![Problem::new(line, format!("{why}, so it is left out"))]));
            match files.asset(&path) {
                _ if path.is_empty() => left_out("this `misc_model` has no `model`".into()),
                _ if !MediaType::Model.reads(&path) => {
                    left_out(format!("`{path:.200}` is not an MD3, ASE, OBJ or glTF model"))
                }
                None => Ok((None, vec![Problem::new(line, files.explain_missing(AssetKind::Model, &path))])),
                Some(asset) => {
                    let problem = |why: &String| Problem::new(line, format!("{}: {why}", asset.origin()));
                    let model = files.model(&asset, &|_| {}).map_err(|why| problem(&why))?.still(frame);
                    let problems = model.warnings.iter().map(problem).collect();
                    Ok((Some(model), problems))
                }
            }
        };
        for batch in firsts.chunks(8) {
            for (entity, loaded) in batch.iter().zip(batch.par_iter().map(load).collect::<Vec<Result<_, Problem>>>()) {
                let (model, problems): (Option<Glb>, _) = loaded?;
                let count = model.iter().flat_map(|it| &it.surfaces).map(|it| it.triangles.len()).sum();
                spend(&mut triangles, count, (MOST_TRIANGLES, "models"), entity.keys.line)?;
                warnings.extend(problems);
                models.insert(key_of(&entity.keys), model);
            }
        }
        Ok(Self { files, models, triangles: 0, solid_triangles: 0 })
    }

    pub fn place(
        &mut self,
        entity: &Entity,
        options: SurfaceOptions,
        library: &mut MaterialLibrary,
    ) -> Result<Vec<Mesh>, Problem> {
        let (key, placement, line) = (key_of(entity), placement(entity), entity.line);
        let Some(model) = &self.models[&key] else { return Ok(Vec::new()) };
        let skin = entity
            .get("_skin")
            .or(entity.get("skin"))
            .and_then(|skin| self.files.read(&format!("{}_{skin}.skin", split_extension(&key.0).0)).ok());
        let skin = skin.map(|bytes| Skin::parse(&decode_leniently(&bytes)).surfaces).unwrap_or_default();
        let asks_solid = entity.number("_solid").map_or(spawnflags(entity) & SOLID != 0, |it| it > 0.0);
        let mut meshes = Vec::new();
        for (index, surface) in model.surfaces.iter().enumerate() {
            spend(&mut self.triangles, surface.triangles.len(), (MOST_TRIANGLES, "models"), line)?;
            let from_skin = skin.iter().find(|(name, _)| *name == fold_name(&surface.material.name)).map(|it| &*it.1);
            let shader = from_skin.or(library.shader_of(surface));
            let material = match remapped(entity, shader.unwrap_or(&surface.material.name)).or(shader) {
                Some(shader) => library.of_shader(shader, line)?,
                None => library.of_surface(&key.0, model, index, line)?,
            };
            let described = &library.materials()[material];
            let blocks = described.contents & (contents::SOLID | contents::PLAYER_CLIP) != 0;
            let is_solid = blocks && (asks_solid || described.clips_models);
            let solid_triangles = if is_solid { surface.triangles.len() } else { 0 };
            spend(&mut self.solid_triangles, solid_triangles, (MOST_SOLID_TRIANGLES, "solid models"), line)?;
            let (vertices, triangles) = placed(surface, &placement);
            if !vertices.iter().all(|vertex| vertex.position.abs().cmple(Vec3::splat(WORLD_EXTENT as f32)).all()) {
                return Err(Problem::new(line, format!("this model reaches over {WORLD_EXTENT} from the origin")));
            }
            meshes.push(Mesh { material, vertices, triangles, options, is_solid });
        }
        Ok(meshes)
    }
}

fn spend(total: &mut usize, count: usize, (most, what): (usize, &str), line: u32) -> Result<(), Problem> {
    *total += count;
    match *total <= most {
        true => Ok(()),
        false => Err(Problem::new(line, format!("with this one, the map's {what} have over {most} triangles"))),
    }
}

fn placement(entity: &Entity) -> Affine3A {
    let uniform = entity.number("modelscale").filter(|&it| it != 0.0).map(Vec3::splat);
    let scale = entity.vector("modelscale_vec").filter(|it| it.element_product() != 0.0).or(uniform);
    let angles =
        entity.vector("angles").unwrap_or(Vec3::Y * entity.number("angle").unwrap_or(0.0)).map(f32::to_radians);
    let rotation = Quat::from_euler(EulerRot::ZYX, angles.y, angles.x, angles.z);
    Affine3A::from_scale_rotation_translation(
        scale.unwrap_or(Vec3::ONE),
        rotation,
        entity.vector("origin").unwrap_or_default(),
    )
}

/// Each key that starts with `_remap` has `old;new`, and `*` is any shader that no other key names.
fn remapped<'e>(entity: &'e Entity, shader: &str) -> Option<&'e str> {
    let rules =
        || entity.pairs.iter().filter(|(key, _)| key.starts_with("_remap")).filter_map(|(_, it)| it.split_once(';'));
    let exact = rules().find(|(old, _)| shader_name(old) == shader_name(shader));
    exact.or_else(|| rules().find(|(old, _)| *old == "*")).map(|(_, new)| new)
}

/// Without the triangles that have no area.
fn placed(surface: &glb::Surface, placement: &Affine3A) -> (Vec<Vertex>, Vec<[u32; 3]>) {
    let normals = placement.matrix3.inverse().transpose();
    let vertices = Vec::from_iter(surface.vertices.iter().map(|vertex| {
        // The map format stores a quarter of each colour.
        let color = Vec4::from(vertex.color.map(f32::from)) * surface.material.color / 4.0;
        Vertex {
            position: placement.transform_point3(vertex.position),
            uv: vertex.uvs[0],
            normal: (normals * vertex.normal).normalize_or(Vec3::Z),
            color: color.round().with_w(255.0).to_array().map(|part| part as u8),
            ..Vertex::default()
        }
    }));
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| vertices[corner as usize].position);
        (b - a).cross(c - a).length() > 1e-4
    };
    let is_mirrored = placement.matrix3.determinant() < 0.0;
    let triangles = surface.triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
    let triangles = triangles.filter(has_area).collect();
    (vertices, triangles)
}
