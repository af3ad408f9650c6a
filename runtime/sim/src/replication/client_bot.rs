//! Lets the mode's bot play a remote player. The behaviours that a bot has and a person lacks run on the client's
//! replica, between its ticks, and all that is kept of what they do is the input that they steer.

use std::rc::{Rc, Weak};

use crate::host::{Host, Instance};
use crate::systems::{autopilot, players, timers};
use crate::world::{Autopilot, BehaviourRecord, Binding, Scope};
use crate::{ActorId, Input, LiveActor, Sim, TICK_SECONDS};

/// Holds what the server's snapshots know nothing of. It starts afresh with each replica.
#[derive(Default)]
pub struct ClientBot {
    host: Weak<Host>,
    behaviours: Vec<(BehaviourRecord, Instance)>,
    autopilot: Option<Box<Autopilot>>,
    input: Input,
    random: u64,
}

impl ClientBot {
    /// What the bot would have this player do in the next tick.
    pub fn input(&mut self, sim: &mut Sim, player: ActorId) -> Input {
        if self.host.as_ptr() != Rc::as_ptr(&sim.host) {
            *self = Self::new(&sim.host, player).unwrap_or_default();
        }
        self.decide(&sim.host, player).unwrap_or_else(|| std::mem::take(self).input)
    }

    fn new(host: &Rc<Host>, player: ActorId) -> Option<Self> {
        let (settings, own_archetype, input) = {
            let world = host.world.borrow();
            let live = world.get(player)?;
            (world.settings().clone(), live.archetype.clone(), Input::facing_as(&live.actor))
        };
        let bot = host.catalog.archetype(&players::player_definition(host, &settings, true).ok()?)?;
        let extra = bot.components.iter().filter(|component| own_archetype.component(&[component.index]).is_none());
        let behaviours = extra.filter_map(|component| {
            let behaviour = host.behaviour(component.index)?;
            Some((behaviour.fresh(), host.or_report(host.instantiate(player, component, behaviour, None))?))
        });
        let (host, random) = (Rc::downgrade(host), player.slot.into());
        Some(Self { host, behaviours: behaviours.collect(), autopilot: None, input, random })
    }

    /// None if it has lost its player, or any of its behaviours.
    fn decide(&mut self, host: &Host, player: ActorId) -> Option<Input> {
        let parts: Vec<_> = self.behaviours.iter().map(|(_, instance)| instance.component).collect();
        {
            let mut world = host.world.borrow_mut();
            let live = world.edit(player)?;
            self.input.follow(&live.actor);
            self.swap_controls(live);
            for (record, instance) in self.behaviours.drain(..) {
                live.actor.behaviours.push(record);
                live.bindings.push(Binding::new(instance.component));
                host.instances.borrow_mut().of(player.slot).push(instance);
            }
        }
        host.silently_in_scope(Scope::Bot(player), || run_behaviours(host, player, &parts));

        let (mut world, mut instances) = (host.world.borrow_mut(), host.instances.borrow_mut());
        let (live, instances) = (world.edit(player)?, instances.of(player.slot));
        self.swap_controls(live);
        for &part in &parts {
            if let Some((index, place)) = live.binding(part).zip(instances.iter().position(|it| it.component == part)) {
                live.bindings.remove(index);
                self.behaviours.push((live.actor.behaviours.remove(index), instances.remove(place)));
            }
        }
        (self.behaviours.len() == parts.len()).then_some(self.input)
    }

    /// Puts the bot's controls and random numbers in place of the player's, or back again.
    fn swap_controls(&mut self, live: &mut LiveActor) {
        std::mem::swap(&mut self.random, &mut live.actor.random);
        if let Some(controller) = &mut live.actor.controller {
            controller.is_bot = !controller.is_bot;
            std::mem::swap(&mut self.autopilot, &mut controller.autopilot);
            std::mem::swap(&mut self.input, &mut controller.next.input);
        }
    }
}

fn run_behaviours(host: &Host, player: ActorId, parts: &[usize]) {
    parts.iter().for_each(|part| host.start_behaviour(player, *part));
    let now = host.world.borrow().now();
    timers::fire_timers_of(host, player, now, |component| parts.contains(&component));
    for &part in parts {
        let ticking = host.world.borrow_mut().edit_behaviour(player, part).is_some_and(|it| it.ticking);
        if let Some(hook) = host.behaviour(part).and_then(|behaviour| behaviour.tick).filter(|_| ticking) {
            host.call(player, part, hook, &[mlua::Value::Number(TICK_SECONDS)]);
        }
    }
    autopilot::autopilot(host, player);
}
