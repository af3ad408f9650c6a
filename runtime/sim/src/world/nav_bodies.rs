//! The bodies that navigation is derived for. Walkers that move much alike share one, as each costs a graph.

use brushfire_physics::movement::{Mode, Tuning};

use crate::{Catalog, LiveActor, limits};

/// Whatever flies is mapped as a walker that takes steps this high.
const FLYING_STEP: f32 = 192.0;

pub(super) struct NavBodies {
    bot: Tuning,
    /// Those of the definitions, so that scripts cannot ask for graphs without end.
    defined: Vec<Tuning>,
}

impl NavBodies {
    pub fn new(catalog: &Catalog, bot: Tuning) -> Self {
        let mut bodies = Self { bot, defined: vec![bot] };
        for tuning in catalog.walking_definitions() {
            let body = bodies.simplified(&tuning);
            if !bodies.defined.contains(&body) && bodies.defined.len() <= limits::NAVIGATED_BODIES {
                bodies.defined.push(body);
            }
        }
        bodies
    }

    /// Only what decides where it can go. Its speed is rounded down to all, half or a quarter of the bots'.
    fn simplified(&self, own: &Tuning) -> Tuning {
        let Tuning { bounds, crouch_top, step_height, jump_speed, gravity, ladder_speed, .. } = *own;
        let share = [1.0, 0.5].into_iter().find(|share| own.speed >= self.bot.speed * share).unwrap_or(0.25);
        let crouch_scale = if own.crouch_scale > 0.0 { self.bot.crouch_scale } else { 0.0 };
        let speed = self.bot.speed * share;
        Tuning { bounds, crouch_top, step_height, jump_speed, gravity, ladder_speed, crouch_scale, speed, ..self.bot }
    }

    /// None for the bots' own. One that a script has resized gets the narrowest that it fits in.
    pub fn of(&self, live: &LiveActor) -> Option<Tuning> {
        let own = self.simplified(&live.archetype.walking.as_ref()?.tuning);
        if own == self.bot {
            return None;
        }
        let roomy = || self.defined.iter().filter(|body| body.bounds.encloses(own.bounds));
        let narrowest = || roomy().min_by(|a, b| a.bounds.half_size().x.total_cmp(&b.bounds.half_size().x));
        let body = *self.defined.iter().find(|body| **body == own).or_else(narrowest)?;
        match live.actor.walker.as_ref()?.mode {
            _ if body == self.bot => None,
            Mode::Fly => Some(Tuning { step_height: FLYING_STEP, jump_speed: 0.0, gravity: self.bot.gravity, ..body }),
            _ => Some(body),
        }
    }
}
