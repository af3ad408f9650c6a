//! Gathers the scene's meshes into one surface for each material, with every vertex hung from bones.
//!
//! A mesh with no skin is hung from the nearest node that a clip moves, so that one path draws every model.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Affine3A, Vec2, Vec3, Vec4, Vec4Swizzles};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::materials::{self, Mapping};
use super::nodes::{NodeTree, matrix_to_game};
use super::skeleton::Property;
use super::{
    Bone, Morph, Reader, Surface, UNITS_PER_METRE, Vertex, damaged, find, label, limits, to_game_axes, to_srgb,
};
use crate::FormatError;

pub(super) const STILL: Bone = Bone { node: None, bind: Affine3A::IDENTITY };

struct MeshReader<'a, 'file> {
    reader: &'a mut Reader<'file>,
    tree: &'a mut NodeTree,
    /// Of each node, at rest.
    places: Vec<Affine3A>,
    surfaces: BTreeMap<Option<Index<json::Material>>, (Surface, [Mapping; 2])>,
    /// Each joint, and its number among the bones once a vertex has needed it.
    skins: BTreeMap<Index<json::Skin>, Vec<(Bone, Option<u8>)>>,
    /// How messages speak of the mesh that is being read.
    label: String,
    primitives: usize,
    vertices: usize,
    triangles: usize,
}

pub fn read(reader: &mut Reader, tree: &mut NodeTree) -> Result<Vec<Surface>, FormatError> {
    let (root, places, mounts) = (reader.root.clone(), tree.skeleton.places(&[], &[]), mounts(tree));
    tree.skeleton.bones.push(STILL);
    let (surfaces, skins, label) = Default::default();
    let mut mesh_reader =
        MeshReader { reader, tree, places, surfaces, skins, label, primitives: 0, vertices: 0, triangles: 0 };
    for (number, mount) in mounts.into_iter().enumerate() {
        let node = &root.nodes[mesh_reader.tree.sources[number]];
        let Some(index) = node.mesh else { continue };
        let mesh = find(&root.meshes, index, "mesh")?;
        mesh_reader.label = super::label("mesh", &mesh.name, index.value());
        for primitive in &mesh.primitives {
            mesh_reader.add(primitive, node.skin, mount, mesh_reader.tree.skeleton.shape_keys_of(number))?;
        }
    }
    let surfaces = mesh_reader.surfaces.into_values().map(|(surface, _)| surface);
    Ok(surfaces.filter(|surface| !surface.triangles.is_empty()).collect())
}

/// For each node, the nearest of it and its ancestors that a clip moves, and its place within that.
fn mounts(tree: &NodeTree) -> Vec<Bone> {
    let skeleton = &tree.skeleton;
    let mut moves = vec![false; skeleton.nodes.len()];
    let channels = skeleton.clips.iter().flat_map(|clip| &clip.channels);
    channels.filter(|it| !matches!(it.property, Property::Weight(_))).for_each(|it| moves[it.node] = true);
    let mut mounts = Vec::<Bone>::new();
    for (number, node) in skeleton.nodes.iter().enumerate() {
        let above = node.parent.map_or(STILL, |parent| mounts[parent]);
        mounts.push(match moves[number] {
            true => Bone { node: Some(number), ..STILL },
            false => Bone { bind: above.bind * node.rest.matrix(), ..above },
        });
    }
    mounts
}

impl MeshReader<'_, '_> {
    fn add(
        &mut self,
        primitive: &Primitive,
        skin: Option<Index<json::Skin>>,
        mount: Bone,
        shape_keys: Range<usize>,
    ) -> Result<(), FormatError> {
        limits::PRIMITIVES.spend(&mut self.primitives, 1)?;
        let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode else {
            self.reader.warn("lines and points are not drawn; in Blender's exporter, untick Loose Edges and Points");
            return Ok(());
        };
        if !self.surfaces.contains_key(&primitive.material) {
            limits::MATERIALS.check(self.surfaces.len() + 1)?;
            let (material, mappings) = materials::read(self.reader, primitive.material)?;
            let surface = Surface::new(material, Vec::new(), Vec::new());
            self.surfaces.insert(primitive.material, (surface, mappings));
        }
        let mut vertices = self.vertices(primitive)?;
        let mut triangles = self.triangles(primitive, mode, vertices.len())?;
        let is_skinned = has(primitive, Semantic::Joints(0)) && has(primitive, Semantic::Weights(0));
        let skin = skin.filter(|_| is_skinned);
        match skin {
            Some(skin) => self.weigh(&mut vertices, primitive, skin)?,
            None => {
                let bone = self.bone(Bone { node: mount.node, ..STILL })?;
                vertices.iter_mut().for_each(|it| (it.bones, it.weights) = ([bone; 4], Vec4::X.into()));
            }
        }
        let (stored, mut origins) = (vertices.len(), Vec::from_iter(0..vertices.len() as u32));
        if !has(primitive, Semantic::Normals) {
            origins = triangles.as_flattened().to_vec();
            limits::VERTICES.spend(&mut self.vertices, (3 * triangles.len()).saturating_sub(vertices.len()))?;
            vertices = shade_flat(&vertices, &mut triangles);
        }
        let offset = if skin.is_some() { Affine3A::IDENTITY } else { mount.bind };
        transform(&mut vertices, &offset, &self.label)?;
        let mut morphs = self.morphs(primitive, shape_keys, (stored, &origins), &offset)?;

        // glTF's fronts wind anticlockwise, until a mirror image turns them round.
        let mirrors = |matrix: &Affine3A| matrix.matrix3.determinant() < 0.0;
        let (surface, _) = self.surfaces.get_mut(&primitive.material).expect("it was added above");
        let first = surface.vertices.len() as u32;
        surface.triangles.extend(triangles.into_iter().map(|[a, b, c]| {
            let bone = self.tree.skeleton.bones[usize::from(vertices[a as usize].bones[0])];
            let by_node = bone.node.is_some_and(|node| mirrors(&self.places[node]));
            if by_node ^ mirrors(&bone.bind) ^ mirrors(&offset) { [a, b, c] } else { [a, c, b] }.map(|it| first + it)
        }));
        surface.vertices.append(&mut vertices);
        morphs.iter_mut().flat_map(|morph| &mut morph.offsets).for_each(|(vertex, ..)| *vertex += first);
        surface.morphs.append(&mut morphs);
        Ok(())
    }

    /// The file has `stored` vertices, and `origins` says which of those each vertex now is.
    fn morphs(
        &mut self,
        primitive: &Primitive,
        shape_keys: Range<usize>,
        (stored, origins): (usize, &[u32]),
        placement: &Affine3A,
    ) -> Result<Vec<Morph>, FormatError> {
        let mut morphs = Vec::new();
        for (key, target) in shape_keys.zip(primitive.targets.iter().flatten()) {
            limits::NUMBERS.spend(&mut self.reader.numbers_read, origins.len())?;
            let mut read = |accessor: Option<_>| accessor.map_or(Ok(vec![[0.0; 3]; stored]), |it| self.reader.read(it));
            let (positions, normals) = (read(target.positions)?, read(target.normals)?);
            if positions.len() != stored || normals.len() != stored {
                return Err(damaged(format!("a shape key of {} has other vertices than the mesh", self.label)));
            }
            let placed = |offset: [f32; 3]| placement.transform_vector3(to_game_axes(offset.into()));
            let offsets = (0..).zip(origins).map(|(vertex, &origin)| {
                let (position, normal) = (positions[origin as usize], normals[origin as usize]);
                let normal = placed(normal).normalize_or_zero() * Vec3::from(normal).length();
                (vertex, placed(position) * UNITS_PER_METRE, normal)
            });
            let offsets = offsets.filter(|&(_, position, normal)| position != Vec3::ZERO || normal != Vec3::ZERO);
            morphs.push(Morph { key, offsets: offsets.collect() });
        }
        Ok(morphs)
    }

    /// Sets something of each vertex from an attribute, if the primitive has it.
    fn attribute<const N: usize>(
        &mut self,
        vertices: &mut [Vertex],
        (primitive, semantic): (&Primitive, Semantic),
        set: impl Fn(&mut Vertex, [f32; N]),
    ) -> Result<(), FormatError> {
        let Some(&accessor) = primitive.attributes.get(&Valid(semantic)) else { return Ok(()) };
        if self.reader.count(accessor)? != vertices.len() {
            return Err(damaged(format!("the attributes of {} differ in length", self.label)));
        }
        vertices.iter_mut().zip(self.reader.read(accessor)?).for_each(|(vertex, value)| set(vertex, value));
        Ok(())
    }

    fn vertices(&mut self, primitive: &Primitive) -> Result<Vec<Vertex>, FormatError> {
        let positions = primitive.attributes.get(&Valid(Semantic::Positions));
        let count =
            self.reader.count(*positions.ok_or_else(|| damaged(format!("{} has no positions", self.label)))?)?;
        limits::VERTICES.spend(&mut self.vertices, count)?;
        let mut vertices = vec![Vertex { color: [u8::MAX; 4], ..Vertex::default() }; count];
        self.attribute(&mut vertices, (primitive, Semantic::Positions), |vertex, value: [f32; 3]| {
            vertex.position = to_game_axes(value.into()) * UNITS_PER_METRE;
        })?;
        self.attribute(&mut vertices, (primitive, Semantic::Normals), |vertex, value: [f32; 3]| {
            vertex.normal = to_game_axes(value.into());
        })?;
        self.attribute(&mut vertices, (primitive, Semantic::Colors(0)), |vertex, value: [f32; 4]| {
            let color = to_srgb(Vec4::from(value).xyz()).extend(value[3]);
            vertex.color = (color * 255.0 + 0.5).to_array().map(|part| part as u8);
        })?;
        for (slot, mapping) in self.surfaces[&primitive.material].1.into_iter().enumerate() {
            self.attribute(&mut vertices, (primitive, Semantic::TexCoords(mapping.set)), |vertex, value: [f32; 2]| {
                vertex.uvs[slot] = mapping.transform.transform_point2(Vec2::from(value));
            })?;
        }
        Ok(vertices)
    }

    fn triangles(&mut self, primitive: &Primitive, mode: Mode, vertices: usize) -> Result<Vec<[u32; 3]>, FormatError> {
        let corners = primitive.indices.map_or(Ok(vertices), |indices| self.reader.count(indices))?;
        let count = if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) };
        limits::TRIANGLES.spend(&mut self.triangles, count)?;
        let corners: Vec<u32> = match primitive.indices {
            Some(indices) => self.reader.read::<1>(indices)?.into_iter().map(|[corner]| corner as u32).collect(),
            None => (0..vertices as u32).collect(),
        };
        if let Some(stray) = corners.iter().find(|&&corner| corner as usize >= vertices) {
            let label = &self.label;
            return Err(damaged(format!("{label} has a triangle with vertex {stray}, but only {vertices} vertices")));
        }
        let places = (0..count).map(|at| match mode {
            Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
            Mode::TriangleFan => [at + 1, at + 2, 0],
            _ => [3 * at, 3 * at + 1, 3 * at + 2],
        });
        Ok(places.map(|places| places.map(|place| corners[place])).collect())
    }

    /// Only the joints that pull on a vertex become bones, so a rig's controls do not count toward the limit.
    fn weigh(
        &mut self,
        vertices: &mut [Vertex],
        primitive: &Primitive,
        skin: Index<json::Skin>,
    ) -> Result<(), FormatError> {
        if has(primitive, Semantic::Joints(1)) {
            let warning = "a vertex follows only 4 bones; in Blender's exporter, untick Include All Bone Influences";
            self.reader.warn(warning);
        }
        self.attribute(vertices, (primitive, Semantic::Weights(0)), |vertex, it| vertex.weights = it)?;
        let numbers = self.reader.read::<4>(primitive.attributes[&Valid(Semantic::Joints(0))])?;
        if numbers.len() != vertices.len() {
            return Err(damaged(format!("the attributes of {} differ in length", self.label)));
        }
        let mut joints = self.skins.remove(&skin).map_or_else(|| self.joints(skin), Ok)?;
        for (vertex, numbers) in vertices.iter_mut().zip(numbers) {
            let mut pulls = [(0.0, 0); 4];
            for slot in (0..4).filter(|&slot| vertex.weights[slot] > 0.0) {
                let stray = || damaged(format!("{} is weighted to a joint that its skin lacks", self.label));
                let (joint, number) = joints.get_mut(numbers[slot] as usize).ok_or_else(stray)?;
                let bone = number.map_or_else(|| self.bone(*joint), Ok)?;
                (pulls[slot], *number) = ((vertex.weights[slot], bone), Some(bone));
            }
            pulls.sort_by(|a, b| b.0.total_cmp(&a.0));
            let total: f32 = pulls.iter().map(|pull| pull.0).sum();
            vertex.bones = pulls.map(|pull| pull.1);
            vertex.weights = if total > 0.0 { pulls.map(|pull| pull.0 / total) } else { Vec4::X.into() };
        }
        self.skins.insert(skin, joints);
        Ok(())
    }

    fn joints(&mut self, index: Index<json::Skin>) -> Result<Vec<(Bone, Option<u8>)>, FormatError> {
        let root = self.reader.root.clone();
        let skin = find(&root.skins, index, "skin")?;
        limits::NODES.check(skin.joints.len())?;
        let fault = |problem| damaged(format!("{} {problem}", label("skin", &skin.name, index.value())));
        let binds = match skin.inverse_bind_matrices {
            Some(matrices) => self.reader.read::<16>(matrices)?.iter().map(matrix_to_game).collect(),
            None => vec![Affine3A::IDENTITY; skin.joints.len()],
        };
        let joint = |(number, node): (usize, &Index<json::Node>)| {
            let node = self.tree.number(*node).ok_or_else(|| fault("has a joint that is not in the scene"))?;
            let bind = *binds.get(number).ok_or_else(|| fault("has fewer matrices than joints"))?;
            Ok((Bone { node: Some(node), bind }, None))
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }

    fn bone(&mut self, bone: Bone) -> Result<u8, FormatError> {
        let bones = &mut self.tree.skeleton.bones;
        if let Some(number) = bones.iter().position(|known| known.node == bone.node && known.bind == bone.bind) {
            return Ok(number as u8);
        }
        limits::BONES.check(bones.len())?;
        bones.push(bone);
        Ok((bones.len() - 1) as u8)
    }
}

fn has(primitive: &Primitive, semantic: Semantic) -> bool {
    primitive.attributes.contains_key(&Valid(semantic))
}

/// Gives each triangle vertices of its own, with its normal.
fn shade_flat(vertices: &[Vertex], triangles: &mut [[u32; 3]]) -> Vec<Vertex> {
    let mut separate = Vec::with_capacity(3 * triangles.len());
    for triangle in triangles {
        let corners @ [a, b, c] = triangle.map(|corner| vertices[corner as usize]);
        let normal = (b.position - a.position).cross(c.position - a.position);
        *triangle = [0, 1, 2].map(|corner| separate.len() as u32 + corner);
        separate.extend(corners.map(|corner| Vertex { normal, ..corner }));
    }
    separate
}

fn transform(vertices: &mut [Vertex], matrix: &Affine3A, label: &str) -> Result<(), FormatError> {
    // The inverse transpose but for its size, which a flattened mesh would make infinite.
    let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| matrix.transform_vector3(axis));
    let normals = glam::Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * matrix.matrix3.determinant().signum();
    for vertex in vertices {
        vertex.position = matrix.transform_point3(vertex.position);
        vertex.normal = (normals * vertex.normal).normalize_or(Vec3::Z);
        limits::check_numbers(&vertex.position.to_array(), label)?;
    }
    Ok(())
}
