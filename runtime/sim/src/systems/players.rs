//! Players: joining, and obeying commands. It makes no difference who sends them.

use std::sync::Arc;

use brushfire_luau::refuse;
use glam::Vec3;
use mlua::{IntoLua, Result};

use crate::host::Host;
use crate::systems::placement;
use crate::systems::spawning::{self, SpawnRequest};
use crate::{ActorId, Command, Input, MatchSettings, PlayerController, limits};

/// Orders that one player may have waiting for a tick.
const MOST_ORDERS: usize = 64;

/// Spawns the mode's player or bot, then emits `joined`. Without a `place`, the mode finds one.
pub fn join(
    host: &Host,
    name: &str,
    is_bot: bool,
    identity: Option<&str>,
    place: Option<(Vec3, Vec3)>,
) -> Result<ActorId> {
    let settings = host.world.borrow().settings().clone();
    if host.world.borrow().players().len() >= limits::PLAYERS {
        return refuse(format!("a match can have at most {} players", limits::PLAYERS));
    }
    let definition = player_definition(host, &settings, is_bot).or_else(refuse)?;
    let (position, angles) = place.unzip();
    let name = Some(name[..name.floor_char_boundary(limits::NAME_BYTES)].into());
    let id = spawning::create(host, SpawnRequest { position, angles, name, ..SpawnRequest::of(&definition) })?;
    {
        let mut world = host.world.borrow_mut();
        world.header.players.push(id);
        if let Some(live) = world.edit(id) {
            let input = Input::facing_as(&live.actor);
            let identity = identity.map(Arc::from);
            let controller =
                PlayerController { is_bot, identity, input, next: input.into(), ..PlayerController::default() };
            // Commands that were made before there was a player say nothing of where it looks.
            live.actor.controller.insert(Box::new(controller)).teleport();
        }
    }
    host.start(id);
    spawning::announce(host, "joined", id, &[("placed", place.is_some())]);
    Ok(id)
}

/// What the mode makes its players or its bots of.
pub fn player_definition(host: &Host, settings: &MatchSettings, is_bot: bool) -> std::result::Result<Arc<str>, String> {
    let mode = placement::mode(host, settings)?.ok_or("no mod has a default mode")?;
    let rules = host.catalog.archetype(&mode).and_then(|archetype| archetype.rules());
    let role = if is_bot { "bot" } else { "player" };
    let definition = rules.and_then(|rules| if is_bot { rules.bot } else { rules.player });
    definition.ok_or_else(|| format!("the RulesComponent of {mode} names no `{role}`"))
}

pub fn command(host: &Host, id: ActorId, command: Command) {
    let mut world = host.world.borrow_mut();
    let Some(actor) = world.edit(id).map(|live| &mut live.actor) else { return };
    let Some(controller) = &mut actor.controller else { return };
    controller.receive(command.input);
    // At once, so that a nudge from the hook of a player who obeys earlier in the tick adds to it.
    (actor.angles.x, actor.angles.y) = (controller.next.input.pitch, controller.next.input.yaw);
    controller.next.orders.extend(command.orders);
    controller.next.orders.truncate(MOST_ORDERS);
}

/// Takes up the controller's next command, and calls the hooks for what changed.
pub fn obey(host: &Host, id: ActorId) {
    let (before, now, orders) = {
        let mut world = host.world.borrow_mut();
        let Some(actor) = world.edit(id).map(|live| &mut live.actor) else { return };
        let Some(controller) = &mut actor.controller else { return };
        let input = Input { turns: controller.turns, ..controller.next.input };
        (actor.angles.x, actor.angles.y, controller.next.input) = (input.pitch, input.yaw, input);
        controller.handled = Default::default();
        let before = std::mem::replace(&mut controller.input, input);
        (before.actions, input.actions, std::mem::take(&mut controller.next.orders))
    };
    if before != now {
        let changed = host.catalog.actions.iter().enumerate().filter(|(bit, _)| before.holds(*bit) != now.holds(*bit));
        for (bit, name) in changed {
            let hook = if now.holds(bit) { "pressed" } else { "released" };
            host.try_send(id, hook, [name.as_str().into_lua(host.lua())]);
        }
    }
    for (name, data) in orders {
        host.try_send(id, "order", [name.into_lua(host.lua()), data.into_lua(host.lua())]);
    }
}
