//! The native components that only views act on: how an actor looks and sounds.

use std::sync::{Arc, LazyLock};

use brushfire_content::{AssetKind, ComponentSchema, Kind, Naming, Property, Value, sets};
use glam::{Vec3, Vec4};

use super::{
    ANY_NUMBER, Animator, Field, Fog, MODEL, Material, NO, Native, Options, POSITIVE, Sky, TEXTURE, Terrain, Transform,
    UNSET, WHITE, Water, between, field_of, list, number, records, text, vector, whole,
};

/// A named moment of a clip, which view scripts hear as it is played.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    pub clip: Option<Arc<str>>,
    pub at: f32,
    pub name: Option<Arc<str>>,
}

impl Field for Vec<Marker> {
    fn take(values: &mut std::slice::Iter<Value>) -> Self {
        let marker = |it| Marker { clip: field_of(it, "clip"), at: field_of(it, "at"), name: field_of(it, "name") };
        records(values).map(marker).collect()
    }
}

/// A number or a texture for a mod's shader.
#[derive(Clone, Debug, PartialEq)]
pub struct ShaderParam {
    pub name: Arc<str>,
    /// One number fills all four parts.
    pub value: Vec4,
    pub texture: Option<Arc<str>>,
}

impl Field for Vec<ShaderParam> {
    fn take(values: &mut std::slice::Iter<Value>) -> Self {
        let param = |it: &Value| {
            let numbers = if let Value::Record(fields) = it
                && let Some(Value::List(items)) = fields.get("value")
            {
                &items[..]
            } else {
                &[]
            };
            let part = |at: usize| {
                numbers.get(at).or(numbers.first().filter(|_| numbers.len() == 1)).and_then(Value::as_number)
            };
            let value =
                Vec4::from([0, 1, 2, 3].map(|at| part(at).unwrap_or(f64::from(at == 3 && !numbers.is_empty())) as f32));
            Some(ShaderParam { name: field_of::<Option<_>>(it, "name")?, value, texture: field_of(it, "texture") })
        };
        records(values).filter_map(param).collect()
    }
}

fn shader_param() -> Kind {
    Kind::Records(vec![
        Property::new("name", Kind::Text, UNSET, "Of a member of the shader's `Params`, or of one of its textures"),
        Property::new("value", list(Kind::Number { min: None, max: None }), UNSET, "From one to four numbers"),
        Property::new("texture", TEXTURE, UNSET, "An image, or a camera's picture"),
    ])
}

fn marker() -> Kind {
    let naming = Naming { defines: Some(sets::MARKER.into()), ..Naming::default() };
    Kind::Records(vec![
        Property::new("clip", Kind::Text, UNSET, "The clip that it is in").names(sets::CLIP),
        Property::new("at", Kind::Duration, number(0.0), "From the clip's start"),
        Property { naming, ..Property::new("name", Kind::Text, UNSET, "What the `marker` hook is given") },
    ])
}

native! {
    /// Draws a model, a map, or a brush model of the map.
    Mesh = "MeshRenderComponent" {
        /// An MD3, glTF, OBJ or ASE model, a BSP, a pk3 that holds one, or `*3`. A `lower.md3` brings the rest of the player from its folder
        mesh: Option<Arc<str>> = ("Mesh", MODEL, UNSET),
        /// More models drawn in the same place, such as the sphere around an item
        extra: Vec<Arc<str>> = ("Extra", list(MODEL), UNSET),
        /// The clip of a glb that repeats, whenever `actor:animate` is not playing another
        clip: Option<Arc<str>> = ("Clip", Kind::Text, UNSET).names(sets::CLIP),
        /// More glTF files, made on the same skeleton, whose clips the model also has
        clip_files: Vec<Arc<str>> = ("Clips", list(MODEL), UNSET),
        /// Moments of its clips, at which its view scripts get the hook `marker`
        markers: Vec<Marker> = ("Marker", marker(), Value::List(Vec::new())),
        /// The skin's name: `red` for `lower_red.skin`
        skin: Option<Arc<str>> = ("Skin", Kind::Text, UNSET).names(sets::SKIN),
        /// Draws every surface with this texture or shader in place of its own. Attached actors inherit it
        shader: Option<Arc<str>> = ("Shader", TEXTURE, UNSET),
        /// Draws the model a second time with this shader, for a glow. Attached actors inherit it
        shell: Option<Arc<str>> = ("Shell", TEXTURE, UNSET),
        /// Numbers and textures for a `Shader` or a `Shell` that is written in WGSL
        params: Vec<ShaderParam> = ("Param", shader_param(), Value::List(Vec::new())),
        /// What a post effect reads as its `mark`, to pick it out. Attached actors inherit it
        mark: f32 = ("Mark", between(0.0, 1000.0), number(0.0)),
        /// Tints the model, or feeds a shader's `rgbGen entity`
        color: Vec4 = ("Color", Kind::Color, WHITE),
        /// Casts a shadow on the level: its own shape, or on low quality a blob
        shadow: bool = ("Shadow", Kind::Bool, NO),
        /// Whether a plain image lets what is behind it through. A shader script has its own say
        material: Material = ("Material.type", Material::kind(), text("solid")),
        /// The motions to play, together. They pause while the actor hangs from a tag
        animator: Animator = ("Animator", Kind::Text, UNSET),
    }

    /// Draws a picture that always faces the camera.
    Billboard = "BillboardRenderComponent" {
        /// One picture or shader, or the frames of a flipbook
        textures: Vec<Arc<str>> = ("Texture", list(TEXTURE), UNSET),
        /// Tints it
        color: Vec4 = ("TextureColor", Kind::Color, WHITE),
        /// Its width and height, as x and y
        size: Vec3 = ("TextureSize", Kind::Vector, vector(16.0, 16.0, 0.0)),
        /// In an effect, the factor that its size has grown by at the end
        grow: f32 = ("Grow", POSITIVE, number(1.0)),
        /// In an effect, it fades out toward the end
        fade: bool = ("Fade", Kind::Bool, NO),
        /// In an effect, how far it stands off the surface that was hit
        lift: f32 = ("Lift", ANY_NUMBER, number(0.0)),
        /// A transparent image blends by its alpha, or adds its light if it has none. A shader script has its own say
        material: Material = ("Material.type", Material::kind(), text("transparent")),
        /// The motions to play, together
        animator: Animator = ("Animator", Kind::Text, UNSET),
    }

    /// Draws a box.
    BoxLook = "BoxRenderComponent" {
        /// Its full size
        size: Vec3 = ("Size", Kind::Vector, vector(16.0, 16.0, 16.0)),
        /// On each face; without one it is plain
        texture: Option<Arc<str>> = ("Texture", TEXTURE, UNSET).alias("Texture.file"),
        /// Tints it
        color: Vec4 = ("Color", Kind::Color, WHITE),
        /// Whether it lets what is behind it through
        material: Material = ("Material.type", Material::kind(), text("solid")),
        /// The motions to play, together
        animator: Animator = ("Animator", Kind::Text, UNSET),
    }

    /// Draws a sphere.
    SphereLook = "SphereRenderComponent" {
        /// In units
        radius: f32 = ("Radius", POSITIVE, number(8.0)),
        /// Wrapped around it; without one it is plain
        texture: Option<Arc<str>> = ("Texture", TEXTURE, UNSET).alias("Texture.file"),
        /// Tints it
        color: Vec4 = ("Color", Kind::Color, WHITE),
        /// Whether it lets what is behind it through
        material: Material = ("Material.type", Material::kind(), text("solid")),
        /// The motions to play, together
        animator: Animator = ("Animator", Kind::Text, UNSET),
    }

    /// Lights the map and the models nearby. In an effect it dims toward the end.
    Light = "LightRenderComponent" {
        /// Of the light
        color: Vec4 = ("Color", Kind::Color, WHITE),
        /// How far it reaches
        radius: f32 = ("Radius", POSITIVE, number(200.0)),
        /// Under 180, it is a spot light of so many degrees, along the actor's facing
        cone: f32 = ("Cone", between(1.0, 180.0), number(180.0)),
        /// Walls and actors block it. Only the nearest few such lights are blocked
        shadows: bool = ("Shadows", Kind::Bool, NO),
        /// The motions to play, together
        animator: Animator = ("Animator", Kind::Text, UNSET),
    }

    /// Has a server send players what can be seen from here, for a view script's camera to show.
    Viewpoint = "ViewpointComponent" {
        /// It is for every player, and not only for the actor's owner
        public: bool = ("Public", Kind::Bool, NO),
    }

    /// Sets the brightness of a group of lights that the map has baked.
    BakedLight = "BakedLightComponent" {
        /// The compiler adds a `light_group` entity for each, with this in its key `group`
        group: Option<Arc<str>> = ("Group", Kind::Text, UNSET),
        /// 1 is as it was baked, and 0 is off
        brightness: f32 = ("Brightness", between(0.0, 4.0), number(1.0)),
        /// Letters that multiply the brightness in turn: `a` is dark, `m` leaves it, and `z` about doubles it
        pattern: Option<Arc<str>> = ("Pattern", Kind::Text, UNSET),
        /// Letters a second
        rate: f32 = ("Rate", between(0.0, 60.0), number(10.0)),
    }

    /// Gives off particles. They fly along an effect's direction or the actor's facing, and outlive their source.
    Particles = "ParticleEffectRenderComponent" {
        /// The picture or shader of a particle; without one it is a soft glowing dot
        texture: Option<Arc<str>> = ("Texture", TEXTURE, UNSET).alias("Texture.file"),
        /// How many burst out at the start
        count: u32 = ("Count", whole(0.0, 4096.0), number(0.0)),
        /// How many follow each second
        rate: f32 = ("Rate", between(0.0, 4096.0), number(0.0)),
        /// Leaves one every so many units along the actor's path, or along the line of an effect with a `to`
        spacing: f32 = ("Spacing", POSITIVE, number(0.0)),
        /// How long each lasts
        life: f32 = ("Life", Kind::Duration, number(1.0)),
        /// The fastest start; each gets from half of it to all
        speed: f32 = ("Speed", ANY_NUMBER, number(0.0)),
        /// Degrees that they may stray from the direction; 180 is every way
        spread: f32 = ("Spread", between(0.0, 180.0), number(180.0)),
        /// In units a second squared; below zero they rise
        gravity: f32 = ("Gravity", ANY_NUMBER, number(0.0)),
        /// The share of speed lost in a second
        drag: f32 = ("Drag", POSITIVE, number(0.0)),
        /// The width at birth
        size: f32 = ("Size", POSITIVE, number(4.0)),
        /// The factor that the width has grown by at death
        grow: f32 = ("Grow", POSITIVE, number(1.0)),
        /// At birth. It fades to nothing
        color: Vec4 = ("Color", Kind::Color, WHITE),
        /// A model to draw for each, at its own size, in place of a picture
        mesh: Option<Arc<str>> = ("Mesh", MODEL, UNSET),
        /// The fastest that one turns, in degrees a second
        spin: f32 = ("Spin", POSITIVE, number(0.0)),
        /// The share of its speed that one keeps when it meets a wall. At 0 it goes through
        bounce: f32 = ("Bounce", between(0.0, 1.0), number(0.0)),
        /// Played where one bounces hard
        bounce_sound: Option<Arc<str>> = ("BounceSound", Kind::Asset(AssetKind::Sound), UNSET),
    }

    /// In an effect with a `to`, draws a band from its start to there. One that rides on an actor starts at its tag.
    Beam = "BeamRenderComponent" {
        /// Runs along it; without one it is a soft glowing line
        texture: Option<Arc<str>> = ("Texture", TEXTURE, UNSET).alias("Texture.file"),
        /// In units
        width: f32 = ("Width", POSITIVE, number(4.0)),
        /// The length that one repeat of the texture covers
        repeat: f32 = ("Repeat", between(1.0, 1e6), number(256.0)),
        /// Tints it
        color: Vec4 = ("Color", Kind::Color, WHITE),
        /// It fades out toward the end of the effect
        fade: bool = ("Fade", Kind::Bool, NO),
    }

    /// Draws a fading ribbon along the path that the actor took.
    Trail = "TrailRenderComponent" {
        /// Runs along it; without one it is a soft glowing line
        texture: Option<Arc<str>> = ("Texture", TEXTURE, UNSET).alias("Texture.file"),
        /// In units
        width: f32 = ("Width", POSITIVE, number(4.0)),
        /// How long a point of it lasts
        life: f32 = ("Life", Kind::Duration, number(0.5)),
        /// Tints it
        color: Vec4 = ("Color", Kind::Color, WHITE),
    }

    /// In an effect, leaves a mark on the surface that was hit. The mark outlives the effect.
    Decal = "DecalRenderComponent" {
        /// The picture or shader of the mark
        texture: Option<Arc<str>> = ("Texture", TEXTURE, UNSET).alias("Texture.file"),
        /// In units
        radius: f32 = ("Radius", between(0.0, 1024.0), number(8.0)),
        /// How long it stays
        life: f32 = ("Life", Kind::Duration, number(10.0)),
        /// Tints it
        color: Vec4 = ("Color", Kind::Color, WHITE),
    }

    /// Plays a sound: in a loop while the actor is visible, or once when it spawns. Actors that are there when the
    /// level starts stay silent unless they loop or are music.
    Audio = "AudioComponent" {
        /// A WAV, Ogg Vorbis, FLAC or MP3 file
        sound: Option<Arc<str>> = ("Sound", Kind::Asset(AssetKind::Sound), UNSET),
        /// Whether it repeats
        looping: bool = ("Looping", Kind::Bool, NO),
        /// 1 is as recorded
        volume: f32 = ("Volume", between(0.0, 4.0), number(1.0)),
        /// Heard the same everywhere, not from the actor
        everywhere: bool = ("Everywhere", Kind::Bool, NO),
        /// Streamed, heard everywhere, and under the music volume. A `FadeIn` implies it
        music: bool = ("Music", Kind::Bool, NO),
        /// Seconds that music takes to reach its volume
        fade_in: f32 = ("FadeIn", POSITIVE, number(0.0)),
    }

    /// Settings for an actor that is shown by `world.effect`, which only the views run.
    EffectSpec = "EffectComponent" {
        /// How long it shows
        life: f32 = ("Life", Kind::Duration, number(0.5)),
        /// More effects to show with it, at the same place. Their own `With` is not followed
        with: Vec<Arc<str>> = ("With", list(Kind::Actor), UNSET),
    }
}

impl BakedLight {
    pub fn brightness_at(&self, seconds: f64) -> f32 {
        let pattern = self.pattern.as_deref().unwrap_or("m").as_bytes();
        let letter = pattern[(seconds * f64::from(self.rate)) as usize % pattern.len()].to_ascii_lowercase();
        self.brightness * f32::from(letter.clamp(b'a', b'z') - b'a') / f32::from(b'm' - b'a')
    }
}

impl Default for Particles {
    fn default() -> Self {
        static DEFAULTS: LazyLock<Vec<Value>> =
            LazyLock::new(|| Particles::schema().properties.into_iter().map(|it| it.default).collect());
        Self::read(&DEFAULTS)
    }
}

macro_rules! look {
    ($($field:ident: $type:ty,)*) => {
        /// All that a view needs to show an actor. Boxed, since most actors have few of these.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Look {
            pub scale: Vec3,
            $(pub $field: Option<Box<$type>>,)*
        }

        impl Look {
            pub(super) fn schemas() -> Vec<ComponentSchema> {
                vec![$(<$type>::schema()),*]
            }

            pub(crate) fn read(components: &[std::rc::Rc<crate::Component>]) -> Self {
                use super::native;
                Self {
                    scale: native::<Transform>(components).map_or(Vec3::ONE, |transform| transform.scale),
                    $($field: native(components).map(Box::new),)*
                }
            }

            /// Whether there is anything to point at.
            pub fn has_body(&self) -> bool {
                self.mesh.is_some() || self.cuboid.is_some() || self.sphere.is_some() || self.billboard.is_some()
            }

            /// Whether there is anything to see or hear.
            pub fn shows(&self) -> bool {
                false $(|| self.$field.is_some())*
            }
        }
    };
}

look! {
    mesh: Mesh,
    billboard: Billboard,
    cuboid: BoxLook,
    sphere: SphereLook,
    light: Light,
    baked_light: BakedLight,
    viewpoint: Viewpoint,
    particles: Particles,
    beam: Beam,
    trail: Trail,
    decal: Decal,
    sky: Sky,
    terrain: Terrain,
    water: Water,
    fog: Fog,
    audio: Audio,
    effect: EffectSpec,
}

impl Look {
    /// Seconds until an animator removes the actor.
    pub fn removed_after(&self) -> Option<f32> {
        let animators = [
            self.mesh.as_ref().map(|it| &it.animator),
            self.billboard.as_ref().map(|it| &it.animator),
            self.cuboid.as_ref().map(|it| &it.animator),
            self.sphere.as_ref().map(|it| &it.animator),
            self.light.as_ref().map(|it| &it.animator),
        ];
        animators.into_iter().flatten().filter(|it| it.remove).map(|it| it.time).reduce(f32::min)
    }

    /// Seconds that it shows for as an effect.
    pub fn lifetime(&self) -> f32 {
        self.effect.as_ref().map(|effect| effect.life).or(self.removed_after()).unwrap_or(0.5)
    }
}
