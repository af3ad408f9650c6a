//! Effects: actor definitions that the view shows by itself, and that the logic never hears of again.

use std::collections::VecDeque;
use std::rc::Rc;

use brushfire_render::{Beam, Blend, Decal, Transform};
use brushfire_sim::{Effect, Form, World, angles_of, rotation};
use glam::Vec3;

use super::actors::{Actors, Cast};
use super::models::Motion;
use super::particles::Emitter;
use super::stage::{Showing, Stage, glow};

/// Past this count the oldest give way.
const MOST_EFFECTS: usize = 2048;
/// Seconds that a mark takes to fade at the end of its life.
const DECAL_FADE: f32 = 1.0;

struct Playing {
    effect: Effect,
    form: Rc<Form>,
    /// Tells it from other effects and from all actors, whose generation is never 0.
    source: u64,
    /// Set when it is first drawn, so that even the briefest is seen once.
    born: Option<f64>,
    /// Where it was then.
    origin: Option<Vec3>,
    emitter: Emitter,
    motion: Motion,
}

#[derive(Default)]
pub struct Effects {
    playing: VecDeque<Playing>,
    started: u32,
}

impl Effects {
    pub fn start(&mut self, world: &World, effect: &Effect) {
        let catalog = world.catalog();
        let Some(form) = catalog.form(&effect.definition) else { return };
        let companions: Vec<_> =
            form.look.effect.iter().flat_map(|it| &it.with).filter_map(|id| catalog.form(id)).collect();
        for form in [form].into_iter().chain(companions) {
            if self.playing.len() == MOST_EFFECTS {
                self.playing.pop_front();
            }
            self.started = self.started.wrapping_add(1);
            self.playing.push_back(Playing {
                effect: effect.clone(),
                form,
                source: self.started.into(),
                born: None,
                origin: None,
                // Particles with a spacing are laid along the line from its far end.
                emitter: Emitter::starting_at(effect.to),
                motion: Motion::default(),
            });
        }
    }

    pub fn draw(&mut self, stage: &mut Stage, actors: &Actors, cast: &mut Cast) {
        self.playing.retain_mut(|playing| playing.draw(stage, actors, cast));
    }
}

impl Playing {
    /// Returns whether it goes on.
    fn draw(&mut self, stage: &mut Stage, actors: &Actors, cast: &mut Cast) -> bool {
        let (look, effect, is_new) = (&self.form.look, &self.effect, self.born.is_none());
        let born = *self.born.get_or_insert(stage.scene.time);
        let spent = (stage.scene.time - born) as f32 / look.lifetime().max(1e-3);
        if spent >= 1.0 {
            return false;
        }
        let free = Transform::new(effect.position, rotation(angles_of(effect.direction)));
        let free = Showing { spent, tint: effect.color, ..Showing::new(free, born) };
        let mut showings = self.mounts(stage, actors, cast.world, free);
        if showings.is_empty() {
            showings.push(free);
        }
        for showing in &mut showings {
            showing.transform.scale *= look.scale;
            stage.figure(look, showing, &mut self.motion);
        }

        let showing = &showings[0];
        let position = showing.transform.position;
        let origin = *self.origin.get_or_insert(position);
        if effect.to.is_some() && !is_new {
            self.emitter.lift();
        }
        stage.surroundings(look, showing, &mut self.emitter, (self.source, 0));
        if let Some((spec, to)) = look.beam.as_ref().zip(effect.to) {
            stage.scene.beams.push(Beam {
                material: glow(stage.renderer, spec.texture.as_ref()),
                // One that fades is the trace of a shot that is over, and does not swing with the muzzle.
                from: if spec.fade { origin } else { position },
                to,
                width: spec.width,
                color: showing.faded(spec.color, spec.fade),
                tile_length: spec.texture.as_ref().map(|_| spec.repeat),
                time_origin: born,
            });
        }
        if let Some(spec) = look.decal.as_ref().filter(|_| is_new)
            && let Some(texture) = &spec.texture
        {
            let decal = Decal {
                material: stage.renderer.material(texture, Blend::Transparent),
                position: effect.position,
                normal: effect.direction,
                radius: spec.radius,
                roll: stage.cloud.random.f32() * 360.0,
                color: spec.color * effect.color,
                lifetime: spec.life,
                fade: DECAL_FADE.min(spec.life),
            };
            stage.renderer.add_decal(decal);
        }
        if let Some(audio) = &look.audio {
            let is_own = effect.actor.is_some_and(|actor| Some(cast.world.root(actor)) == cast.viewer);
            cast.soundtrack.of_effect(audio, self.source, (!is_own).then_some(position), is_new);
        }
        true
    }

    /// Wherever the actor that it rides on was drawn. A tag may also be on something that the actor holds.
    fn mounts<'a>(&self, stage: &mut Stage, actors: &Actors, world: &World, free: Showing<'a>) -> Vec<Showing<'a>> {
        let Some(live) = self.effect.actor.and_then(|id| world.get(id)) else { return Vec::new() };
        let Some(tag) = &self.effect.tag else {
            let at = |position| Transform { position, ..free.transform };
            return actors
                .rigs(live.id)
                .map(|rig| Showing { transform: at(rig.transform.position), visibility: rig.visibility, ..free })
                .collect();
        };
        let rigs = [live.id].into_iter().chain(live.children.iter().copied()).flat_map(|id| actors.rigs(id));
        rigs.filter_map(|rig| {
            Some(Showing { transform: rig.tag(stage.renderer, tag)?, visibility: rig.visibility, ..free })
        })
        .collect()
    }
}
