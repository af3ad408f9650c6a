//! Turns one `Look` into what the renderer draws, for actors and effects alike.

use std::collections::VecDeque;
use std::sync::Arc;

use brushfire_render::{
    self as render, AssetCatalog, Blend, Lighting, MapId, PrimitiveShape, Scene, Transform, Visibility,
};
use brushfire_sim::natives::{self, Animator, Look, Material};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::animator;
use super::meshes::Meshes;
use super::particles::{Emitter, ParticleSystem, Ribbon, Source, glow};

/// The shaders that an actor hands down to what it carries.
#[derive(Clone, Copy, Default)]
pub struct ShaderOverride<'a> {
    pub shader: Option<&'a Arc<str>>,
    pub shell: Option<&'a Arc<str>>,
    pub params: &'a [natives::ShaderParam],
    pub mark: f32,
}

impl<'a> ShaderOverride<'a> {
    pub fn under(self, mesh: &'a natives::Mesh) -> Self {
        Self {
            shader: mesh.shader.as_ref().or(self.shader),
            shell: mesh.shell.as_ref().or(self.shell),
            params: if mesh.params.is_empty() { self.params } else { &mesh.params },
            mark: if mesh.mark == 0.0 { self.mark } else { mesh.mark },
        }
    }
}

/// Where and how a look is shown in this frame.
#[derive(Clone, Copy)]
pub struct DrawParams<'a> {
    pub transform: Transform,
    pub visibility: Visibility,
    /// The time that it appeared.
    pub born: f64,
    /// The share of an effect's life that is over; 0 for an actor.
    pub spent: f32,
    pub tint: Vec4,
    /// It hangs from a tag, which pauses its animators.
    pub held: bool,
    /// Where its carrier is, so that both are lit alike.
    pub lit_at: Option<Vec3>,
    pub shaders: ShaderOverride<'a>,
    /// Drawn in place of its own.
    pub mesh: Option<&'a Arc<str>>,
}

impl DrawParams<'_> {
    pub fn new(transform: Transform, born: f64) -> Self {
        Self {
            transform,
            visibility: Visibility::Everywhere,
            born,
            spent: 0.0,
            tint: Vec4::ONE,
            held: false,
            lit_at: None,
            shaders: ShaderOverride::default(),
            mesh: None,
        }
    }

    /// For what the world draws from it, such as a beam, which must start where the first person seems to be.
    pub fn in_world(mut self, scene: &Scene) -> Self {
        if self.visibility == Visibility::FirstPerson {
            self.transform.position = scene.first_person_projection().transform_point3(self.transform.position);
        }
        self
    }

    pub fn faded(&self, color: Vec4, fades: bool) -> Vec4 {
        color * self.tint * Vec4::ONE.with_w(if fades { 1.0 - self.spent } else { 1.0 })
    }
}

/// One frame's drawing in progress.
pub struct DrawContext<'a> {
    pub assets: &'a AssetCatalog,
    pub scene: &'a mut Scene,
    pub meshes: &'a Meshes,
    pub particle_system: &'a mut ParticleSystem,
    /// By source, and by the count of its teleports, each of which starts a new ribbon.
    pub ribbons: &'a mut FxHashMap<(u64, u32), Ribbon>,
    /// The map that brush models belong to.
    pub level: Option<MapId>,
    /// Of the match, since the last frame.
    pub seconds: f32,
}

pub fn blend(material: Material) -> Blend {
    match material {
        Material::Solid => Blend::Opaque,
        Material::Transparent => Blend::Transparent,
    }
}

impl DrawContext<'_> {
    pub fn animated(&self, animator: &Animator, params: &DrawParams) -> Transform {
        match params.held {
            true => params.transform,
            false => animator::animate(animator, params.transform, self.age(params), self.scene.camera.position),
        }
    }

    pub fn age(&self, params: &DrawParams) -> f64 {
        (self.scene.time - params.born).max(0.0)
    }

    /// Draws all but the mesh and the billboard. `source` tells its ribbon from others.
    pub fn surroundings(&mut self, look: &Look, params: &DrawParams, emitter: &mut Emitter, source: (u64, u32)) {
        let (position, now) = (params.transform.position, self.scene.time);
        let mut add_shape = |shape, size: Vec3, texture: Option<&Arc<str>>, kind, color: Vec4, animator: &Animator| {
            let material = texture.map(|texture| self.assets.material(texture, blend(kind)));
            let mut transform = self.animated(animator, params);
            transform.scale *= size;
            let (tint, lighting) = (color * params.tint, Lighting::Here);
            self.scene.shapes.push(render::ShapeInstance { shape, transform, material, tint, lighting });
        };
        if let Some(it) = &look.cuboid {
            add_shape(PrimitiveShape::Box, it.size, it.texture.as_ref(), it.material, it.color, &it.animator);
        }
        if let Some(it) = &look.sphere {
            let size = Vec3::splat(2.0 * it.radius);
            add_shape(PrimitiveShape::Sphere, size, it.texture.as_ref(), it.material, it.color, &it.animator);
        }
        if let Some((group, spec)) = look.baked_light.as_ref().and_then(|it| Some((it.group.clone()?, it))) {
            self.scene.baked_lights.push((group, spec.brightness_at(now)));
        }
        if let Some(spec) = &look.light {
            let color = params.faded(spec.color, true);
            let position = self.animated(&spec.animator, params).position;
            self.scene.lights.push(render::Light {
                position,
                radius: spec.radius,
                color: color.truncate() * color.w,
                cone: (spec.cone < 180.0)
                    .then(|| render::Cone { direction: params.transform.rotation * Vec3::X, width: spec.cone }),
                casts_shadows: spec.shadows,
            });
        }
        if let Some(spec) = &look.particles {
            let direction = (params.transform.rotation * Vec3::X).normalize_or(Vec3::Z);
            let source = Source { color: params.tint, ..Source::new(self.assets, spec, position, direction) };
            self.particle_system.emit(emitter, spec, &source, now, self.seconds);
        }
        if let Some(spec) = &look.trail {
            let ribbon = Ribbon {
                material: glow(self.assets, spec.texture.as_ref()),
                width: spec.width,
                life: spec.life,
                color: spec.color * params.tint,
                points: self.ribbons.remove(&source).map_or(VecDeque::new(), |ribbon| ribbon.points),
            };
            self.ribbons.entry(source).or_insert(ribbon).extend(position, now);
        }
        self.scenery(look, position);
    }

    fn scenery(&mut self, look: &Look, position: Vec3) {
        if let Some(sky) = &look.sky {
            let material = |name: &Option<Arc<str>>| Some(self.assets.material(name.as_ref()?, Blend::Opaque));
            self.scene.sky =
                material(&sky.faces).map(render::Sky::Box).or(material(&sky.texture).map(render::Sky::Dome));
        }
        if let Some(fog) = &look.fog {
            self.scene.fog = Some(render::DistanceFog { color: fog.color.truncate(), start: fog.start, end: fog.end });
        }
        if let Some(water) = &look.water {
            self.scene.waters.push(render::Water {
                center: position,
                size: water.size.truncate().abs(),
                color: water.color,
                material: water.texture.as_ref().map(|texture| self.assets.material(texture, Blend::Opaque)),
                wave_height: water.wave_height,
                wave_length: 192.0,
                wave_speed: 48.0,
            });
        }
    }
}
