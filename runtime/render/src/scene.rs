//! What the renderer is handed each frame. Units are Quake's: z up, x forward, y left, degrees.
//! Colours are stored values from 0 to 1: nothing is converted to or from sRGB.

use std::sync::Arc;

use brushfire_formats::glb::{AnimationLayer, BoneEdit};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};

/// A map's name, from [`crate::Renderer::map`]. Like the other ids, it outlives reloads, evictions and lost devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MapId(pub(crate) u32);

/// A model's name, and the files that it takes more clips from, a line each. From [`crate::AssetCatalog::model`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModelId(pub(crate) u32, pub(crate) Option<u32>);

/// A `.skin` file's name, from [`crate::Renderer::skin`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SkinId(pub(crate) u32);

/// A shader's or an image's name, from [`crate::Renderer::material`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MaterialId(pub(crate) u32, pub(crate) Blend);

/// Anything that can be loaded ahead of its first use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AssetId {
    Map(MapId),
    Model(ModelId),
    Skin(SkinId),
    Material(MaterialId),
}

/// How a plain image is blended. A shader script says so itself, and ignores this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    #[default]
    Opaque,
    /// `Alpha` if the image has transparency, otherwise `Add`.
    Transparent,
    Alpha,
    /// Scaled by alpha, so that it can fade.
    Add,
}

/// One frame. Keep one and [`Scene::clear`] it, so that its lists keep their memory.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub camera: Camera,
    /// The field of view of what is [`Visibility::FirstPerson`], if not the camera's.
    pub first_person_fov: Option<f32>,
    /// Seconds. Drives every animation in the shaders, and ages decals.
    pub time: f64,
    /// The level, at the origin. It supplies visibility, the light grid, fog volumes, mirrors and portals.
    pub map: Option<MapId>,
    pub brush_models: Vec<BrushInstance>,
    pub models: Vec<ModelInstance>,
    /// Billboards and particles. Those that share a material are drawn in one call.
    pub sprites: Vec<Sprite>,
    pub beams: Vec<Beam>,
    pub trails: Vec<Trail>,
    pub shapes: Vec<ShapeInstance>,
    pub lights: Vec<Light>,
    /// How bright the map's groups of lights are, where 1 is as baked. One that is not listed is as it starts.
    pub baked_lights: Vec<(Arc<str>, f32)>,
    pub shadows: Vec<BlobShadow>,
    pub terrains: Vec<Terrain>,
    pub waters: Vec<Water>,
    pub lines: Vec<Line>,
    /// Replaces the map's own sky, and fills whatever nothing else covers.
    pub sky: Option<Sky>,
    pub fog: Option<DistanceFog>,
    /// Lights terrain, and models and shapes wherever there is no light grid.
    pub sun: Sun,
    pub culling: Culling,
    /// They run over the picture in order.
    pub post_effects: Vec<PostEffect>,
    pub cameras: Vec<TextureCamera>,
    /// Numbers for a mod's shader wherever it is used, by its path. An instance's own come before them.
    pub shader_params: Vec<(Arc<str>, Params)>,
}

/// Numbers for the `Params` of a mod's shader, by name.
pub type Params = Vec<(Arc<str>, Vec4)>;

#[derive(Clone, Debug)]
pub struct PostEffect {
    /// From [`crate::AssetCatalog::shader`].
    pub shader: MaterialId,
    pub params: Params,
}

/// Draws the scene from another place into an image, whose name is [`CAMERA_PREFIX`] and then this one's.
#[derive(Clone, Debug)]
pub struct TextureCamera {
    pub name: Arc<str>,
    pub camera: Camera,
    /// `None` is that of the picture. The budget may make it smaller.
    pub size: Option<[u32; 2]>,
    /// A point and a normal. What is behind that plane is left out.
    pub clip: Option<(Vec3, Vec3)>,
}

pub const CAMERA_PREFIX: &str = "*camera/";
/// In one frame.
pub const MOST_CAMERAS: usize = 4;
pub const MOST_POST_EFFECTS: usize = 8;

impl Scene {
    /// How much larger than life the first person is drawn, for its own field of view.
    pub fn first_person_zoom(&self) -> f32 {
        let half_width = |fov: f32| (fov.to_radians() / 2.0).tan();
        self.first_person_fov.map_or(1.0, |fov| half_width(self.camera.fov) / half_width(fov))
    }

    /// Takes a point of the first person to the point of the world that shows at the same pixel.
    pub fn first_person_projection(&self) -> Affine3A {
        let (zoom, Camera { position, rotation, .. }) = (self.first_person_zoom(), self.camera);
        if zoom == 1.0 {
            return Affine3A::IDENTITY;
        }
        let eye = Affine3A::from_rotation_translation(rotation, position);
        eye * Affine3A::from_scale(Vec3::new(1.0, zoom, zoom)) * eye.inverse()
    }

    /// Empties the lists and removes the map, the sky and the fog.
    pub fn clear(&mut self) {
        (self.map, self.sky, self.fog, self.first_person_fov) = (None, None, None, None);
        self.brush_models.clear();
        self.models.clear();
        self.sprites.clear();
        self.beams.clear();
        self.trails.clear();
        self.shapes.clear();
        self.lights.clear();
        self.baked_lights.clear();
        self.shadows.clear();
        self.terrains.clear();
        self.waters.clear();
        self.lines.clear();
        self.post_effects.clear();
        self.cameras.clear();
        self.shader_params.clear();
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: Vec3,
    /// Turns +x into the direction of view and +z into the picture's up.
    pub rotation: Quat,
    /// Horizontal, in degrees, across the whole target. See [`Camera::widen`].
    pub fov: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, fov: 90.0 }
    }
}

impl Camera {
    /// Positive pitch looks down.
    pub fn from_angles(position: Vec3, pitch: f32, yaw: f32, fov: f32) -> Self {
        let rotation = Quat::from_rotation_z(yaw.to_radians()) * Quat::from_rotation_y(pitch.to_radians());
        Self { position, rotation, fov }
    }

    /// The horizontal angle at which a screen of this aspect shows as much height as a 4:3 one does at `fov`.
    pub fn widen(fov: f32, aspect: f32) -> f32 {
        2.0 * ((fov.to_radians() / 2.0).tan() * aspect.max(4.0 / 3.0) * 0.75).atan().to_degrees()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl Transform {
    pub fn at(position: Vec3) -> Self {
        Self::new(position, Quat::IDENTITY)
    }

    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation, scale: Vec3::ONE }
    }

    /// Where something ends up that is placed at `child` within this, such as a model on a tag.
    pub fn then(&self, child: &Transform) -> Transform {
        Transform {
            position: self.position + self.rotation * (self.scale * child.position),
            rotation: self.rotation * child.rotation,
            scale: self.scale * child.scale,
        }
    }

    pub fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

/// One of a map's inline models (`*3`). Model 0 is a whole level, drawn without visibility data.
#[derive(Clone, Copy, Debug)]
pub struct BrushInstance {
    pub map: MapId,
    pub model: usize,
    pub transform: Transform,
}

/// Two frames of an MD3. Frames past the last are clamped.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frames {
    pub from: usize,
    pub to: usize,
    /// 0 shows `from` and 1 shows `to`.
    pub blend: f32,
}

/// A model reads the half that is for its format. The default is its first frame, or its rest pose.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelPose {
    pub frames: Frames,
    /// Of a glTF model's clips.
    pub layers: Vec<AnimationLayer>,
    pub edits: Vec<BoneEdit>,
    /// Weights, in place of those that the clips give.
    pub shape_keys: Vec<(Arc<str>, f32)>,
}

impl Frames {
    /// A frame with a fraction is on its way to the next.
    pub fn at(frame: f32) -> Self {
        let from = frame as usize;
        Self { from, to: from.saturating_add(1), blend: frame.max(0.0).fract() }
    }
}

impl From<Frames> for ModelPose {
    fn from(frames: Frames) -> Self {
        Self { frames, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lighting {
    /// The light grid, or the sun, and the dynamic lights, all sampled at the instance's position.
    #[default]
    Here,
    /// The same, sampled at this point, so that the parts of one figure match.
    At(Vec3),
    Unlit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Everywhere,
    /// The viewer's own body.
    OnlyInMirrors,
    NotInMirrors,
    /// Held by the viewer: not in mirrors, and nearer than all else in depth, so that it never pokes into a wall.
    FirstPerson,
}

#[derive(Clone, Debug)]
pub struct ModelInstance {
    pub model: ModelId,
    pub transform: Transform,
    pub pose: ModelPose,
    pub skin: Option<SkinId>,
    /// Replaces the material of every surface, and the skin.
    pub material: Option<MaterialId>,
    /// Surfaces by name, each with another material, or with None to leave it out.
    pub surfaces: Vec<(Arc<str>, Option<MaterialId>)>,
    /// Drawn over every surface as a second material.
    pub shell: Option<MaterialId>,
    /// What a shader's `entity` colour reads. A material that reads none is multiplied by it, and fades with its alpha.
    pub tint: Vec4,
    /// The scene time at which its shaders' clocks read zero.
    pub time_origin: f64,
    pub lighting: Lighting,
    pub visibility: Visibility,
    pub params: Params,
    /// What shaders read as its mark. 0 is none.
    pub mark: f32,
}

impl ModelInstance {
    pub fn new(model: ModelId, transform: Transform) -> Self {
        Self {
            model,
            transform,
            pose: ModelPose::default(),
            skin: None,
            material: None,
            surfaces: Vec::new(),
            shell: None,
            tint: Vec4::ONE,
            time_origin: 0.0,
            lighting: Lighting::Here,
            visibility: Visibility::Everywhere,
            params: Params::new(),
            mark: 0.0,
        }
    }
}

/// A rectangle that faces the camera.
#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    pub material: MaterialId,
    pub position: Vec3,
    /// Full width and height.
    pub size: Vec2,
    /// Degrees about the line of sight.
    pub roll: f32,
    /// What a shader's `vertex` and `entity` colours read. A material that reads neither is multiplied by it.
    pub color: Vec4,
    /// The scene time at which its shader's clock reads zero.
    pub time_origin: f64,
    pub visibility: Visibility,
}

impl Sprite {
    pub fn new(material: MaterialId, position: Vec3, size: Vec2) -> Self {
        let visibility = Visibility::Everywhere;
        Self { material, position, size, roll: 0.0, color: Vec4::ONE, time_origin: 0.0, visibility }
    }
}

/// A straight ribbon, turned about its length to face the camera. The texture's s runs along it.
#[derive(Clone, Copy, Debug)]
pub struct Beam {
    pub material: MaterialId,
    pub from: Vec3,
    pub to: Vec3,
    pub width: f32,
    pub color: Vec4,
    /// The length that one repeat of the texture covers. `None` stretches it once over the beam.
    pub tile_length: Option<f32>,
    pub time_origin: f64,
}

/// A ribbon through several points, with the texture stretched once along it.
#[derive(Clone, Debug)]
pub struct Trail {
    pub material: MaterialId,
    pub points: Vec<TrailPoint>,
}

#[derive(Clone, Copy, Debug)]
pub struct TrailPoint {
    pub position: Vec3,
    pub width: f32,
    pub color: Vec4,
}

/// Both are one unit across and centred, so the transform's scale is their full size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PrimitiveShape {
    Box,
    Sphere,
}

#[derive(Clone, Copy, Debug)]
pub struct ShapeInstance {
    pub shape: PrimitiveShape,
    pub transform: Transform,
    /// `None` is plain white.
    pub material: Option<MaterialId>,
    pub tint: Vec4,
    pub lighting: Lighting,
}

/// Brightens what lies within its radius. Only the few that matter most to the camera are used.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    pub position: Vec3,
    pub radius: f32,
    pub color: Vec3,
    /// Makes it a spot light.
    pub cone: Option<Cone>,
    /// Only the nearest few that ask do.
    pub casts_shadows: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Cone {
    /// A unit vector.
    pub direction: Vec3,
    /// Degrees from edge to edge.
    pub width: f32,
}

impl Light {
    /// Its dot product with a unit ray from the light, extended by 1, is the share of the light that goes that way.
    /// That is all of it in the inner part of a cone, and it fades to none at the edge.
    pub(crate) fn beam(&self) -> Vec4 {
        let Some(Cone { direction, width }) = self.cone else { return Vec4::W };
        let [edge, inner] = [0.5, 0.3].map(|share| (width * share).to_radians().cos());
        direction.extend(-edge) / (inner - edge).max(1e-5)
    }
}

/// A soft dark disc on the level or the terrain below `position`, fainter the farther below that is.
#[derive(Clone, Copy, Debug)]
pub struct BlobShadow {
    pub position: Vec3,
    pub radius: f32,
    /// How far down it can fall.
    pub reach: f32,
    pub opacity: f32,
    /// The first of the scene's models whose shadow it stands for, and the one after the last. Above the lowest
    /// quality, the nearest few are drawn in their true shape.
    pub models: [usize; 2],
}

/// A mark on the level or the terrain. It is handed to [`crate::Renderer::add_decal`] once, and the renderer keeps it.
#[derive(Clone, Copy, Debug)]
pub struct Decal {
    pub material: MaterialId,
    pub position: Vec3,
    /// Out of the surface that was hit.
    pub normal: Vec3,
    pub radius: f32,
    /// Degrees about the normal.
    pub roll: f32,
    pub color: Vec4,
    /// Seconds until it is gone, of which it spends the last `fade` fading. May be infinite.
    pub lifetime: f32,
    pub fade: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sky {
    /// An image wrapped once around the horizon, from the zenith at its top to the nadir at its bottom.
    /// A shader that has `skyParms` is drawn as that sky, by either variant.
    Dome(MaterialId),
    /// Six images named `NAME_rt`, `_lf`, `_bk`, `_ft`, `_up` and `_dn`, or else the image `NAME` on every side.
    Box(MaterialId),
}

/// Fog everywhere, rising evenly from none at `start` to full at `end`. The sky is veiled toward the horizon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DistanceFog {
    pub color: Vec3,
    pub start: f32,
    pub end: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// Toward the sun.
    pub direction: Vec3,
    pub color: Vec3,
    pub ambient: Vec3,
}

impl Default for Sun {
    fn default() -> Self {
        Self { direction: Vec3::new(-0.4, 0.62, 0.67), color: Vec3::splat(0.8), ambient: Vec3::splat(0.38) }
    }
}

/// A grid of heights, row by row: x grows along a row and y from row to row.
/// A cell is split along the diagonal from its lowest x and y to its highest.
#[derive(Clone, Debug, PartialEq)]
pub struct Heights {
    pub columns: usize,
    pub rows: usize,
    pub cell_size: f32,
    pub heights: Vec<f32>,
}

#[derive(Clone, Debug)]
pub struct Terrain {
    /// Its mesh is built once for each `Arc`, so hand over the same one every frame.
    pub heights: Arc<Heights>,
    /// The middle of the grid in x and y, and height zero.
    pub position: Vec3,
    /// `None` is plain white.
    pub material: Option<MaterialId>,
    /// The length that one repeat of the texture covers.
    pub tile_length: f32,
    pub tint: Vec4,
}

/// A level rectangle of rippling water, seen from both sides.
#[derive(Clone, Copy, Debug)]
pub struct Water {
    pub center: Vec3,
    pub size: Vec2,
    /// Alpha is how much it hides when seen from straight above.
    pub color: Vec4,
    /// Its first image is multiplied in, once for every four wavelengths.
    pub material: Option<MaterialId>,
    pub wave_height: f32,
    pub wave_length: f32,
    /// Units a second.
    pub wave_speed: f32,
}

/// A debug line, one pixel wide, drawn over everything.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub from: Vec3,
    pub to: Vec3,
    pub color: Vec4,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Culling {
    #[default]
    On,
    Off,
    /// Goes on culling for the camera of the first frozen frame.
    Frozen,
}
