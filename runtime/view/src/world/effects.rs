//! Effects: actor definitions that the view shows by itself, and that the logic never hears of again.

use std::collections::VecDeque;
use std::rc::Rc;

use brushfire_render::{AssetCatalog, Beam, Blend, Decal, Transform, Visibility};
use brushfire_sim::{Archetype, Effect, World, angles_of, rotation};
use glam::Vec3;

use super::actors::{ActorContext, Actors};
use super::context::{DrawContext, DrawParams};
use super::model_state::ModelState;
use super::particles::{Emitter, glow};

/// Past this count the oldest give way.
const MOST_EFFECTS: usize = 2048;
/// Seconds that a mark takes to fade at the end of its life.
const DECAL_FADE: f32 = 1.0;

type Mount = (Transform, Visibility);

struct Playing {
    effect: Effect,
    archetype: Rc<Archetype>,
    /// Tells it from other effects and from all actors, whose generation is never 0.
    source: u64,
    /// Set when it is first drawn, so that even the briefest is seen once.
    born: Option<f64>,
    /// Seconds of it that were over by then.
    late: f32,
    /// Where it was then.
    origin: Option<Vec3>,
    emitter: Emitter,
    model: ModelState,
}

#[derive(Default)]
pub struct Effects {
    playing: VecDeque<Playing>,
    started: u32,
}

impl Effects {
    pub fn start(&mut self, world: &World, effect: &Effect, late: f32) {
        let catalog = world.catalog();
        let Some(archetype) = catalog.archetype(&effect.definition) else { return };
        let companions: Vec<_> =
            archetype.look.effect.iter().flat_map(|it| &it.with).filter_map(|id| catalog.archetype(id)).collect();
        for archetype in [archetype].into_iter().chain(companions) {
            if self.playing.len() == MOST_EFFECTS {
                self.playing.pop_front();
            }
            self.started = self.started.wrapping_add(1);
            self.playing.push_back(Playing {
                effect: effect.clone(),
                archetype,
                source: self.started.into(),
                born: None,
                late,
                origin: None,
                // Particles with a spacing are laid along the line from its far end.
                emitter: Emitter::starting_at(effect.to),
                model: ModelState::default(),
            });
        }
    }

    pub fn draw(&mut self, context: &mut DrawContext, actors: &Actors, actor_context: &mut ActorContext) {
        self.playing.retain_mut(|playing| playing.draw(context, actors, actor_context));
    }
}

impl Playing {
    /// Returns whether it goes on.
    fn draw(&mut self, context: &mut DrawContext, actors: &Actors, actor_context: &mut ActorContext) -> bool {
        let (look, effect, is_new) = (&self.archetype.look, &self.effect, self.born.is_none());
        let born = *self.born.get_or_insert(context.scene.time - f64::from(self.late));
        if let Some(spec) = look.decal.as_ref().filter(|_| is_new)
            && let Some(texture) = &spec.texture
        {
            let decal = Decal {
                material: context.assets.material(texture, Blend::Transparent),
                position: effect.position,
                normal: effect.direction,
                radius: spec.radius,
                roll: context.particle_system.random.f32() * 360.0,
                color: spec.color * effect.color,
                lifetime: spec.life,
                fade: DECAL_FADE.min(spec.life),
            };
            actor_context.decals.push(decal);
        }
        let spent = (context.scene.time - born) as f32 / look.lifetime().max(1e-3);
        if spent >= 1.0 {
            return false;
        }
        let free = Transform::new(effect.position, rotation(angles_of(effect.direction)));
        let free = DrawParams { spent, tint: effect.color, ..DrawParams::new(free, born) };
        let mounts = self.mounts(context.assets, actors, actor_context, free.transform);
        if let Some((tag, live)) = effect.tag.as_ref().zip(effect.actor.and_then(|id| actor_context.world.get(id)))
            && is_new
            && mounts.is_empty()
            && live.children.is_empty()
            && actors.rigs(actor_context.frame.key(live)).next().is_some()
        {
            context.meshes.warn_of_missing_tag(&live.archetype.look, tag);
        }
        let place = |(transform, visibility)| DrawParams { transform, visibility, ..free };
        let mut placements: Vec<_> = mounts.into_iter().map(place).collect();
        if placements.is_empty() {
            placements.push(free);
        }
        self.model.advance(context.seconds, &[], |_| {});
        for params in &mut placements {
            params.transform.scale *= look.scale;
            context.figure(look, params, &mut self.model);
        }

        let params = &placements[0].in_world(context.scene);
        let position = params.transform.position;
        let origin = *self.origin.get_or_insert(position);
        if effect.to.is_some() && !is_new {
            self.emitter.lift();
        }
        context.surroundings(look, params, &mut self.emitter, (self.source, 0));
        if let Some((spec, to)) = look.beam.as_ref().zip(effect.to) {
            context.scene.beams.push(Beam {
                material: glow(context.assets, spec.texture.as_ref()),
                // One that fades is the trace of a shot that is over, and does not swing with the muzzle.
                from: if spec.fade { origin } else { position },
                to,
                width: spec.width,
                color: params.faded(spec.color, spec.fade),
                tile_length: spec.texture.as_ref().map(|_| spec.repeat),
                time_origin: born,
            });
        }
        if let Some(audio) = &look.audio {
            let is_own =
                effect.actor.is_some_and(|actor| Some(actor_context.world.root(actor)) == actor_context.viewer);
            actor_context.sounds.add(audio, self.source, (!is_own).then_some(position), is_new);
        }
        true
    }

    /// Wherever the actor that it rides on was drawn. A tag may also be on something that the actor holds.
    fn mounts(&self, assets: &AssetCatalog, actors: &Actors, context: &ActorContext, free: Transform) -> Vec<Mount> {
        let (world, frame) = (context.world, context.frame);
        let Some(live) = self.effect.actor.and_then(|id| world.get(id)) else { return Vec::new() };
        let Some(tag) = &self.effect.tag else {
            let at = |position| Transform { position, ..free };
            return actors.rigs(frame.key(live)).map(|rig| (at(rig.transform.position), rig.visibility)).collect();
        };
        let family = [live].into_iter().chain(live.children.iter().filter_map(|id| world.get(*id)));
        let rigs = family.flat_map(|live| actors.rigs(frame.key(live)));
        rigs.filter_map(|rig| Some((rig.tag(assets, tag)?, rig.visibility))).collect()
    }
}
