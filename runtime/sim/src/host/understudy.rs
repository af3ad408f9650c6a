//! Lets the mode's bot play a remote player. The behaviours that a bot has and a person lacks run on the client's
//! replica, between its ticks, and all that is kept of what they do is the input that they steer.

use super::{Autopilot, Host};
use crate::world::{Binding, Running};
use crate::{ActorId, Input, Live};

/// What the server's snapshots know nothing of.
pub(crate) struct Understudy {
    behaviours: Vec<(Running, Binding)>,
    autopilot: Option<Box<Autopilot>>,
    input: Input,
    random: u64,
}

impl Understudy {
    /// Lends the player its own pilot and random numbers, or takes them back.
    fn trade_with(&mut self, live: &mut Live) {
        std::mem::swap(&mut self.random, &mut live.actor.random);
        if let Some(pilot) = &mut live.actor.pilot {
            pilot.is_bot = !pilot.is_bot;
            std::mem::swap(&mut self.autopilot, &mut pilot.autopilot);
            std::mem::swap(&mut self.input, &mut pilot.next.input);
        }
    }
}

impl Host {
    pub fn improvise(&self, player: ActorId) -> Input {
        let Some(mut understudy) = self.understudy.take().or_else(|| self.cast(player)) else {
            return Input::default();
        };
        let parts: Vec<_> = understudy.behaviours.iter().map(|(_, binding)| binding.component).collect();
        {
            let mut world = self.world.borrow_mut();
            let Some(live) = world.edit(player) else { return Input::default() };
            understudy.input.follow(&live.actor);
            understudy.trade_with(live);
            for (running, binding) in understudy.behaviours.drain(..) {
                live.actor.behaviours.push(running);
                live.bindings.push(binding);
            }
            world.alone = Some(player);
        }
        // Nobody else would see or hear what it does.
        let had_audience = std::mem::take(&mut self.outbox.borrow_mut().has_audience);
        self.improvising.set(true);
        self.perform(player, &parts);
        self.improvising.set(false);
        self.outbox.borrow_mut().has_audience = had_audience;

        let mut world = self.world.borrow_mut();
        world.alone = None;
        world.sweep();
        let Some(live) = world.edit(player) else { return Input::default() };
        understudy.trade_with(live);
        for part in &parts {
            let taken =
                live.binding(*part).map(|index| (live.actor.behaviours.remove(index), live.bindings.remove(index)));
            understudy.behaviours.extend(taken);
        }
        let input = understudy.input;
        self.understudy.replace(Some(understudy).filter(|it| it.behaviours.len() == parts.len()));
        input
    }

    fn cast(&self, player: ActorId) -> Option<Understudy> {
        let (settings, own_form, input) = {
            let world = self.world.borrow();
            let live = world.get(player)?;
            (world.settings().clone(), live.form.clone(), Input::facing_as(&live.actor))
        };
        let bot = self.catalog.form(&self.player_definition(&settings, true).ok()?)?;
        let extra = bot.components.iter().filter(|component| own_form.component(&[component.index]).is_none());
        let behaviours = extra.filter_map(|component| {
            let behaviour = self.behaviour(component.index)?;
            Some((behaviour.fresh(), self.or_report(self.bind(player, component, behaviour, None))?))
        });
        Some(Understudy { behaviours: behaviours.collect(), autopilot: None, input, random: player.slot.into() })
    }

    fn perform(&self, player: ActorId, parts: &[usize]) {
        parts.iter().for_each(|part| self.start_behaviour(player, *part));
        let now = self.world.borrow().now();
        self.fire_timers_of(player, now, |component| parts.contains(&component));
        for &part in parts {
            let ticking =
                self.world.borrow_mut().edit(player).and_then(|it| it.running(part)).is_some_and(|it| it.ticking);
            if let Some(hook) = self.behaviour(part).and_then(|behaviour| behaviour.tick).filter(|_| ticking) {
                self.call(player, part, hook, &[mlua::Value::Number(crate::TICK_SECONDS)]);
            }
        }
        self.autopilot(player);
    }
}
